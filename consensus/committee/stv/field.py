"""Who is still in the count, given the quotas and the candidates who are not people."""

from collections.abc import Sequence

import numpy as np

from consensus.core.numbers import Flags
from consensus.groups import Seating


class Field:
    """The candidates of one count.

    Re-open nominations has a copy for each seat. Only the first continues, and the rest are in reserve. When
    a copy wins, the next takes its place. When one is excluded, the reserve goes with it, except for
    the copies that must take seats for which no people are left.
    """

    def __init__(self, seating: Seating, seats: int, copies: Sequence[int]) -> None:
        self.seating = seating
        self.vacancies = seats
        self.doomed = np.zeros_like(seating.standing)  # barred by the quotas, and not yet named in a stage
        self._copies = list(copies)
        self._reserve = list(copies[1:])

    @property
    def continuing(self) -> Flags:
        if not self._reserve:
            return self.seating.standing
        continuing = self.seating.standing.copy()
        continuing[self._reserve] = False
        return continuing

    @property
    def spare(self) -> int:
        """How many of the continuing can be excluded, with enough of them left for the seats."""
        return int(np.count_nonzero(self.continuing)) - self.vacancies

    @property
    def settled(self) -> bool:
        """Whether there is no choice left about the remaining seats."""
        standing = self.seating.standing
        left = int(np.count_nonzero(standing))
        return left == self.vacancies or (bool(self._copies) and left == standing[self._copies].sum())

    @property
    def reserve(self) -> list[int]:
        return [copy for copy in self._reserve if self.seating.standing[copy]]

    def elect(self, winner: int) -> None:
        self.seating.elect(winner)
        self.vacancies -= 1
        if winner in self._copies and self._reserve:
            del self._reserve[0]

    def exclude(self, loser: int) -> None:
        seating = self.seating
        seating.exclude(loser)
        self.doomed[loser] = False
        if loser in self._copies:
            for copy in reversed(self.reserve):
                if seating.standing.sum() > self.vacancies and not seating.guards(copy):
                    seating.exclude(copy)

    def doom(self) -> None:
        """Bar all whom no lawful committee holds any more."""
        if self.seating.quotas is not None:
            self.doomed |= self.seating.doom()
            self.doomed[self._reserve] = False
