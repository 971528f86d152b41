"""The variables of the ordering program: for i < j along a good order, x_ij = 1 flips that pair."""

from typing import NamedTuple

import numpy as np

from consensus.core.numbers import Floats, Ints

FREE = -1  # in `fixed`, beside 0 and 1
DOUBT = 0.35  # a flip this close to one half is in doubt


class Slots(NamedTuple):
    """Few pairs are ever flipped or in an active row. Only those get a slot; the rest have x = 0.

    `of[i][j]` is the slot of i < j. It is 0 for none, and slot 0 is never used.
    """

    of: Ints
    upper: Ints
    lower: Ints
    flips: Floats


class Pairs:
    def __init__(self, margins: Ints) -> None:
        """`margins` is numbered along the order."""
        self.size = len(margins)
        self.margins = margins
        self.used = 1
        self.typical = max(1, int(abs(margins).sum()) // max(1, int(np.count_nonzero(margins))))
        room = self.size**2 // 2 + 2  # pages that are never written take no memory
        ends = np.zeros((2, room), np.uint16)
        self.slots = Slots(np.zeros(margins.shape, np.uint32), ends[0], ends[1], np.zeros(room))
        self._costs = np.zeros(room)
        self._fixed = np.empty(room, np.int8)
        self._fixed[0] = 0
        self.give_slots(*np.nonzero(np.triu(margins < 0)))
        self.flips[1:] = 1

    @property
    def flips(self) -> Floats:
        return self.slots.flips[: self.used]

    @property
    def fixed(self) -> Ints:
        return self._fixed[: self.used]

    @property
    def costs(self) -> Floats:
        """Of each flip, in typical margins."""
        return self._costs[: self.used]

    def exact_costs(self, first_slot: int = 0) -> Ints:
        upper, lower = self.ends
        costs: Ints = self.margins[upper[first_slot:], lower[first_slot:]]
        return costs

    @property
    def ends(self) -> tuple[Ints, Ints]:
        return self.slots.upper[: self.used], self.slots.lower[: self.used]

    def give_slots(self, upper: Ints, lower: Ints) -> None:
        """To some different pairs that have none."""
        new = np.arange(self.used, self.used + len(upper))
        self.slots.of[upper, lower] = new
        self.slots.upper[new] = upper
        self.slots.lower[new] = lower
        self.grow_to(self.used + len(new))

    def grow_to(self, used: int) -> None:
        """Take in the slots that have been written."""
        known = self.used
        self.used = used
        self._costs[known:used] = self.exact_costs(known) / self.typical
        self._fixed[known:used] = FREE

    def positions(self) -> Floats:
        """Where the flips put each candidate."""
        upper, lower = self.ends
        fall = np.bincount(upper, self.flips, self.size) - np.bincount(lower, self.flips, self.size)
        return np.arange(self.size) + fall
