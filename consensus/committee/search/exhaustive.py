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

MOST_CELLS = 100_000  # of committees by ballots and candidates


def best_of_few(contest: Contest[ApprovalProfile], scores: Callable[[Ints], Ints]) -> tuple[Tied, int] | None:
    """The best lawful committees and their score; None if there are too many to try.

    `scores` gets, in a row for each committee, how many winners each ballot approves.
    """
    ballots, size, quotas = contest.profile.ballots, len(contest.favoured), contest.quotas
    if size * size > MOST_CELLS or math.comb(size, contest.seats) * (ballots.size + size) > MOST_CELLS:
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


@functools.lru_cache(16)
def _committees(size: int, seats: int) -> Floats:
    """As rows of 0 and 1 over the places in the tie-break order, the most favoured first."""
    chosen = np.array(list(itertools.combinations(range(size), seats)))
    members = np.zeros((len(chosen), size))
    np.put_along_axis(members, chosen, 1, axis=1)
    return members
