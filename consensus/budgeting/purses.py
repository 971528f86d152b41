"""Where the money of a losing project's supporters went, under the rules that give voters money."""

from collections.abc import Iterable, Sequence

import numpy as np

from consensus.budgeting.vote import Vote
from consensus.core.numbers import Floats
from consensus.results.funding import Purse

_DIGITS = 9  # the rest are rounding errors


def purses_of(
    vote: Vote, losers: Sequence[int], share: float, payments: Iterable[tuple[int, Floats]]
) -> dict[int, Purse]:
    """Each loser's. Every voter had the `share`, and `payments` has what each supporter paid for each winner.

    Both are in parts of the vote's unit, for one of a ballot's `counts`.
    """
    supporters = vote.support.supporters
    spent_on: dict[int, list[tuple[float, int]]] = {loser: [] for loser in losers}
    for winner, paid in payments:
        by_project = _by_project(vote, winner, paid) / vote.unit
        for loser, amount in zip(losers, by_project[list(losers)].tolist(), strict=True):
            if amount > 0:
                spent_on[loser].append((_rounded(amount), winner))
    purses = {}
    for loser, amounts in spent_on.items():
        had = share * int(supporters.support[loser]) / vote.unit
        left = had - sum(amount for amount, _ in amounts)
        most_first = {vote.names[winner]: amount for amount, winner in sorted(amounts, key=lambda a: -a[0])}
        purses[loser] = Purse(
            _rounded(had), _rounded(left) if left > had * 10 ** (1 - _DIGITS) else 0.0, most_first
        )
    return purses


def _by_project(vote: Vote, winner: int, paid: Floats) -> Floats:
    """For each project, what its supporters paid for this winner."""
    supporters = vote.support.supporters
    starts, entries, _ = supporters.ballots
    ballots = supporters.approvers.of(winner)
    firsts = starts[ballots].astype(np.int64)
    lengths = starts[ballots + 1] - firsts
    places = np.arange(lengths.sum()) + np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths)
    amounts = np.repeat(paid * supporters.counts[ballots].astype(float), lengths)
    return np.bincount(entries[places], amounts, len(vote.costs)).astype(float)


def _rounded(amount: float) -> float:
    return float(f"{amount:.{_DIGITS}g}")
