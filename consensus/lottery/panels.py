"""The lawful panels of a pool. Volunteers in the same groups are one type, and a panel is a count of each."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from consensus.core.deadline import Deadline
from consensus.core.numbers import Floats, Ints
from consensus.core.warm import Program

Singles: TypeAlias = NDArray[np.float32]

_AT_LIMIT = 1e-7
_SPARE_SWAPS = 100  # beyond one for each seat that the first guess is off by
_FINE = 0.25  # a power of two, so that sums of fines are exact


@dataclass(frozen=True, eq=False)
class Panels:
    """Counts from `low` to `high` that add up to `seats`, and put `counts @ groups` from `least` to `most`.

    `groups` has a line for each type, with 1 for each group that it is in.
    """

    groups: Ints
    least: Ints
    most: Ints
    low: Ints
    high: Ints
    seats: int

    def holds(self, counts: Ints) -> bool:
        held = counts @ self.groups
        in_range = (self.low <= counts).all() and (counts <= self.high).all()
        return bool(in_range and counts.sum() == self.seats and not self._misses(held).any())

    def program(self, *, whole: bool) -> Program:
        """With a column for each type, and a row for the seats and then for each group."""
        program = Program(np.r_[self.seats, self.least], np.r_[self.seats, self.most])
        entries = np.c_[np.ones(len(self.groups)), self.groups]
        program.add_columns(np.zeros(len(entries)), entries, self.low, self.high, whole=whole)
        return program

    def cheaper(self, prices: Floats, limit: float, deadline: Deadline) -> Ints | None:
        """A panel with `prices @ counts` below the limit, by an integer program; None if there is none."""
        self._whole.set_costs(prices)
        optimum = self._whole.solve(deadline, below=limit)
        if optimum is None:
            return None
        counts = np.rint(optimum.values).astype(np.int64)
        assert self.holds(counts), "the solver's panel is not lawful"
        return counts if prices @ counts < limit else None

    def loosened(self, deadline: Deadline) -> Ints:
        """The seats of each group on a panel that misses the limits by the fewest seats in all."""
        # Where a least is above its most, every number between the two misses by as much.
        least, most = np.sort([self.least, self.most], axis=0)
        program = dataclasses.replace(self, least=least, most=most).program(whole=True)
        each = np.eye(len(self.least), 1 + len(self.least), 1)
        program.add_columns(np.ones(2 * len(each)), np.r_[each, -each])
        optimum = program.solve(deadline)
        assert optimum is not None, "a pool has at least as many volunteers as seats"
        held: Ints = np.rint(optimum.values[: len(self.groups)]).astype(np.int64) @ self.groups
        return held

    def around(self, mean: Floats) -> Self:
        """The panels that a lottery with this mean can use: a mean at a limit keeps them all there."""
        low, high = _pinned(mean, self.low, self.high)
        least, most = _pinned(mean @ self.groups, self.least, self.most)
        return dataclasses.replace(self, least=least, most=most, low=low, high=high)

    def near(self, point: Floats) -> Ints | None:
        """A panel that is close to some fractional counts, by a short search that may find none.

        It rounds the counts, and then swaps one volunteer for another if that lowers the distance plus a fine
        for each seat by which a group is off. A group's fine goes up for as long as it is off.
        """
        counts = self._rounded(point)
        held = counts @ self.groups
        fines = np.full(len(held), _FINE, np.float32)
        for _ in range(int(self._misses(held).sum()) + _SPARE_SWAPS):
            off = self._misses(held) > 0
            if not off.any():
                return counts
            fines[off] += _FINE
            leaving = np.flatnonzero(counts > self.low)
            if not len(leaving):
                break
            excess = (counts - point).astype(np.float32)
            change = self._change_in_fines(held, fines, leaving)
            change += np.where(counts < self.high, excess, np.float32(np.inf))
            joining = change.argmin(axis=1)
            net = change[np.arange(len(leaving)), joining] + 1 - excess[leaving]
            best = net.argmin()
            if net[best] < 0:
                counts[leaving[best]] -= 1
                counts[joining[best]] += 1
                held += self.groups[joining[best]] - self.groups[leaving[best]]
        return None

    def _change_in_fines(self, held: Ints, fines: Singles, leaving: Ints) -> Singles:
        """For each swap: a line for each type that is `leaving`, and a column for the one that joins."""
        gain = fines * (held >= self.most) - fines * (held < self.least)
        loss = fines * (held <= self.least) - fines * (held > self.most)
        out = self._groups[leaving]
        change: Singles = (gain - out * (gain + loss)) @ self._groups.T  # a group with both stays as it was
        change += (out @ loss)[:, None]
        return change

    def _rounded(self, point: Floats) -> Ints:
        """The nearest counts that fill the seats."""
        counts: Ints = np.clip(np.rint(point), self.low, self.high).astype(np.int64)
        while short := self.seats - int(counts.sum()):
            step = 1 if short > 0 else -1
            able = np.flatnonzero(counts < self.high if short > 0 else counts > self.low)
            counts[able[np.argsort(step * (counts - point)[able], kind="stable")[: abs(short)]]] += step
        return counts

    def _misses(self, held: Ints) -> Ints:
        misses: Ints = np.maximum(0, np.maximum(self.least - held, held - self.most))
        return misses

    @cached_property
    def _groups(self) -> Singles:
        return np.asfortranarray(self.groups, np.float32)  # products of such small numbers are exact

    @cached_property
    def _whole(self) -> Program:
        return self.program(whole=True)


def _pinned(mean: Floats, low: Ints, high: Ints) -> tuple[Ints, Ints]:
    return np.where(mean > high - _AT_LIMIT, high, low), np.where(mean < low + _AT_LIMIT, low, high)
