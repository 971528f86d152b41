"""One count of equal shares, which buys until nothing is affordable."""

from collections.abc import Hashable
from fractions import Fraction

import numpy as np

from consensus.committee.equal_shares.ledger import Market, PaymentLedger
from consensus.committee.equal_shares.purses import LOOP, Purses
from consensus.committee.rounds import KernelRounds


class Purchases(KernelRounds[Purses]):
    """A count in which the voters share so much `money` equally."""

    def __init__(self, market: Market, money: int) -> None:
        state = Purses.room(market.profile.ballots.size, money, *market.as_floats)
        super().__init__(market.profile, LOOP, market.electorate, state)
        self._market = market
        self._money = money
        self._ledger: PaymentLedger | None = None

    def ledger(self) -> PaymentLedger:
        self._ledger = self._ledger or PaymentLedger(self._market, self._money)
        self._ledger.catch_up(self.winners)
        return self._ledger

    def exactly_best(self, close: list[int]) -> list[int]:
        return exactly_cheapest(close, self.ledger(), self._market, self._state)

    def state(self) -> Hashable:
        """The prices fix what each voter has left, in whatever order they were paid."""
        return frozenset(self.ledger().prices.items())


def exactly_cheapest(close: list[int], ledger: PaymentLedger, market: Market, purses: Purses) -> list[int]:
    """Those with the least price over utility. Any that prove unaffordable lose their place in `purses`."""
    bounds = (purses.bounds[close] / purses.utilities[close]).tolist()
    cheapest: list[int] = []
    least = Fraction(0)
    for bound, candidate in sorted(zip(bounds, close, strict=True)):
        if cheapest and bound > least:
            break
        price = ledger.price(candidate)
        if price is None:
            purses.bounds[candidate] = np.inf
            continue
        price /= market.utilities[candidate]
        if not cheapest or price < least:
            cheapest, least = [], price
        if price == least:
            cheapest.append(candidate)
    return cheapest
