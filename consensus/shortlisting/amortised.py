"""Attention that is fair to each item over a series of rankings.

After Biega, Gummadi and Weikum, "Equity of attention: amortizing individual fairness in rankings" (2018).
"""

import heapq
from typing import Any, NamedTuple

import numpy as np

from consensus.auditing.merit import discounts
from consensus.core.deadline import Deadline
from consensus.core.errors import InputError, OutOfTimeError
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.core.rows import falling_order
from consensus.request.shortlist import ShortlistSettings
from consensus.shortlisting.pool import Choice, Pool

_AS_GOOD = 1e-9  # amounts of attention, and shares of the best DCG, that differ by less are equal
_FOR_THE_SOLVER = 1e4  # scales the program, so that the solver's tolerances are below _AS_GOOD


class Round(NamedTuple):
    """A list, as positions among the round's items, and whether it is proven to be the fairest.

    It is `tied` if an item on it is owed just as much as another.
    """

    order: Ints
    proven: bool = True
    tied: bool = False


def amortised(pool: Pool, settings: ShortlistSettings) -> Choice:
    """The rule's place in the catalog. It has no meaning for one list."""
    remedy = f"Give a table of rounds, and name their column with {option('by')}."
    raise InputError("amortised is fair over a series of rankings", remedy)


def attentions(places: int, first: float) -> Floats:
    """Each place gets 1 − `first` times the attention of the one before, and they add up to 1."""
    weights: Floats = np.power(1 - first, np.arange(places), dtype=np.float64)
    return weights / float(weights.sum())


def fairest(owed: Floats, relevances: Floats, attention: Floats, quality: float, deadline: Deadline) -> Round:
    """The list that leaves the least Σ|owed − attention given|, among those with `quality` of the best DCG.

    `owed` includes this round's relevances. The cost is convex, so without the floor a sort is best.
    """
    k = len(attention)
    rounded = np.round(owed / _AS_GOOD)
    by_debt = falling_order(rounded)
    gains, worths = np.exp2(relevances) - 1, discounts(k)
    best = falling_order(gains)[:k]
    floor = (quality - _AS_GOOD) * float(gains[best] @ worths)
    if gains[by_debt[:k]] @ worths >= floor:
        return Round(by_debt[:k], tied=not np.diff(rounded[by_debt[: k + 1]]).all())
    contenders = _contenders(by_debt, gains, k)
    debts = owed[contenders, None]
    costs, dcgs = abs(debts - attention) - abs(debts), gains[contenders, None] * worths
    order = _best_of_the_fairest(costs, dcgs)
    places = np.arange(k)
    least = costs[places, places].sum()  # the contenders start with the most owed
    if dcgs[order, places].sum() >= floor and costs[order, places].sum() <= least + _AS_GOOD:
        return Round(contenders[order])
    try:
        order, proven, _ = _by_program(costs, dcgs / floor, deadline)
    except OutOfTimeError:
        return Round(best, proven=False)
    return Round(contenders[order], proven)


def _contenders(by_debt: Ints, gains: Floats, k: int) -> Ints:
    """No list needs an item that k others match both in what they are owed and in their gain."""
    kept: list[int] = []
    highest: list[float] = []
    for item, gain in zip(by_debt.tolist(), gains[by_debt].tolist(), strict=True):
        if len(highest) < k:
            heapq.heappush(highest, gain)
        elif gain > highest[0]:
            heapq.heapreplace(highest, gain)
        else:
            continue
        kept.append(item)
    return np.array(kept)


def _best_of_the_fairest(costs: Floats, dcgs: Floats) -> Ints:
    """Many lists are often equally fair, and the one of them with the most DCG may be good enough."""
    from scipy.optimize import linear_sum_assignment

    items: Ints = linear_sum_assignment((costs - _AS_GOOD * dcgs / dcgs.max()).T)[1]
    return items


def _by_program(costs: Floats, shares: Floats, deadline: Deadline) -> Round:
    """The cheapest assignment of items to places in which the `shares` add up to 1 or more."""
    import pulp

    from consensus.core import solver

    items, k = costs.shape
    problem = pulp.LpProblem("amortised")
    holds = np.array(
        [[problem.add_variable(f"x{i}_{j}", cat="Binary") for j in range(k)] for i in range(items)]
    )

    def total(factors: Floats) -> Any:
        return pulp.LpAffineExpression(zip(holds.flat, (_FOR_THE_SOLVER * factors).flat, strict=True))

    problem += total(costs)
    problem += total(shares) >= _FOR_THE_SOLVER
    for place in holds.T:
        problem += pulp.lpSum(place) == 1
    for item in holds:
        problem += pulp.lpSum(item) <= 1
    solution = solver.optimise(problem, deadline)
    assert solution is not None, "the list by relevance always has the quality"
    values = np.array([solution.values[variable.name] for variable in holds.flat]).reshape(items, k)
    return Round(values.argmax(axis=0), solution.proven)
