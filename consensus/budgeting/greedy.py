"""The rules that most cities use: fund the projects in order of votes."""

import itertools
from collections.abc import Iterator
from functools import partial

from consensus.budgeting.vote import Allocation, Spending, Vote
from consensus.core.ties import Choose, Tied
from consensus.results.funding import Reason


def greedy(vote: Vote) -> tuple[Allocation, Tied]:
    """In order of votes, fund each project that still fits."""
    return vote.in_turn(partial(_count, vote, skip=True), 0)


def greedy_no_skip(vote: Vote) -> tuple[Allocation, Tied]:
    """In order of votes, fund each project until one does not fit."""
    return vote.in_turn(partial(_count, vote, skip=False), 0)


def _count(vote: Vote, choose: Choose, *, skip: bool) -> Allocation:
    spending = Spending(vote)
    reasons = fund_by_votes(vote, spending, choose, skip=skip)
    return Allocation(spending.funded, lambda: reasons)


def fund_by_votes(vote: Vote, spending: Spending, choose: Choose, *, skip: bool = True) -> dict[int, Reason]:
    """Go on with some spending, and return why each project that is left was not funded.

    Unless it may `skip` them, it stops at the first project that does not fit.
    """
    votes = vote.support.votes
    waiting = sorted(spending.losers(), key=lambda project: -votes[project])
    reasons: dict[int, Reason] = {}
    for _, equals in itertools.groupby(waiting, votes.__getitem__):
        for project in _in_turn(list(equals), spending, choose, skip=skip):
            if spending.fits(project):
                spending.fund(project)
                continue
            reasons[project] = _misfit(vote, spending, project)
            if not skip:
                stopped = Reason("stopped", stopped_at=vote.names[project])
                return dict.fromkeys(spending.losers(), stopped) | reasons
    return reasons


def _in_turn(tied: list[int], spending: Spending, choose: Choose, *, skip: bool) -> Iterator[int]:
    """Projects with equal votes, as the spending goes on. It asks `choose` only while the order matters."""
    while len(tied) > 1:
        fitting = list(filter(spending.fits, tied))
        options = fitting if skip else tied
        if not fitting or spending.fits(*options):
            break
        project = choose(options, spending.state)
        tied = [other for other in tied if other != project]
        yield project
    yield from tied


def _misfit(vote: Vote, spending: Spending, project: int) -> Reason:
    return spending.barred(project) or Reason("no-room", room=vote.money(spending.room))
