"""Making a failing election small enough to follow by hand."""

from collections.abc import Callable, Iterator
from typing import Any

from consensus.testing.elections import ApprovalElection, Election


def shrunk(election: Election, fails: Callable[[Election], bool]) -> Election:
    """Simplify an election without attributes one step at a time, for as long as it still fails."""
    while True:
        simpler = next(filter(fails, _simplifications(election)), None)
        if simpler is None:
            return election
        election = simpler


def _simplifications(election: Election) -> Iterator[Election]:
    """The elections that are one step simpler, with the largest steps first."""
    seats = election.seats or 1
    ballots = list[Any](election.ballots)
    for candidate in range(election.size):
        if seats < election.size - 1:
            yield _without(election, candidate)
        if seats > 1:
            yield _without(election, candidate)._replace(seats=seats - 1)
    if seats > 1:
        yield election._replace(seats=seats - 1)
    if len(ballots) > 1:
        for index in range(len(ballots)):
            yield election._replace(ballots=ballots[:index] + ballots[index + 1 :])
    if any(weight > 1 for weight, _ in ballots):
        yield election._replace(ballots=[((weight + 1) // 2, marks) for weight, marks in ballots])
        yield election._replace(ballots=[(max(1, weight - 1), marks) for weight, marks in ballots])
    for index, ballot in enumerate(ballots):
        for simpler in _simpler_ballots(*ballot):
            yield election._replace(ballots=[*ballots[:index], simpler, *ballots[index + 1 :]])


def _simpler_ballots(weight: int, marks: Any) -> Iterator[tuple[int, Any]]:
    for lighter in sorted({1, weight // 2, weight - 1}):
        if 0 < lighter < weight:
            yield lighter, marks
    if isinstance(marks, set) and len(marks) > 1:
        for candidate in sorted(marks):
            yield weight, marks - {candidate}


def _without(election: Election, leaver: int) -> Election:
    """The election without one candidate. Those with higher numbers move down."""

    def kept(candidates: Any) -> list[int]:
        return [c - 1 if c > leaver else c for c in candidates if c != leaver]

    if isinstance(election, ApprovalElection):
        sets = [(weight, set(kept(approved))) for weight, approved in election.ballots]
        return election._replace(size=election.size - 1, ballots=sets)
    orders = [(weight, list(filter(None, map(kept, tiers)))) for weight, tiers in election.ballots]
    return election._replace(size=election.size - 1, ballots=orders)
