"""From a request to a committee: the count as usual and, unless that is lawful, again under the quotas."""

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from consensus.committee.contest import Contest, Count, Kind
from consensus.committee.lots import Lots
from consensus.core.names import Names
from consensus.core.notes import Note
from consensus.core.ties import Outcome, Tied, distinct, take, tie_break_order
from consensus.groups import QuotaSystem, Seating
from consensus.groups.seating import Impasse
from consensus.groups.system import gap_notes, with_sitting
from consensus.profile import Election
from consensus.request import Request, RuleSettings
from consensus.results import Committee, QuotaReport
from consensus.results.lots import Lot

Rule: TypeAlias = Callable[[Contest[Kind]], Count]
RuleFor: TypeAlias = Callable[[Request[RuleSettings]], Rule[Kind]]

_FEW = 10  # candidates
_UNPROVEN = Note(
    "quota-effect-unproven", "A search stopped early, so not every change may be due to the quotas."
)


def decide(
    profile: Kind, request: Request[RuleSettings], rule_for: RuleFor[Kind], copies: Sequence[int] = ()
) -> Committee:
    """`rule_for` makes the rule that a request asks for. `copies` are those of re-open nominations."""
    asked = request.constraints
    rule = rule_for(request)
    profile, sitting = with_sitting(profile, asked.sitting)
    seats = profile.seats_to_fill(asked.seats)
    report = None
    with request.limits.deadline() as deadline:
        absent = list(profile.nominees.bystanders)
        favoured = tie_break_order(profile.roster, request.ties.tie_break, absent)
        contest = Contest(
            profile, seats, favoured, request.ties.all_tied, deadline, request.settings, copies=copies
        )
        if asked.quotas or sitting:
            quotas = QuotaSystem.of(asked.quotas, profile, seats, sitting, deadline)
            count, report = _lawful(contest, quotas, sitting, rule, steady=request.rule.steady)
        else:
            count = rule(contest)
    if type(asked.seats) is not int or sitting:  # record them as they were settled
        request = dataclasses.replace(
            request, constraints=dataclasses.replace(asked, seats=seats, sitting=sitting)
        )
    notes = count.notes
    if asked.quotas:
        notes += gap_notes(asked.quotas, _people(profile, copies))
    return Committee(
        profile=profile,
        request=request,
        remarks=notes,
        committee=profile.names(count.ties.outcomes[0]),
        ties=count.ties,
        proof=count.proof,
        evidence=count.evidence,
        order_elected=None if count.order_elected is None else profile.names(count.order_elected),
        quotas=report,
        lots_drawn=_lots(profile, request, rule_for, copies, count),
    )


def _lots(
    profile: Kind,
    request: Request[RuleSettings],
    rule_for: RuleFor[Kind],
    copies: Sequence[int],
    count: Count,
) -> Callable[[], Sequence[Lot]]:
    if not (count.draws or count.ties.verdict):
        return tuple
    every_tie = functools.partial(_every_tie, profile, request, rule_for, copies)
    if count.seating is not None:
        count = count._replace(seating=None)
    return Lots(profile, count, every_tie)


def _every_tie(
    profile: Kind, request: Request[RuleSettings], rule_for: RuleFor[Kind], copies: Sequence[int]
) -> Tied:
    listing = dataclasses.replace(request, ties=dataclasses.replace(request.ties, all_tied=True))
    return decide(profile, listing, rule_for, copies).ties


def _people(profile: Kind, copies: Sequence[int]) -> Kind:
    """For a look at the attributes only, since the ballots are left as they are."""
    if not 0 < len(copies) < len(profile.candidates):
        return profile
    stays = np.ones(len(profile.candidates), np.bool_)
    stays[copies] = False
    return dataclasses.replace(profile, nominees=profile.nominees.keeping(stays))


def _lawful(
    contest: Contest[Kind], quotas: QuotaSystem, sitting: Names, rule: Rule[Kind], *, steady: bool
) -> tuple[Count, QuotaReport]:
    quotas.require_possible(sitting)
    deadline = contest.deadline
    free = rule(dataclasses.replace(contest, deadline=deadline.share(0.5), whole_deadline=deadline))
    count = _under_quotas(contest, quotas, rule, free, steady=steady)
    if count.ties.verdict is None and not steady and len(contest.favoured) <= _FEW:
        # Two outcomes of each count were too few to settle whether there is a tie.
        patient = dataclasses.replace(contest, all_tied=True)
        outcomes, complete = _under_quotas(patient, quotas, rule, rule(patient), steady=False).ties
        count = count._replace(ties=take(outcomes, contest.all_tied, complete))
    if (free.stopped_early or count.stopped_early) and free.ties.outcomes[0] != count.ties.outcomes[0]:
        count = count._replace(notes=(*count.notes, _UNPROVEN))
    return count, _explained(contest.profile, quotas, free, count, sitting)


def _under_quotas(
    contest: Contest[Kind], quotas: QuotaSystem, rule: Rule[Kind], free: Count, *, steady: bool
) -> Count:
    """A lawful outcome of the `free` count stands. The second count then only shows other tied outcomes."""
    lawful = list(filter(quotas.holds, free.ties.outcomes))
    stands = quotas.holds(free.ties.outcomes[0])
    tie_is_settled = free.ties.complete or (len(lawful) > 1 and not contest.all_tied)
    if (lawful == free.ties.outcomes and tie_is_settled) or (stands and free.stopped_early):
        return free
    bound = rule(dataclasses.replace(contest, quotas=quotas))
    if bound.stopped_early:
        return free._replace(ties=Tied(lawful, complete=False)) if stands else bound
    count = free if stands else bound
    known = [count.ties.outcomes[0], *lawful]
    others, complete = bound.ties
    if not steady and (lawful or not free.ties.complete):
        doubtful = [other for other in others if other not in known]
        others = [other for other in doubtful if _is_reachable(other, contest, quotas, rule)]
        complete = complete and free.ties.complete and others == doubtful
    return count._replace(ties=take(distinct([*known, *others]), contest.all_tied, complete))


def _is_reachable(committee: Outcome, contest: Contest[Kind], quotas: QuotaSystem, rule: Rule[Kind]) -> bool:
    """An outcome of the second count needs a tie-break for which the first is unlawful. Try the likeliest."""
    if contest.deadline.passed:
        return False
    favoured = list(dict.fromkeys([*committee, *contest.favoured]))
    again = dataclasses.replace(contest, favoured=favoured, all_tied=False)
    if quotas.holds(rule(again).ties.outcomes[0]):
        return False
    return rule(dataclasses.replace(again, quotas=quotas)).ties.outcomes[0] == committee


def _explained(
    profile: Election, quotas: QuotaSystem, free: Count, count: Count, sitting: Names
) -> QuotaReport:
    committee, plain = count.ties.outcomes[0], free.ties.outcomes[0]
    seating = count.seating or Seating(None, 0)

    def reasons(impasses: Mapping[int, Impasse]) -> dict[str, Names]:
        return {
            profile.candidates[candidate]: quotas.conflict(*impasse, quickly=True)
            for candidate, impasse in impasses.items()
        }

    displaced: dict[str, Names] = {}
    given_up = None
    if not (free.stopped_early or count.stopped_early):  # or the two may differ for no reason but that
        displaced = {
            profile.candidates[c]: _displacing(quotas, plain, c) for c in plain if c not in committee
        }
        if count.proof and free.proof:
            given_up = max(0, free.proof.lead_over(count.proof))
    return dataclasses.replace(
        quotas.report(committee, sitting),
        without_quotas=profile.names(plain),
        score_given_up=given_up,
        passed_over=displaced | reasons(seating.passed_over),
        guarded=reasons(seating.guarded),
    )


def _displacing(quotas: QuotaSystem, committee: Sequence[int], member: int) -> Names:
    """The quotas that a committee breaks; if any do, only those that this member's seat works against."""
    broken = quotas.broken_by(committee)
    over = quotas.weights[list(committee)].sum(axis=0) > quotas.most
    against = broken & (over == (quotas.weights[member] > 0))
    rows = np.flatnonzero(against if against.any() else broken).tolist()
    return tuple(dict.fromkeys(quotas.rows[row][0] for row in rows))
