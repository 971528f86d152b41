"""Participatory budgets: funding projects, and checking anyone's list of them."""

from collections.abc import Iterable

from consensus.budgeting.deciding import audited, decide
from consensus.budgeting.vote import Vote
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InputError
from consensus.core.names import folded, many, suggestion
from consensus.core.options import option
from consensus.core.ties import TieBreak
from consensus.profile import Input, Profile
from consensus.request import Constraints, Entry, Limits, Quota, QuotaSpec, Request, TiePolicy
from consensus.request.funding import CapSpec, Completion, FundingSettings, Utility
from consensus.request.settings import Amount
from consensus.results.funding import Funding, FundingAudit
from consensus.run.asking import Given, as_input
from consensus.run.catalog import AXIOMS, look_up
from consensus.run.catalog.funding import FUNDING_RULES


def fund(
    profile: Given,
    rule: str | None = None,
    *,
    budget: Amount | None = None,
    caps: CapSpec = (),
    quotas: QuotaSpec = (),
    least_votes: Amount | None = None,
    utility: Utility | None = None,
    completion: Completion | None = None,
    step: Amount | None = None,
    axioms: str | Iterable[str] = (),
    tie_break: TieBreak = "order",
    all_tied: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    gap: float = 0.0,
) -> Funding:
    """Choose the projects that a budget buys. The outcome never overspends the budget or a cap.

    Args:
        profile: The vote, or a path or a frame that holds it. The projects need the attribute "cost".
        rule: "greedy", "greedy-no-skip", "equal-shares", "phragmen" or "max-welfare". The default is the rule
            that a Pabulib file names, or else "equal-shares".
        budget: The money to spend; by default, as the file says.
        caps: Bounds on the money that groups of projects get, such as "district=North <= 30%".
        quotas: Bounds on their numbers of projects, such as "site <= 1". Only "max-welfare" takes floors.
        least_votes: A project with fewer votes is removed first; by default, as the file says.
        utility: For "equal-shares" and "max-welfare", what a funded project is worth to a supporter: its
            "cost" (the default), or the same for each ("approval").
        completion: How "equal-shares" spends what it leaves over: "add1" (the default), "add1-greedy",
            "greedy" or "none".
        step: The money that Add1 gives each voter at a time; by default, 1.
        axioms: "ejr+", to test the outcome for EJR+ up to any project.
        tie_break: "order" (as listed), "random:SEED", or names, the most favoured first.
        all_tied: Also list the tied outcomes.
        time_limit: The seconds after which "max-welfare" gives its best so far, and Add1 gives up.
        gap: How far from the best the outcome may be. "max-welfare" seeks the very best all the same.

    >>> votes = ApprovalProfile.from_sets({("Pool", "Track"): 6, ("Trees",): 4})
    >>> votes = votes.with_attributes({"cost": {"Pool": 600, "Track": 400, "Trees": 300}})
    >>> cs.fund(votes, "greedy", budget=1000).funded, cs.fund(votes, budget=1000).funded
    (('Pool', 'Track'), ('Track', 'Trees'))
    """
    election = Profile.required(as_input(profile), "a budget")
    entry = funding_rule(rule) if rule else _own_rule(election)
    settings = {"budget": budget, "caps": caps, "least_votes": least_votes}
    settings |= {"utility": utility, "completion": completion, "step": step}
    request = Request(
        entry,
        FundingSettings.of(entry, settings),
        Constraints.of(quotas=quotas),
        TiePolicy(tie_break, all_tied),
        Limits(time_limit, gap),
        budget_axioms(axioms),
    )
    return run_funding(election, request)


def run_funding(profile: Input, request: Request[FundingSettings]) -> Funding:
    return decide(Profile.required(profile, "a budget"), request)


def check_funding(
    profile: Given,
    funded: str | Iterable[object],
    *,
    budget: Amount | None = None,
    caps: CapSpec = (),
    quotas: QuotaSpec = (),
    axioms: str | Iterable[str] = (),
) -> FundingAudit:
    """Test anyone's list of projects against the budget, the caps, the quotas and EJR+.

    Args:
        profile: The vote, or a path or a frame that holds it. The projects need the attribute "cost".
        funded: The projects' names.
        budget: The money to spend; by default, as the file says.
        caps: Bounds on the money that groups of projects get, such as "district=North <= 30%".
        quotas: Bounds on their numbers of projects, such as "site <= 1".
        axioms: "ejr+", for EJR+ up to any project. It is also tested if no cap or quota is given.

    >>> votes = ApprovalProfile.from_sets({("Pool", "Track"): 6, ("Trees",): 4})
    >>> votes = votes.with_attributes({"cost": {"Pool": 600, "Track": 400, "Trees": 300}})
    >>> cs.check_funding(votes, ["Pool", "Track"], budget=1000).axioms["ejr+"].witness.candidates
    ('Trees',)
    """
    election = Profile.required(as_input(profile), "a budget")
    any_rule = FUNDING_RULES["greedy"]
    settings = FundingSettings.of(any_rule, {"budget": budget, "caps": caps})
    constraints = Constraints.of(quotas=quotas)
    counted = [quota for quota in constraints.quotas if isinstance(quota, Quota)]
    testers = budget_axioms(axioms or (() if settings.caps or counted else "ejr+"))
    vote = Vote(election, settings, counted, TiePolicy(), Deadline(None))
    return FundingAudit(
        **audited(election, vote, counted, election.roster.numbers(funded), testers),
        recorded=constraints.to_dict() | settings.to_dict(any_rule) | {"axioms": [t.name for t in testers]},
    )


def funding_rule(name: str) -> Entry:
    if not isinstance(name, str):
        raise InputError(f"{name!r} is not a rule for a budget", suggestion("", FUNDING_RULES))
    return look_up(name, FUNDING_RULES.values(), "rule for a budget called")


def budget_axioms(axioms: str | Iterable[str]) -> tuple[Entry, ...]:
    names = [name for name in map(folded, ",".join(many(axioms)).split(",")) if name]
    for name in names:
        if name != "all" and look_up(name, AXIOMS.values(), "axiom") is not AXIOMS["ejr+"]:
            raise InputError(f"{name} cannot be tested on a budget", f"Use {option('axioms', 'ejr+')}.")
    return (AXIOMS["ejr+"],) if names else ()


def _own_rule(profile: Profile) -> Entry:
    """The rule that the file names. Another rule could give another outcome, so none stands in for it."""
    terms = profile.nominees.terms
    if terms is None or terms.rule is None or terms.rule.partition("/")[0] == "equalshares":
        return FUNDING_RULES["equal-shares"]
    try:
        return funding_rule(terms.rule)
    except InputError:
        problem = f"the file names the rule '{terms.rule}', which is not one that can be counted here"
        raise InputError(
            problem, f"Choose one with {option('rule')}. {suggestion('', FUNDING_RULES)}"
        ) from None
