"""Runs under a rule that fuses all their queries at once."""

from collections.abc import Mapping

import numpy as np

from consensus.core.rows import stable_order
from consensus.profile.runs import Runs
from consensus.ranking.fusion import AT_ONCE, fused
from consensus.request import Entry, RuleSettings
from consensus.results.by import COUNTED, ERROR, Listing, Outcomes
from consensus.run.asking import RuleSpec

_NO_MATTER = {"seats", "offset", "time_limit", "gap"}


def is_fused_at_once(runs: Runs, rule: RuleSpec, options: Mapping[str, object], gives: str) -> bool:
    """Any constraint or tie-break calls for the rule's own function. So does a mistake, to get its error."""
    name = rule.partition(":")[0].lower() if isinstance(rule, str) else None
    others = {key: value for key, value in options.items() if key not in _NO_MATTER and value}
    seats = options.get("seats")
    has_seats = isinstance(seats, int) and seats > 0
    has_scores = not (runs.are_ballots and runs.sign < 0)
    return (
        name in AT_ONCE
        and others in ({}, {"tie_break": "order"})
        and (has_seats if gives == "committee" else seats is None)
        and (has_scores or name in ("rrf", "borda"))
    )


def fused_runs(runs: Runs, rule: Entry, settings: RuleSettings, seats: int | None) -> Outcomes:
    """With `seats`, each query's top so many, as a committee."""
    arranged = runs.arranged
    order, scores, as_good = fused(runs, rule.name, settings)
    queries = arranged.queries
    statuses = np.full(len(runs.queries), COUNTED, np.int8)
    statuses[list(runs.repeats)] = ERROR
    kept = statuses[queries] == COUNTED
    decisive = as_good & kept
    if seats is not None:
        places = np.arange(len(order)) - arranged.first_candidates[queries]
        decisive &= places == seats
        kept &= places < seats
    sizes = np.bincount(queries[kept], minlength=len(statuses))
    order, scores = order[kept], scores[kept]
    if seats is not None:  # a committee is in the candidates' order
        as_listed = stable_order(order)
        order, scores = order[as_listed], scores[as_listed]
    return Outcomes(
        profile=runs,
        column=runs.column,
        values=runs.queries,
        gives="ranking" if seats is None else "committee",
        rules={rule.name: len(statuses) - len(runs.repeats)},
        listing=Listing(np.r_[0, np.cumsum(sizes)], arranged.items[order], scores),
        statuses=statuses,
        tied=np.bincount(queries[decisive], minlength=len(statuses)) > 0,
        problems={query: str(error) for query, error in runs.repeats.items()},
    )
