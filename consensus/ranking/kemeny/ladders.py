"""Cuts for where the triangles leave pairs in doubt: Möbius ladders and their kin.

If b is surely above c, a tight triangle ties "a above b" to "a above c". Where a chain of such links
leads from an arc to its own reverse, half the sum of its triangles, rounded down, is a row that every
order obeys and the flips break: a {0, ½} Chvátal-Gomory cut.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints, to_integers
from consensus.ranking.kemeny.chains import odd_chains
from consensus.ranking.kemeny.pairs import Pairs
from consensus.ranking.kemeny.triangles import Triangles

_LEAST_VIOLATION = 0.05
_ROUNDS_BETWEEN_SEARCHES = 3  # new cuts need a few rounds to find their duals
_STEPS_PER_CUT = 30_000


class _Cut(NamedTuple):
    slots: tuple[int, ...]
    coefficients: tuple[int, ...]
    limit: int


class _Matrix(NamedTuple):
    starts: Ints
    slots: Ints
    coefficients: Ints
    limits: Ints


class Ladders:
    def __init__(self, pairs: Pairs, triangles: Triangles) -> None:
        self._pairs = pairs
        self._triangles = triangles
        self._rounds = 0
        self.restore({})

    @property
    def mass(self) -> float:
        return 2 * float(self._duals @ [sum(map(abs, cut.coefficients)) for cut in self._cuts])

    def renew(self) -> Iterator[int]:
        search, wait = divmod(self._rounds, _ROUNDS_BETWEEN_SEARCHES)
        self._rounds += 1
        if wait:
            return
        # Chains of active rows are quick to find and bite at once; the others go on where those run out.
        cycles = self._triangles.arcs(with_inactive=search % 2 == 1)
        flips = self._pairs.flips
        chains, steps = odd_chains(cycles, flips, turn=search)
        cuts = filter(None, (_halved_sum(cycles[chain], flips) for chain in chains))
        self.restore(dict.fromkeys(cuts, 0.0) | self.snapshot())
        yield steps + _STEPS_PER_CUT * len(chains)

    def sweep(self, raw_flips: Floats, sweeps: int) -> int:
        _sweep(self._matrix, self._duals, raw_flips, sweeps)
        return 2 * sweeps * len(self._matrix.slots)

    def charge(self, costs: Ints, scale: float | None = None) -> Any:
        starts, slots, coefficients, limits = self._matrix
        duals = self._duals if scale is None else to_integers(self._duals * scale, costs.dtype)
        np.add.at(costs, slots, np.repeat(duals, np.diff(starts)) * coefficients)
        return (duals * limits).sum()

    def snapshot(self) -> dict[_Cut, float]:
        return {cut: dual for cut, dual in zip(self._cuts, self._duals.tolist(), strict=True) if dual}

    def restore(self, snapshot: dict[_Cut, float]) -> None:
        self._cuts = list(snapshot)
        self._duals = np.array(list(snapshot.values()), float)
        self._matrix = _Matrix(
            np.cumsum([0, *(len(cut.slots) for cut in snapshot)]),
            np.array([slot for cut in snapshot for slot in cut.slots], np.uint32),
            np.array([coefficient for cut in snapshot for coefficient in cut.coefficients], np.int64),
            np.array([cut.limit for cut in snapshot], np.int64),
        )


def _halved_sum(cycles: Ints, flips: Floats) -> _Cut | None:
    """Half the sum of some cycles' rows, rounded down, if the flips break it."""
    total: dict[int, int] = {}
    limit = 2 * len(cycles)
    for arc in cycles.reshape(-1).tolist():
        slot, complemented = divmod(arc, 2)
        total[slot] = total.get(slot, 0) + (-1 if complemented else 1)
        limit -= complemented
    for slot, coefficient in total.items():
        if coefficient % 2:  # made even by adding x ≤ 1 or −x ≤ 0, whichever is tighter
            if flips[slot] > 0.5:
                total[slot] = coefficient + 1
                limit += 1
            else:
                total[slot] = coefficient - 1
    slots = sorted(slot for slot, coefficient in total.items() if coefficient)
    cut = _Cut(tuple(slots), tuple(total[slot] // 2 for slot in slots), limit // 2)
    return cut if flips[slots] @ cut.coefficients >= cut.limit + _LEAST_VIOLATION else None


@kernel(steps=lambda matrix, duals, raw_flips, sweeps: 5 * sweeps * len(matrix.slots))
def _sweep(matrix: _Matrix, duals: Floats, raw_flips: Floats, sweeps: int) -> None:
    """So many times, move each cut's dual by its violation, never below 0, and keep `raw_flips` in step."""
    starts, slots, coefficients, limits = matrix
    for _ in range(sweeps):
        for cut in range(len(duals)):
            excess = -1.0 * limits[cut]
            curvature = 0
            for term in range(starts[cut], starts[cut + 1]):
                excess += coefficients[term] * min(max(raw_flips[slots[term]], 0.0), 1.0)
                curvature += coefficients[term] ** 2
            rise = max(1.5 * excess / curvature, -duals[cut])
            duals[cut] += rise
            for term in range(starts[cut], starts[cut + 1]):
                raw_flips[slots[term]] -= rise * coefficients[term]
