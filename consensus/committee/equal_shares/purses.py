"""The steps of equal shares, in floats. `round_loop` says what each must do.

A candidate's price is the least p at which its supporters cover its cost:

    Σ weight(b)·min(balance(b), p·points(b)) = cost, over the ballots b that support it.

A purchase takes out the same sum whatever the balances, and leaves no voter less because another had more.
So it cannot enlarge the weighted sum of the balances' errors (after Crandall and Tartar), and only rounding
adds to that. The sum stays below `slack`. So the true price lies between the prices that floats give for
cost - slack and for cost + slack.
"""

from typing import NamedTuple

import numpy as np

from consensus.committee.round_loop import Electorate, RoundLoop
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Floats, Ints, rounding_error

NO_POINTS: Floats = np.empty(0)
_MOST_SCANS = 60  # for the lowest bound in one round, which would else take time in candidates squared
_WHOLE_FLOATS = 2**53  # every whole number below this is a float


class Purses(NamedTuple):
    """The state of a count, which buys the candidate with the least price over utility.

    Attributes:
        costs: Each candidate's, a whole number.
        utilities: What each candidate is worth for a point: 1, or its cost.
        points: For each entry of the electorate's `approvers`, a whole number. If it is empty, all are 1.
        balances: What each voter of a ballot has left.
        bounds: No more than each candidate's price. Prices only rise, so an old bound stays true.
        fresh: Room to mark the bounds that need no more work in a round.
        gap: Its one item is no more than the difference between any two unequal prices over utility.
        money: What the voters have together at the start, a whole number.
        slack: The limit on the errors in the balances.
    """

    costs: Floats
    utilities: Floats
    points: Floats
    balances: Floats
    bounds: Floats
    fresh: Flags
    gap: Floats
    money: float
    slack: float

    @classmethod
    def room(
        cls, ballots: int, money: int, costs: Floats, utilities: Floats, points: Floats = NO_POINTS
    ) -> "Purses":
        size = len(costs)
        slack = rounding_error(ballots + size) * money
        balances, bounds, fresh = np.empty(ballots), np.empty(size), np.empty(size, np.bool_)
        return cls(costs, utilities, points, balances, bounds, fresh, np.empty(1), float(money), slack)


def share_out(electorate: Electorate, state: Purses) -> None:
    """Give every voter the same. A first bound on a price is what it is if no one falls short."""
    voters = 0.0
    for weight in electorate.weights:
        voters += weight
    voters = max(voters, 1.0)
    for ballot in range(len(state.balances)):
        state.balances[ballot] = state.money / voters
    most = 1.0
    for candidate in range(len(state.costs)):
        support = electorate.support[candidate]
        state.bounds[candidate] = (state.costs[candidate] - state.slack) / support if support else np.inf
        most = max(most, support * state.utilities[candidate])
    state.gap[0] = 1 / voters / most / most


def cheapest(electorate: Electorate, state: Purses, standing: Flags, close: Ints) -> tuple[int, bool]:
    """List those who may be affordable and have the least price over utility.

    It refreshes the bounds from the lowest up, and stops once the rest are above what the best may cost.
    """
    bounds, utilities, fresh = state.bounds, state.utilities, state.fresh
    # While the denominators are small, a price that is nearly affordable or nearly the least is just that.
    are_coarse = 8 * state.slack < state.gap[0]
    for candidate in range(len(standing)):
        fresh[candidate] = not standing[candidate]
    at_most = np.inf
    for scan in range(_MOST_SCANS + 1):
        lowest = np.inf  # the last scan takes all that are left, lowest or not
        if scan < _MOST_SCANS:
            for candidate in range(len(standing)):
                if not fresh[candidate]:
                    lowest = min(lowest, bounds[candidate] / utilities[candidate])
            if lowest == np.inf or lowest > at_most:
                break
        for candidate in range(len(standing)):
            if fresh[candidate] or bounds[candidate] / utilities[candidate] > min(lowest, at_most):
                continue
            fresh[candidate] = True
            cost = state.costs[candidate] - state.slack
            bounds[candidate], highest = _prices(electorate, state, candidate, cost, 2 * state.slack)
            if are_coarse:
                highest = bounds[candidate] + 2 * state.slack
            at_most = min(at_most, highest / utilities[candidate])
    found = 0
    for candidate in range(len(standing)):
        key = bounds[candidate] / utilities[candidate]
        if standing[candidate] and key <= at_most and key < np.inf:
            close[found] = candidate
            found += 1
    if are_coarse or not found or (found == 1 and at_most < np.inf):
        return found, True
    return found, _plainly_equal(electorate, state, close[:found])


def _plainly_equal(electorate: Electorate, state: Purses, candidates: Ints) -> bool:
    """Whether they have the same support and cost over utility, and all their supporters can pay in full."""
    firsts, supporters, _ = electorate.approvers
    costs, utilities, first = state.costs, state.utilities, candidates[0]
    support = electorate.support[first]
    if max(support, state.money) >= _WHOLE_FLOATS:
        return False
    for candidate in candidates:
        is_like = costs[candidate] / utilities[candidate] == costs[first] / utilities[first]
        if not is_like or electorate.support[candidate] != support:
            return False
        price = (costs[candidate] + state.slack) / support
        for entry in range(firsts[candidate], firsts[candidate + 1]):
            if state.balances[supporters[entry]] - state.slack < price * _given(state.points, entry):
                return False
    return True


def buy(electorate: Electorate, state: Purses, winner: int) -> None:
    """Each supporter pays the price for each of their points, or all that they have."""
    firsts, supporters, _ = electorate.approvers
    balances = state.balances
    price = _prices(electorate, state, winner, state.costs[winner], 0.0)[0]
    for entry in range(firsts[winner], firsts[winner + 1]):
        ballot = supporters[entry]
        balances[ballot] = max(0.0, balances[ballot] - price * _given(state.points, entry))
    state.gap[0] /= electorate.support[winner]  # the balances' common denominator grows by at most so much


def _prices(
    electorate: Electorate, state: Purses, candidate: int, cost: float, more: float
) -> tuple[float, float]:
    firsts, supporters, _ = electorate.approvers
    start, stop = firsts[candidate], firsts[candidate + 1]
    weights, balances, bound = electorate.weights, state.balances, state.bounds[candidate]
    return least_prices(
        supporters[start:stop], state.points[start:stop], weights, balances, cost, more, bound
    )


def _given(points: Floats, entry: int) -> float:
    given: float = points[entry] if len(points) else 1.0
    return given


@kernel(steps=lambda supporters, *_: 6 * len(supporters))
def least_prices(
    supporters: Ints, points: Floats, weights: Ints, balances: Floats, cost: float, more: float, price: float
) -> tuple[float, float]:
    """The prices that bring in `cost`, and `more` than that. Either is infinity if no price does.

    `points` goes with `supporters`, and is empty if all are 1. It starts from a `price` that is too low. This
    is Newton's method on a concave function, so it never overshoots.
    """
    lower = np.inf
    while True:
        emptied = paying = 0.0
        poorest = np.inf  # the highest price at which no more supporters fall short
        for entry in range(len(supporters)):
            ballot, given = supporters[entry], _given(points, entry)
            balance, weight = balances[ballot], weights[ballot]
            is_short = balance < price * given  # a branch on this would be mispredicted half of the time
            emptied += weight * balance * is_short
            paying += weight * given * (not is_short)
            most = balance / given if len(points) else balance
            poorest = min(poorest, np.inf if is_short else most)
        if not paying:
            return lower, np.inf
        needed = (cost - emptied) / paying
        if lower == np.inf and needed <= max(price, poorest):
            lower = max(price, needed)
            cost += more
            needed = (cost - emptied) / paying
        if needed <= max(price, poorest):
            return lower, max(price, needed)
        price = needed


LOOP = RoundLoop(share_out, cheapest, buy)
