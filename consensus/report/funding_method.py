"""The rules for budgets, explained for a resident who knows no voting theory."""

from collections.abc import Sequence

from consensus.core.notes import figure
from consensus.profile.support import gives_points
from consensus.report.layout import BULLET
from consensus.results.funding import Funding

OF_EJR_PLUS = (
    "The test of representation, EJR+, asks whether some supporters of a project that lost could have paid "
    "for it, and for what they did get, from their own share of the budget."
)
_RULES = {
    "greedy": "The projects take turns in order of votes. Each is funded if it fits in what is left.",
    "greedy-no-skip": "The projects are funded in order of votes, until one does not fit in what is left.",
    "equal-shares": "Every voter gets an equal share of the budget. A project is paid for by those who "
    "voted for it, in equal parts; anyone who has less than that left pays what they have. So a group of "
    "voters decides on about as much of the money as its size deserves.",
    "phragmen": "Every voter earns money at the same rate. A project is bought as soon as those who voted "
    "for it have its cost between them, and they then start again from nothing. The count stops at the "
    "first project that would overspend the budget.",
    "max-welfare": "Of all the sets of projects that fit the budget, it takes the one with the most welfare.",
}
_UTILITIES = {
    ("equal-shares", "cost"): "Each time, the project bought is the one whose supporters each pay the "
    "smallest part of its cost. That is the one with the most votes from voters who still have money.",
    ("equal-shares", "approval"): "Each time, the project bought is the one whose supporters each pay least.",
    ("max-welfare", "cost"): "A project's welfare is its votes times its cost.",
    ("max-welfare", "approval"): "A project's welfare is its votes.",
}
_ADD1 = (
    "One such count leaves money unspent. So it is made again with {step} more for every voter to spend, and "
    "again, and the last outcome before one that overspends the budget is kept."
)


def of_funding_rules(results: Sequence[Funding]) -> list[str]:
    texts = [f"{BULLET}{result.rule}: {_RULES[result.rule]}" for result in results]
    texts.append("'Got nothing' is the share of the voters who support no funded project.")
    return [*texts, OF_EJR_PLUS] if results[0].axioms else texts


def method_of(result: Funding) -> list[str]:
    settings = result.request.settings
    texts = [f"The rule is {result.request.rule.title}. {_RULES[result.rule]}"]
    if (result.rule, settings.utility) in _UTILITIES:
        texts.append(_UTILITIES[result.rule, settings.utility])
    if result.rule == "equal-shares":
        if gives_points(result.profile) or result.profile.kind == "ranked":
            texts.append("A voter's part of a project's cost grows with the points that they gave it.")
        if "add1" in settings.completion:
            texts.append(_ADD1.format(step=figure(settings.step or 1)))
        if "greedy" in settings.completion:
            texts.append("What is left then goes to the projects with the most votes that still fit.")
    if result.least_votes:
        texts.append(f"A project needs at least {figure(result.least_votes)} votes.")
    if result.limits:
        texts.append("No project is funded if that would break a limit on some group of projects.")
    if result.axioms:
        texts.append(OF_EJR_PLUS)
    return texts
