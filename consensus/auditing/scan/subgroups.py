"""The subgroups that a scan chooses among, and what it costs to name one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from consensus.auditing.tally import Tally
from consensus.core.names import Names
from consensus.core.numbers import Flags, Floats, Ints

# For each attribute, flags along the last axis for the values that are kept. Other axes hold many subgroups.
Kept: TypeAlias = list[Flags]


@dataclass(frozen=True, eq=False)
class Space:
    """`cells[a]` numbers each cell's value of attribute a. Each value that is listed costs the `penalty`."""

    values: Mapping[str, Names]
    cells: list[Ints]
    penalty: float

    @classmethod
    def of(cls, tally: Tally, cells: list[int], penalty: float) -> "Space":
        values, numbers = {}, []
        for (attribute, texts), column in zip(tally.values.items(), tally.cells[cells].T, strict=True):
            names, labels = np.unique(np.array(texts, object)[column], return_inverse=True)
            values[attribute] = tuple(names)
            numbers.append(labels)
        return cls(values, numbers, penalty)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.values.values()))

    @property
    def everyone(self) -> Kept:
        return [np.ones(size, np.bool_) for size in self.shape]

    def inside(self, kept: Kept, ignoring: int | None = None) -> Flags:
        """Flags for the cells of a subgroup, as if the attribute `ignoring` were not restricted."""
        inside = np.ones((*kept[0].shape[:-1], len(self.cells[0])), np.bool_)
        for attribute, flags in enumerate(kept):
            if attribute != ignoring:
                inside &= flags.take(self.cells[attribute], axis=-1)
        return inside

    def costs(self, flags: Flags) -> Floats:
        """The penalty for one attribute. Keeping all its values lists none."""
        return np.where(flags.all(axis=-1), 0.0, self.penalty * flags.sum(axis=-1))

    def cost(self, kept: Kept) -> float:
        return float(sum(map(self.costs, kept)))

    def most(self, terms: Floats) -> Floats:
        """The most that a set of values can score, given each value's term along the first axis."""
        most: Floats = np.maximum(terms.sum(axis=0), np.maximum(terms - self.penalty, 0).sum(axis=0))
        return most

    def best_set(self, terms: Floats) -> Flags:
        """Flags, along the last axis, for the set that scores `most`: all, or those worth their penalty."""
        paying = terms > self.penalty
        keeps_all = (terms.sum(axis=0) >= self.most(terms)) | ~paying.any(axis=0)
        flags: Flags = np.moveaxis(paying | keeps_all, 0, -1)
        return flags

    def named(self, kept: Kept) -> dict[str, Names]:
        """The restricted attributes, with their values."""
        return {
            attribute: tuple(values[number] for number in np.flatnonzero(flags))
            for (attribute, values), flags in zip(self.values.items(), kept, strict=True)
            if not flags.all()
        }
