"""Phragmén's sequential rule with costs. The count itself is `committee.phragmen`."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from consensus.budgeting.purses import purses_of
from consensus.budgeting.vote import Allocation, Spending, Vote
from consensus.committee.phragmen import Phragmen
from consensus.core.numbers import Floats
from consensus.core.ties import Choose, Tied
from consensus.results.funding import Reason


def phragmen(vote: Vote) -> tuple[Allocation, Tied]:
    """Voters earn money at one rate, and buy a project as soon as its supporters together hold its cost.

    It stops at the first purchase that would overspend the budget.
    """
    return vote.in_turn(partial(_count, vote), len(vote.support.supporters.ballots.entries))


def _count(vote: Vote, choose: Choose) -> Allocation:
    spending = Spending(vote)
    rounds = Phragmen(vote.support.supporters, vote.costs, len(vote.running)).begun()
    last = None
    while last is None and spending.standing.any():
        project = vote.break_tie(rounds.best(spending.standing), choose, rounds.state)
        if spending.fits(project):
            rounds.elect(project)
            spending.fund(project)
        else:
            last = project
    return Allocation(spending.funded, partial(_reasons, vote, spending, last))


def _reasons(vote: Vote, spending: Spending, last: int | None) -> dict[int, Reason]:
    """`last` is the project that did not fit, if the count came to one. The voters earn until then."""
    reasons = {loser: barred for loser in spending.losers() if (barred := spending.barred(loser))}
    if last is None:
        return reasons
    *purchases, (_, end, _) = _purchases(vote, [*spending.funded, last])
    others = [loser for loser in spending.losers() if loser not in reasons]
    purses = purses_of(vote, others, end, ((winner, paid) for winner, _, paid in purchases))
    reasons |= {loser: Reason("spent", stopped_at=vote.names[last], purse=purses[loser]) for loser in others}
    return reasons | {last: Reason("no-room", room=vote.money(spending.room))}


def _purchases(vote: Vote, winners: Sequence[int]) -> Iterator[tuple[int, float, Floats]]:
    """Each winner, with what a voter has earned by then, and what each supporter pays."""
    supporters = vote.support.supporters
    spent = np.zeros(supporters.ballots.size)
    for winner in winners:
        ballots = supporters.approvers.of(winner)
        weights = supporters.counts[ballots].astype(float)
        earned = float((vote.costs[winner] + (weights * spent[ballots]).sum()) / weights.sum())
        yield winner, earned, earned - spent[ballots]
        spent[ballots] = earned
