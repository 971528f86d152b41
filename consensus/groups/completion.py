"""The exact test for a lawful completion.

Candidates in the same groups are of one *kind*, so a committee is a count of each kind. The question is
NP-hard, but it is asked again and again with small changes. So earlier answers are tried first, then a
short search, and only then an integer program.
"""

import hashlib
from typing import Any, TypeVar

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.numbers import Flags, Ints
from consensus.core.options import option
from consensus.groups.search import FOUND, NONE, UNKNOWN, Rows, search

Found = TypeVar("Found", Ints, Ints | None)

_MOST_REMEMBERED = 128
_MOST_NODES = 10_000  # about as long as the integer program takes
_NODES_PER_KIND = 600  # where one program can settle all the kinds that are left
_QUICK_NODES = 100
_FREE_SEARCHES = 100  # so that a small count needs no time at all


class Completions:
    """Counts that add up to `seats`, and put `counts @ weights` between `least` and `most`."""

    def __init__(self, weights: Ints, least: Ints, most: Ints, seats: int, deadline: Deadline) -> None:
        self._weights, self._limits, self._seats, self._deadline = weights, (least, most), seats, deadline
        self._rows, self._known = Rows.of(weights), np.zeros((0, len(weights)), np.int32)
        self._searches = 0
        self._grown: dict[bytes, Flags] = {}  # a recount asks the same questions until its tie

    def find(self, low: Ints, high: Ints, *, quickly: bool = False) -> Ints | None:
        """Any such counts from `low` to `high`; `quickly`, it may miss them."""
        if (fits := self._fits(low, high)).any():
            known: Ints = self._known[fits.argmax()]
            return known
        return self._remember(self._solve(*self._limits, low, high, quickly)[1])

    def can_grow(self, low: Ints, high: Ints) -> Flags:
        """The kinds of which some such counts hold more than `low`."""
        if (key := hashlib.sha256(np.r_[low, high].data).digest()) in self._grown:
            return self._grown[key]
        self._known, high = self._known[self._fits(low, high)], high.copy()
        grows: Flags = (self._known > low).sum(axis=0) > 0
        for kind in np.flatnonzero(low < high).tolist():
            if not grows[kind]:
                self._check_time()
                more = low + (np.arange(len(low)) == kind)
                ending, counts = search(self._rows, *self._limits, self._seats, more, high, _NODES_PER_KIND)
                if ending == FOUND:
                    grows |= self._remember(counts) > low
                elif ending == NONE:
                    high[kind] = low[kind]
        while (open_ := ~grows & (low < high)).any():
            if (found := self._by_integer_program(*self._limits, low, high, open_)) is None:
                break
            grows |= self._remember(found) > low
        self._grown[key] = grows
        return grows

    def refuted_by(self, rows: Flags, low: Ints, high: Ints, *, quickly: bool) -> bool:
        """Whether these rows alone leave no counts; `quickly`, whether a short search proves that."""
        least, most = np.where(rows, self._limits, np.outer([0, self._seats], self._rows.largest))
        return self._solve(least, most, low, high, quickly)[0] == NONE

    def _check_time(self) -> None:
        self._searches += 1
        if self._searches > _FREE_SEARCHES and self._deadline.passed:
            raise OutOfTimeError(
                f"time ran out while the quotas were being tested. Raise {option('time_limit')}."
            )

    def _fits(self, low: Ints, high: Ints) -> Flags:
        fits: Flags = ((low > self._known) | (self._known > high)).sum(axis=1) == 0
        return fits

    def _remember(self, counts: Found) -> Found:
        if counts is not None:
            self._known = np.concatenate([counts[None].astype(np.int32), self._known[: _MOST_REMEMBERED - 1]])
        return counts

    def _solve(
        self, least: Ints, most: Ints, low: Ints, high: Ints, quickly: bool
    ) -> tuple[int, Ints | None]:
        if not quickly:
            self._check_time()
        nodes = _QUICK_NODES if quickly else _MOST_NODES
        ending, counts = search(self._rows, least, most, self._seats, low, high, nodes)
        if ending == UNKNOWN and not quickly:
            found = self._by_integer_program(least, most, low, high)
            return NONE if found is None else FOUND, found
        return ending, counts if ending == FOUND else None

    def _by_integer_program(
        self, least: Ints, most: Ints, low: Ints, high: Ints, raising: Flags | None = None
    ) -> Ints | None:
        """With `raising`, the counts must be above `low` for one of those kinds."""
        import pulp

        from consensus.core.solver import satisfy

        problem, ranges = pulp.LpProblem("quotas"), enumerate(zip(low.tolist(), high.tolist(), strict=True))
        counts = [problem.add_variable(f"n{kind}", *limits, "Integer") for kind, limits in ranges]

        def total(weights: Ints) -> Any:
            return pulp.lpSum(int(weights[kind]) * counts[kind] for kind in np.flatnonzero(weights))

        problem += pulp.lpSum(counts) == self._seats
        if raising is not None:
            problem += total(raising) >= int(low @ raising) + 1
        for weights, floor, ceiling in zip(self._weights.T, least.tolist(), most.tolist(), strict=True):
            if weights.any():  # the search has already judged an empty group
                problem += (held := total(weights)) >= floor
                problem += held <= ceiling
        values = satisfy(problem, self._deadline)
        return None if values is None else np.array([values[count.name] for count in counts])
