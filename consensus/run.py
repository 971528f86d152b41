"""Rules by name, composed with top-k selection and with the testers."""

import dataclasses
from collections.abc import Iterable
from typing import Any

from consensus.budget import DEFAULT_TIME_LIMIT, Budget
from consensus.catalog import AXIOMS, COMMITTEE_RULES, RANKING_RULES, RULES, Entry, look_up
from consensus.errors import InputError
from consensus.notes import listed
from consensus.profile import ApprovalProfile, Profile, RankedProfile
from consensus.results import Committee, CommitteeAudit, Ranking, RankingAudit, Verdict
from consensus.ties import Tied

_FOR_ANY_RULE = ("time_limit", "gap")  # a rule that ends quickly and exactly meets these anyway


def rank(profile: Profile, rule: str = "kemeny", **options: Any) -> Ranking:
    """The ranking by a rule from the catalog, with that rule's options.

    >>> rank(RankedProfile.from_orders([["Elm", "Ash"]]), "borda").ranking
    ('Elm', 'Ash')
    """
    name = _rule(rule, options).name
    if name not in RANKING_RULES:
        raise InputError(f"{name} elects a committee and gives no ranking", "Use it with `elect`.")
    return RANKING_RULES[name].run(profile, **options)


def elect(
    profile: Profile,
    rule: str | None = None,
    *,
    seats: int | None = None,
    axioms: str | Iterable[str] = (),
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    **options: Any,
) -> Committee:
    """The committee by a rule from the catalog, checked against `axioms`. A ranking rule elects its top k.

    The default is `pav` for approvals, and `scottish-stv` for rankings unless some have equal ranks,
    which `droop-stv` honours.

    >>> elect(ApprovalProfile.from_sets([{"Ash"}, {"Ash", "Elm"}]), seats=1, axioms="jr").axioms["jr"].holds
    True
    """
    name, budget = _rule(rule or _default_rule(profile), options).name, Budget(time_limit)
    testers = _testers(profile, axioms)
    if name in COMMITTEE_RULES:
        result = COMMITTEE_RULES[name].run(profile, seats=seats, time_limit=time_limit, **options)
    else:
        seats = RankedProfile.required(profile, name).seats_to_fill(seats)
        result = _top(RANKING_RULES[name].run(profile, top=seats, time_limit=time_limit, **options), seats)
    verdicts = _verdicts(profile, result.committee, testers, budget)
    return dataclasses.replace(result, axioms=verdicts, options={**result.options, "axioms": list(verdicts)})


def check_committee(
    profile: Profile,
    committee: str | Iterable[object],
    *,
    axioms: str | Iterable[str] = (),
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> CommitteeAudit:
    """The verdicts on anyone's committee; by default, of every axiom that suits the ballots."""
    members = profile.names(sorted(profile.roster.numbers(committee)))
    testers = _testers(profile, axioms) or [
        axiom for axiom in AXIOMS.values() if axiom.ballots == profile.kind
    ]
    if not testers:
        raise InputError(
            f"no axiom judges a committee by {profile.kind} ballots", "Check a --ranking instead."
        )
    verdicts = _verdicts(profile, members, testers, Budget(time_limit))
    options = {"axioms": list(verdicts), "time_limit": time_limit}
    return CommitteeAudit(profile=profile, options=options, committee=members, axioms=verdicts)


def check_ranking(profile: Profile, ranking: str | Iterable[object]) -> RankingAudit:
    """Anyone's ranking of all the candidates, best first, measured against the ballots.

    >>> check_ranking(RankedProfile.from_orders([["Elm", "Ash"]]), ["Ash", "Elm"]).disagreement
    1
    """
    profile = RankedProfile.required(profile, "checking a ranking")
    order = profile.roster.numbers(ranking)
    if missing := sorted(set(range(len(profile.candidates))).difference(order)):
        raise InputError(f"the ranking leaves out {listed(profile.names(missing))}", "Rank every candidate.")
    return RankingAudit(profile=profile, remarks=profile.unranked_notes, ranking=profile.names(order))


def _default_rule(profile: Profile) -> str:
    if not isinstance(profile, RankedProfile):
        return "pav"
    return "droop-stv" if profile.has_ties else "scottish-stv"


def _rule(name: str, options: Iterable[str]) -> Entry[Ranking | Committee]:
    rule = look_up(name, RULES.values(), "rule")
    for option in options:
        if option not in rule.options + _FOR_ANY_RULE:
            raise InputError(f"{rule.name} has no option '{option}'", f"It takes {listed(rule.options)}.")
    return rule


def _top(ranking: Ranking, seats: int) -> Committee:
    committees = [tuple(sorted(order[:seats])) for order in ranking.ties.outcomes]
    return Committee(
        rule=ranking.rule,
        profile=ranking.profile,
        options={"seats": seats, **ranking.options},
        remarks=ranking.remarks,
        committee=ranking.profile.names(committees[0]),
        order_elected=ranking.ranking[:seats],
        status=ranking.status,
        score=None if ranking.bound is None else ranking.disagreement,
        bound=ranking.bound,
        ties=Tied(committees, ranking.ties.complete),
    )


def _testers(profile: Profile, axioms: str | Iterable[str]) -> list[Entry[Verdict]]:
    """Looked up before any counting, so that a slip costs no wait."""
    names = ",".join([axioms] if isinstance(axioms, str) else axioms).split(",")
    testers = [look_up(name, AXIOMS.values(), "axiom") for name in names if name.strip()]
    for tester in testers:
        (ApprovalProfile if tester.ballots == "approval" else RankedProfile).required(profile, tester.name)
    return testers


def _verdicts(
    profile: Profile, committee: Iterable[str], testers: Iterable[Entry[Verdict]], budget: Budget
) -> dict[str, Verdict]:
    return {tester.name: tester.run(profile, committee, time_limit=budget.seconds_left) for tester in testers}
