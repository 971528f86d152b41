"""Points and pairwise matrices for each election of a stack, from the kernels that count one profile."""

import math

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Ints
from consensus.profile.pairwise import add_entries_above
from consensus.profile.points import add_first_entries, add_net_wins
from consensus.profile.stack import ApprovalStack, Lists, RankedStack, lists_in


def pair_counts(stack: RankedStack) -> Ints:
    """`[e][a][b]` is the weight of the voters in election `e` who put `a` above `b`."""
    size = stack.candidates
    at_or_above = np.zeros((len(stack), size, size), np.int64)
    _add_pairs(stack.ballots, stack.counts, at_or_above.reshape(-1, size))
    listed = np.einsum("ecc->ec", at_or_above).copy()
    pairs: Ints = np.subtract(listed[:, :, None], at_or_above, out=at_or_above)
    return pairs


def net_borda_points(stack: RankedStack) -> Ints:
    """Borda points in halves, but for an amount that is common to an election's candidates."""
    points = np.zeros((len(stack), stack.candidates), np.int64)
    _add_borda_points(stack.ballots, stack.counts, points)
    return points


def top_places(stack: RankedStack, places: int) -> Ints:
    """A point from each voter who has the candidate in their first so many places."""
    points = np.zeros((len(stack), stack.candidates), np.int64)
    lengths = np.minimum(stack.ballots.lengths, places)
    _add_top_places(stack.ballots, stack.counts, lengths, np.zeros(stack.voters, np.int64), points)
    return points


def shares(stack: ApprovalStack, *, net: bool) -> Ints | None:
    """Each voter shares a point among those whom they approve and, if `net`, its loss among the others.

    The points leave out an amount that is common to an election's candidates. None if they outgrow int64.
    """
    size = stack.candidates
    unit = math.lcm(*range(1, size + 1))
    if 2 * unit * int(stack.totals.max()) >= 2**63:
        return None
    gains = np.array([0, *(unit // sharers for sharers in range(1, size + 1))])
    if net:  # an approved candidate is spared the loss that the others share
        gains = gains + gains[::-1]
    return stack.summed(stack.counts * gains[stack.ballots.lengths])


def _entries(ballots: Lists, *_: object) -> int:
    return 3 * ballots.entries.size


@kernel(steps=lambda ballots, _, rows: _entries(ballots) * rows.shape[1])
def _add_pairs(ballots: Lists, counts: Ints, rows: Ints) -> None:
    """`rows` has the elections' matrices, one under another."""
    size = len(rows[0])
    for election in range(len(counts)):
        matrix = rows[election * size : (election + 1) * size]
        add_entries_above(lists_in(ballots, election), counts[election], matrix, True)


@kernel(steps=_entries)
def _add_borda_points(ballots: Lists, counts: Ints, points: Ints) -> None:
    """Fill each election's row of `points`."""
    for election in range(len(counts)):
        add_net_wins(lists_in(ballots, election), counts[election], True, points[election])


@kernel(steps=_entries)
def _add_top_places(ballots: Lists, counts: Ints, lengths: Ints, zeros: Ints, points: Ints) -> None:
    """Fill each election's row of `points` from the first `lengths[e][v]` entries of each ballot."""
    for election in range(len(counts)):
        row = points[election : election + 1]
        add_first_entries(lists_in(ballots, election), counts[election], lengths[election], zeros, row)
