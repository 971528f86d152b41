"""Maximum flow from many ballots to a few winners, by push and relabel on the winners alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints

_NONE = -1
_WORD = 62  # winners whose pattern fits an int64
_WORTH_MERGING = 1000  # ballots


class Flow(NamedTuple):
    """Link `i` takes `amounts[i]` from `ballots[i]` to `winners[i]`. Every ballot with a link gives all.

    The `crowded` hold all that does not fit, and their voters have no link to any other winner.
    """

    ballots: Ints
    winners: Ints
    amounts: Ints
    room_left: Ints
    crowded: Flags


class _Links(NamedTuple):
    """Winner `w` has the links from `starts[w]`, and a ballot has a list from `first` through `following`."""

    starts: Ints
    first: Ints
    following: Ints


def merged(supporters: Sequence[Ints], supply: Ints) -> tuple[Sequence[Ints], Ints]:
    """The same flow problem, with one ballot for all those that support the same winners, if that pays."""
    if len(supply) < _WORTH_MERGING or len(supporters) > _WORD:
        return supporters, supply
    patterns = np.zeros(len(supply), np.int64)
    for winner, ballots in enumerate(supporters):
        patterns[ballots] |= 1 << winner
    if 1 << len(supporters) > len(supply):
        distinct, patterns = np.unique(patterns, return_inverse=True)
    else:
        distinct = np.arange(1 << len(supporters))
    totals = np.zeros(len(distinct), supply.dtype)
    np.add.at(totals, patterns, supply)
    return [
        np.flatnonzero((distinct >> winner & 1 == 1) & (totals > 0)) for winner in range(len(supporters))
    ], totals


def spread(supporters: Sequence[Ints], supply: Ints, room: Sequence[int]) -> Flow:
    """Give each ballot's supply to the winners that it supports, with as little as can be past their room."""
    sizes = [len(ballots) for ballots in supporters]
    ballots, winners = np.concatenate(supporters, dtype=np.int64), np.repeat(np.arange(len(sizes)), sizes)
    flow = Flow(
        ballots,
        winners,
        np.zeros(len(ballots), supply.dtype),
        np.array(room, supply.dtype),
        np.zeros(len(sizes), np.bool_),
    )
    links = _Links(np.cumsum([0, *sizes]), np.full(len(supply), _NONE), np.empty(len(ballots), np.int64))
    _push_and_relabel(flow, links, supply, np.zeros(len(sizes), np.int64))
    return flow


@kernel(steps=lambda flow, *_: 20 * len(flow.ballots))
def _push_and_relabel(flow: Flow, links: _Links, supply: Ints, heights: Ints) -> None:
    """A winner's height is at most the number of moves that it takes to reach someone with room."""
    _place_greedily(flow, links, supply)
    size, busy = len(heights), True
    while busy:
        busy = False
        for winner in range(size):
            if flow.room_left[winner] < 0 and heights[winner] < size:
                _discharge(flow, links, winner, heights)
                busy = True
        # Those above an empty height, or all if no one has room, can reach no room.
        gap, found = 0, True
        while found:
            found = False
            for winner in range(size):
                found |= heights[winner] == gap < size and (gap > 0 or flow.room_left[winner] > 0)
            gap += 1 if found else 0
        for winner in range(size):
            if heights[winner] >= gap:
                heights[winner] = size
    overflows = False
    for winner in range(size):
        overflows |= flow.room_left[winner] < 0
    for winner in range(size):
        flow.crowded[winner] = overflows and heights[winner] == size


def _place_greedily(flow: Flow, links: _Links, supply: Ints) -> None:
    for link in range(len(flow.ballots)):
        links.following[link], links.first[flow.ballots[link]] = links.first[flow.ballots[link]], link
    for ballot in range(len(supply)):
        roomiest = link = links.first[ballot]
        while link != _NONE:
            if flow.room_left[flow.winners[link]] > flow.room_left[flow.winners[roomiest]]:
                roomiest = link
            link = links.following[link]
        if roomiest != _NONE:
            flow.amounts[roomiest] = supply[ballot]
            flow.room_left[flow.winners[roomiest]] -= supply[ballot]


def _discharge(flow: Flow, links: _Links, winner: int, heights: Ints) -> None:
    """Move the winner's excess to lower ones; if some is left, rise just above the lowest in reach."""
    ballots, winners, amounts, room_left, _ = flow
    lowest = len(heights) - 1
    for own in range(links.starts[winner], links.starts[winner + 1]):
        link = links.first[ballots[own]]
        while link != _NONE and amounts[own]:
            other = winners[link]
            if heights[other] < heights[winner]:
                moved = min(amounts[own], -room_left[winner])
                amounts[own] -= moved
                amounts[link] += moved
                room_left[other] -= moved
                room_left[winner] += moved
                if not room_left[winner]:
                    return
            elif other != winner:
                lowest = min(lowest, heights[other])
            link = links.following[link]
    heights[winner] = lowest + 1
