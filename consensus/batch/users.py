"""Shortlists for an array of users' scores."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from consensus.core.deadline import DEFAULT_TIME_LIMIT
from consensus.core.errors import InputError
from consensus.core.numbers import Flags, Ints
from consensus.core.ties import TieBreak, tie_break_order
from consensus.formats.options import Best
from consensus.profile.scored import ScoredList
from consensus.request import Quota
from consensus.request.shortlist import ShortlistKeywords
from consensus.results.by import STATUSES
from consensus.run.by.users import NO_ONE, Offer, lists_for
from consensus.run.scored import Reading
from consensus.run.shortlist_requests import named_in, request_for

_WANTED = "Give an array of users × items, of numbers. NaN marks an item that a user cannot have."
_LARGEST_SCORE = 1e100
_CELLS_AT_ONCE = 2**18


@dataclass(frozen=True, eq=False)
class Shortlists:
    """A row for each user.

    Attributes:
        orders: The items' numbers, best first. -1 fills up a short list, and the row of one with a problem.
        statuses: "counted", "optimal" or "bounded"; or else "infeasible", "out-of-time" or "error".
        tied: Whether another tie-break is known to give another list.
        problems: Why there is no list, by the user's number.
    """

    orders: Ints
    statuses: NDArray[Any]
    tied: Flags
    problems: Mapping[int, str]


def shortlist(
    scores: ArrayLike,
    k: int,
    *,
    attributes: Mapping[str, ArrayLike] | None = None,
    probabilities: Mapping[str, ArrayLike] | None = None,
    best: Best = "high",
    rule: str | None = None,
    protect: str | Iterable[str] | None = None,
    quotas: str | Quota | Iterable[str | Quota] | None = (),
    tie_break: TieBreak = "order",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    executor: Executor | None = None,
    **settings: Unpack[ShortlistKeywords],
) -> Shortlists:
    """Choose a fair top k for each user, as `consensus.shortlist` would. One odd user stops no other.

    Args:
        scores: Users × items. NaN marks an item that a user cannot have, such as one already bought.
        k: How many to shortlist. A user with fewer items gets them all.
        attributes: For each attribute, a value for each item.
        probabilities: For some groups, each item's chance of being a member.
        best: Whether "high" or "low" scores win.
        rule: A name from `consensus rules`. The default is "quotas" given any, or else "detconstsort".
        protect: The attributes to be fair to; by default, all.
        quotas: Bounds on groups' places, such as "seller=small >= 20%".
        tie_break: "order" (the lower number), "random:SEED", or items' numbers, the most favoured first.
        time_limit: The seconds that the search for one user may take; None for no limit.
        executor: Spreads the work if it is long, as one from `study.workers` does.
        **settings: The rule's own, as for `consensus.shortlist`.

    >>> sellers = {"seller": ["large", "large", "small"]}
    >>> shortlist([[9, 8, 1], [1, 2, 3]], 2, attributes=sellers, quotas="seller=small >= 1").orders.tolist()
    [[0, 2], [2, 1]]
    """
    request = request_for(k, rule, protect, quotas, tie_break, time_limit, settings)
    table = _as_table(scores)
    reading = Reading(best=best, attributes=attributes, probabilities=probabilities or ())
    items = reading.read(np.zeros(table.shape[1]), request.constraints.protect, named_in(request))
    assert isinstance(items, ScoredList)
    favoured = np.array(tie_break_order(items.roster, tie_break))

    def offer(users: Ints) -> Offer:
        merits = table[users][:, favoured].astype(np.float64, copy=False) * items.sign
        offered = ~np.isnan(merits)
        candidates = np.broadcast_to(favoured, merits.shape)
        if offered.all():
            return Offer(candidates, merits)
        return Offer(candidates[offered].reshape(len(users), -1), merits[offered].reshape(len(users), -1))

    lists = lists_for(items, request, _sizes(table), offer, executor)
    orders = lists.places
    if orders.shape[1] < min(k, table.shape[1]):
        missing = min(k, table.shape[1]) - orders.shape[1]
        orders = np.pad(orders, ((0, 0), (0, missing)), constant_values=NO_ONE)
    return Shortlists(orders, np.array(STATUSES, object)[lists.statuses], lists.tied, lists.problems)


def _as_table(scores: ArrayLike) -> NDArray[Any]:
    try:
        table = np.asarray(scores)
    except ValueError:
        raise InputError("the users do not all have a score for each item", _WANTED) from None
    if table.ndim != 2 or not table.shape[1]:
        raise InputError(f"the array has the shape {table.shape}", _WANTED)
    if table.dtype.kind not in "biuf":
        raise InputError(f"the array holds {table.dtype}", _WANTED)
    return table


def _sizes(table: NDArray[Any]) -> Ints:
    """How many items each user can have."""
    sizes = np.empty(len(table), np.int64)
    step = max(1, _CELLS_AT_ONCE // table.shape[1])
    largest = _LARGEST_SCORE if table.dtype.kind == "f" else 2**53  # beyond it, floats would make false ties
    for start in range(0, len(table), step):
        part = table[start : start + step].astype(np.float64, copy=False)
        if (abs(part) >= largest).any():
            raise InputError(f"a score is {largest:g} or more in size", _WANTED)
        sizes[start : start + step] = np.count_nonzero(part == part, axis=1)
    return sizes
