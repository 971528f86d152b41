"""Fair-Kemeny: Kemeny's branch and cut with parity rows, and annealing for its orders.

The problem is that of MANI-Rank, after Cachel, Rundensteiner and Harrison (2022).
"""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from consensus.core.numbers import Ints, to_integers
from consensus.parity.annealing import POLISH, THOROUGH, Annealer
from consensus.parity.rows import ParityRows
from consensus.parity.windows import Parity
from consensus.ranking.kemeny.block import Block
from consensus.ranking.kemeny.incumbent import Incumbent
from consensus.ranking.kemeny.optima import Optima
from consensus.ranking.kemeny.prefixes import Certificate
from consensus.ranking.kemeny.relaxation import Proof
from consensus.ranking.kemeny.tree import Branch, BranchAndCut
from consensus.ranking.kemeny.walk import Balance

_TINY = 9
_ROUNDING_SWEEPS = 60


class _FairIncumbent(Incumbent):
    def __init__(self, margins: Ints, order: Ints, parity: Parity) -> None:
        super().__init__(margins, order)
        self._parity = parity

    def admits(self, order: Ints) -> bool:
        return self._parity.holds(order)


class _FairTree(BranchAndCut):
    """It branches on windows first, then on a group's wins, and only then on pairs."""

    def __init__(self, incumbent: Incumbent, annealer: Annealer, parity: Parity) -> None:
        super().__init__(incumbent, annealer)
        self._annealer = annealer
        self._rows = ParityRows(parity, self._pairs, self._start)
        self._relaxation.families.append(self._rows)
        self._whole = self._rows.region

    def _certificate(self, proof: Proof) -> Certificate:
        duals = self._rows.by_candidate(to_integers(self._rows.duals * proof.dual_scale, proof.dtype))
        return super()._certificate(proof)._replace(win_duals=duals[np.argsort(self._start)])

    def _enter(self, region: Any) -> None:
        self._rows.enter(region or self._whole)

    def _branches(self) -> list[Branch]:
        regions = self._rows.split()
        return super()._branches() if regions is None else [Branch({}, region) for region in regions]

    def _near(self, order: Ints) -> Iterator[Ints | None]:
        yield order
        duals = self._rows.duals * self._pairs.typical / self._annealer.typical
        best = None
        for found in self._annealer.run(order, _ROUNDING_SWEEPS, POLISH, duals, self._rows.region.choices):
            if found is not None:
                best = found
            yield None
        yield best


class FairBlock(Block):
    """All the candidates at once, since parity can break any split that the majorities make."""

    def __init__(self, margins: Ints, parity: Parity, start: Ints, wanted: int) -> None:
        self._parity = parity
        self._annealer = Annealer(parity, margins, keep_cells=False)
        optima = Optima(_FairIncumbent(margins, start, parity), wanted, 0, _balance(parity))
        super().__init__(optima, self._annealer, tiny=len(margins) <= _TINY)

    def _tree(self) -> BranchAndCut:
        return _FairTree(self.incumbent, self._annealer, self._parity)

    def _searching(self) -> Iterator[Ints | None]:
        for doubling in itertools.count():
            yield from self._annealer.run(self.incumbent.order, 200 << doubling // 2, THOROUGH)


def _balance(parity: Parity) -> Balance:
    pairs = parity.pairs.tolist()
    most_ahead = np.zeros((len(pairs), len(pairs)), np.int64)
    for windows, span in zip(parity.windows, parity.spans, strict=True):
        most_ahead[span, span] = [
            [math.floor(windows.limit * a * b) for b in pairs[span]] for a in pairs[span]
        ]
    # The groups that are not bound are numbered after the last family, where the walk compares none.
    order = np.argsort(~parity.bound, kind="stable")
    groups = np.argsort(order).astype(parity.groups.dtype)[parity.groups.reshape(-1)]
    starts = np.r_[0, np.cumsum(parity.bound)][parity.starts]
    return Balance(
        groups,
        parity.cells.labels,
        starts,
        np.bincount(groups),
        parity.pairs[order],
        most_ahead[np.ix_(order, order)],
    )
