"""The best order found so far, and the bound on any order, both exact."""

import math

import numpy as np

from consensus.core.numbers import Ints


class Incumbent:
    """An order's cost is the sum of the margins that it reverses, so it is a multiple of `unit`."""

    def __init__(self, margins: Ints, order: Ints) -> None:
        self.margins = margins
        self._losses = np.maximum(margins, 0)
        self.unit = math.gcd(*margins[0].tolist())
        if self.unit != 1:
            self.unit = int(np.gcd.reduce(margins[margins > 0], initial=0)) or 1
        self.order = order
        self.cost = self.cost_of(order)
        self.bound = 0

    @property
    def proven(self) -> bool:
        return self.bound == self.cost

    def admits(self, order: Ints) -> bool:
        """Whether an order meets the side constraints, of which there are none here."""
        return True

    def cost_of(self, order: Ints) -> int:
        position = order.argsort().astype(np.uint16)
        return int((self._losses * (position[:, None] > position)).sum())

    def offer(self, order: Ints) -> None:
        """Keep an order if it is better."""
        if np.array_equal(order, self.order):
            return
        cost = self.cost_of(order)
        if cost < self.cost and self.admits(order):
            self.order = order
            self.cost = cost

    def prove(self, bound: int) -> None:
        """Record that no order costs less than `bound`, unless it also costs no less than this one."""
        self.bound = max(self.bound, min(bound, self.cost))
