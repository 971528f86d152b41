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

from consensus.committee.round_loop import Electorate, RoundLoop, approvers_of
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Floats, Ints, rounding_error

NO_POINTS: Floats = np.empty(0)
_WHOLE_FLOATS = 2**53  # every whole number below this is a float


class Purses(NamedTuple):
    """The state of a count, which buys the candidate with the least price over utility.

    Attributes:
        costs: Each candidate's, a whole number.
        utilities: What each candidate is worth for a point: 1, or its cost.
        points: For each entry of the electorate's `approvers`, a whole number. If it is empty, all are 1.
        balances: What each voter of a ballot has left.
        bounds: No more than each candidate's price. Prices only rise, so an old bound stays true.
        fresh: Whether each bound was worked out since the last purchase.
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
        state.fresh[candidate] = False
        most = max(most, support * state.utilities[candidate])
    state.gap[0] = 1 / voters / most / most


def cheapest(electorate: Electorate, state: Purses, standing: Flags, close: Ints) -> tuple[int, bool]:
    """List those who may be affordable and have the least price over utility."""
    bounds, utilities = state.bounds, state.utilities
    best = _lowest_bound(electorate, state, standing)
    if best < 0:
        return 0, True
    # While the denominators are small, a price that is nearly affordable or nearly the least is just that.
    are_coarse = 8 * state.slack < state.gap[0]
    at_most = bounds[best] + 2 * state.slack
    if not are_coarse:
        at_most = _price(electorate, state, best, state.costs[best] + state.slack)
    at_most /= utilities[best]
    found = 0
    for candidate in range(len(standing)):
        if standing[candidate] and bounds[candidate] <= at_most * utilities[candidate]:
            _refresh(electorate, state, candidate)
            if bounds[candidate] < np.inf and bounds[candidate] <= at_most * utilities[candidate]:
                close[found] = candidate
                found += 1
    if are_coarse or (found == 1 and at_most < np.inf):
        return found, True
    return found, _plainly_equal(electorate, state, close[:found])


def _lowest_bound(electorate: Electorate, state: Purses, standing: Flags) -> int:
    """Refresh the lowest bound until it is fresh, and return whose it is; -1 if no one is affordable."""
    bounds, utilities = state.bounds, state.utilities
    while True:
        best, least = -1, np.inf
        for candidate in range(len(standing)):
            if standing[candidate] and bounds[candidate] / utilities[candidate] < least:
                best, least = candidate, bounds[candidate] / utilities[candidate]
        if best < 0 or state.fresh[best]:
            return best
        _refresh(electorate, state, best)


def _refresh(electorate: Electorate, state: Purses, candidate: int) -> None:
    if not state.fresh[candidate]:
        state.bounds[candidate] = _price(electorate, state, candidate, state.costs[candidate] - state.slack)
        state.fresh[candidate] = True


def _plainly_equal(electorate: Electorate, state: Purses, candidates: Ints) -> bool:
    """Whether they have the same support and cost over utility, and all their supporters can pay in full."""
    costs, utilities, first = state.costs, state.utilities, candidates[0]
    support = electorate.support[first]
    if max(support, state.money) >= _WHOLE_FLOATS:
        return False
    for candidate in candidates:
        is_like = costs[candidate] / utilities[candidate] == costs[first] / utilities[first]
        if not is_like or electorate.support[candidate] != support:
            return False
        price = (costs[candidate] + state.slack) / support
        points = _points_of(electorate, state, candidate)
        for index, ballot in enumerate(approvers_of(electorate, candidate)):
            if state.balances[ballot] - state.slack < price * _given(points, index):
                return False
    return True


def buy(electorate: Electorate, state: Purses, winner: int) -> None:
    """Each supporter pays the price for each of their points, or all that they have."""
    balances, points = state.balances, _points_of(electorate, state, winner)
    price = _price(electorate, state, winner, state.costs[winner])
    for index, ballot in enumerate(approvers_of(electorate, winner)):
        balances[ballot] = max(0.0, balances[ballot] - price * _given(points, index))
    for candidate in range(len(state.fresh)):
        state.fresh[candidate] = False
    state.gap[0] /= electorate.support[
        winner
    ]  # the balances' common denominator grows by at most this factor


def _price(electorate: Electorate, state: Purses, candidate: int, cost: float) -> float:
    voters, points = approvers_of(electorate, candidate), _points_of(electorate, state, candidate)
    return least_price(voters, points, electorate.weights, state.balances, cost, state.bounds[candidate])


def _points_of(electorate: Electorate, state: Purses, candidate: int) -> Floats:
    starts = electorate.approvers.starts
    return state.points[starts[candidate] : starts[candidate + 1]]


def _given(points: Floats, index: int) -> float:
    given: float = points[index] if len(points) else 1.0
    return given


@kernel(steps=lambda supporters, *_: 6 * len(supporters))
def least_price(
    supporters: Ints, points: Floats, weights: Ints, balances: Floats, cost: float, price: float
) -> float:
    """Raise a `price` that is too low until it brings in the cost, or to infinity if none does.

    `points` goes with `supporters`, and is empty if all are 1. This is Newton's method on a concave function,
    so it never overshoots.
    """
    while True:
        emptied = paying = 0.0
        poorest = np.inf  # the highest price at which no more supporters fall short
        for index, ballot in enumerate(supporters):
            given = _given(points, index)
            if balances[ballot] < price * given:
                emptied += weights[ballot] * balances[ballot]
            else:
                paying += weights[ballot] * given
                poorest = min(poorest, balances[ballot] / given)
        if not paying:
            return np.inf
        needed = (cost - emptied) / paying
        if needed <= max(price, poorest):
            return max(price, needed)
        price = needed


LOOP = RoundLoop(share_out, cheapest, buy)
