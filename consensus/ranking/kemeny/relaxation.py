"""The linear relaxation of the ordering program, solved by proximal dual ascent.

Each flip x costs its margin c. With any prices y ≥ 0 on rows Ax ≤ b that every order obeys, no order
costs less than

    the start's cost + Σ min(0, c + Aᵀy) − b·y.

Floats look for good prices, and `certify` evaluates that sum in integers. To find them, minimise the
cost plus half the squared distance from a centre, one price at a time, and then move the centre to the
answer. A pair's *pull* is its centre less its reduced cost c + Aᵀy; clipped to [0, 1], that is its best x.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints, exact_type
from consensus.ranking.kemeny.pairs import FREE, Pairs

_SWEEPS_PER_CENTRE = 3
_PRICE_BITS = 30  # kept below a typical margin when prices are rounded
_FAR = 1e30  # a pull that no price can overcome


class Rows(Protocol):
    """A family of rows with their prices."""

    @property
    def mass(self) -> float:
        """At least Σ|y|·(|b| + Σ|A|), which says how large the exact sums can get."""

    def renew(self) -> Iterable[int]:
        """Drop the rows without a price and add violated ones, in slices. Gives the steps of each."""

    def sweep(self, pulls: Floats, sweeps: int) -> int:
        """Improve each price in turn, keeping the pulls up to date. Returns the steps taken."""

    def charge(self, costs: Ints, scale: float | None = None) -> Any:
        """Add Aᵀy to `costs` and return b·y; with a `scale`, for prices times that, rounded to integers."""

    def snapshot(self) -> Any: ...

    def restore(self, snapshot: Any) -> None: ...


class Proof(NamedTuple):
    """A bound in units of 1/`scale`, from prices that were multiplied by `price_scale` and rounded."""

    scaled_bound: int
    scale: int
    price_scale: float
    dtype: np.dtype[Any]


class Snapshot(NamedTuple):
    flips: Floats
    rows: list[Any]


class Relaxation:
    def __init__(self, pairs: Pairs, start_cost: int, families: Sequence[Rows]) -> None:
        self.pairs, self.families, self._start_cost = pairs, list(families), start_cost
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
        pulls = np.where(
            pairs.fixed == FREE, pairs.flips - self._reduced()[0], _FAR * (2.0 * pairs.fixed - 1)
        )
        for _ in range(centres):
            self.steps += (
                sum(family.sweep(pulls, _SWEEPS_PER_CENTRE) for family in self.families) + pairs.used
            )
            _recentre(pulls, pairs.flips)
            yield

    def certify(self) -> Proof:
        scale, costs = max(1, 2**_PRICE_BITS // self.pairs.typical), self.pairs.exact_costs()
        price_scale = float(scale * self.pairs.typical)
        mass = 2 * price_scale * (1 + sum(family.mass for family in self.families))
        reduced = costs.astype(exact_type(int(abs(costs).sum()) * scale + int(mass))) * scale
        limits = sum(family.charge(reduced, price_scale) for family in self.families)
        return Proof(
            self._start_cost * scale + int(self._gain(reduced, limits)), scale, price_scale, reduced.dtype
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
        fixed = self.pairs.fixed
        return (reduced * ((fixed == 1) | ((fixed == FREE) & (reduced < 0)))).sum() - limits


@kernel(steps=lambda pulls, _: 3 * len(pulls))
def _recentre(pulls: Floats, flips: Floats) -> None:
    for pair in range(len(flips)):
        flip = min(max(pulls[pair], 0.0), 1.0)
        pulls[pair] += flip - flips[pair]
        flips[pair] = flip
