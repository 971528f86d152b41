"""Target shares, spread over the cells of a pool."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.notes import figure
from consensus.core.numbers import Flags, Ints, exact_type
from consensus.core.options import option
from consensus.profile import Input
from consensus.request.shortlist import Target, Targets
from consensus.shortlisting.pool import Pool


def resolved(target: Target, profile: Input) -> tuple[str, Flags, Fraction]:
    """The group's name, members and share."""
    (name,), labels = target.group.groups(profile)
    members = labels == 0
    return name, members, Fraction(int(members.sum()), len(labels)) if target.share is None else target.share


class Shares(NamedTuple):
    """A row for each pool, with each cell's share of the list as a fraction."""

    numerators: Ints
    denominators: Ints

    def as_fractions(self) -> list[Fraction]:
        """Those of the first pool."""
        return list(map(Fraction, self.numerators[0].tolist(), self.denominators[0].tolist()))


class Aims(NamedTuple):
    """Targets as they bear on cells. Cell `c` falls under `targets[under[c]]` or, past the last, under none.

    A target's cells split its share by their sizes, and the other cells split what is left.
    """

    targets: Targets
    under: Ints

    @classmethod
    def of(cls, pool: Pool, targets: Targets) -> "Aims":
        cells = pool.protected.cells
        named = () if targets == "equal" else targets
        under = np.full(len(cells.names), len(named))
        for number, target in enumerate(named):
            name, members, _ = resolved(target, pool.profile)
            inside = np.bincount(cells.labels[members], minlength=len(under)) > 0
            if not inside.any():
                raise InputError(f"no candidate has {name}", "Drop its target.")
            if cells.sizes[inside].sum() > members.sum():
                problem = f"'{target.text}' is on an attribute that is not protected"
                raise InputError(problem, f"Add it to {option('protect')}.")
            if (under[inside] < number).any():
                remedy = f"For groups that overlap, use {option('quotas')}."
                raise InputError(f"'{target.text}' overlaps another target", remedy)
            under[inside] = number
        return cls(targets, under)

    def checked(self, sizes: Ints) -> Shares:
        """The shares in one pool with cells of these sizes, in which the targets must add up."""
        if self.targets != "equal":
            parts, totals, whole = self.parts(sizes[None])
            left = Fraction(int(parts[0, -1]), whole)
            if left < 0 or (left and not totals[0, -1]):
                problem = f"the targets add up to {figure(100 * (1 - left), 2)}%"
                raise InputError(problem, "Make that 100%, or leave one out.")
        return self.shares(sizes[None])

    def shares(self, sizes: Ints) -> Shares:
        """`sizes` has a row of cells for each pool. The pools are equally large."""
        if self.targets == "equal":
            present = np.count_nonzero(sizes, axis=1)[:, None]
            return Shares(np.minimum(sizes, 1), np.broadcast_to(present, sizes.shape))
        parts, totals, whole = self.parts(sizes)
        numerators = parts[:, self.under] * sizes.astype(parts.dtype)
        denominators = np.maximum(totals, 1)[:, self.under] * whole
        common = np.gcd(numerators, denominators)
        return Shares(numerators // common, denominators // common)

    def parts(self, sizes: Ints) -> tuple[Ints, Ints, int]:
        """In each pool, the parts of a whole and the candidates that each target has, and then the rest."""
        named = () if self.targets == "equal" else self.targets
        size = int(sizes[0].sum())
        unit = math.lcm(*(target.share.denominator for target in named if target.share is not None))
        dtype = exact_type(unit * size * size * (len(named) + 1))
        totals = np.zeros((len(sizes), len(named) + 1), dtype)
        np.add.at(totals.T, self.under, sizes.T.astype(dtype))
        parts = totals * unit
        for number, target in enumerate(named):
            if target.share is not None:
                parts[:, number] = int(target.share * unit * size)
        parts[:, -1] = unit * size - parts[:, :-1].sum(axis=1)
        return parts, totals, unit * size


def cell_shares(pool: Pool, targets: Targets) -> list[Fraction]:
    return Aims.of(pool, targets).checked(pool.protected.cells.sizes).as_fractions()


def named_shares(pool: Pool, shares: Iterable[Fraction]) -> dict[str, float]:
    return dict(zip(pool.protected.cells.names, map(float, shares), strict=True))
