"""The linear relaxation of the ordering program, solved by proximal dual ascent.

Each flip x costs its margin c. With any duals y ≥ 0 on rows Ax ≤ b that every order obeys, no order
costs less than

    the start's cost + Σ min(0, c + Aᵀy) − b·y.

Floats look for good duals, and `certify` evaluates that sum in integers. To find them, minimise the
cost plus half the squared distance from a centre, one dual at a time, and then move the centre to the
answer. A pair's *raw flip* is its centre less its reduced cost c + Aᵀy; clipped to [0, 1], that is its best
x. This is the proximal point method, after Rockafellar (1976), with row-by-row ascent after Hildreth (1957).
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints, exact_type
from consensus.ranking.kemeny.pairs import FREE, Pairs

_SWEEPS_PER_CENTRE = 3
_DUAL_BITS = 30  # kept below a typical margin when duals are rounded
_FAR = 1e30  # a raw flip that no dual can overcome


class Rows(Protocol):
    """A family of rows with their duals."""

    @property
    def mass(self) -> float:
        """At least Σ|y|·(|b| + Σ|A|), which says how large the exact sums can get."""

    def renew(self) -> Iterable[int]:
        """Drop the rows without a dual and add violated ones, in slices. Gives the steps of each."""

    def sweep(self, raw_flips: Floats, sweeps: int) -> int:
        """Improve each dual in turn, keeping `raw_flips` up to date. Returns the steps taken."""

    def charge(self, costs: Ints, scale: float | None = None) -> Any:
        """Add Aᵀy to `costs` and return b·y; with a `scale`, for duals times that, rounded to integers."""

    def snapshot(self) -> Any: ...

    def restore(self, snapshot: Any) -> None: ...


class Proof(NamedTuple):
    """A bound in units of 1/`scale`, from duals that were multiplied by `dual_scale` and rounded."""

    scaled_bound: int
    scale: int
    dual_scale: float
    dtype: np.dtype[Any]


class Snapshot(NamedTuple):
    flips: Floats
    rows: list[Any]


class Relaxation:
    def __init__(self, pairs: Pairs, start_cost: int, families: Sequence[Rows]) -> None:
        self.pairs = pairs
        self.families = list(families)
        self._start_cost = start_cost
        self.steps = 0

    @property
    def bound(self) -> float:
        return float(self._start_cost + self._gain(*self._reduced()) * self.pairs.typical)

    def tighten(self, centres: int) -> Iterator[None]:
        """Renew the rows and move the centre so many times, in slices."""
        pairs = self.pairs
        for family in self.families:
            for steps in family.renew():
                self.steps += steps
                yield
        reduced, _ = self._reduced()
        raw_flips = np.where(pairs.fixed == FREE, pairs.flips - reduced, _FAR * (2.0 * pairs.fixed - 1))
        for _ in range(centres):
            for family in self.families:
                self.steps += family.sweep(raw_flips, _SWEEPS_PER_CENTRE)
            self.steps += pairs.used
            _recentre(raw_flips, pairs.flips)
            yield

    def certify(self) -> Proof:
        scale = max(1, 2**_DUAL_BITS // self.pairs.typical)
        costs = self.pairs.exact_costs()
        dual_scale = float(scale * self.pairs.typical)
        mass = 2 * dual_scale * (1 + sum(family.mass for family in self.families))
        reduced = costs.astype(exact_type(int(abs(costs).sum()) * scale + int(mass))) * scale
        limits = sum(family.charge(reduced, dual_scale) for family in self.families)
        return Proof(
            self._start_cost * scale + int(self._gain(reduced, limits)), scale, dual_scale, reduced.dtype
        )

    def snapshot(self) -> Snapshot:
        return Snapshot(self.pairs.flips.copy(), [family.snapshot() for family in self.families])

    def restore(self, snapshot: Snapshot) -> None:
        self.pairs.flips[:] = 0
        self.pairs.flips[: len(snapshot.flips)] = snapshot.flips
        for family, rows in zip(self.families, snapshot.rows, strict=True):
            family.restore(rows)

    def _reduced(self) -> tuple[Floats, float]:
        reduced = self.pairs.costs.copy()
        return reduced, sum(family.charge(reduced) for family in self.families)

    def _gain(self, reduced: Ints, limits: Any) -> Any:
        """What the bound adds to the start's cost: it flips each free pair whose reduced cost is negative."""
        fixed = self.pairs.fixed
        flipped = (fixed == 1) | ((fixed == FREE) & (reduced < 0))
        return (reduced * flipped).sum() - limits


@kernel(steps=lambda raw_flips, _: 3 * len(raw_flips))
def _recentre(raw_flips: Floats, flips: Floats) -> None:
    """Move the centre `flips` to the clipped `raw_flips`, which shift with it at equal reduced costs."""
    for pair in range(len(flips)):
        flip = min(max(raw_flips[pair], 0.0), 1.0)
        raw_flips[pair] += flip - flips[pair]
        flips[pair] = flip
