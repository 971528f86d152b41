"""The method of equal shares, after Peters and Skowron, and Peters, Pierczyński and Skowron.

`purchases` is the method itself, with costs and points. A committee is a budget in which everything costs 1,
and this module adds what only a committee needs: sequential Phragmén fills the seats that no one can afford.
"""

from collections.abc import Hashable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from consensus.committee.contest import Contest, Count
from consensus.committee.equal_shares.ledger import Market, PaymentLedger
from consensus.committee.equal_shares.purchases import exactly_cheapest
from consensus.committee.equal_shares.purses import Purses, buy, cheapest, share_out
from consensus.committee.phragmen.ledger import LoadLedger
from consensus.committee.phragmen.loads import Loads, lightest, spread_load
from consensus.committee.round_loop import Electorate, RoundLoop
from consensus.committee.rounds import KernelRounds, in_kernels
from consensus.core.numbers import Flags, Ints, Number, ratio, rounding_error
from consensus.profile import ApprovalProfile
from consensus.profile.stack import ApprovalStack, Decided
from consensus.results.evidence import Deferred, Payments


def equal_shares(contest: Contest[ApprovalProfile]) -> Count:
    """Each voter has k/n and a seat costs 1; buy in turn whoever needs the least equal payment.

    Sequential Phragmén fills the seats that no one can afford. It satisfies EJR+.

    >>> board = cs.equal_shares(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 3}), seats=2)
    >>> board.payments, board.loads
    ({'Ash': Fraction(1, 5)}, {'Fir': Fraction(1, 12)})
    """
    return in_kernels(contest, partial(_EqualShares, contest.profile, contest.seats), effort=3)


def equal_shares_stacked(stack: ApprovalStack, seats: int, *, ties: bool = True) -> Decided:
    return _LOOP.stacked(stack, seats, _Phases.room(stack.voters, stack.candidates, seats), ties=ties)


class _Phases(NamedTuple):
    """The state of both phases. The one item of `completing` says whether the second has begun."""

    purses: Purses
    loads: Loads
    completing: Flags

    @classmethod
    def room(cls, ballots: int, candidates: int, seats: int) -> "_Phases":
        """The balances turn into the loads in place, and the gap carries over."""
        ones = np.empty(candidates)
        ones.fill(1)
        purses = Purses.room(ballots, seats, ones, ones)
        error = rounding_error(seats * ballots + candidates)
        loads = Loads(ones, purses.balances, np.empty(candidates), purses.gap, error, float(seats))
        return cls(purses, loads, np.empty(1, np.bool_))


def _begin(electorate: Electorate, state: _Phases) -> None:
    share_out(electorate, state.purses)
    state.completing[0] = False


def _contenders(electorate: Electorate, state: _Phases, standing: Flags, close: Ints) -> tuple[int, bool]:
    if not state.completing[0]:
        found, proven = cheapest(electorate, state.purses, standing, close)
        if found:
            return found, proven
        _turn_into_loads(electorate, state.loads)
        state.completing[0] = True
    return lightest(electorate, state.loads, standing, close)


def _turn_into_loads(electorate: Electorate, state: Loads) -> None:
    """What a voter has left becomes a load below zero."""
    firsts, approvers, _ = electorate.approvers
    for ballot in range(len(state.loads)):
        state.loads[ballot] = -state.loads[ballot]
    for candidate in range(len(state.costs)):
        burden = state.costs[candidate]
        for ballot in approvers[firsts[candidate] : firsts[candidate + 1]]:
            burden += electorate.weights[ballot] * state.loads[ballot]
        state.burdens[candidate] = burden


def _elect(electorate: Electorate, state: _Phases, winner: int) -> None:
    if state.completing[0]:
        spread_load(electorate, state.loads, winner)
    else:
        buy(electorate, state.purses, winner)


_LOOP = RoundLoop(_begin, _contenders, _elect)


class _EqualShares(KernelRounds[_Phases]):
    def __init__(self, profile: ApprovalProfile, seats: int) -> None:
        state = _Phases.room(profile.ballots.size, len(profile.candidates), seats)
        super().__init__(profile, _LOOP, Electorate.of(profile), state)
        self._seats = seats

    def exactly_best(self, close: list[int]) -> list[int]:
        if self._state.completing[0]:
            return self._loads().lightest(close)
        return exactly_cheapest(close, self._payments(), self._market, self._state.purses)

    def state(self) -> Hashable:
        """The prices fix what each voter has left, in whatever order they were paid."""
        prices = frozenset(self._payments().prices.items())
        return prices, self._loads().state() if self._state.completing[0] else None

    def any_order_will_do(self, tied: Sequence[int], unlike: Sequence[int], seats_left: int) -> bool:
        if self._state.completing[0] and len(unlike) > seats_left:
            return False
        return self.apart(unlike)  # in the first phase, the money buys no more than the seats

    def evidence(self) -> Payments:
        return Payments(Deferred(lambda: self._loads().loads()), Deferred(self._paid))

    def _paid(self) -> dict[str, Number]:
        names, scale = self._profile.candidates, self._profile.scale
        return {names[winner]: ratio(price * scale, 1) for winner, price in self._payments().prices.items()}

    def _payments(self) -> PaymentLedger:
        self._payment_ledger.catch_up(self.winners)
        return self._payment_ledger

    def _loads(self) -> LoadLedger:
        bought = len(self._payments().prices)
        self._load_ledger.catch_up(self.winners[bought:])
        return self._load_ledger

    @cached_property
    def _market(self) -> Market:
        ones = [1] * len(self._profile.candidates)
        return Market(self._profile, ones, ones)

    @cached_property
    def _payment_ledger(self) -> PaymentLedger:
        return PaymentLedger(self._market, self._seats)

    @cached_property
    def _load_ledger(self) -> LoadLedger:
        """For use once the payments are all entered."""
        return LoadLedger(self._profile, self._market.costs, self._payment_ledger)
