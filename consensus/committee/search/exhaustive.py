"""Where the committees are few, scoring all of them at once takes less time than setting up a search."""

import functools
import itertools
import math
from collections.abc import Callable

import numpy as np

from consensus.committee.contest import Contest
from consensus.core.numbers import Floats, Ints
from consensus.core.ties import Tied, take
from consensus.profile import ApprovalProfile
from consensus.profile.stack import TIED, UNTIED, ApprovalStack, Decided

MOST_CELLS = 100_000  # of committees by ballots and candidates


def best_of_few(contest: Contest[ApprovalProfile], scores: Callable[[Ints], Ints]) -> tuple[Tied, int] | None:
    """The best lawful committees and their score; None if there are too many to try.

    `scores` gets, in a row for each committee, how many winners each ballot approves.
    """
    ballots, size, quotas = contest.profile.ballots, len(contest.favoured), contest.quotas
    if not _are_few(size, contest.seats, ballots.size):
        return None
    members = _committees(size, contest.seats)[:, contest.favour]
    if quotas is not None:
        members = members[quotas.admits(members.astype(np.int64) @ quotas.weights)]
    approves = np.zeros((size, ballots.size))
    approves[ballots.entries, ballots.owners] = 1
    values = scores((members @ approves).astype(np.intp))
    best = values.max()
    winners = (tuple(row.nonzero()[0].tolist()) for row in members[values == best])
    return take(winners, contest.all_tied), int(best)


def best_of_few_stacked(
    stack: ApprovalStack, seats: int, scores: Callable[[Ints, slice], Ints]
) -> Decided | None:
    """The same for a stack. `scores` gets those rows for each election in a span, and that span."""
    if not _are_few(stack.candidates, seats, stack.voters):
        return None
    members = _committees(stack.candidates, seats).astype(np.float32)
    committees = members.nonzero()[1].reshape(-1, seats)
    decided = Decided.blank(len(stack), seats)
    step = MOST_CELLS // (len(members) * stack.voters)
    for start in range(0, len(stack), step):
        span = slice(start, start + step)
        approves = stack.marks[span].swapaxes(1, 2).astype(np.float32, order="C")
        values = scores((members @ approves).astype(np.intp), span)
        first, last = values.argmax(axis=1), len(members) - 1 - values[:, ::-1].argmax(axis=1)
        decided.outcomes[span] = committees[first]
        decided.ties[span] = np.where(first == last, UNTIED, TIED)
    return decided


def _are_few(size: int, seats: int, ballots: int) -> bool:
    return size * size <= MOST_CELLS and math.comb(size, seats) * (ballots + size) <= MOST_CELLS


@functools.lru_cache(16)
def _committees(size: int, seats: int) -> Floats:
    """As rows of 0 and 1 over the places in the tie-break order, the most favoured first."""
    chosen = np.array(list(itertools.combinations(range(size), seats)))
    members = np.zeros((len(chosen), size))
    np.put_along_axis(members, chosen, 1, axis=1)
    return members
