"""The payments of equal shares, exactly. They are worked out only for a close call or for the record."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from consensus.committee.equal_shares.purses import NO_POINTS, least_prices
from consensus.committee.round_loop import Electorate
from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints, rounding_error
from consensus.profile import ApprovalProfile
from consensus.profile.ballots import Ballots


@dataclass(frozen=True, eq=False)
class Market:
    """What is for sale, and who wants it. All the figures are whole numbers.

    Attributes:
        profile: Who supports each candidate.
        costs: Each candidate's.
        utilities: What each candidate is worth for a point, which is 1 or more.
        points: For each entry on the ballots, 1 or more. If it is empty, all are 1.
    """

    profile: ApprovalProfile
    costs: Sequence[int]
    utilities: Sequence[int]
    points: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    @cached_property
    def counts(self) -> Ints:
        """The ballots' counts, in a type that holds any candidate's votes."""
        return self.profile.counts_for(int(self.points.max(initial=1)))

    @cached_property
    def supporters_points(self) -> Ints:
        """`points` in the order of the profile's `approvers`."""
        if not len(self.points):
            return self.points
        return self.points[np.argsort(self.profile.ballots.entries, kind="stable")]

    @cached_property
    def votes(self) -> Ints:
        """Each candidate's points, from all the voters."""
        if not len(self.points):
            return self.profile.support
        ballots = self.profile.ballots
        votes = np.zeros(len(self.costs), self.counts.dtype)
        np.add.at(votes, ballots.entries, self.points * np.repeat(self.counts, ballots.lengths))
        return votes

    @cached_property
    def electorate(self) -> Electorate:
        return Electorate.of(self.profile, self.votes)

    @cached_property
    def as_floats(self) -> tuple[Floats, Floats, Floats]:
        """The costs, utilities and points, as `Purses` has them."""
        return (
            np.array(self.costs, float),
            np.array(self.utilities, float),
            self.supporters_points.astype(float),
        )

    def points_for(self, candidate: int) -> Ints:
        """What each of its supporters gives it; empty if all give 1."""
        starts = self.profile.approvers.starts
        return self.supporters_points[starts[candidate] : starts[candidate + 1]]


class _Offer(NamedTuple):
    price: Fraction  # in parts of the ledger's `unit`
    short: Ints  # the ballots that cannot pay it in full


class PaymentLedger:
    """What each voter has left: nothing once they fell short, or else their share less the prices paid.

    So exact sums need only the share and the prices, which are whole numbers of parts of one growing `unit`.
    Floats, which the exact prices keep within `_doubt`, tell which voters fall short.
    """

    def __init__(self, market: Market, money: int) -> None:
        profile = market.profile
        self._market = market
        self.prices: dict[int, Fraction] = {}  # of the winners, in turn
        self.unit = max(1, profile.total)
        self._parts = np.array([money], object)  # the share, and then minus each round's price
        self._round_of = np.zeros(len(market.costs), np.int64)
        self._solvent = np.ones(profile.ballots.size, np.bool_)
        self._balances = np.full(profile.ballots.size, money / self.unit)
        self._doubt = rounding_error(len(market.costs)) * money / self.unit
        self._slack = rounding_error(profile.ballots.size + len(market.costs)) * money
        self._offers: dict[int, _Offer | None] = {}

    def catch_up(self, winners: Sequence[int]) -> None:
        """Enter those of the winners that are new, up to the first that cannot be afforded."""
        for winner in winners[len(self.prices) :]:
            offer = self._offer(winner)
            if offer is None:
                return
            self._pay(winner, offer)

    def price(self, candidate: int) -> Fraction | None:
        """What a point would have to pay now; None if the supporters have too little."""
        offer = self._offer(candidate)
        return None if offer is None else offer.price / self.unit

    def held_by(self, ballots: Ints) -> int:
        """What all the voters of these ballots have, in parts of `unit`."""
        market = self._market
        payers = np.zeros(len(self._parts), market.counts.dtype)
        solvent = ballots[self._solvent[ballots]]
        _add_payers(market.profile.ballots, market.points, market.counts, solvent, self._round_of, payers)
        return int(self._parts @ payers.astype(object))

    def _offer(self, candidate: int) -> _Offer | None:
        if candidate not in self._offers:
            self._offers[candidate] = self._find_offer(candidate)
        return self._offers[candidate]

    def _find_offer(self, candidate: int) -> _Offer | None:
        """Any guess at who falls short gives a price that is too low or right, and so a better guess."""
        market, cost = self._market, self._market.costs[candidate]
        supporters, points = market.profile.approvers.of(candidate), market.points_for(candidate)
        rough = points.astype(float) if len(points) else NO_POINTS
        weights = market.electorate.weights
        guess, _ = least_prices(supporters, rough, weights, self._balances, cost - self._slack, 0.0, 0.0)
        if not len(points):
            points = np.ones(len(supporters), np.int64)
        is_short = self._spare(supporters, points, guess) < -self._doubt
        while not is_short.all():
            paying = int(market.counts[supporters[~is_short]] @ points[~is_short])
            price = Fraction(cost * self.unit - self.held_by(supporters[is_short]), paying)
            was_short, is_short = is_short, self._fall_short(supporters, points, price)
            if np.array_equal(was_short, is_short):
                return _Offer(price, supporters[is_short])
        return None

    def _spare(self, supporters: Ints, points: Ints, price: float) -> Floats:
        spare: Floats = self._balances[supporters] - price * points.astype(float)
        return spare

    def _fall_short(self, supporters: Ints, points: Ints, price: Fraction) -> Ints:
        spare = self._spare(supporters, points, price.numerator / (price.denominator * self.unit))
        is_short = spare < 0
        for index in np.flatnonzero(abs(spare) <= 2 * self._doubt).tolist():
            due = price * int(points[index]) * int(self._market.counts[supporters[index]])
            is_short[index] = self.held_by(supporters[index : index + 1]) < due
        return is_short

    def _pay(self, winner: int, offer: _Offer) -> None:
        price, short = offer
        self.prices[winner] = price / self.unit
        points = self._market.points_for(winner)
        due = float(self.prices[winner]) * (points.astype(float) if len(points) else 1)
        self._balances[self._market.profile.approvers.of(winner)] -= due
        self._balances[short] = 0
        self._solvent[short] = False
        self._round_of[winner] = len(self._parts)
        self._parts = np.append(self._parts * price.denominator, np.array([-price.numerator], object))
        self.unit *= price.denominator
        self._offers.clear()


@kernel(
    steps=lambda ballots, _, __, voters, *___: (
        len(voters) * (2 + 2 * len(ballots.entries) // (ballots.size + 1))
    )
)
def _add_payers(
    ballots: Ballots, points: Ints, counts: Ints, voters: Ints, round_of: Ints, payers: Ints
) -> None:
    """Add the `voters` to `payers[0]`, and their points for the winner of round r to `payers[r]`.

    `round_of` gives each winner's round, from 1, and 0 for the others.
    """
    starts, entries, _ = ballots
    for ballot in voters:
        payers[0] += counts[ballot]
        for entry in range(starts[ballot], starts[ballot + 1]):
            if round_of[entries[entry]]:
                payers[round_of[entries[entry]]] += counts[ballot] * (points[entry] if len(points) else 1)
