"""Maximum flow from many ballots to a few winners, by push and relabel on the winners alone.

The method is after Goldberg and Tarjan (1988), in the form for unbalanced bipartite networks after Ahuja,
Orlin, Stein and Tarjan (1994). Every ballot gives all its supply to winners whom it supports. A winner who
holds more than their capacity pushes the excess, back through a ballot, to another.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints

_NONE = -1
_BITS = 62  # that an int64 holds with room for a sum
_WORTH_MERGING = 1000  # ballots
_WORTH_ROUNDING = 2000  # links


class _Network(NamedTuple):
    """Link `i` takes `amounts[i]` from `ballots[i]` to `winners[i]`.

    Winner `w` has the links from `starts[w]`. A ballot has a list of them, from `first` through `following`.
    """

    starts: Ints
    ballots: Ints
    winners: Ints
    amounts: Ints
    first: Ints
    following: Ints
    spare: Ints  # each winner's capacity less what they hold
    heights: Ints


class Flow:
    """A flow that is kept while winners come and go, and while their capacity changes."""

    def __init__(self, supply: Ints, most_winners: int, most_links: int) -> None:
        self._supply = supply
        self._capacity = 0
        self._size = 0
        self._linked = 0  # how many links are in their ballots' lists
        self._network = _Network(
            starts=np.zeros(most_winners + 1, np.int64),
            ballots=np.empty(most_links, np.uint32),
            winners=np.empty(most_links, np.uint32),
            amounts=np.zeros(most_links, supply.dtype),
            first=np.full(len(supply), _NONE, np.int32),
            following=np.empty(most_links, np.int32),
            spare=np.zeros(most_winners, supply.dtype),
            heights=np.zeros(most_winners, np.uint32),
        )

    @property
    def spare(self) -> Ints:
        """Each winner's capacity less what they hold. Writing to it gives one a capacity of their own."""
        return self._network.spare[: self._size]

    @property
    def crowded(self) -> Flags:
        """After `settle`, those who hold all that does not fit. Their voters support none of the others.

        So they are one side of a minimum cut: the others lack the most that any set of winners does.
        """
        stuck: Flags = self._network.heights[: self._size] == self._size
        return stuck if (self.spare < 0).any() else np.zeros_like(stuck)

    @property
    def links(self) -> tuple[Ints, Ints, Ints]:
        """The ballot, the winner and the amount of each link."""
        network = self._network
        used = slice(network.starts[self._size])
        return network.ballots[used], network.winners[used], network.amounts[used]

    def links_of(self, winner: int) -> tuple[Ints, Ints]:
        """A winner's ballots, and the amount from each."""
        own = self._span(winner)
        return self._network.ballots[own], self._network.amounts[own]

    def add(self, supporters: Sequence[Ints]) -> None:
        """Add winners, each given by their ballots."""
        network = self._network
        for ballots in supporters:
            network.starts[self._size + 1] = network.starts[self._size] + len(ballots)
            own = self._span(self._size)
            network.ballots[own] = ballots
            network.winners[own] = self._size
            network.spare[self._size] = self._capacity
            self._size += 1

    def remove_last(self) -> None:
        """After `settle`, take the last winner out. What they hold goes to their ballots' other winners."""
        network = self._network
        self._size -= 1
        own = self._span(self._size)
        heirs = network.following[own]
        network.first[network.ballots[own]] = heirs
        amounts = network.amounts[own][heirs != _NONE]
        heirs = heirs[heirs != _NONE]
        network.amounts[heirs] += amounts
        np.subtract.at(network.spare, network.winners[heirs], amounts)
        network.amounts[own] = 0
        self._linked = int(own.start)

    def settle(self, capacity: int) -> None:
        """Give the winners this capacity, and leave as little as can be beyond it."""
        self.spare[:] += capacity - self._capacity
        self._capacity = capacity
        links = int(self._network.starts[self._size])
        if self._supply.dtype.hasobject and not self._linked and links > _WORTH_ROUNDING:
            self._start_roughly()
        _push_and_relabel(self._network, self._supply, self._linked, self._size)
        self._linked = links

    def _start_roughly(self) -> None:
        """Python's integers are slow, so most of the work is done on their leading bits."""
        network = self._network
        shift = max(0, int(self._supply.sum() + self.spare.max()).bit_length() - _BITS)
        leading = (self._supply >> shift).astype(np.int64)
        rough = network._replace(
            amounts=np.zeros(len(network.amounts), np.int64), spare=(network.spare >> shift).astype(np.int64)
        )
        _push_and_relabel(rough, leading, 0, self._size)
        network.amounts[:] = rough.amounts.astype(object) << shift
        linked = network.first != _NONE
        network.amounts[network.first[linked]] += self._supply[linked] & ((1 << shift) - 1)
        _, winners, amounts = self.links
        np.subtract.at(network.spare, winners, amounts)
        self._linked = len(amounts)

    def _span(self, winner: int) -> slice:
        return slice(self._network.starts[winner], self._network.starts[winner + 1])


def spread(supporters: Sequence[Ints], supply: Ints, capacity: int | Sequence[int]) -> Flow:
    """A settled flow to these winners, who have one capacity or each their own."""
    flow = Flow(supply, len(supporters), sum(map(len, supporters)))
    flow.add(supporters)
    if isinstance(capacity, Sequence):
        flow.spare[:] = capacity
        flow.settle(0)
    else:
        flow.settle(capacity)
    return flow


def merged(supporters: Sequence[Ints], supply: Ints) -> tuple[Sequence[Ints], Ints]:
    """The same flow problem with fewer ballots, if that pays.

    Those that support the same winners become one or, among many winners, those that support none go.
    """
    if len(supply) < _WORTH_MERGING:
        return supporters, supply
    if len(supporters) > _BITS:
        used = supporting(supporters, len(supply))
        renumbered = np.cumsum(used, dtype=np.int32) - 1
        return [renumbered[ballots] for ballots in supporters], supply[used]
    patterns = np.zeros(len(supply), np.int64)
    for winner, ballots in enumerate(supporters):
        patterns[ballots] |= 1 << winner
    if 1 << len(supporters) > len(supply):
        distinct, patterns = np.unique(patterns, return_inverse=True)
    else:
        distinct = np.arange(1 << len(supporters))
    totals = np.zeros(len(distinct), supply.dtype)
    np.add.at(totals, patterns, supply)
    distinct = distinct[totals > 0]
    return [np.flatnonzero(distinct >> winner & 1) for winner in range(len(supporters))], totals[totals > 0]


def supporting(supporters: Sequence[Ints], ballots: int) -> Flags:
    """Which of so many ballots support any of these winners."""
    marks = np.zeros(ballots, np.bool_)
    marks[np.concatenate(supporters)] = True
    return marks


@kernel(steps=lambda network, supply, linked, size: 20 * int(network.starts[size]))
def _push_and_relabel(network: _Network, supply: Ints, linked: int, size: int) -> None:
    """Take in the links from `linked` on, and move the excess of the first `size` winners to spare capacity.

    A winner's height is at most the number of moves that it takes to reach someone with spare capacity.
    At the end, it is `size` for just those who can reach none.
    """
    _place_greedily(network, supply, linked, network.starts[size])
    for winner in range(size):
        network.heights[winner] = 0
    busy = True
    while busy:
        busy = False
        for winner in range(size):
            if network.spare[winner] < 0 and network.heights[winner] < size:
                _discharge(network, winner, size)
                busy = True
        gap = _lowest_gap(network, size)
        for winner in range(size):
            if network.heights[winner] >= gap:
                network.heights[winner] = size


def _place_greedily(network: _Network, supply: Ints, start: int, end: int) -> None:
    """Put links in their ballots' lists. A ballot that had none gives all to whoever has most to spare."""
    _, ballots, winners, amounts, first, following, spare, _ = network
    for link in range(start, end):
        following[link] = first[ballots[link]]
        first[ballots[link]] = link
    for oldest in range(start, end):
        if following[oldest] == _NONE:
            chosen = oldest
            link = first[ballots[oldest]]
            while link != oldest:
                if spare[winners[link]] > spare[winners[chosen]]:
                    chosen = link
                link = following[link]
            amounts[chosen] = supply[ballots[oldest]]
            spare[winners[chosen]] -= amounts[chosen]


def _lowest_gap(network: _Network, size: int) -> int:
    """The lowest height that no one has, or 0 if no one has capacity to spare. No path leads down past it."""
    for height in range(size):
        found = False
        for winner in range(size):
            found |= network.heights[winner] == height and (height > 0 or network.spare[winner] > 0)
        if not found:
            return height
    return size


def _discharge(network: _Network, winner: int, size: int) -> None:
    """Move the winner's excess to lower ones; if some is left, rise just above the lowest in reach."""
    starts, ballots, winners, amounts, first, following, spare, heights = network
    lowest = size - 1
    for own in range(starts[winner], starts[winner + 1]):
        link = first[ballots[own]]
        while link != _NONE and amounts[own]:
            other = winners[link]
            if heights[other] < heights[winner]:
                moved = min(amounts[own], -spare[winner])
                amounts[own] -= moved
                amounts[link] += moved
                spare[other] -= moved
                spare[winner] += moved
                if not spare[winner]:
                    return
            elif other != winner:
                lowest = min(lowest, heights[other])
            link = following[link]
    heights[winner] = lowest + 1
