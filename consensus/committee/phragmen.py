"""Phragmén's sequential rule."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import partial
from typing import Protocol

import numpy as np

from consensus.committee.contest import Contest, Count
from consensus.committee.rounds import Rounds, one_by_one
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Floats, Ints, Number, ratio, rounding_error
from consensus.profile import ApprovalProfile
from consensus.profile.ballots import Ballots
from consensus.results import Deferred
from consensus.results.evidence import SeatLoads


def seq_phragmen(contest: Contest[ApprovalProfile]) -> Count:
    """Each winner puts a load of 1 on their approvers; elect in turn whoever leaves those loads lowest.

    It satisfies PJR. The count always finishes: `time_limit` bounds the searches for ties and under quotas.

    >>> board = cs.seq_phragmen(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 3}), seats=2)
    >>> board.committee, board.loads["Fir"]
    (('Ash', 'Fir'), Fraction(1, 3))
    """
    return one_by_one(contest, partial(Loads, contest.profile, contest.seats))


class Savings(Protocol):
    """Money that voters bring to the count, which is a load below zero."""

    left: Floats
    unit: int

    def exactly_left(self, ballots: Ints) -> int:
        """What all the voters of these ballots have, in parts of `unit`."""


class Loads(Rounds):
    """The voters' loads. Floats find the cheapest candidates, and whole numbers decide if several are close.

    A ballot's load is the price of the last winner that it approved, so it is stored as that round.
    """

    def __init__(self, profile: ApprovalProfile, seats: int, savings: Savings | None = None) -> None:
        super().__init__(profile)
        self._winners: list[int] = []
        self._savings, self._error = savings, rounding_error(seats * profile.ballots.size)
        self._weights, self._support = profile.counts.astype(float), profile.support.astype(float)
        self._loads = np.zeros(profile.ballots.size) if savings is None else savings.left.copy()
        self._burden = np.ones(len(profile.candidates))  # 1 and the loads that the approvers bear already
        self._saved = 0 if savings is None else seats  # sums this large may cancel in a burden
        if savings is not None:  # take each voter's savings off the burdens
            everyone = np.arange(profile.ballots.size, dtype=np.uint32)
            _raise_loads(profile.ballots, everyone, self._weights, 0.0, self._loads, self._burden)
            self._loads -= savings.left
        self._unit, self._prices = savings.unit if savings else 1, np.zeros(1, object)
        self._last_round = np.zeros(profile.ballots.size, np.uint32)
        self._fractions, self._close = [Fraction(0)], np.empty(len(self._burden), np.int64)

    def best(self, standing: Flags) -> list[int]:
        """Those with the least price; once no one approves any who stand, all of them."""
        close = self._close[
            : _near_the_least(standing, self._burden, self._support, self._error, self._saved, self._close)
        ].tolist()
        if len(close) < 2:
            return close or standing.nonzero()[0].tolist()
        self._catch_up()
        exact = {c: Fraction(self._exact_burden(c), int(self._profile.support[c])) for c in close}
        least = min(exact.values())
        return [candidate for candidate in close if exact[candidate] == least]

    def elect(self, winner: int) -> None:
        self._winners.append(winner)
        if self._support[winner]:
            price, approvers = (
                self._burden[winner] / self._support[winner],
                self._profile.approvers.of(winner),
            )
            _raise_loads(
                self._profile.ballots, approvers, self._weights, float(price), self._loads, self._burden
            )

    def state(self) -> Hashable:
        self._catch_up()
        first_round: dict[Fraction, int] = {}
        rounds = [0, *(first_round.setdefault(price, len(first_round) + 1) for price in self._fractions[1:])]
        return (
            frozenset(self._winners),
            tuple(first_round),
            np.array(rounds, np.uint32)[self._last_round].tobytes(),
        )

    def any_order_will_do(self, tied: Sequence[int], unlike: Sequence[int], seats_left: int) -> bool:
        return len(unlike) <= seats_left and self.apart(unlike)  # a winner's clones become dearer

    def evidence(self) -> SeatLoads:
        return SeatLoads(Deferred(self._by_winner))

    def _by_winner(self) -> dict[str, Number]:
        self._catch_up()
        loads = zip(self._winners, self._fractions[1:], strict=True)
        profile = self._profile
        return {
            profile.candidates[c]: ratio(load * profile.scale, 1) for c, load in loads if self._support[c]
        }

    def _catch_up(self) -> None:
        """Each price refines the unit by its number of approvers, so that all stay whole numbers."""
        for winner in self._winners[len(self._prices) - 1 :]:
            burden, support = self._exact_burden(winner), int(self._profile.support[winner]) or 1
            self._last_round[self._profile.approvers.of(winner)] = len(self._prices)
            self._prices = np.append(self._prices * support, np.array([burden], object))
            self._unit *= support
            self._fractions.append(Fraction(burden, self._unit))

    def _exact_burden(self, candidate: int) -> int:
        approvers, counts = self._profile.approvers.of(candidate), self._profile.counts
        rounds, by_round = self._last_round[approvers], np.zeros(len(self._prices), counts.dtype)
        np.add.at(by_round, rounds, counts[approvers])
        burden = self._unit + int(self._prices @ by_round.astype(object))
        if self._savings is None:
            return burden
        return burden - self._savings.exactly_left(approvers[rounds == 0]) * (
            self._unit // self._savings.unit
        )


@kernel(steps=lambda ballots, approvers, *_: len(approvers) * (4 + len(ballots.entries) // ballots.size))
def _raise_loads(
    ballots: Ballots, approvers: Ints, weights: Floats, price: float, loads: Floats, burden: Floats
) -> None:
    """Raise a winner's approvers to the price, and with them the burden of all whom they approve."""
    starts, entries, _ = ballots
    for ballot in approvers:
        rise = weights[ballot] * (price - loads[ballot])
        loads[ballot] = price
        for entry in range(starts[ballot], starts[ballot + 1]):
            burden[entries[entry]] += rise


@kernel(steps=lambda standing, *_: 4 * len(standing))
def _near_the_least(
    standing: Flags, burden: Floats, support: Floats, error: float, saved: int, close: Ints
) -> int:
    """List the approved whose price may be the least, and return their number."""
    at_most, found = np.inf, 0
    for candidate in range(len(standing)):
        if standing[candidate] and support[candidate]:
            at_most = min(
                at_most, (burden[candidate] + error * (abs(burden[candidate]) + saved)) / support[candidate]
            )
    for candidate in range(len(standing)):
        if (
            standing[candidate]
            and support[candidate]
            and burden[candidate] - error * (abs(burden[candidate]) + saved) <= at_most * support[candidate]
        ):
            close[found] = candidate
            found += 1
    return found
