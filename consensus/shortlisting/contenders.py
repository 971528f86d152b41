"""The few candidates who could be on a best list, by kind, and the lists that they form."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from consensus.auditing.merit import Merit, discounts
from consensus.core.numbers import Flags, Floats, Ints
from consensus.core.partition import members_of, turns
from consensus.shortlisting.bounds import Bounds, kinds_of, lawful

_BLOCK = 512  # candidates who are compared at once
_MOST_RIVALS = 8000  # that they are compared with: the most helpful so far


class Region(NamedTuple):
    """Counts by length and kind, from `low` to `high`. Their value is exact within `radius` of `centre`."""

    centre: Ints
    radius: int
    low: Ints
    high: Ints


class Contenders:
    """Numbered by merit. A best list takes each kind in that order, so it is a count of each in each prefix.

    A list's worth is the total score of each of its top `lengths`, times that length's weight.
    """

    def __init__(self, bounds: Sequence[Bounds], merit: Merit, k: int, by_place: bool) -> None:
        self.bounds, self.k = bounds, k
        ranks = np.flatnonzero(
            turns(kinds_of(bounds, merit.order)[1]) <= k
        )  # one more than fits, to show a tie
        if any(each.chances is not None for each in bounds):
            ranks = ranks[_undominated(_helpfulness(bounds, merit.order[ranks]), k)]
        self.ranks, self.candidates, self.points = ranks, merit.order[ranks], merit.points[ranks]
        self.examples, self.kinds = kinds_of(bounds, self.candidates)
        self.sizes = np.bincount(self.kinds)
        self.lengths = np.arange(1 if by_place else k, k + 1)
        self.worth: Floats = discounts(k) if by_place else np.ones(k)

    @cached_property
    def members(self) -> list[Ints]:
        return members_of(self.kinds)

    @cached_property
    def weights(self) -> Floats:
        return -np.diff(self.worth[self.lengths - 1], append=0)

    @cached_property
    def scores(self) -> list[Floats]:
        """Of each kind's members, above the lowest of all."""
        return [self.points[members] - self.points[-1] for members in self.members]

    @cached_property
    def ceilings(self) -> Ints:
        return np.minimum.outer(self.lengths, self.sizes)

    def is_lawful(self, listed: Ints) -> bool:
        return lawful(self.bounds, self.candidates[listed])

    def value_of(self, counts: Ints) -> float:
        """As the program has it, even for counts that are no list."""
        totals = [
            np.cumsum(np.r_[0, scores])[held] for scores, held in zip(self.scores, counts.T, strict=True)
        ]
        return float(np.sum(totals, axis=0) @ self.weights + self.points[-1] * self.worth.sum())

    def within(self, regret: float, prices: Floats, centre: Ints, radius: int) -> Region:
        """The counts in which, at these prices, no one is taken or left at a greater loss."""
        limits = [
            [np.searchsorted(-scores, -(price + sign * regret) / self.weights) for sign in (1, -1)]
            for scores, price in zip(self.scores, prices.T, strict=True)
        ]
        return Region(centre, radius, *np.minimum(np.transpose(limits, (1, 2, 0)), self.ceilings))

    def value(self, listed: Ints) -> float:
        return float((self.worth * self.points[listed]).sum())

    def counts(self, listed: Ints) -> Ints:
        """By length and kind."""
        added = np.zeros((len(self.lengths), len(self.sizes)), np.int64)
        np.add.at(added, (np.searchsorted(self.lengths, np.arange(1, self.k + 1)), self.kinds[listed]), 1)
        return added.cumsum(axis=0)

    def listed(self, counts: Ints) -> Ints:
        entries = np.empty(len(self.kinds), np.int64)
        for members, held in zip(self.members, counts.T, strict=True):
            entries[members] = np.searchsorted(held, np.arange(1, len(members) + 1))
        return np.argsort(entries, kind="stable")[: self.k]


def _helpfulness(bounds: Sequence[Bounds], candidates: Ints) -> Ints:
    """Rows such that whoever is at least as high in all can lawfully take another's place."""
    rows = []
    for each in bounds:
        if each.chances is None:
            rows += [each.labels[candidates], -each.labels[candidates]]
        else:
            if each.least.any():
                rows.append(each.chances[candidates])
            if each.most is not None:
                rows.append(-each.chances[candidates])
    return np.array(rows, np.int32).reshape(-1, len(candidates))


def _undominated(helpfulness: Ints, k: int) -> Flags:
    """Whoever has over k better candidates who are at least as helpful is never needed."""
    kept, rivals = np.ones(helpfulness.shape[1], np.bool_), helpfulness[:, :0]
    for first in range(0, len(kept), _BLOCK):
        block = helpfulness[:, first : first + _BLOCK]
        beaten = np.count_nonzero((rivals[:, None, :] >= block[:, :, None]).all(axis=0), axis=1)
        kept[first : first + _BLOCK] = beaten <= k
        rivals = np.hstack([rivals, block[:, beaten <= k]])
        rivals = rivals[:, np.argsort(-rivals.sum(axis=0))[: min(3 * k, _MOST_RIVALS)]]
    return kept
