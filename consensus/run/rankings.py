"""Ranking rules, composed with parity limits and the measures of fairness."""

import dataclasses
from collections.abc import Iterable
from typing import TypeVar, Unpack

import numpy as np

from consensus.auditing.exposure import DEFAULT_ATTENTION, Scope
from consensus.auditing.merit import Merit
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InputError
from consensus.core.notes import Note, listed
from consensus.core.options import option
from consensus.core.ties import TieBreak
from consensus.groups.cells import unknown_notes
from consensus.groups.personal import group_attributes, left_out_notes
from consensus.profile import Input, Profile, RankedProfile
from consensus.profile.points import borda_points
from consensus.profile.reviews import Reviews
from consensus.request import Constraints, Limits, Request, RuleSettings, TiePolicy
from consensus.request.parity import ParitySpec
from consensus.request.settings import SettingKeywords
from consensus.results import Ranking, RankingAudit
from consensus.run.asking import Given, RuleSpec, as_input, entry_of
from consensus.run.defaults import ranking_default
from consensus.run.reviews import with_unrated_last
from consensus.run.splitting import takes_by

Audit = TypeVar("Audit", bound=RankingAudit)


@takes_by("ballots:rank_by")
def rank(
    profile: Given,
    rule: RuleSpec | None = None,
    *,
    parity: ParitySpec | None = None,
    protect: str | Iterable[str] | None = None,
    tie_break: TieBreak = "order",
    all_tied: bool = False,
    top: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    gap: float = 0.0,
    **settings: Unpack[SettingKeywords],
) -> Ranking:
    """Merge the ballots into one ranking.

    Args:
        profile: The election, or a path or a frame that holds it.
        rule: A name from `consensus rules`, or a function. The default is "kemeny", but "bradley-terry" for
            battles. On a score sheet that is under half full it is "adjusted-mean", or "bradley-terry" if
            the judges gave ranks or used different scales.
        parity: The most that any group may be favoured: a limit such as 0.1, a dict of limits by
            attribute, or "min" for the least that can be met.
        protect: The attributes that count; by default, all.
        tie_break: "order" (as listed), "random:SEED", or names, the most favoured first.
        all_tied: Also list the tied rankings.
        top: Count only the ties that change who holds this many first places.
        time_limit: The seconds after which a search gives its best so far; None for no limit.
        by: A table's column. Each of its values then gets a ranking, and the result is an `Outcomes`.
            The options of `read` and an `executor` may go with it.
        gap: Stop once the ranking is proven within this share of the best.
        **settings: The rule's own, such as `strength` for "schulze". `help(consensus.schulze)` lists them.

    >>> cs.rank(RankedProfile.from_orders([["Elm", "Ash"]]), "borda").ranking
    ('Elm', 'Ash')
    """
    if isinstance(rule, str) and rule.lower().startswith("fair-"):
        if parity is None:
            raise InputError(f"{rule} needs a limit", f"Give one such as {option('parity', 0.1)}.")
        rule = rule[len("fair-") :]
    election = as_input(profile)
    notes: tuple[Note, ...] = ()
    if rule is None:
        rule, notes = ranking_default(election)
    entry = entry_of(rule)
    request = Request(
        entry,
        RuleSettings.of(entry, settings),
        Constraints.of(parity=parity, protect=protect),
        TiePolicy(tie_break, all_tied, top),
        Limits(time_limit, gap),
    )
    return run_ranking(election, request).remarking(notes)


def run_ranking(profile: Input, request: Request[RuleSettings]) -> Ranking:
    """The rule's ranking within any parity limit, measured by any attributes that the candidates have."""
    if request.constraints.parity is None:
        result = ranked_by(profile, request)
        return _with_fairness(result, request.constraints, request.limits.time_limit, Scope())
    _check(profile, request)
    return with_unrated_last(_within_parity, profile, request)


def ranked_by(profile: Input, request: Request[RuleSettings]) -> Ranking:
    """The rule's ranking alone."""
    _check(profile, request)
    return with_unrated_last(_by_rule, profile, request)


def _by_rule(profile: Input, request: Request[RuleSettings]) -> Ranking:
    if request.rule.gives == "names":
        from consensus.run.own import own_ranking

        return own_ranking(Profile.required(profile, request.rule.name), request)
    result: Ranking = request.rule.function(profile, request)
    return result


def _within_parity(profile: Input, request: Request[RuleSettings]) -> Ranking:
    from consensus.parity import ranking as fair  # slow to import

    if request.rule.name == "kemeny":
        return fair.least_disagreement(profile, request)
    return fair.repaired_ranking(lambda each: _by_rule(profile, each), request, len(profile.candidates))


def _check(profile: Input, request: Request[RuleSettings]) -> None:
    rule, top = request.rule, request.ties.top
    if rule.gives == "committee":
        raise InputError(f"{rule.name} elects a committee and gives no ranking", "Use it with `elect`.")
    rule.needs.required(profile, rule.name)
    if top is not None and not 1 <= top <= len(profile.candidates):
        raise InputError(
            f"there is no top {top}", f"Give {option('top')} from 1 to {len(profile.candidates)}."
        )


def check_ranking(
    profile: Given,
    ranking: str | Iterable[object],
    *,
    parity: ParitySpec | None = None,
    protect: str | Iterable[str] | None = None,
    k: int | None = None,
    attention: float = DEFAULT_ATTENTION,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> RankingAudit:
    """Measure anyone's ranking against the ballots. Given attributes it is audited too, by Borda points.

    Args:
        profile: The election, or a path or a frame that holds it.
        ranking: All the candidates, best first.
        parity: A limit that the ranking should meet, as for `rank`.
        protect: The attributes that count; by default, all.
        k: How many first places count as selected; by default, half.
        attention: The first place's share of all attention.
        time_limit: The seconds that finding the least limit may take, for `parity="min"`.

    >>> cs.check_ranking(RankedProfile.from_orders([["Elm", "Ash"]]), ["Ash", "Elm"]).disagreement
    1
    """
    election = RankedProfile.required(as_input(profile), "checking a ranking")
    order = election.roster.numbers(ranking)
    missing = sorted(set(range(len(election.candidates))).difference(order))
    if missing:
        raise InputError(f"the ranking leaves out {listed(election.names(missing))}", "Rank every candidate.")
    constraints = Constraints.of(parity=parity, protect=protect)
    audit = RankingAudit(
        profile=election,
        recorded=constraints.to_dict() | {"k": k, "attention": attention, "time_limit": time_limit},
        remarks=(election.caveats if isinstance(election, Reviews) else ()) + election.unranked_notes,
        ranking=election.names(order),
    )
    merit = None
    if election.attributes:
        points = borda_points(election).by_name(election)
        merit = Merit.of(np.array(list(points.values()), float), audit.order)
    return _with_fairness(audit, constraints, time_limit, Scope(merit, k, attention))


def _with_fairness(result: Audit, constraints: Constraints, time_limit: float | None, scope: Scope) -> Audit:
    if constraints.parity is None and not constraints.protect:
        protect = group_attributes(result.profile)
        notes = left_out_notes(result.profile, protect)
        if notes:
            result = dataclasses.replace(result, remarks=result.remarks + notes)
        if not protect:
            return result
        constraints = Constraints(protect=tuple(protect))
    from consensus.parity.demand import measured  # slow to import

    with Deadline(time_limit) as deadline:
        fairness = measured(result.profile, result.order, constraints, deadline, scope)
    remarks = result.remarks + unknown_notes(result.profile, fairness.unknown)
    return dataclasses.replace(result, remarks=remarks, fairness=fairness)
