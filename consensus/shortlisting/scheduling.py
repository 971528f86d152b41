"""The best list where quotas come down to a first and a last place for each candidate.

Each kind is taken in order of merit. So a minimum on one kind gives its j-th member a deadline, and a
maximum a release. With only deadlines, or only releases, one greedy list is best in every prefix at once.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from consensus.auditing.merit import Merit
from consensus.core.jit import kernel
from consensus.core.numbers import Ints
from consensus.core.partition import members_of
from consensus.shortlisting.bounds import Bounds, kinds_of, lawful


def scheduled(bounds: Sequence[Bounds], merit: Merit, k: int) -> Ints | None:
    """The best lawful list, if it is also the best under those of the bounds that greed can handle."""
    order: Ints | None = merit.order[:k]
    binding: list[Bounds] = []
    while order is not None and (broken := [each for each in bounds if each.broken(order).any()]):
        binding += broken
        if any(each.chances is not None for each in broken):
            return None
        lists = (merit.order[ranks] for ranks in _greedy_lists(*_windows(binding, merit.order, k), k))
        order = next((found for found in lists if lawful(binding, found)), None)
    return order


def _windows(bounds: Sequence[Bounds], order: Ints, k: int) -> tuple[Ints, Ints]:
    """Along the order, how many places each must wait, and the longest prefix that may lack them."""
    examples, kinds = kinds_of(bounds, order)
    members = [ranks[:k] for ranks in members_of(kinds)]
    releases, deadlines = np.full((2, len(order)), k)
    releases[np.concatenate(members)] = 0
    for each in bounds:
        for kind, least, most in _on_one_kind(each, examples):
            ranks, lengths = members[kind], np.r_[0, each.lengths, k + 1]
            counts = np.arange(1, len(ranks) + 1)
            due = lengths[1 + np.searchsorted(np.maximum.accumulate(least), counts)] - 1
            barred = lengths[np.searchsorted(np.minimum.accumulate(most[::-1])[::-1], counts)]
            deadlines[ranks], releases[ranks] = (
                np.minimum(deadlines[ranks], due),
                np.maximum(releases[ranks], barred),
            )
    return releases, deadlines


def _on_one_kind(bounds: Bounds, examples: Ints) -> Iterator[tuple[int, Ints, Ints]]:
    """The limits of each group that is one kind, or everyone but one kind."""
    for inside in bounds.weights(examples).T:
        if inside.sum() == 1:
            yield int(inside.argmax()), bounds.least, bounds.ceiling
        if inside.sum() == len(inside) - 1:
            yield int(inside.argmin()), bounds.lengths - bounds.ceiling, bounds.lengths - bounds.least


def _greedy_lists(releases: Ints, deadlines: Ints, k: int) -> Iterator[Ints]:
    """From the last place up, the worst who may stand there; then from the first down, the best."""
    chosen, free = deadlines < k, np.flatnonzero((deadlines == k) & (releases < k))
    chosen[free[: max(0, k - chosen.sum())]] = True
    worst_first = np.flatnonzero(chosen)[::-1]
    if (
        len(worst_first) == k
        and len(filled := _filled(np.maximum(0, k - 1 - deadlines[worst_first]), k)) == k
    ):
        yield worst_first[filled][::-1]
    released = np.flatnonzero(releases < k)
    if len(filled := _filled(releases[released], k)) == k:
        yield released[filled]


def _filled(releases: Ints, k: int) -> Ints:
    """Who holds each place that is filled, when each in turn takes the first free one from their release."""
    holders = np.full(k + 1, -1)
    _take_places(releases, np.arange(k + 1), holders)
    return holders[:k][holders[:k] >= 0]


@kernel(steps=lambda releases, *_: 4 * len(releases))
def _take_places(releases: Ints, onward: Ints, holders: Ints) -> None:
    """`onward` leads from a place toward the next free one. The last place holds all who find none."""
    for candidate in range(len(releases)):
        place = releases[candidate]
        while onward[place] != place:
            onward[place] = onward[onward[place]]
            place = onward[place]
        holders[place], onward[place] = candidate, min(place + 1, len(onward) - 1)
