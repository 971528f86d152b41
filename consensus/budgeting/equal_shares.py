"""Equal shares with costs, after Peters, Pierczyński and Skowron, and the ways to spend what it leaves.

The count itself is `committee.equal_shares`. Add1 repeats it with ever more money, so each count runs as one
kernel unless it meets a tie, and the exact payments are worked out only for the count that is kept.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property

import numpy as np

from consensus.budgeting.greedy import fund_by_votes
from consensus.budgeting.purses import purses_of
from consensus.budgeting.vote import Allocation, Spending, Vote
from consensus.committee.equal_shares.ledger import Market, PaymentLedger
from consensus.committee.equal_shares.purchases import Purchases
from consensus.core.errors import OutOfTimeError
from consensus.core.numbers import Floats, Number, ratio
from consensus.core.options import option
from consensus.core.progress import Progress, report
from consensus.core.ties import Choose, Tied
from consensus.results import Deferred
from consensus.results.funding import Reason

_STEPS_BETWEEN_REPORTS = 1000


def equal_shares(vote: Vote) -> tuple[Allocation, Tied]:
    """Each voter has an equal share of the budget, and supporters pay equally for the projects that win."""
    utilities = [max(1, cost) if vote.settings.utility == "cost" else 1 for cost in vote.costs]
    market = Market(vote.support.supporters, vote.costs, utilities, vote.support.points)
    completion = vote.settings.completion

    def count(choose: Choose) -> Allocation:
        if "add1" in completion:
            choose = _OneOrder(choose)
            money, spending = _add1(vote, market, choose)
        else:
            money, spending = vote.budget, _buy(vote, market, vote.budget, choose)
        kept = _KeptCount(vote, market, money, list(spending.funded))
        misfits = fund_by_votes(vote, spending, choose) if "greedy" in completion else {}
        return Allocation(
            spending.funded,
            lambda: kept.reasons(spending, misfits),
            endowment=ratio(vote.money(money), market.profile.voters or 1),
            payments=Deferred(kept.payments),
        )

    counts = 20 if "add1" in completion else 1
    return vote.in_turn(count, 3 * counts * len(market.profile.ballots.entries))


def _buy(vote: Vote, market: Market, money: int, choose: Choose) -> Spending:
    """One count, in which the voters have so much money together. It may overspend the budget."""
    spending, purchases = Spending(vote), Purchases(market, money).begun()
    at_once = 1 if vote.limits else len(vote.costs)  # any purchase may fill a cap
    while True:
        winners = purchases.elect_clear_winners(spending.standing, at_once, vote.priority)
        spending.fund(*winners)
        if len(winners) == at_once:
            continue
        tied = purchases.best(spending.standing)
        if not tied:
            return spending
        winner = vote.break_tie(tied, choose, purchases.state)
        purchases.elect(winner)
        spending.fund(winner)


def _add1(vote: Vote, market: Market, choose: Choose) -> tuple[int, Spending]:
    """Raise every voter's share by a step at a time, and keep the last count before one that overspends."""
    money = vote.budget
    kept = _buy(vote, market, money, choose)
    while kept.standing.any():
        steps = (money - vote.budget) // vote.step
        if steps and not steps % _STEPS_BETWEEN_REPORTS:
            report(Progress(f"Add1 has taken {steps:,} steps"))
        if vote.deadline.passed:
            remedy = f"Raise {option('step')} or {option('time_limit')}."
            raise OutOfTimeError(f"time ran out after {steps:,} steps of Add1. {remedy}")
        richer = _buy(vote, market, money + vote.step, choose)
        if richer.room < 0:
            break
        money, kept = money + vote.step, richer
    return money, kept


class _OneOrder:
    """Breaks the ties of all of Add1's counts as one tie-break order would, by keeping to its choices."""

    def __init__(self, choose: Choose) -> None:
        self._choose = choose
        self._before: set[tuple[int, int]] = set()  # closed under transitivity

    def __call__(self, options: Sequence[int], state: Callable[[], Hashable]) -> int:
        free = [one for one in options if not any((other, one) in self._before for other in options)]
        winner = self._choose(free, lambda: frozenset(self._before))
        losers = set(options) - {winner}
        earlier = {winner} | {first for first, second in self._before if second == winner}
        later = losers | {second for first, second in self._before if first in losers}
        self._before |= {(first, second) for first in earlier for second in later}
        return winner


class _KeptCount:
    """The account of the count that was kept, in which the voters had `money` and bought the `winners`."""

    def __init__(self, vote: Vote, market: Market, money: int, winners: list[int]) -> None:
        self._vote = vote
        self._market = market
        self._money = money
        self._winners = winners

    @cached_property
    def _prices(self) -> dict[int, Number]:
        ledger = PaymentLedger(self._market, self._money)
        ledger.catch_up(self._winners)
        return dict(ledger.prices)

    def payments(self) -> dict[str, Number]:
        """For one voter and one point, in the file's own money."""
        vote = self._vote
        scale = self._market.profile.scale * vote.support.scale
        return {vote.names[winner]: vote.money(price * scale) for winner, price in self._prices.items()}

    def reasons(self, spending: Spending, misfits: dict[int, Reason]) -> dict[int, Reason]:
        """`misfits` are the greedy completion's own reasons, if it was used."""
        share = self._money / max(1, self._market.profile.total)
        purses = purses_of(self._vote, spending.losers(), share, self._paid(share))
        reasons = {}
        for loser, purse in purses.items():
            room = misfits[loser].room if misfits else None
            reasons[loser] = spending.barred(loser) or Reason("spent", room=room, purse=purse)
        return reasons

    def _paid(self, share: float) -> Iterator[tuple[int, Floats]]:
        balances = np.full(self._market.profile.ballots.size, share)
        for winner, price in self._prices.items():
            ballots, points = self._market.profile.approvers.of(winner), self._market.points_for(winner)
            paid = np.minimum(balances[ballots], float(price) * (points.astype(float) if len(points) else 1))
            balances[ballots] -= paid
            yield winner, paid
