"""Finding the chains of nearly tight triangles that lead from an arc to its reverse.

Arc 2s is the flip of slot s, and arc 2s + 1 its reverse. The search is after Caprara and Fischetti (1996).
"""

from typing import NamedTuple

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Floats, Ints
from consensus.ranking.kemeny.pairs import DOUBT

_MOST_SLACK = 0.7  # a chain's cut is violated by half of 1 less its slack
_SAME_FATE = 0.05  # an arc linked this tightly to one without a chain has none either
_MOST_VISITED = 3000  # arcs in one search: longer chains give dense, weak rows
_MOST_STEPS = 20_000_000
_GOLDEN_TURN = 0.382  # of the arcs, from one search's first to the next's, so that they spread evenly


class _Links(NamedTuple):
    """Sorted by the arc that they leave from."""

    starts: Ints
    tails: Ints
    heads: Ints
    slacks: Floats
    cycles: Ints


class _Visits(NamedTuple):
    """By arc: the latest search that reached it, by which link, and with how much slack."""

    root: Ints
    link: Ints
    slack: Floats
    queue: Ints


def odd_chains(cycles: Ints, flips: Floats, turn: int) -> tuple[list[Ints], int]:
    """Short chains, as numbers of `cycles`, that pass through the arcs that have one; and the steps taken.

    Where there are too many arcs to try, `turn` decides where to begin.
    """
    shares = np.stack([flips, 1 - flips], axis=1).reshape(-1)
    links = _links(cycles, shares)
    size = len(shares)
    visits = _Visits(np.full(size, -1), np.zeros(size, np.int64), np.zeros(size), np.zeros(size, np.int64))
    covered = np.zeros(len(flips), np.bool_)
    chains = []
    steps = 20 * cycles.size
    slots = np.flatnonzero(np.diff(links.starts)[::2])
    for slot in np.roll(slots, round(turn * _GOLDEN_TURN * len(slots))).tolist():
        if steps > _MOST_STEPS + 20 * cycles.size:
            break
        if not covered[slot]:
            length, taken = _search(links, shares, 2 * slot, visits, covered)
            if length:
                chains.append(visits.queue[:length].copy())
            steps += taken + 3000
    return chains, steps


def _links(cycles: Ints, shares: Floats) -> _Links:
    """A nearly tight cycle whose third arc holds links either other arc to the other's reverse."""
    first, second, third = (np.roll(cycles, turn, axis=1).reshape(-1) for turn in range(3))
    slacks = np.maximum(0, 3 - shares[first] - shares[second] - 2 * shares[third])
    doubtful = abs(shares - 0.5) < DOUBT
    usable = np.flatnonzero((slacks < _MOST_SLACK) & doubtful[first] & doubtful[second])
    first = first[usable]
    second = second[usable]
    tails = np.r_[first, second, first ^ 1, second ^ 1]
    heads = np.r_[second ^ 1, first ^ 1, second, first]
    by_tail = np.argsort(tails, kind="stable")
    tails = tails[by_tail]
    sources = np.tile(usable, 4)[by_tail]
    return _Links(
        np.searchsorted(tails, np.arange(len(shares) + 1)),
        tails,
        heads[by_tail],
        slacks[sources],
        sources // 3,
    )


@kernel(steps=lambda links, *_: min(len(links.tails), _MOST_VISITED))
def _search(links: _Links, shares: Floats, root: int, visits: _Visits, covered: Flags) -> tuple[int, int]:
    """Go breadth first from the arc `root` to its reverse, and put the chain's cycles in `visits.queue`.

    Returns the chain's length, or 0, and the steps taken. Pairs that need no search now become `covered`.
    """
    roots, arrivals, slacks, queue = visits
    queue[0] = root
    roots[root] = root
    slacks[root] = 0.0
    goal = root ^ 1
    done = 0
    queued = 1
    steps = 0
    while done < queued < _MOST_VISITED and roots[goal] != root:
        arc = queue[done]
        done += 1
        for link in range(links.starts[arc], links.starts[arc + 1]):
            head = links.heads[link]
            slack = slacks[arc] + links.slacks[link]
            steps += 3
            # The rest of the way costs at least the difference in shares.
            if roots[head] != root and slack + abs(shares[head] - shares[goal]) < _MOST_SLACK:
                roots[head] = root
                arrivals[head] = link
                slacks[head] = slack
                queue[queued] = head
                queued += 1
    if roots[goal] != root:
        for arc in queue[:queued]:
            covered[arc // 2] |= slacks[arc] < _SAME_FATE
        return 0, steps
    length = 0
    arc = goal
    while arc != root:
        covered[arc // 2] = True
        queue[length] = links.cycles[arrivals[arc]]
        length += 1
        arc = links.tails[arrivals[arc]]
    return length, steps
