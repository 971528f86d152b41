"""The maximin support method, of Sánchez-Fernández and others."""

from collections.abc import Hashable
from fractions import Fraction
from functools import partial

import numpy as np

from consensus.committee.assignment.supports import even_loads, least_support
from consensus.committee.contest import Contest, Count
from consensus.committee.rounds import Rounds, one_by_one
from consensus.core.numbers import Flags, Number
from consensus.profile import ApprovalProfile
from consensus.results import Deferred
from consensus.results.evidence import SeatLoads


def maximin_support(contest: Contest[ApprovalProfile]) -> Count:
    """Elect in turn whoever keeps the largest load least, with all loads spread afresh. It satisfies PJR.

    >>> cs.maximin_support(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 2}), seats=2).loads
    {'Ash': Fraction(2, 5), 'Elm': Fraction(2, 5)}
    """
    return one_by_one(contest, partial(_Supports, contest), effort=10 * contest.seats)


class _Supports(Rounds):
    """The least support that a candidate would leave only falls, so old values are upper bounds."""

    def __init__(self, contest: Contest[ApprovalProfile]) -> None:
        super().__init__(contest.profile)
        self._contest, self._winners = contest, list[int]()
        self._counts = contest.profile.counts_for(contest.seats)
        self._at_most: list[Number] = contest.profile.support.tolist()
        self._roughly = list(map(float, self._at_most))  # rounding keeps the order, but for making some equal
        self._this_round: dict[bytes, Fraction] = {}

    def best(self, standing: Flags) -> list[int]:
        approved = np.flatnonzero(standing & (self._profile.support > 0)).tolist()
        best, most = list[int](), Fraction(0)
        for candidate in sorted(approved, key=lambda candidate: -self._roughly[candidate]):
            if self._roughly[candidate] < float(most):
                break
            if self._winners and self._at_most[candidate] >= most:
                self._refresh(candidate)
            if self._at_most[candidate] > most:
                best, most = [], Fraction(self._at_most[candidate])
            if self._at_most[candidate] == most:
                best.append(candidate)
        return best or np.flatnonzero(standing).tolist()

    def _refresh(self, candidate: int) -> None:
        """Clones have the same value, so one flow serves them all."""
        approvers = self._profile.approvers.of(candidate)
        if (key := approvers.tobytes()) not in self._this_round:
            self._contest.check_time()
            earlier = filter(len, map(self._profile.approvers.of, self._winners))
            self._this_round[key] = least_support([*earlier, approvers], self._counts)
        self._at_most[candidate] = value = self._this_round[key]
        self._roughly[candidate] = float(value)

    def elect(self, winner: int) -> None:
        self._winners.append(winner)
        self._this_round.clear()

    def state(self) -> Hashable:
        return frozenset(self._winners)

    def evidence(self) -> SeatLoads:
        return SeatLoads(Deferred(partial(even_loads, self._profile, self._winners)))
