"""One count's progress under the quotas. A sequential rule asks it before each decision."""

from typing import NamedTuple

import numpy as np

from consensus.core.numbers import Flags, Ints
from consensus.groups.system import QuotaSystem


class Impasse(NamedTuple):
    """No lawful committee holds the `elected` and some of the `others`."""

    elected: tuple[int, ...]
    others: Ints


class Seating:
    """Without quotas it allows everything. With them, the elected can always be completed lawfully."""

    def __init__(self, quotas: QuotaSystem | None, size: int) -> None:
        self.quotas, self.elected, self.standing = quotas, list[int](), np.ones(size, np.bool_)
        self.passed_over: dict[int, Impasse] = {}
        self.guarded: dict[int, Impasse] = {}

    def elect(self, candidate: int) -> None:
        self.elected.append(candidate)
        self.standing[candidate] = False

    def exclude(self, candidate: int) -> None:
        self.standing[candidate] = False

    def allows(self, candidate: int) -> bool:
        """Whether the candidate may be elected next. If not, they are passed over for good."""
        if self.quotas is None or self.quotas.completes(*self._electing(candidate)):
            return True
        self._pass_over([candidate])
        return False

    def guards(self, candidate: int) -> bool:
        """Whether every lawful committee that is left holds the candidate."""
        if self.quotas is not None and candidate not in self.guarded:
            without = Impasse(tuple(self.elected), self._besides(candidate))
            if not self.quotas.completes(*without):
                self.guarded[candidate] = without
        return candidate in self.guarded

    def doom(self) -> Flags:
        """Pass over all who may no longer be elected, and return them."""
        before = self.standing.copy()
        if self.quotas is not None and len(self.elected) < self.quotas.seats:
            others = np.flatnonzero(self.standing)
            self._pass_over(others[~self.quotas.eligible(self.elected, others)].tolist())
        return before & ~self.standing

    def _electing(self, candidate: int) -> Impasse:
        return Impasse((*self.elected, candidate), self._besides(candidate))

    def _besides(self, candidate: int) -> Ints:
        standing = np.flatnonzero(self.standing)
        others: Ints = standing[standing != candidate]
        return others

    def _pass_over(self, candidates: list[int]) -> None:
        self.passed_over |= {candidate: self._electing(candidate) for candidate in candidates}
        self.standing[candidates] = False
