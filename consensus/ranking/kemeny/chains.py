"""Finding the chains of nearly tight triangles that lead from an arc to its reverse."""

from typing import NamedTuple

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Floats, Ints
from consensus.ranking.kemeny.pairs import DOUBT

_MOST_SLACK = 0.7  # a chain's cut is violated by half of 1 less its slack
_SAME_FATE = 0.05  # an arc linked this tightly to one without a chain has none either
_MOST_VISITED = 3000  # arcs in one search: longer chains give dense, weak rows
_MOST_STEPS = 20_000_000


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
    links, size = _links(cycles, shares), len(shares)
    visits = _Visits(np.full(size, -1), np.zeros(size, np.int64), np.zeros(size), np.zeros(size, np.int64))
    covered, chains, steps = np.zeros(len(flips), np.bool_), [], 20 * cycles.size
    slots = np.flatnonzero(np.diff(links.starts)[::2])
    for slot in np.roll(slots, round(turn * 0.382 * len(slots))).tolist():
        if steps > _MOST_STEPS + 20 * cycles.size:
            break
        if not covered[slot]:
            length, taken = _search(links, shares, 2 * slot, visits, covered)
            chains += [visits.queue[:length].copy()] if length else []
            steps += taken + 3000
    return chains, steps


def _links(cycles: Ints, shares: Floats) -> _Links:
    """A nearly tight cycle whose third arc holds links either other arc to the other's reverse."""
    first, second, third = (np.roll(cycles, turn, axis=1).reshape(-1) for turn in range(3))
    slacks = np.maximum(0, 3 - shares[first] - shares[second] - 2 * shares[third])
    doubtful = abs(shares - 0.5) < DOUBT
    usable = np.flatnonzero((slacks < _MOST_SLACK) & doubtful[first] & doubtful[second])
    first, second = first[usable], second[usable]
    tails, heads = np.r_[first, second, first ^ 1, second ^ 1], np.r_[second ^ 1, first ^ 1, second, first]
    by_tail = np.argsort(tails, kind="stable")
    tails, sources = tails[by_tail], np.tile(usable, 4)[by_tail]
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
    queue[0], roots[root], slacks[root], goal = root, root, 0.0, root ^ 1
    done, queued, steps = 0, 1, 0
    while done < queued < _MOST_VISITED and roots[goal] != root:
        arc = queue[done]
        done += 1
        for link in range(links.starts[arc], links.starts[arc + 1]):
            head, slack = links.heads[link], slacks[arc] + links.slacks[link]
            steps += 3
            # The rest of the way costs at least the difference in shares.
            if roots[head] != root and slack + abs(shares[head] - shares[goal]) < _MOST_SLACK:
                roots[head], arrivals[head], slacks[head], queue[queued] = root, link, slack, head
                queued += 1
    if roots[goal] != root:
        for arc in queue[:queued]:
            covered[arc // 2] |= slacks[arc] < _SAME_FATE
        return 0, steps
    length, arc = 0, goal
    while arc != root:
        covered[arc // 2], queue[length] = True, links.cycles[arrivals[arc]]
        length, arc = length + 1, links.tails[arrivals[arc]]
    return length, steps
