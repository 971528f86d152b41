"""The exact test for a lawful completion.

Candidates in the same groups are of one *kind*, so a committee is a count of each kind. The question is
NP-hard, but it is asked again and again with small changes. So earlier answers are tried first, then a
short search, and only then an integer program.
"""

import hashlib
from typing import Any

import numpy as np

from consensus._numbers import Flags, Ints
from consensus.budget import Budget
from consensus.quotas.search import FOUND, NONE, UNKNOWN, Rows, search

_MOST_REMEMBERED = 128
_MOST_NODES = 20_000  # about as long as the integer program takes
_QUICK_NODES = 100


class Completions:
    """Counts that add up to `seats`, and put `counts @ weights` between `least` and `most`."""

    def __init__(self, weights: Ints, least: Ints, most: Ints, seats: int, budget: Budget) -> None:
        self._weights, self._least, self._most, self._seats, self._budget = (
            weights,
            least,
            most,
            seats,
            budget,
        )
        self._rows, self._known = Rows.of(weights), np.zeros((0, len(weights)), np.int32)
        self._grown: dict[bytes, Flags] = {}  # a recount asks the same questions until its tie

    def find(self, low: Ints, high: Ints) -> Ints | None:
        """Any such counts from `low` to `high`."""
        for counts in self._fitting(low, high):
            known: Ints = counts
            return known
        if (found := self._solve(self._least, self._most, low, high)) is not None:
            self._known = np.concatenate([found[None].astype(np.int32), self._known[: _MOST_REMEMBERED - 1]])
        return found

    def can_grow(self, low: Ints, high: Ints) -> Flags:
        """The kinds of which some such counts hold more than `low`."""
        if (key := hashlib.sha256(np.r_[low, high].data).digest()) in self._grown:
            return self._grown[key]
        fitting, high = self._fitting(low, high), high.copy()
        grows: Flags = (fitting > low).sum(axis=0) > 0
        self._known = self._known[np.argsort(~self._fits(low, high), kind="stable")]  # the useless go first
        for kind in np.flatnonzero(~grows & (low < high)).tolist():
            if not grows[kind]:
                if (counts := self.find(low + (np.arange(len(low)) == kind), high)) is None:
                    high[kind] = low[kind]
                else:
                    grows |= counts > low
        self._grown[key] = grows
        return grows

    def refuted_by(self, rows: Flags, low: Ints, high: Ints, *, quickly: bool) -> bool:
        """Whether these rows alone leave no counts; `quickly`, whether a short search proves that."""
        least, most = (
            np.where(rows, self._least, 0),
            np.where(rows, self._most, self._seats * self._rows.largest),
        )
        if quickly:
            return search(self._rows, least, most, self._seats, low, high, _QUICK_NODES)[0] == NONE
        return self._solve(least, most, low, high) is None

    def _fits(self, low: Ints, high: Ints) -> Flags:
        fits: Flags = ((low > self._known) | (self._known > high)).sum(axis=1) == 0
        return fits

    def _fitting(self, low: Ints, high: Ints) -> Ints:
        fitting: Ints = self._known[self._fits(low, high)]
        return fitting

    def _solve(self, least: Ints, most: Ints, low: Ints, high: Ints) -> Ints | None:
        ending, counts = search(self._rows, least, most, self._seats, low, high, _MOST_NODES)
        if ending == UNKNOWN:
            return self._by_integer_program(least, most, low, high)
        return counts if ending == FOUND else None

    def _by_integer_program(self, least: Ints, most: Ints, low: Ints, high: Ints) -> Ints | None:
        import pulp

        from consensus._mip import satisfy

        problem, ranges = pulp.LpProblem("quotas"), enumerate(zip(low.tolist(), high.tolist(), strict=True))
        counts = [problem.add_variable(f"n{kind}", *limits, "Integer") for kind, limits in ranges]
        problem += pulp.lpSum(counts) == self._seats
        for weights, floor, ceiling in zip(
            self._weights.T.tolist(), least.tolist(), most.tolist(), strict=True
        ):
            total: Any = pulp.LpAffineExpression([(n, w) for n, w in zip(counts, weights, strict=True) if w])
            problem += total >= floor
            problem += total <= ceiling
        values = satisfy(problem, self._budget)
        return None if values is None else np.array([values[count.name] for count in counts])
