"""The best list where quotas come down to a first and a last place for each candidate.

Each kind is taken in order of merit. So a minimum on one kind gives its j-th member a deadline, and a
maximum a release. With only deadlines, or only releases, one greedy list is best in every prefix at once.

The work is done for many orders of merit at a time, one to a row. A single shortlist is one row.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from consensus.auditing.merit import Merit
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints
from consensus.core.partition import crossed, members_of
from consensus.core.rows import turns_in_rows
from consensus.shortlisting.bounds import Bounds, kinds_of


def scheduled(bounds: Sequence[Bounds], merit: Merit, k: int) -> Ints | None:
    """The best lawful list, if it is also the best under those of the bounds that greed can handle."""
    ranks, found = scheduled_rows(bounds, merit.order[None], k)
    return merit.order[ranks[0]] if found[0] else None


def scheduled_rows(bounds: Sequence[Bounds], orders: Ints, k: int) -> tuple[Ints, Flags]:
    """The same for each of the `orders`: the list, as positions in that order, and whether it was found."""
    ranks, found = np.tile(np.arange(k), (len(orders), 1)), np.ones(len(orders), np.bool_)
    waiting = [(np.arange(len(orders)), list[Bounds]())]
    while waiting and bounds:
        rows, binding = waiting.pop()
        lists = orders[rows[:, None], ranks[rows]]
        broken = np.array([each.is_broken(lists) for each in bounds])
        for alike in members_of(crossed(broken.astype(np.int64))[1]):
            newly = [each for each, breaks in zip(bounds, broken[:, alike[0]], strict=True) if breaks]
            some = rows[alike]
            if any(each.chances is not None for each in newly):
                found[some] = False
            elif newly:
                ranks[some], found[some] = _greedy(binding + newly, orders[some], k)
                if found[some].any():
                    waiting.append((some[found[some]], binding + newly))
    return ranks, found


def _greedy(bounds: Sequence[Bounds], orders: Ints, k: int) -> tuple[Ints, Flags]:
    """The first of the two greedy lists that is lawful, in each row that has one."""
    examples, kinds = kinds_of(bounds, orders.ravel())
    kinds = kinds.reshape(orders.shape)
    turns = turns_in_rows(kinds)
    near = np.flatnonzero((turns < k).any(axis=0))  # no list has more than k of a kind
    releases, deadlines = _windows(bounds, examples, kinds[:, near], np.minimum(turns[:, near], k), k)
    ranks, found = np.zeros((len(orders), k), np.int64), np.zeros(len(orders), np.bool_)
    for fill in (_from_the_last_place, _from_the_first_place):
        rows = np.flatnonzero(~found)
        if len(rows):
            holders = fill(releases[rows], deadlines[rows], k)
            ranks[rows] = near[holders]
            lists = orders[rows[:, None], ranks[rows]]
            broken = np.any([each.is_broken(lists) for each in bounds], axis=0)
            found[rows] = (holders.min(axis=1) >= 0) & ~broken
    return ranks, found


def _windows(bounds: Sequence[Bounds], examples: Ints, kinds: Ints, turns: Ints, k: int) -> tuple[Ints, Ints]:
    """For each candidate, how many places they must wait, and the longest prefix that may lack them."""
    counts = np.arange(1, k + 2)
    releases, deadlines = k * (turns == k), np.full(kinds.shape, k)
    for each in bounds:
        lengths = np.r_[0, each.lengths, k + 1]
        for bound_kinds, least, most in _on_one_kind(each, examples):
            due = lengths[1 + np.searchsorted(np.maximum.accumulate(least), counts)] - 1
            barred = lengths[np.searchsorted(np.minimum.accumulate(most[::-1])[::-1], counts)]
            own_turns = turns + np.where(bound_kinds, 0, k + 1).take(kinds)  # the others' are past the end
            np.minimum(deadlines, np.append(due, k).take(own_turns, mode="clip"), out=deadlines)
            np.maximum(releases, np.append(barred, 0).take(own_turns, mode="clip"), out=releases)
    return releases, deadlines


def _on_one_kind(bounds: Bounds, examples: Ints) -> Iterator[tuple[Flags, Ints, Ints]]:
    """The kinds that are a whole group, or all that is outside one, with the limits that follow for each."""
    labels, width = bounds.labels[examples], len(bounds.groups)
    kinds_inside = np.bincount(labels, minlength=width + 1)
    yield (labels < width) & (kinds_inside[labels] == 1), bounds.least, bounds.ceiling
    all_but_one = np.flatnonzero(kinds_inside[:width] == len(labels) - 1)
    for group in all_but_one[:2].tolist():  # there are more only if they are empty, and so alike
        yield labels != group, bounds.lengths - bounds.ceiling, bounds.lengths - bounds.least


def _from_the_last_place(releases: Ints, deadlines: Ints, k: int) -> Ints:
    """Those with a deadline and the best of the rest. Each place gets the worst who may stand there."""
    due = deadlines < k
    free = ~due & (releases < k)
    chosen = due | (free & (free.cumsum(axis=1) <= k - due.sum(axis=1, keepdims=True)))
    holders = _filled(np.where(chosen, np.maximum(0, k - 1 - deadlines), k)[:, ::-1], k)[:, ::-1]
    return np.where(holders < 0, -1, releases.shape[1] - 1 - holders)


def _from_the_first_place(releases: Ints, deadlines: Ints, k: int) -> Ints:
    """Each place gets the best who may stand there."""
    return _filled(releases, k)


def _filled(releases: Ints, k: int) -> Ints:
    """Who holds each place, or -1, when each in turn takes the first free one from their release."""
    holders = np.full((len(releases), k + 1), -1)
    _take_places(np.ascontiguousarray(releases), np.empty(k + 1, np.int64), holders)
    return holders[:, :k]


@kernel(steps=lambda releases, *_: 4 * releases.size)
def _take_places(releases: Ints, onward: Ints, holders: Ints) -> None:
    """In each row, `onward` leads from a place toward the next free one. The last holds all who find none."""
    for row in range(len(releases)):
        for place in range(len(onward)):
            onward[place] = place
        for candidate, place in enumerate(releases[row]):
            while onward[place] != place:
                onward[place] = onward[onward[place]]
                place = onward[place]
            holders[row][place] = candidate
            onward[place] = min(place + 1, len(onward) - 1)
