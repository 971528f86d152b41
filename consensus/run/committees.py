"""Committee rules by name, composed with top-k selection and with the testers."""

import dataclasses
import functools
from collections.abc import Callable, Iterable
from typing import Any

from consensus.committee.contest import Options, decide
from consensus.committee.top import TopOf
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InputError
from consensus.core.notes import listed
from consensus.core.ties import TieBreak
from consensus.groups import QuotaSpec, QuotaSystem
from consensus.groups.quota import parsed
from consensus.groups.system import gap_notes, with_sitting
from consensus.profile import ApprovalProfile, Profile, RankedProfile
from consensus.results import Committee, CommitteeAudit, Ranking, Verdict
from consensus.run.catalog import COMMITTEE_RULES, Entry
from consensus.run.required import REQUIRABLE, Required
from consensus.run.rules import rule_with
from consensus.run.testers import testers_for, verdicts

_USUAL = {"approval": "jr,pjr,ejr,ejr+", "ranked": "psc"}
_SHOWN_WHEN_QUOTAS_BIND = "jr,pjr,ejr"  # a quota can cost any rule its guarantee


def elect(
    profile: Profile,
    rule: str | None = None,
    *,
    seats: int | None = None,
    quotas: QuotaSpec = (),
    sitting: str | Iterable[str] = (),
    require: str | None = None,
    axioms: str | Iterable[str] = (),
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    **options: Any,
) -> Committee:
    """The committee by a rule from the catalog, checked against `axioms`. A ranking rule elects its top k.

    The default is `pav` for approvals, and `scottish-stv` for rankings unless some have equal ranks,
    which `droop-stv` honours. With `require`, an optimising rule gives its best committee with that axiom.

    >>> elect(ApprovalProfile.from_sets([{"Ash"}, {"Ash", "Elm"}]), seats=1, axioms="jr").axioms["jr"].holds
    True
    """
    entry = rule_with(rule or _default_rule(profile), options)
    testers, given = testers_for(profile, axioms), parsed(quotas)
    profile, sitting = with_sitting(profile, sitting)
    count = functools.partial(_committee_rule(entry), profile, seats=seats, sitting=sitting, **options)
    with Deadline(time_limit) as deadline:
        if require is None:
            result = count(quotas=given, time_limit=time_limit)
        else:
            testers.append(tester := _required_tester(profile, require, entry))
            search = Required(count, tester.run, tester.title, deadline)
            result = search.best(given, options.get("gap", 0), sitting)
        changed = result.quotas is not None and result.quotas.without_quotas != result.committee
        if changed and isinstance(profile, ApprovalProfile):
            testers = testers_for(profile, _SHOWN_WHEN_QUOTAS_BIND) + testers
        found = verdicts(profile, result.committee, testers, deadline)
    asked = {key: value for key, value in ({"gap": 0.0} | options).items() if key in entry.options}
    asked |= {entry.parameter: entry.argument} if entry.parameter and entry.argument else {}
    asked |= {"quotas": list(map(str, given)), "require": require}
    asked |= {"axioms": list(found), "time_limit": time_limit}
    return dataclasses.replace(result, axioms=found, options={**result.options, **asked})


def check_committee(
    profile: Profile,
    committee: str | Iterable[object],
    *,
    quotas: QuotaSpec = (),
    sitting: str | Iterable[str] = (),
    axioms: str | Iterable[str] = (),
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> CommitteeAudit:
    """Anyone's committee against quotas and axioms; if none is given, against JR to EJR+, or PSC."""
    members, rules = profile.names(sorted(profile.roster.numbers(committee))), parsed(quotas)
    profile, sitting = with_sitting(profile, sitting)
    if both := [name for name in members if name in sitting]:
        raise InputError(f"{listed(both)} cannot be both sitting and elected", "Name each in one place.")
    testers = testers_for(profile, axioms) or testers_for(profile, "" if rules else _USUAL[profile.kind])
    with Deadline(time_limit) as deadline:
        system = QuotaSystem.of(rules, profile, len(members), sitting, deadline)
        found = verdicts(profile, members, testers, deadline)
    return CommitteeAudit(
        profile=profile,
        options={
            "quotas": list(map(str, rules)),
            "sitting": list(sitting),
            "axioms": list(found),
            "time_limit": time_limit,
        },
        remarks=gap_notes(rules, profile),
        committee=members,
        axioms=found,
        quotas=system.report(profile.roster.numbers(members), sitting) if rules else None,
    )


def _default_rule(profile: Profile) -> str:
    if not isinstance(profile, RankedProfile):
        return "pav"
    return "droop-stv" if profile.has_ties else "scottish-stv"


def _committee_rule(rule: Entry[Any]) -> Callable[..., Committee]:
    return rule.run if rule.name in COMMITTEE_RULES else functools.partial(_top_k, rule)


def _required_tester(profile: Profile, axiom: str, rule: Entry[Ranking | Committee]) -> Entry[Verdict]:
    testers = testers_for(profile, axiom)
    if len(testers) != 1 or testers[0].name not in REQUIRABLE:
        raise InputError(f"--require takes one of {listed(REQUIRABLE)}", "Check any other with --axiom.")
    if rule.name not in COMMITTEE_RULES or "gap" not in rule.options:
        raise InputError("--require takes a rule that optimises", "Try --rule pav --require ejr.")
    return testers[0]


def _top_k(
    rule: Entry[Ranking],
    profile: Profile,
    *,
    seats: int | None,
    quotas: QuotaSpec,
    sitting: Iterable[str],
    time_limit: float | None,
    tie_break: TieBreak = "order",
    all_tied: bool = False,
    **own: Any,
) -> Committee:
    return decide(
        rule.name,
        RankedProfile.required(profile, rule.name),
        Options(seats, quotas, sitting, tie_break, all_tied, time_limit),
        TopOf(functools.partial(rule.run, **own)),
    )
