"""`shortlist` for each value of a column."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from typing import Any

import numpy as np

from consensus.auditing.exposure import DEFAULT_ATTENTION
from consensus.core.deadline import DEFAULT_TIME_LIMIT
from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.core.rows import along, stable_order
from consensus.core.ties import TieBreak, seed_of_lot, tie_break_order
from consensus.request import Quota
from consensus.results.by import ERROR, Listing, Outcomes
from consensus.run.by.scored import ScoredParts, read_scored_parts
from consensus.run.by.series import amortised_lists
from consensus.run.by.users import NO_ONE, Offer, lists_for
from consensus.run.scored import Reading
from consensus.run.shortlist_requests import named_in, request_for
from consensus.run.splitting import refuse_beside_by

_ONLY_FOR_ONE = ("rank_by", "counterfactual", "mediators", "resolving")


def shortlist_by(
    table: Any,
    k: int,
    *,
    by: str,
    rule: str | None = None,
    protect: str | Iterable[str] | None = None,
    quotas: str | Quota | Iterable[str | Quota] | None = (),
    tie_break: TieBreak = "order",
    attention: float = DEFAULT_ATTENTION,
    totals: Mapping[str, tuple[float, float]] | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    executor: Executor | None = None,
    **options: Any,
) -> Outcomes:
    """The options are those of `shortlist`. `totals` are those of earlier rounds, for "amortised"."""
    refuse_beside_by(options, _ONLY_FOR_ONE)
    reading, settings = Reading.taken_from(options)
    request = request_for(k, rule, protect, quotas, tie_break, time_limit, settings)
    is_series = request.rule.name == "amortised"
    if totals is not None and not is_series:
        raise InputError(f"{request.rule.name} has no use for {option('totals')}", "Leave it out.")
    parts = read_scored_parts(table, by, reading, request.constraints.protect, named_in(request))
    rows_of = _in_tie_break_order(parts, tie_break)
    recorded = {"by": parts.column, "k": int(k), **request.to_dict(), **reading.columns}
    del recorded["seats"], recorded["all_tied"]
    if is_series:
        outcomes = amortised_lists(parts, request, rows_of, attention, totals or {})
        return dataclasses.replace(outcomes, recorded=recorded | {"attention": attention})

    def offer(users: Ints) -> Offer:
        rows = rows_of(users)
        return Offer(rows, parts.scored.sign * parts.scored.scores[rows])

    sizes = np.diff(parts.starts)
    sizes[list(parts.problems)] = 0
    lists = lists_for(parts.scored, request, sizes, offer, executor)
    lists.statuses[list(parts.problems)] = ERROR
    filled = lists.places != NO_ONE
    rows = lists.places[filled]
    problems = {**lists.problems, **parts.problems}
    return Outcomes(
        profile=parts.catalogue,
        recorded=recorded,
        column=parts.column,
        values=parts.values,
        gives="ranking",
        rules={request.rule.name: len(sizes) - len(problems)},
        listing=Listing(
            np.r_[0, np.cumsum(filled.sum(axis=1))], parts.items[rows], parts.scored.scores[rows]
        ),
        statuses=lists.statuses,
        tied=lists.tied,
        problems=problems,
    )


def _in_tie_break_order(parts: ScoredParts, tie_break: TieBreak) -> Callable[[Ints], Ints]:
    """Gives the rows of values that have equally many. A lot is drawn as for each value's rows alone."""
    roster = parts.catalogue.roster
    is_lot = seed_of_lot(roster, tie_break) is not None
    favour: Ints | None = None
    if not is_lot and tie_break != "order":
        named = roster.numbers(tie_break)
        favour = np.full(len(roster.names), len(named))
        favour[named] = np.arange(len(named))

    def rows_of(values: Ints) -> Ints:
        size = int(parts.starts[values[0] + 1] - parts.starts[values[0]])
        turns: Ints = np.array(tie_break_order(Roster([""] * size), tie_break if is_lot else "order"))
        positions: Ints = parts.starts[values, None] + turns
        rows = parts.rows.take(positions)
        if favour is not None:
            rows = along(rows, stable_order(favour[parts.items[rows]]))
        return rows

    return rows_of
