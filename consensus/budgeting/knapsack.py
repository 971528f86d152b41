"""The knapsack problem in whole numbers, by lists of undominated sets, after Nemhauser and Ullmann.

For each tail of the items, it lists the (cost, value) of the sets that no cheaper set matches. A set is
dropped if the earlier items could not make it as good as a known set, even if they were divisible.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.numbers import Floats, Ints, exact_type, rounding_error

MOST_SETS = 5_000_000  # on all the lists together, which then take 80 MB


class Frontier(NamedTuple):
    """Sets of items, in which both the costs and the values rise."""

    costs: Ints
    values: Ints

    def best(self, room: int) -> int | None:
        """The greatest value of a listed set that costs no more than this."""
        within = int(np.searchsorted(self.costs, room, "right"))
        return int(self.values[within - 1]) if within else None


def frontiers(
    costs: Sequence[int], values: Sequence[int], budget: int, deadline: Deadline
) -> list[Frontier] | None:
    """List `i` is for the items from `i` on. It matches or beats their part of every optimal set.

    The result is None if the lists grow too long, or time runs out.
    """
    dtype = exact_type(sum(costs) + budget + sum(map(abs, values)))
    useful = [item for item, value in enumerate(values) if value > 0]
    by_worth = np.array(sorted(useful, key=lambda item: costs[item] / values[item]), np.int64)
    rough_costs, rough_values = np.array(costs, float), np.array(values, float)
    error = rounding_error(len(costs))
    known = _greedy_value(by_worth.tolist(), costs, values, budget)
    lists = [Frontier(np.zeros(1, dtype), np.zeros(1, dtype))]
    size = 0
    for item in reversed(range(len(costs))):
        grown = _with_item(lists[-1], costs[item], values[item], budget)
        known = max(known, int(grown.values[-1]))
        earlier = by_worth[by_worth < item]
        room = (budget - grown.costs).astype(float) + error * (budget + 1)
        hope = grown.values.astype(float) + _divisible_value(
            rough_costs[earlier], rough_values[earlier], room
        )
        is_hopeful = hope * (1 + error) >= float(known)
        lists.append(Frontier(grown.costs[is_hopeful], grown.values[is_hopeful]))
        size += len(lists[-1].costs)
        if size > MOST_SETS or deadline.passed:
            return None
    return lists[::-1]


def _greedy_value(order: Sequence[int], costs: Sequence[int], values: Sequence[int], room: int) -> int:
    value = 0
    for item in order:
        if costs[item] <= room:
            room -= costs[item]
            value += values[item]
    return value


def _with_item(sets: Frontier, cost: int, value: int, budget: int) -> Frontier:
    """The undominated sets, once one more item may be added."""
    fitting = np.searchsorted(sets.costs, budget - cost, "right")
    costs = np.concatenate([sets.costs, sets.costs[:fitting] + cost])
    values = np.concatenate([sets.values, sets.values[:fitting] + value])
    order = np.argsort(costs, kind="stable")  # which merges two sorted runs in linear time
    costs, values = costs[order], values[order]
    is_better = np.ones(len(costs), np.bool_)
    is_better[1:] = values[1:] > np.maximum.accumulate(values)[:-1]
    costs, values = costs[is_better], values[is_better]
    is_last_at_its_cost = np.append(costs[1:] != costs[:-1], True)
    return Frontier(costs[is_last_at_its_cost], values[is_last_at_its_cost])


def _divisible_value(costs: Floats, values: Floats, room: Floats) -> Floats:
    """What these items, the best value for money first, would give for each room above 0."""
    value: Floats = np.interp(room, np.cumsum(np.append(0, costs)), np.cumsum(np.append(0, values)))
    return value
