"""The method of equal shares, of Peters and Skowron."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from consensus.committee.contest import Contest, Count
from consensus.committee.phragmen import Loads
from consensus.committee.rounds import Rounds, one_by_one
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Floats, Ints, Number, ratio, rounding_error
from consensus.profile import ApprovalProfile
from consensus.profile.ballots import Ballots
from consensus.results.evidence import Payments


def equal_shares(contest: Contest[ApprovalProfile]) -> Count:
    """Each voter has k/n and a seat costs 1; buy in turn whoever needs the least equal payment.

    Sequential Phragmén fills the seats that no one can afford. It satisfies EJR+.

    >>> board = cs.equal_shares(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 3}), seats=2)
    >>> board.payments, board.loads
    ({'Ash': Fraction(1, 5)}, {'Fir': Fraction(1, 12)})
    """
    return one_by_one(contest, partial(_Purchases, contest.profile, contest.seats), effort=3)


class _Purses:
    """What each ballot's voters have left: nothing once they paid short, or else k/n less the prices paid.

    So the exact sums need only the prices, which are whole numbers over one growing `unit`.
    """

    def __init__(self, profile: ApprovalProfile, seats: int) -> None:
        self._profile, self.unit = profile, max(1, profile.total)
        self.left = np.full(profile.ballots.size, seats / self.unit)
        self.doubt = rounding_error(seats) * seats / self.unit  # about each of `left`
        self._solvent = np.ones(profile.ballots.size, np.bool_)
        self._amounts = np.array([seats], object)  # the first is the budget, and then come minus the prices
        self._rounds = np.zeros(len(profile.candidates), np.int64)

    def exactly_left(self, ballots: Ints) -> int:
        profile = self._profile
        by_round = np.zeros(len(self._amounts), profile.counts.dtype)
        _add_payers(profile.ballots, ballots[self._solvent[ballots]], profile.counts, self._rounds, by_round)
        return int(self._amounts @ by_round.astype(object))

    def price(self, candidate: int, guess: float) -> tuple[Fraction, Ints] | None:
        """The equal payment in parts of `unit` and the ballots that fall short of it; None if none will do.

        Any set of short ballots gives a price that is too low or right, and then the next set is larger.
        """
        approvers = self._profile.approvers.of(candidate)
        short = approvers[self.left[approvers] < guess - self.doubt]
        while paying := int(self._profile.support[candidate] - self._profile.counts[short].sum()):
            price = Fraction(self.unit - self.exactly_left(short), paying)
            if len(shorter := self._short_of(price, approvers)) == len(short):
                return price, short
            short = shorter
        return None

    def pay(self, winner: int, price: Fraction, short: Ints) -> None:
        self.left[self._profile.approvers.of(winner)] -= price.numerator / (price.denominator * self.unit)
        self.left[short], self._solvent[short] = 0, False
        self._rounds[winner] = len(self._amounts)
        self._amounts = np.append(self._amounts * price.denominator, np.array([-price.numerator], object))
        self.unit *= price.denominator

    def _short_of(self, price: Fraction, ballots: Ints) -> Ints:
        spare = self.left[ballots] - price.numerator / (price.denominator * self.unit)
        short = spare < 0
        for index in np.flatnonzero(abs(spare) <= 2 * self.doubt).tolist():
            ballot = ballots[index : index + 1]
            short[index] = self.exactly_left(ballot) < price * int(self._profile.counts[ballot[0]])
        chosen: Ints = ballots[short]
        return chosen


class _Purchases(Rounds):
    """Prices only rise, so each candidate keeps a lower bound that is refreshed only when it is the least."""

    def __init__(self, profile: ApprovalProfile, seats: int) -> None:
        super().__init__(profile)
        self._seats, self._purses, self._weights = (
            seats,
            _Purses(profile, seats),
            profile.counts.astype(float),
        )
        self._cost = 1 - rounding_error(profile.ballots.size + seats) * seats  # so that floats err low
        with np.errstate(divide="ignore"):
            self._at_least = self._cost / profile.support.astype(float)
        self._offers: dict[int, tuple[Fraction, Ints]] = {}
        self._payments: dict[int, Fraction] = {}
        self._completion: Loads | None = None

    def best(self, standing: Flags) -> list[int]:
        if self._completion is None:
            if cheapest := self._cheapest(standing):
                return cheapest
            self._completion = Loads(self._profile, self._seats, self._purses)
        return self._completion.best(standing)

    def elect(self, winner: int) -> None:
        if self._completion is not None:
            self._completion.elect(winner)
            return
        self._payments[winner] = self._offers[winner][0] / self._purses.unit
        self._purses.pay(winner, *self._offers[winner])

    def state(self) -> Hashable:
        """The prices fix what each voter has left, in whatever order they were paid."""
        return frozenset(self._payments.items()), self._completion and self._completion.state()

    def any_order_will_do(self, tied: Sequence[int], unlike: Sequence[int], seats_left: int) -> bool:
        if self._completion is not None:
            return self._completion.any_order_will_do(tied, unlike, seats_left)
        return self.apart(unlike)  # the money buys no more than the seats

    def evidence(self) -> Payments:
        names, scale = self._profile.candidates, self._profile.scale
        payments: dict[str, Number] = {
            names[c]: ratio(price * scale, 1) for c, price in self._payments.items()
        }
        return Payments(self._completion.evidence().loads if self._completion else {}, payments)

    def _cheapest(self, standing: Flags) -> list[int]:
        purses, at_least, least = self._purses, self._at_least, np.inf
        waiting, fresh, self._offers = np.where(standing, at_least, np.inf), set(), {}
        while waiting[candidate := int(waiting.argmin())] < least:
            if candidate not in fresh:
                approvers = self._profile.approvers.of(candidate)
                price = _equal_payment(
                    approvers, self._weights, purses.left, self._cost, float(at_least[candidate])
                )
                waiting[candidate] = at_least[candidate] = price
                fresh.add(candidate)
            elif offer := purses.price(candidate, at_least[candidate]):
                self._offers[candidate], waiting[candidate] = offer, np.inf
                least = min(least, float(offer[0] / purses.unit) + purses.doubt)
            else:
                waiting[candidate] = at_least[candidate] = np.inf
        lowest = min((price for price, _ in self._offers.values()), default=None)
        return [candidate for candidate, (price, _) in self._offers.items() if price == lowest]


@kernel(steps=lambda approvers, *_: 6 * len(approvers))
def _equal_payment(approvers: Ints, weights: Floats, left: Floats, cost: float, price: float) -> float:
    """Raise a price that is too low until it brings in the cost, or to infinity if none does."""
    while True:
        short = paying = 0.0
        for ballot in approvers:
            if left[ballot] < price:
                short += weights[ballot] * left[ballot]
            else:
                paying += weights[ballot]
        needed = (cost - short) / paying if paying else np.inf
        if needed <= price or not paying:
            return max(price, needed)
        price = needed


@kernel(steps=lambda ballots, voters, *_: len(voters) * (2 + 2 * len(ballots.entries) // (ballots.size + 1)))
def _add_payers(ballots: Ballots, voters: Ints, counts: Ints, rounds: Ints, by_round: Ints) -> None:
    """Add up the voters, and for each round those of them who approve its winner."""
    starts, entries, _ = ballots
    for ballot in voters:
        by_round[0] += counts[ballot]
        for entry in range(starts[ballot], starts[ballot + 1]):
            if rounds[entries[entry]]:
                by_round[rounds[entries[entry]]] += counts[ballot]
