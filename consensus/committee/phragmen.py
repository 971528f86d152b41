"""Phragmén's sequential rule."""

from collections.abc import Hashable, Sequence
from fractions import Fraction

import numpy as np

from consensus._jit import kernel
from consensus._numbers import Floats, Ints, rounding_error
from consensus.budget import DEFAULT_TIME_LIMIT, Budget
from consensus.committee.clones import Clones
from consensus.profile import ApprovalProfile, Profile
from consensus.profile.ballots import Ballots
from consensus.results import Committee
from consensus.ties import Choose, Recounts, TieBreak, tie_break_order


def seq_phragmen(
    profile: Profile,
    *,
    seats: int | None = None,
    tie_break: TieBreak = "order",
    all_tied: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> Committee:
    """Each winner puts a load of 1 on their approvers; elect in turn whoever leaves those loads lowest.

    It satisfies PJR. The count always finishes: `time_limit` bounds only the search for ties.

    >>> votes = ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 3})
    >>> seq_phragmen(votes, seats=2).committee
    ('Ash', 'Fir')
    """
    profile = ApprovalProfile.required(profile, "seq-phragmen")
    seats, budget = profile.seats_to_fill(seats), Budget(time_limit)
    election = _Election(profile, seats, tie_break_order(profile.roster, tie_break))
    recounts = Recounts(election.count, steps=len(profile.ballots.entries) + 50 * seats)
    with budget:
        ties = recounts.tied(budget, all_tied, election.clones.variants)
    return Committee(
        rule="seq-phragmen",
        profile=profile,
        options={"seats": seats, "tie_break": tie_break, "all_tied": all_tied, "time_limit": time_limit},
        committee=profile.names(sorted(recounts.winners)),
        order_elected=profile.names(recounts.winners),
        ties=ties,
    )


class _Election:
    def __init__(self, profile: ApprovalProfile, seats: int, favoured: list[int]) -> None:
        self._profile, self._seats = profile, seats
        self._favour, self.clones = np.argsort(favoured), Clones(profile, favoured)

    def count(self, choose: Choose) -> tuple[list[int], None]:
        loads = _Loads(self._profile, self._seats)
        while len(loads.winners) < self._seats:
            cheapest = sorted(loads.cheapest(), key=self._favour.__getitem__)
            loads.elect(choose(self._real_options(cheapest, self._seats - len(loads.winners)), loads.state))
        return loads.winners, None

    def _real_options(self, tied: list[int], seats_left: int) -> list[int]:
        """Leave out the choices that cannot lead anywhere new."""
        if len(tied) == 1:
            return tied
        options = list({self.clones.of(candidate)[0]: candidate for candidate in reversed(tied)}.values())
        options.sort(key=self._favour.__getitem__)
        # With no voter in common and a seat for each, they are all elected next, in whatever order.
        voters = np.concatenate([self._profile.approvers.of(candidate) for candidate in options])
        return (
            options[:1] if len(options) <= seats_left and np.bincount(voters).max(initial=0) <= 1 else options
        )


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
        self._approved = np.flatnonzero(self._support)
        self._exact_prices = [Fraction(0)]
        self._exact_last_round = self._last_round.copy()

    def cheapest(self) -> Sequence[int]:
        """The unelected with the least price; once no one approves any of them, all of them."""
        if not self._approved.size:
            return list(set(range(len(self._burden))).difference(self.winners))
        prices = self._burden[self._approved] / self._support[self._approved]
        close: list[int] = self._approved[prices <= prices.min() * (1 + self._error)].tolist()
        if len(close) == 1:
            return close
        self._catch_up()
        exact = {candidate: self._exact_price(candidate) for candidate in close}
        least = min(exact.values())
        return [candidate for candidate in close if exact[candidate] == least]

    def elect(self, winner: int) -> None:
        self.winners.append(winner)
        if self._support[winner]:
            this_round, approvers = len(self.winners), self._profile.approvers.of(winner)
            self._approved = self._approved[self._approved != winner]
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
        return Fraction(1 + borne, int(self._profile.support[candidate]))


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
