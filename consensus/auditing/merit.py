"""Scores, the order that they give, and what a place in a list is worth."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from consensus.core.numbers import Floats, Ints

_MOST_DECIMALS = 9


def discounts(places: int) -> Floats:
    """The worth of each place: 1/log2(i + 1), counting from 1."""
    worth: Floats = 1 / np.log2(np.arange(2, places + 2))
    return worth


def decimal_unit(values: Floats) -> int:
    """The least power of ten that makes the values whole, or 1 if there is none."""
    for unit in (10**decimals for decimals in range(_MOST_DECIMALS + 1)):
        parts = values[:100], values  # the first few rule out most
        if all((np.rint(part * unit) / unit == part).all() for part in parts):
            return int(unit)
    return 1


@dataclass(frozen=True, eq=False)
class Merit:
    """Each candidate's score, and the candidates from best to worst."""

    scores: Floats
    order: Ints

    @classmethod
    def of(cls, scores: Floats, favoured: Ints | None = None) -> "Merit":
        """Equal scores keep their order in `favoured`, or else in the list."""
        if favoured is not None:
            return cls(scores, favoured[cls.of(scores[favoured]).order])
        merit = cls(scores, np.argsort(-scores))  # several times as fast as a stable sort
        return merit.with_equals_by(merit.order) if merit.tiers[-1] < len(scores) - 1 else merit

    @cached_property
    def falling(self) -> Floats:
        """The scores, along the order."""
        return self.scores[self.order]

    @cached_property
    def tiers(self) -> Ints:
        """Along the order, how many different scores are higher."""
        return np.cumsum(np.append(False, self.falling[1:] != self.falling[:-1]))

    @cached_property
    def ranks(self) -> Ints:
        """Each candidate's position in the order."""
        ranks = np.empty_like(self.order)
        ranks[self.order] = np.arange(len(ranks))
        return ranks

    @cached_property
    def unit(self) -> int:
        return decimal_unit(self.scores)

    @cached_property
    def points(self) -> Floats:
        """The scores along the order, times `unit`, so that decimals add up without error."""
        return self.falling if self.unit == 1 else np.rint(self.falling * self.unit)

    @cached_property
    def scaled(self) -> Floats:
        """The scores along the order, stretched to run from 1 to 0."""
        above_least: Floats = self.points - self.points[-1]
        return above_least / float(above_least[0] or 1)

    def with_ties_reversed(self) -> "Merit":
        return self.with_equals_by(np.arange(len(self.order))[::-1])

    def with_equals_by(self, keys: Ints) -> "Merit":
        """Equal scores by rising `keys`, which are the numbers below the list's size, along the order."""
        size = len(keys)
        positions = np.empty_like(keys)
        positions[keys] = np.arange(size)
        return Merit(self.scores, self.order[positions[np.sort(self.tiers * size + keys) % size]])
