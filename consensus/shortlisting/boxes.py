"""Boxes of selections, and how fair inside each group the best in a box could be.

Each kind is taken in order of merit, so a selection is a count of each kind. In an array of boxes,
`boxes[b, 0]` and `boxes[b, 1]` are the least and the most of each.
"""

from collections.abc import Callable, Sequence

import numpy as np

from consensus.auditing.in_group import Members, least
from consensus.auditing.merit import Merit
from consensus.core.numbers import Flags, Floats, Ints
from consensus.core.partition import by_group, crossed, turns
from consensus.shortlisting.bounds import Bounds, kinds_of
from consensus.shortlisting.pool import Pool

_BATCH_CELLS = 100_000  # boxes times candidates: enough to hide numpy's overhead, and within the cache


class Boxes:
    def __init__(
        self, pool: Pool, bounds: Sequence[Bounds], measure: Callable[[Members, Flags], Floats]
    ) -> None:
        merit, self._k, self._measure = pool.merit, pool.k, measure
        by_quota = kinds_of(bounds, np.arange(len(merit.order)))[1]
        examples, self._kinds = crossed([by_quota, pool.protected.cells.labels])
        self.whole = np.array([[0 * examples, np.minimum(np.bincount(self._kinds), pool.k)]])

        turn = turns(self._kinds[merit.order])
        matters = turn <= pool.k  # the best one rejected counts too
        self._kind, self._turn = self._kinds[merit.order[matters]], turn[matters]
        self._gains = np.c_[merit.points[matters], -np.flatnonzero(matters)]
        self._groups = [
            (np.flatnonzero(inside[matters]), Members.of(merit.points[inside]).only(matters[inside]))
            for family in pool.protected.attributes.values()
            for inside in family.labels[merit.order] == np.arange(len(family.names))[:, None]
        ]
        self.batch = 1 + _BATCH_CELLS // len(self._kind)

        self._rows = [(np.ones(len(examples), np.bool_), pool.k, pool.k)]
        for each in bounds:
            floor, ceiling = each.least[-1], each.ceiling[-1]
            for inside in each.weights(examples).T > 0:
                self._rows += [(inside, floor, ceiling), (~inside, pool.k - ceiling, pool.k - floor)]

    def counts(self, selection: Ints) -> Ints:
        return np.bincount(self._kinds[selection], minlength=self.whole.shape[2])

    def selection(self, counts: Ints, merit: Merit) -> Ints:
        kinds = self._kinds[merit.order]
        return merit.order.compress(turns(kinds) < counts[kinds])

    def halved(self, boxes: Ints) -> Ints:
        """The lawful parts of both halves of each box."""
        each, widest = np.arange(len(boxes)), ((boxes[:, 1] - boxes[:, 0]) / (1 + boxes[:, 1])).argmax(axis=1)
        lower, upper, middle = boxes.copy(), boxes.copy(), boxes[each, :, widest].sum(axis=1) // 2
        lower[each, 1, widest], upper[each, 0, widest] = middle, middle + 1
        return self._lawful(np.concatenate([lower, upper]))

    def neighbours(self, counts: Ints, giver: int) -> Ints:
        """As boxes, the lawful counts in which one kind gives a place to another."""
        moves = np.eye(len(counts), dtype=np.int64)
        others = counts + moves - moves[giver]
        return self._lawful(np.stack([np.maximum(others, 0), np.minimum(others, self.whole[0, 1])], axis=1))

    def _lawful(self, boxes: Ints) -> Ints:
        """The boxes shrunk to what each quota allows, without those that are then empty."""
        low, high = boxes[:, 0], boxes[:, 1]
        for inside, floor, ceiling in self._rows:
            room, spare = ceiling - low @ inside, high @ inside - floor
            np.minimum(high, low + room[:, None], out=high, where=inside)
            np.maximum(low, high - spare[:, None], out=low, where=inside)
        fits = [(low @ inside <= ceiling) & (high @ inside >= floor) for inside, floor, ceiling in self._rows]
        return boxes.compress((low <= high).all(axis=1) & np.all(fits, axis=0), axis=0)

    def judged(self, boxes: Ints, wanted: float) -> tuple[Floats, Ints]:
        """Each box's key, and the box without those who would hold a group under the `wanted` fairness.

        A key bounds the groups' fairness from the worst up, the total score, and the tie-break's favour.
        """
        accepted, possible = self._turn < boxes[:, 0, self._kind], self._turn < boxes[:, 1, self._kind]
        fairness, allowed = [], possible.copy()
        for members, group in self._groups:
            standings = self._measure(group, possible[:, members])
            fairness.append(least(standings, accepted[:, members]))
            allowed[:, members] &= standings >= wanted
        undecided, left = possible & ~accepted, self._k - boxes[:, 0].sum(axis=1, keepdims=True)
        best = accepted | (undecided & (undecided.cumsum(axis=1) <= left))
        totals = self._gains[np.nonzero(best)[1].reshape(len(boxes), self._k)].sum(axis=1)

        by_kind = by_group(self._kind)
        caps = np.where(allowed, boxes[:, 1, self._kind], self._turn)[:, by_kind]
        high = np.minimum.reduceat(caps, np.flatnonzero(self._turn[by_kind] == 0), axis=1)
        return np.hstack([np.sort(fairness, axis=0).T, totals]), np.stack([boxes[:, 0], high], axis=1)
