"""Shortlists for users whose candidates are rows of one scored list, whether from a table or an array."""

import dataclasses
import functools
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Names
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.core.partition import Coded, compact, crossed, members_of, numbered
from consensus.core.rows import along
from consensus.profile import Candidates
from consensus.profile.scored import ScoredList
from consensus.request import Request
from consensus.request.shortlist import ShortlistSettings
from consensus.results.by import COUNTED, ERROR
from consensus.run.listing import pool_for
from consensus.run.sharing import each_done
from consensus.shortlisting import many
from consensus.shortlisting.many import Lists, Plan, Users
from consensus.shortlisting.pool import Pool

_CELLS_AT_ONCE = 2**16  # so that the work stays in the processor's cache
_MOST_ONE_BY_ONE = 20  # users in a task, where each takes a call of their own
NO_ONE = -1


class Offer(NamedTuple):
    """For some users, a row each: their candidates in the scored list, in tie-break order, and merits."""

    candidates: Ints
    merits: Floats


def lists_for(
    scored: ScoredList,
    request: Request[ShortlistSettings],
    sizes: Ints,
    offer: Callable[[Ints], Offer],
    executor: Executor | None,
) -> Lists:
    """User `u` has `sizes[u]` candidates, and `offer` gives those of users who have equally many.

    The places in the result are candidates in the scored list. NO_ONE fills up a short list.
    """
    pool, kinds = _by_kind(scored, request)
    width = min(pool.k, int(sizes.max(initial=0)))
    count = len(sizes)
    whole = Lists(
        np.full((count, width), NO_ONE), np.full(count, COUNTED, np.int8), np.zeros(count, np.bool_), {}
    )
    plan_for = functools.cache(partial(Plan.of, pool, request.settings))
    offered: dict[int, Ints] = {}

    def task(users: Ints) -> Users:
        offered[users[0]], merits = offer(users)
        return Users(plan_for(min(pool.k, merits.shape[1])), kinds[offered[users[0]]], merits)

    parts = list(_parts(sizes, request.rule.name in many.AT_ONCE))
    for users, lists in each_done(partial(many.shortlists, request), parts, task, executor):
        chosen = along(offered.pop(users[0]), lists.places)
        chosen[list(lists.problems)] = NO_ONE
        whole.places[users, : chosen.shape[1]] = chosen
        whole.statuses[users] = lists.statuses
        whole.tied[users] = lists.tied
        whole.problems.update({int(users[row]): problem for row, problem in lists.problems.items()})
    if whole.problems and (whole.statuses[sizes > 0] == ERROR).all():  # the fault is then in what was asked
        raise InputError(whole.problems[min(whole.problems)].removesuffix("."))
    return whole


def _parts(sizes: Ints, at_once: bool) -> Iterator[Ints]:
    """Users with equally many candidates, a few at a time."""
    if not len(sizes):
        return
    distinct, labels = compact(sizes)
    for size, users in zip(distinct.tolist(), members_of(labels), strict=True):
        step = max(1, _CELLS_AT_ONCE // size) if at_once and size else _MOST_ONE_BY_ONE
        for start in range(0, len(users) if size else 0, step):
            yield users[start : start + step]


def _by_kind(scored: ScoredList, request: Request[ShortlistSettings]) -> tuple[Pool, Ints]:
    """A pool with one candidate of each kind that the rules can tell apart, and each candidate's kind."""
    k = request.constraints.seats
    if not isinstance(k, int | np.integer) or k < 1:
        raise InputError(f"cannot shortlist {k}", f"Give {option('k')} of 1 or more.")
    coded = {name: numbered(values) for name, values in scored.attributes.items()}
    partitions = [*(labels for _, labels in coded.values()), *scored.probabilities.values()]
    examples, kinds = crossed(partitions or [np.zeros(len(scored.scores), np.int64)])
    attributes = {
        name: cast(Names, Coded(texts, labels[examples])) for name, (texts, labels) in coded.items()
    }
    names = cast(Names, Coded(range(len(examples)), np.arange(len(examples))))
    one_of_each = ScoredList(
        nominees=Candidates(names, attributes, bystanders=_one_of_each(scored.nominees.bystanders)),
        scores=np.zeros(len(examples)),
        probabilities={name: chances[examples] for name, chances in scored.probabilities.items()},
    )
    for_one = Request(request.rule, request.settings, dataclasses.replace(request.constraints, seats=1))
    pool = dataclasses.replace(pool_for(one_of_each, for_one, request.limits.deadline()), k=int(k))
    many.check(pool, np.bincount(kinds), request)
    return pool, kinds


def _one_of_each(bystanders: Mapping[str, Mapping[str, str]]) -> dict[str, Mapping[str, str]]:
    """They only make known the values that a quota may name, and a catalogue may have millions of them."""
    return dict({tuple(values.items()): (name, values) for name, values in bystanders.items()}.values())
