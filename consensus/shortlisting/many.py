"""A shortlist for each of many users, who each have their own scores.

Plain lists, DetConstSort, FA*IR and most quotas depend only on the kinds of candidate along an order of
merit, so they are found for all the users at once. Whoever is left gets the rule's own call.
"""

import dataclasses
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, cast

import numpy as np

from consensus.auditing.merit import Merit
from consensus.core.errors import ConsensusError, InputError
from consensus.core.names import Names
from consensus.core.numbers import Flags, Floats, Ints, exact_type
from consensus.core.options import option
from consensus.core.partition import Coded
from consensus.core.rows import along, counts_in_rows, falling_order
from consensus.profile import Candidates, Input
from consensus.request import Request
from consensus.request.shortlist import ShortlistSettings
from consensus.results.by import BOUNDED, COUNTED, INFEASIBLE, OPTIMAL, status_of
from consensus.shortlisting.bounds import Bounds, bounds_of
from consensus.shortlisting.constrained_sort import sorted_rows
from consensus.shortlisting.fair_star import binomial_bounds
from consensus.shortlisting.pool import Choice, Pool
from consensus.shortlisting.scheduling import scheduled_rows
from consensus.shortlisting.targets import Aims, Shares, resolved

AT_ONCE = ("plain", "detconstsort", "quotas", "fair-star")
_NEED_MORE = ("nearest-weights", "diverse")  # they compare criteria
_LEFT = -1  # in place of a status, for a user who needs a call of their own
_MOST_CELLS = 2**22  # of users by cells


class Plan(NamedTuple):
    """What all users with lists of one length share. `pool` has one candidate of each kind."""

    pool: Pool
    bounds: Sequence[Bounds]

    @classmethod
    def of(cls, pool: Pool, settings: ShortlistSettings, size: int) -> "Plan":
        """For users with `size` candidates. With fewer than k, they have them all on the list."""
        k = min(pool.k, size)
        quotas = [
            dataclasses.replace(each, top=k) if k < (each.top or 0) <= pool.k else each
            for each in pool.quotas
        ]
        pool = dataclasses.replace(pool, k=k, quotas=quotas)
        return cls(pool, bounds_of(pool, settings)[0])


class Users(NamedTuple):
    """Users with equally many candidates, a row each. The candidates are listed in tie-break order.

    `kinds` says which of the plan's kinds each candidate is. High `merits` are best.
    """

    plan: Plan
    kinds: Ints
    merits: Floats


class Lists(NamedTuple):
    """A row for each user. `places` are positions in their row, and mean nothing if they have a problem."""

    places: Ints
    statuses: Ints
    tied: Flags
    problems: dict[int, str]


def check(pool: Pool, sizes: Ints, request: Request[ShortlistSettings]) -> None:
    """Refuse what is wrong for every user. `sizes` says how many candidates of each kind there are in all."""
    if request.rule.name in _NEED_MORE:
        raise InputError(f"{request.rule.name} takes one list at a time", "Choose another rule.")
    bounds_of(pool, request.settings)
    if request.rule.name == "fair-star":
        binomial_bounds(pool, request.settings)
    elif "targets" in request.rule.settings and pool.protected.cells.bound.all():
        cell_sizes = np.bincount(pool.protected.cells.labels, sizes).astype(np.int64)
        Aims.of(pool, request.settings.targets).checked(cell_sizes)


def shortlists(request: Request[ShortlistSettings], users: Users) -> Lists:
    orders = falling_order(users.merits)
    lists = _at_once(users.plan, request, users.kinds, orders)
    falling = along(users.merits, orders)
    with_ties = np.flatnonzero((falling[:, 1:] == falling[:, :-1]).any(axis=1) & (lists.statuses != _LEFT))
    if len(with_ties):  # if a tie decided a list, the opposite tie-break gives another
        opposite = orders.shape[1] - 1 - falling_order(users.merits[with_ties, ::-1])
        rivals = _at_once(users.plan, request, users.kinds[with_ties], opposite)
        lists.tied[with_ties] = (rivals.places != lists.places[with_ties]).any(axis=1)
        lists.statuses[with_ties[rivals.statuses == _LEFT]] = _LEFT
    for user in np.flatnonzero(lists.statuses == _LEFT).tolist():
        merit = Merit(users.merits[user], orders[user])
        try:
            choice = _alone(users.plan.pool, request, users.kinds[user], merit)
        except ConsensusError as error:
            lists.statuses[user] = status_of(error)
            lists.problems[user] = str(error)
        else:
            lists.places[user] = choice.order
            lists.statuses[user] = _status(choice)
            lists.tied[user] = choice.rival is not None
    lists.tied[list(lists.problems)] = False
    return lists


def _at_once(plan: Plan, request: Request[ShortlistSettings], kinds: Ints, orders: Ints) -> Lists:
    pool, bounds = plan
    rule, settings = request.rule.name, request.settings
    sorted_kinds = along(kinds, orders)
    ranks = np.tile(np.arange(pool.k), (len(orders), 1))
    lists = Lists(ranks, np.full(len(orders), _LEFT, np.int8), np.zeros(len(orders), np.bool_), {})
    if rule == "plain":
        lists.statuses[:] = COUNTED
    elif rule == "detconstsort":
        _by_targets(pool, settings, sorted_kinds, lists)
    elif rule == "quotas" and bounds:
        _within(bounds, sorted_kinds, np.arange(len(sorted_kinds)), lists)
    elif rule == "fair-star":
        _by_binomial_test(pool, settings, sorted_kinds, lists)
    return lists._replace(places=along(orders, ranks))


def _within(bounds: Sequence[Bounds], kinds: Ints, users: Ints, lists: Lists) -> None:
    """Those for whom greed finds no list are left, unless they plainly lack the candidates for one."""
    k = lists.places.shape[1]
    lists.places[users], found = scheduled_rows(bounds, kinds[users], k)
    lists.statuses[users[found]] = OPTIMAL
    left = users[~found]
    for each in bounds:
        if len(each.groups) == 1 and each.chances is None:
            inside = np.count_nonzero(each.labels[kinds[left]] == 0, axis=1)
            outside = kinds.shape[1] - inside
            lacking = (inside < each.least[-1]) | (outside + each.ceiling[-1] < each.lengths[-1])
            problem = f"no shortlist of {k:,} meets '{each.quota}'. Relax it, or change {option('k')}."
            _refuse(lists, left[lacking], problem)


def _by_binomial_test(pool: Pool, settings: ShortlistSettings, kinds: Ints, lists: Lists) -> None:
    """A target with no share of its own is the group's share of each user's candidates."""
    (target,) = settings.named_targets
    if target.share is not None:
        _within([binomial_bounds(pool, settings)[0]], kinds, np.arange(len(kinds)), lists)
        return
    size = kinds.shape[1]
    counts = np.count_nonzero(resolved(target, pool.profile)[1][kinds], axis=1)
    for count in np.unique(counts).tolist():
        users = np.flatnonzero(counts == count)
        if 0 < count < size:
            own = dataclasses.replace(target, share=Fraction(count, size))
            bounds = binomial_bounds(pool, dataclasses.replace(settings, targets=(own,)))[0]
            _within([bounds], kinds, users, lists)
        else:  # any list is fair
            lists.statuses[users] = OPTIMAL


def _by_targets(pool: Pool, settings: ShortlistSettings, kinds: Ints, lists: Lists) -> None:
    """Those who have a candidate in no cell are left."""
    cells, k = pool.protected.cells, pool.k
    if len(kinds) * len(cells.names) > _MOST_CELLS:
        return
    aims, labels = Aims.of(pool, settings.targets), cells.labels[kinds]
    sizes = counts_in_rows(labels, len(cells.names))
    parts, totals, whole = aims.parts(sizes)
    known = ~sizes[:, ~cells.bound].any(axis=1) & (parts[:, -1] >= 0)
    shares = aims.shares(sizes)
    owed = shares.numerators.astype(exact_type(k * int(shares.numerators.max()))) * k // shares.denominators
    absent = (totals[:, :-1] == 0) & (parts[:, :-1] >= -(-whole // k))  # a target that is owed a place
    lacking = (owed > sizes).any(axis=1) | absent.any(axis=1)
    problem = f"no shortlist of {k:,} meets the targets. Lower one, or {option('k')}."
    _refuse(lists, np.flatnonzero(known & lacking), problem)
    rows = np.flatnonzero(known & ~lacking)
    if len(rows):
        lists.places[rows] = sorted_rows(labels[rows], Shares(*(part[rows] for part in shares)), k)
        lists.statuses[rows] = COUNTED


def _refuse(lists: Lists, users: Ints, problem: str) -> None:
    lists.statuses[users] = INFEASIBLE
    lists.problems.update(dict.fromkeys(users.tolist(), problem))


def _alone(pool: Pool, request: Request[ShortlistSettings], kinds: Ints, merit: Merit) -> Choice:
    """A group that a quota names is known even to a user who has none of it."""
    attributes = {name: _chosen(values, kinds) for name, values in pool.profile.attributes.items()}
    groups = [*pool.quotas, *(target.group for target in request.settings.named_targets)]
    bystanders = {
        f"{attribute}={value}": {attribute: str(value)}
        for group in groups
        if any(group.terms.values())
        for attribute, value in zip(group.attributes(pool.profile), group.terms.values(), strict=True)
        if value is not None
    }
    names = cast(Names, Coded(range(len(kinds)), np.arange(len(kinds))))
    profile = Input(nominees=Candidates(names, attributes, bystanders=bystanders))
    chances = {name: values[kinds] for name, values in pool.probabilities.items()}
    with request.limits.deadline() as deadline:
        own = dataclasses.replace(
            pool, profile=profile, merit=merit, probabilities=chances, deadline=deadline
        )
        choice: Choice = request.rule.function(own, request.settings)
    return choice


def _chosen(values: Names, kinds: Ints) -> Names:
    return tuple(map(values.__getitem__, kinds.tolist()))


def _status(choice: Choice) -> int:
    if choice.finished is not None:
        return OPTIMAL if choice.finished else BOUNDED
    if choice.proof is None:
        return COUNTED
    return OPTIMAL if choice.proof.optimal else BOUNDED
