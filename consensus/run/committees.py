"""Committee rules, composed with top-k selection, a required axiom and the testers."""

import dataclasses
import functools
import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, Unpack, overload

from consensus.committee.deciding import decide
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InputError
from consensus.core.names import Names, many
from consensus.core.notes import listed
from consensus.core.options import option, refuse_unused
from consensus.core.ties import TieBreak
from consensus.profile import ApprovalProfile, Election, Input, Profile, RankedProfile
from consensus.profile.last_tie import without_last_ties
from consensus.request import Constraints, Entry, Limits, QuotaSpec, Request, RuleSettings, TiePolicy
from consensus.request.settings import SettingKeywords
from consensus.results import Committee
from consensus.run.asking import Given, RuleSpec, as_input, entry_of
from consensus.run.catalog.seats import STABLE, is_stable_lottery
from consensus.run.defaults import Default, is_judged, ranking_default
from consensus.run.reopening import reopener, with_vacancies
from consensus.run.reviews import by_function, standing
from consensus.run.splitting import takes_by
from consensus.run.testers import testers_for, verdicts

if TYPE_CHECKING:
    from consensus.committee.stv.statute import Statute
    from consensus.results.by import Outcomes
    from consensus.results.draws import StableLottery

_SHOWN_WHEN_QUOTAS_BIND = "jr,pjr,ejr"  # a quota can cost any rule its guarantee
_REQUIRABLE = ("jr", "pjr", "ejr", "ejr+")  # their witnesses all approve a loser, which gives a row to add


@overload
def elect(  # type: ignore[overload-overlap]
    profile: Given,
    rule: Literal["stable-lottery"],
    *,
    seats: int | None = None,
    seed: int | str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> "StableLottery": ...


@overload
def elect(
    profile: Given,
    rule: "RuleSpec | Statute | None" = None,
    *,
    seats: int | None = None,
    quotas: QuotaSpec = (),
    sitting: str | Iterable[str] = (),
    reopen: str | None = None,
    vacate: str | Iterable[str] = (),
    withdraw: str | Iterable[str] = (),
    require: str | None = None,
    axioms: str | Iterable[str] = (),
    tie_break: TieBreak = "order",
    all_tied: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    gap: float = 0.0,
    **settings: Unpack[SettingKeywords],
) -> Committee: ...


@overload
def elect(profile: object, rule: RuleSpec | None = None, *, by: str, **options: object) -> "Outcomes": ...


@takes_by("ballots:elect_by")
def elect(
    profile: Given,
    rule: "RuleSpec | Statute | None" = None,
    *,
    seats: int | None = None,
    quotas: QuotaSpec = (),
    sitting: str | Iterable[str] = (),
    reopen: str | None = None,
    vacate: str | Iterable[str] = (),
    withdraw: str | Iterable[str] = (),
    require: str | None = None,
    axioms: str | Iterable[str] = (),
    tie_break: TieBreak = "order",
    all_tied: bool = False,
    seed: int | str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    gap: float = 0.0,
    **settings: Unpack[SettingKeywords],
) -> "Committee | StableLottery":
    """Elect a committee. A ranking rule elects its top k.

    Args:
        profile: The election, or a path or a frame that holds it.
        rule: A name from `consensus rules`, a `Statute`, or a function. The default is "pav" for
            approvals, and "sntv" for a single choice. For rankings it is "scottish-stv", or "droop-stv" if
            any ballot has equal ranks. On score sheets and battles it is the default of `rank`.
        seats: How many to elect; by default, as the file says.
        quotas: Bounds on the seats of groups, such as "gender=F >= 2".
        sitting: Members who stay on, and who count toward the quotas.
        reopen: The candidate whose seats stay vacant, or "none". By default it is any who is called
            "Re-open nominations", "RON", "None of the above" or "NOTA".
        vacate: Winners who have left, in the order that they did. Their seats are filled by a recount in
            which the other winners keep theirs.
        withdraw: Candidates who no longer stand. With `vacate`, they are left out of the recount only.
        require: "jr", "pjr", "ejr" or "ejr+". An optimising rule then gives its best committee with it.
        axioms: Those to test the committee against, or "all".
        tie_break: "order" (as listed), "random:SEED", or names, the most favoured first.
        all_tied: Also list the tied committees.
        seed: For "stable-lottery": any number or text, which draws the committee from the lottery.
        time_limit: The seconds after which a search gives its best so far; None for no limit.
        by: A table's column. Each of its values then gets a committee, and the result is an `Outcomes`.
            The options of `read` and an `executor` may go with it.
        gap: Stop once the committee is proven within this share of the best.
        **settings: The rule's own, such as `weights` for "thiele". `help(consensus.thiele)` lists them.

    >>> cs.elect(ApprovalProfile.from_sets([{"Ash"}, {"Ash", "Elm"}]), seats=1, axioms="jr").committee
    ('Ash',)
    """
    if is_stable_lottery(rule):
        from consensus.run.stable import stable_lottery

        refuse_unused(STABLE.name, quotas=quotas, sitting=sitting, reopen=reopen, vacate=vacate)
        refuse_unused(STABLE.name, withdraw=withdraw, require=require, axioms=axioms, all_tied=all_tied)
        refuse_unused(STABLE.name, tie_break=tie_break != "order", gap=gap, **settings)
        return stable_lottery(profile, seats=seats, seed=seed, time_limit=time_limit)
    if seed is not None:
        raise InputError(
            f"{option('seed')} is for a lottery", f"For ties, say {option('tie_break', 'random:7')}."
        )
    election = as_input(profile)
    rule, notes = (rule, ()) if rule else _default(election)
    entry = _entry(rule)
    required = None if require is None else _required_axiom(election, require, entry)
    request = Request(
        entry,
        RuleSettings.of(entry, settings),
        Constraints.of(seats, quotas=quotas, sitting=sitting, require=required, reopen=reopen),
        TiePolicy(tie_break, all_tied),
        Limits(time_limit, gap),
        tuple(testers_for(election, axioms)),
    )
    if vacate:
        from consensus.run.vacancies import refilled

        original = run_election(election, dataclasses.replace(request, axioms=()))
        result = refilled(
            original, request, _named(election, vacate), _named(election, withdraw), run_election
        )
    else:
        if withdraw:
            election = Profile.required(election, option("withdraw")).without(_named(election, withdraw))
        result = run_election(election, request, explain_quotas=True)
    return dataclasses.replace(result, remarks=notes + result.remarks) if notes else result


def run_election(
    profile: Input, request: Request[RuleSettings], *, explain_quotas: bool = False
) -> Committee:
    """With `explain_quotas`, a committee that the quotas changed is also tested for what they may cost."""
    rule = request.rule
    election = Election.required(rule.needs.required(profile, rule.name), rule.name)
    if election.provenance.pooled and not rule.pools:
        remedy = f"Use {option('rule', 'irv')} or {option('rule', 'us-stv')}, or leave it out."
        raise InputError(f"{rule.name} has no use for {option('write_ins', 'pool')}", remedy)
    if request.constraints.quotas and not rule.takes_quotas:
        raise InputError(f"{rule.name} has no use for {option('quotas')}", "Choose another rule.")
    if rule.one_seat and election.seats is None:
        election = dataclasses.replace(election, seats=1)
    if rule.gives == "committee":
        election = standing(election, request.constraints.seats)
    name = reopener(election, request.constraints.reopen)
    count = functools.partial(_tested, explain_quotas=explain_quotas)
    result = count(election, request, ()) if name is None else with_vacancies(election, request, name, count)
    if election.nominees.terms is None:
        return result
    from consensus.budgeting.seats import cost_of_winners

    return dataclasses.replace(result, remarks=(cost_of_winners(election, result.committee), *result.remarks))


def _tested(
    profile: Election, request: Request[RuleSettings], copies: Sequence[int], *, explain_quotas: bool
) -> Committee:
    if not (request.axioms or request.constraints.require or request.constraints.quotas):
        return _elected(profile, request, copies)
    testers = list(request.axioms)
    with Deadline(request.limits.time_limit) as deadline:
        if request.constraints.require is None:
            result = _elected(profile, request, copies)
        else:
            from consensus.run.required import best_with_axiom

            result = best_with_axiom(lambda each: _elected(profile, each, copies), request, deadline)
            testers.append(request.constraints.require)
        changed = result.quotas is not None and result.quotas.without_quotas != result.committee
        if explain_quotas and changed and isinstance(profile, ApprovalProfile):
            testers = testers_for(profile, _SHOWN_WHEN_QUOTAS_BIND) + testers
        found = verdicts(result.profile, result.committee, testers, deadline)
    return dataclasses.replace(result, axioms=found)


def _elected(election: Election, request: Request[RuleSettings], copies: Sequence[int]) -> Committee:
    rule = request.rule
    if rule.gives == "committee":
        return decide(election, request, operator.attrgetter("rule.function"), copies)
    if rule.gives == "ranking":
        from consensus.committee.top import TopOf

        return decide(election, request, functools.partial(TopOf, rank=by_function), copies)
    from consensus.run.own import OwnCommittee

    return decide(Profile.required(election, rule.name), request, OwnCommittee, copies)


def _entry(rule: "RuleSpec | Statute") -> Entry:
    if isinstance(rule, str | Entry) or callable(rule):
        return entry_of(rule)
    from consensus.run.statutes import entry_of_statute

    return entry_of_statute(rule)


def _named(profile: Input, values: str | Iterable[str]) -> Names:
    roster = profile.roster
    return profile.names(roster.numbers(name for value in many(values) for name in roster.split(str(value))))


def _default(profile: Input) -> Default:
    if is_judged(profile):
        return ranking_default(profile)
    if not isinstance(profile, RankedProfile):
        return Default("pav")
    if profile.provenance.single_choice:
        return Default("sntv")
    return Default("droop-stv" if without_last_ties(profile).has_ties else "scottish-stv")


def _required_axiom(profile: Input, axiom: str, rule: Entry) -> Entry:
    testers = testers_for(profile, axiom)
    if len(testers) != 1 or testers[0].name not in _REQUIRABLE:
        problem = f"{option('require')} takes one of {listed(_REQUIRABLE)}"
        raise InputError(problem, f"Check any other with {option('axioms')}.")
    if rule.gives != "committee" or not rule.optimises:
        raise InputError(f"{option('require')} takes a rule that optimises", f"Try {option('rule', 'pav')}.")
    return testers[0]
