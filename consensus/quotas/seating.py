"""One count's progress under the quotas. A sequential rule asks it before each decision."""

from typing import NamedTuple

import numpy as np

from consensus._numbers import Flags, Ints
from consensus.quotas.law import Law


class Impasse(NamedTuple):
    """No lawful committee holds the `elected` and some of the `others`."""

    elected: tuple[int, ...]
    others: Ints


class Seating:
    """Without a law it allows everything. With one, the elected can always be completed lawfully."""

    def __init__(self, law: Law | None, size: int) -> None:
        self.law, self.elected, self.standing = law, list[int](), np.ones(size, np.bool_)
        self.passed_over: dict[int, Impasse] = {}
        self.guarded: dict[int, Impasse] = {}

    def elect(self, candidate: int) -> None:
        self.elected.append(candidate)
        self.standing[candidate] = False

    def exclude(self, candidate: int) -> None:
        self.standing[candidate] = False

    def allows(self, candidate: int) -> bool:
        """Whether the candidate may be elected next. If not, they are passed over for good."""
        if self.law is None or self.law.completes(*self._electing(candidate)):
            return True
        self._pass_over([candidate])
        return False

    def guards(self, candidate: int) -> bool:
        """Whether every lawful committee that is left holds the candidate."""
        if self.law is not None and candidate not in self.guarded:
            without = Impasse(tuple(self.elected), self._besides(candidate))
            if not self.law.completes(*without):
                self.guarded[candidate] = without
        return candidate in self.guarded

    def doom(self) -> Flags:
        """Pass over all who may no longer be elected, and return them."""
        before = self.standing.copy()
        if self.law is not None and len(self.elected) < self.law.seats:
            others = np.flatnonzero(self.standing)
            self._pass_over(others[~self.law.eligible(self.elected, others)].tolist())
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
