"""From a request to the projects that are funded, and from anyone's list of projects to its audit."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from consensus.axioms.budget import ejr_plus
from consensus.budgeting.greedy import fund_by_votes
from consensus.budgeting.vote import Allocation, Spending, Vote
from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.core.notes import Note, counted, figure, listed, quoted
from consensus.core.numbers import Number
from consensus.core.options import option
from consensus.groups.system import gap_notes
from consensus.profile import Profile
from consensus.profile.support import gives_points
from consensus.request import Entry, Quota, Request
from consensus.request.funding import FundingSettings
from consensus.results import Deferred
from consensus.results.funding import Funding, Reason


def decide(profile: Profile, request: Request[FundingSettings]) -> Funding:
    quotas = [quota for quota in request.constraints.quotas if isinstance(quota, Quota)]
    with request.limits.deadline() as deadline:
        vote = Vote(profile, request.settings, quotas, request.ties, deadline)
        if vote.limits.floors and not request.rule.optimises:
            problem = f"{request.rule.name} cannot promise a floor, as in {quoted(vote.limits.floors)}"
            raise InputError(problem, f"Use {option('rule', 'max-welfare')}, or give only upper bounds.")
        allocation, ties = request.rule.function(vote)
    return Funding(
        **audited(profile, vote, quotas, allocation.funded, request.axioms),
        request=request,
        ties=ties,
        proof=allocation.proof,
        least_votes=vote.least_votes,
        reasons=Deferred(lambda: _reasons(vote, allocation)),
        got_nothing=Deferred(lambda: _got_nothing(vote, request.rule.name, allocation.funded)),
        endowment=allocation.endowment,
        payments=allocation.payments,
    )


def audited(
    profile: Profile, vote: Vote, quotas: Sequence[Quota], funded: Sequence[int], axioms: Sequence[Entry]
) -> dict[str, Any]:
    """The fields of a `FundingAudit`. EJR+ is the only axiom that there is for budgets."""
    verdicts = {}
    if axioms:
        verdicts["ejr+"] = ejr_plus(vote.support.supporters, vote.costs, vote.budget, vote.unit, funded)
    return {
        "profile": profile,
        "remarks": (*_notes(profile, vote), *gap_notes([*vote.settings.caps, *quotas], profile)),
        "funded": profile.names(funded),
        "budget": vote.money(vote.budget),
        "votes": dict(zip(vote.names, vote.support.votes, strict=True)),
        "costs": dict(zip(vote.names, map(vote.money, vote.costs), strict=True)),
        "limits": vote.limits.totals(funded) if vote.limits else (),
        "axioms": verdicts,
    }


def _reasons(vote: Vote, allocation: Allocation) -> dict[str, Reason]:
    reasons = {project: Reason(cause) for project, cause in vote.removed.items()} | dict(allocation.explain())
    return {vote.names[project]: reasons[project] for project in sorted(reasons)}


def _got_nothing(vote: Vote, rule: str, funded: Sequence[int]) -> dict[str, Number]:
    supporters = vote.support.supporters

    def left_out(projects: Sequence[int]) -> Number:
        has_nothing = np.ones(supporters.ballots.size, np.bool_)
        for project in projects:
            has_nothing[supporters.approvers.of(project)] = False
        return supporters.discloses(supporters.weight_of(has_nothing))

    by_votes = Spending(vote)
    fund_by_votes(vote, by_votes, lambda options, state: options[0])
    return {rule: left_out(funded), "greedy": left_out(by_votes.funded)}


def _notes(profile: Profile, vote: Vote) -> Iterator[Note]:
    if profile.kind == "ranked" and not gives_points(profile):
        points = counted(profile.ballots.longest, "point")
        yield Note("ranks-as-points", f"A first choice gets {points}, and each later place one fewer.")
    if differences := _misstated(profile, vote):
        yield Note("totals-differ", f"The votes are counted from the ballots. {listed(differences, most=3)}.")


def _misstated(profile: Profile, vote: Vote) -> list[str]:
    """The projects for which a Pabulib file's own totals differ from those of its ballots."""
    headings = list(profile.attributes)
    column = Roster(headings).find("votes" if profile.kind == "approval" else "score")
    if profile.nominees.terms is None or column is None:
        return []
    stated = zip(vote.names, profile.attributes[headings[column]], vote.support.votes, strict=True)
    return [
        f"'{name}' has {figure(votes)}, where the file says {figure(int(cell))}"
        for name, cell, votes in stated
        if cell.isdecimal() and len(cell) < 20 and int(cell) != votes
    ]
