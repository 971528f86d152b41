"""Anyone's committee, tested against quotas and axioms."""

from collections.abc import Iterable

from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InputError
from consensus.core.notes import listed
from consensus.groups import QuotaSystem
from consensus.groups.system import gap_notes, with_sitting
from consensus.profile import Profile
from consensus.request import Constraints, QuotaSpec
from consensus.results import CommitteeAudit
from consensus.run.asking import Given, as_input
from consensus.run.testers import testers_for, verdicts

_USUAL = {"approval": "jr,pjr,ejr,ejr+", "ranked": "psc"}


def check_committee(
    profile: Given,
    committee: str | Iterable[object],
    *,
    quotas: QuotaSpec = (),
    sitting: str | Iterable[str] = (),
    axioms: str | Iterable[str] = (),
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> CommitteeAudit:
    """Test anyone's committee against quotas and axioms.

    Args:
        profile: The election, or a path or a frame that holds it.
        committee: The members' names.
        quotas: Bounds on the seats of groups, such as "gender=F >= 2".
        sitting: Members who stay on, and who count toward the quotas.
        axioms: Those to test, or "all". With no axiom and no quota, it tests JR to EJR+, or PSC.
        time_limit: The seconds after which a verdict is left unknown; None for no limit.

    >>> votes = ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 5})
    >>> cs.check_committee(votes, ["Ash", "Elm"]).axioms["jr"].holds
    False
    """
    election = Profile.required(as_input(profile), "checking a committee")
    members = election.names(sorted(election.roster.numbers(committee)))
    constraints = Constraints.of(quotas=quotas, sitting=sitting)
    election, seated = with_sitting(election, constraints.sitting)
    both = [name for name in members if name in seated]
    if both:
        raise InputError(f"{listed(both)} cannot be both sitting and elected", "Name each in one place.")
    testers = testers_for(election, axioms)
    if not testers and not constraints.quotas:
        testers = testers_for(election, _USUAL[election.kind])
    with Deadline(time_limit) as deadline:
        system = QuotaSystem.of(constraints.quotas, election, len(members), seated, deadline)
        found = verdicts(election, members, testers, deadline)
    return CommitteeAudit(
        profile=election,
        recorded=constraints.to_dict() | {"axioms": list(found), "time_limit": time_limit},
        remarks=gap_notes(constraints.quotas, election),
        committee=members,
        axioms=found,
        quotas=system.report(election.roster.numbers(members), seated) if constraints.quotas else None,
    )
