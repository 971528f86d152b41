"""How far a ranking is from the ballots: the weight of the preferences that it reverses."""

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Ints, exact_type
from consensus.profile.ballots import Ballots


def disagreement_by_pair(pairs: Ints, order: Ints, largest: int) -> int:
    """From a pairwise matrix whose entries are at most `largest`."""
    position = np.argsort(order)
    reversed_pairs = position[:, None] > position
    return int((pairs * reversed_pairs).sum(dtype=exact_type(largest * pairs.size)))


def disagreement_by_ballot(ballots: Ballots, counts: Ints, order: Ints, unranked_last: bool) -> int:
    """From the ballots alone, for elections with too many candidates for a matrix."""
    reversals = np.zeros(ballots.size, np.int64)
    _count_reversals(ballots, np.argsort(order), unranked_last, np.zeros(len(order) + 1, np.int32), reversals)
    return int(counts @ reversals.astype(counts.dtype))


@kernel(steps=lambda ballots, position, *_: 3 * len(ballots.entries) * len(position).bit_length())
def _count_reversals(
    ballots: Ballots, position: Ints, unranked_last: bool, tree: Ints, reversals: Ints
) -> None:
    """Count each ballot's reversed pairs. `tree` is a Fenwick tree of the positions of its higher tiers.

    `position` is each candidate's place in the ranking, and the counts go to `reversals`. The tree (after
    Fenwick, 1994) is all 0 before and after each ballot.
    """
    starts, entries, places = ballots
    for ballot in range(len(reversals)):
        start = starts[ballot]
        stop = starts[ballot + 1]
        above = 0
        reversed_pairs = 0
        position_sum = 0
        for entry in range(start, stop):
            while above < (places[entry] if len(places) else entry - start):
                _add(tree, position[entries[start + above]], 1)
                above += 1
            reversed_pairs += above - _count_before(tree, position[entries[entry]])
            position_sum += position[entries[entry]]
        for candidate in entries[start : start + above]:
            _add(tree, position[candidate], -1)
        if unranked_last:  # each listed candidate should have been above every unlisted one
            length = len(entries[start:stop])
            reversed_pairs += position_sum - length * (length - 1) // 2
        reversals[ballot] = reversed_pairs


def _add(tree: Ints, position: int, amount: int) -> None:
    node = position + 1
    while node < len(tree):
        tree[node] += amount
        node += node & -node


def _count_before(tree: Ints, position: int) -> int:
    count = 0
    node = position
    while node > 0:
        count += tree[node]
        node -= node & -node
    return count
