"""Phragmén's sequential rule."""

from collections.abc import Hashable, Iterable
from fractions import Fraction

import numpy as np

from consensus._jit import kernel
from consensus._numbers import Flags, Floats, Ints, rounding_error
from consensus.budget import DEFAULT_TIME_LIMIT
from consensus.committee.clones import Clones
from consensus.committee.contest import Contest, Count, Options, decide
from consensus.profile import ApprovalProfile, Profile
from consensus.profile.ballots import Ballots
from consensus.quotas import QuotaSpec, Seating
from consensus.results import Committee
from consensus.ties import Choose, TieBreak


def seq_phragmen(
    profile: Profile,
    *,
    seats: int | None = None,
    quotas: QuotaSpec = (),
    sitting: str | Iterable[str] = (),
    tie_break: TieBreak = "order",
    all_tied: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> Committee:
    """Each winner puts a load of 1 on their approvers; elect in turn whoever leaves those loads lowest.

    It satisfies PJR. The count always finishes: `time_limit` bounds the searches for ties and under quotas.

    >>> votes = ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 3})
    >>> seq_phragmen(votes, seats=2).committee
    ('Ash', 'Fir')
    """
    profile = ApprovalProfile.required(profile, "seq-phragmen")
    return decide(
        "seq-phragmen", profile, Options(seats, quotas, sitting, tie_break, all_tied, time_limit), _elect
    )


def _elect(contest: Contest[ApprovalProfile]) -> Count:
    profile, seats = contest.profile, contest.seats
    clones = Clones(profile, contest.favoured, contest.law)

    def count(choose: Choose) -> Seating:
        seating, loads = contest.seating(), _Loads(profile, seats)
        while len(seating.elected) < seats:
            cheapest = sorted(loads.cheapest(seating.standing), key=contest.favour.__getitem__)
            if cheapest := list(filter(seating.allows, cheapest)):
                seating.elect(choose(real_options(cheapest, seats - len(seating.elected)), loads.state))
                loads.elect(seating.elected[-1])
        return seating

    def real_options(tied: list[int], seats_left: int) -> list[int]:
        """Leave out the choices that cannot lead anywhere new."""
        if len(tied) == 1:
            return tied
        options = sorted(
            {clones.of(c)[0]: c for c in reversed(tied)}.values(), key=contest.favour.__getitem__
        )
        # With no voter in common and a seat for each, they are all elected next, in whatever order.
        voters = np.concatenate([profile.approvers.of(candidate) for candidate in options])
        apart = contest.law is None and np.bincount(voters).max(initial=0) <= 1
        return options[:1] if apart and len(options) <= seats_left else options

    return contest.in_turn(count, len(profile.ballots.entries) + 50 * seats, clones.variants)


class _Loads:
    """The voters' loads. Floats find the cheapest candidates, and fractions decide if several are close.

    A ballot's load is the price of the last winner that it approved, so it is stored as that round.
    """

    def __init__(self, profile: ApprovalProfile, seats: int) -> None:
        self.winners: list[int] = []
        self._profile = profile
        self._error = rounding_error(seats * profile.ballots.size)
        self._weights, self._support = profile.counts.astype(float), profile.support.astype(float)
        self._last_round = np.zeros(profile.ballots.size, np.uint32)
        self._prices = np.zeros(seats + 1)
        self._burden = np.ones(len(profile.candidates))  # 1 and the loads that the approvers bear already
        self._exact_prices = [Fraction(0)]
        self._exact_last_round = self._last_round.copy()

    def cheapest(self, standing: Flags) -> list[int]:
        """Those with the least price; once no one approves any who stand, all of them."""
        approved = np.flatnonzero(standing & (self._support > 0))
        prices = self._burden[approved] / self._support[approved]
        closest = prices <= prices.min(initial=np.inf) * (1 + self._error)
        close: list[int] = (approved[closest] if approved.size else np.flatnonzero(standing)).tolist()
        if len(close) == 1 or not approved.size:
            return close
        self._catch_up()
        exact = {candidate: self._exact_price(candidate) for candidate in close}
        least = min(exact.values())
        return [candidate for candidate in close if exact[candidate] == least]

    def elect(self, winner: int) -> None:
        self.winners.append(winner)
        if self._support[winner]:
            this_round, approvers = len(self.winners), self._profile.approvers.of(winner)
            self._prices[this_round] = self._burden[winner] / self._support[winner]
            _raise_loads(
                self._profile.ballots,
                approvers,
                self._weights,
                self._prices,
                this_round,
                self._last_round,
                self._burden,
            )

    def state(self) -> Hashable:
        self._catch_up()
        first_round: dict[Fraction, int] = {}
        rounds = [first_round.setdefault(price, len(first_round)) for price in self._exact_prices]
        return (
            frozenset(self.winners),
            tuple(first_round),
            np.array(rounds, np.uint32)[self._last_round].tobytes(),
        )

    def _catch_up(self) -> None:
        for winner in self.winners[len(self._exact_prices) - 1 :]:
            self._exact_prices.append(self._exact_price(winner))
            self._exact_last_round[self._profile.approvers.of(winner)] = len(self._exact_prices) - 1

    def _exact_price(self, candidate: int) -> Fraction:
        approvers, counts = self._profile.approvers.of(candidate), self._profile.counts
        by_round = np.zeros(len(self._exact_prices), counts.dtype)
        np.add.at(by_round, self._exact_last_round[approvers], counts[approvers])
        borne = sum(
            price * count for price, count in zip(self._exact_prices, by_round.tolist(), strict=True) if count
        )
        return Fraction(1 + borne, int(self._profile.support[candidate]) or 1)


@kernel(steps=lambda ballots, approvers, *_: len(approvers) * (4 + len(ballots.entries) // ballots.size))
def _raise_loads(
    ballots: Ballots,
    approvers: Ints,
    weights: Floats,
    prices: Floats,
    this_round: int,
    last_round: Ints,
    burden: Floats,
) -> None:
    """Raise a winner's approvers to this round's price, and with them the burden of all whom they approve."""
    starts, entries, _ = ballots
    for ballot in approvers:
        rise = weights[ballot] * (prices[this_round] - prices[last_round[ballot]])
        last_round[ballot] = this_round
        for entry in range(starts[ballot], starts[ballot + 1]):
            burden[entries[entry]] += rise
