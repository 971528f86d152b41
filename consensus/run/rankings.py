"""Ranking rules by name, composed with parity limits and fairness metrics."""

import dataclasses
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np

from consensus.auditing.exposure import DEFAULT_ATTENTION, Scope
from consensus.auditing.merit import Merit
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InputError
from consensus.core.names import many
from consensus.core.notes import listed
from consensus.groups.cells import complete_attributes
from consensus.parity.limits import ParitySpec, as_texts
from consensus.profile import Input, RankedProfile
from consensus.ranking.borda import borda
from consensus.results import Ranking, RankingAudit
from consensus.run.catalog import RANKING_RULES, Entry
from consensus.run.rules import rule_with

Audit = TypeVar("Audit", bound=RankingAudit)


def rank(
    profile: Input,
    rule: str = "kemeny",
    *,
    parity: ParitySpec | None = None,
    protect: str | Iterable[str] | None = None,
    **options: Any,
) -> Ranking:
    """The ranking by a rule from the catalog, with that rule's options, and within any `parity` limit.

    >>> rank(RankedProfile.from_orders([["Elm", "Ash"]]), "borda").ranking
    ('Elm', 'Ash')
    """
    if (plain := rule.lower().removeprefix("fair-")) != rule.lower() and parity is None:
        raise InputError(f"{rule} needs a limit", "Give one such as --parity 0.1.")
    entry: Entry[Any] = rule_with(plain, options)
    if (name := entry.name) not in RANKING_RULES:
        raise InputError(f"{name} elects a committee and gives no ranking", "Use it with `elect`.")
    if parity is None:
        result: Ranking = entry.run(profile, **options)
        return _with_fairness(result, None, protect, DEFAULT_TIME_LIMIT, Scope())
    from consensus.parity.ranking import fair_kemeny, made_fair  # slow to import

    if name == "kemeny":
        return fair_kemeny(profile, parity=parity, protect=protect, **options)
    return made_fair(entry.run, profile, parity=parity, protect=protect, **options)


def check_ranking(
    profile: Input,
    ranking: str | Iterable[object],
    *,
    parity: ParitySpec | None = None,
    protect: str | Iterable[str] | None = None,
    k: int | None = None,
    attention: float = DEFAULT_ATTENTION,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> RankingAudit:
    """Anyone's ranking of all the candidates, best first, measured against the ballots and any limit.

    Given attributes it is audited too, with Borda points as scores and its top `k` as the selected.

    >>> check_ranking(RankedProfile.from_orders([["Elm", "Ash"]]), ["Ash", "Elm"]).disagreement
    1
    """
    profile = RankedProfile.required(profile, "checking a ranking")
    order = profile.roster.numbers(ranking)
    if missing := sorted(set(range(len(profile.candidates))).difference(order)):
        raise InputError(f"the ranking leaves out {listed(profile.names(missing))}", "Rank every candidate.")
    written = None if parity is None else as_texts(parity)
    options = {"parity": written, "k": k, "attention": attention, "time_limit": time_limit}
    audit = RankingAudit(
        profile=profile, options=options, remarks=profile.unranked_notes, ranking=profile.names(order)
    )
    points = borda(profile).scores if profile.attributes else None
    merit = Merit.of(np.array(list(points.values()), float), audit.order) if points else None
    return _with_fairness(audit, parity, protect, time_limit, Scope(merit, k, attention))


def _with_fairness(
    result: Audit,
    parity: ParitySpec | None,
    protect: str | Iterable[str] | None,
    time_limit: float | None,
    scope: Scope,
) -> Audit:
    if parity is None and not protect:
        protect, notes = complete_attributes(result.profile)
        result = dataclasses.replace(result, remarks=result.remarks + notes) if notes else result
        if not protect:
            return result
    from consensus.parity.demand import measured  # slow to import

    result = dataclasses.replace(result, options={**result.options, "protect": many(protect)})
    with Deadline(time_limit) as deadline:
        return result.with_fairness(measured(result.profile, result.order, parity, protect, deadline, scope))
