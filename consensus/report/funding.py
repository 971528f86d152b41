"""A budget's outcome in words. The page is for residents, so it also says why each project lost."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from consensus.core.names import folded
from consensus.core.notes import counted, figure, listed, significant
from consensus.core.numbers import Number
from consensus.core.options import option
from consensus.formats.costs import cost_column
from consensus.profile.support import gives_points
from consensus.report.charts.canvas import MOST_ROWS
from consensus.report.charts.spending import Spent, spending_chart
from consensus.report.funding_method import OF_EJR_PLUS, method_of
from consensus.report.layout import BULLET, UNWRAPPED, Section, View, percent, sentence, sentences, table
from consensus.report.money import Money, why_not
from consensus.report.outcomes import CERTAINTY, alternatives, assumptions, proof_sentence, tie_sentence
from consensus.report.verdicts import verdict_sentences
from consensus.results.funding import Funding, FundingAudit, GroupTotal

_FEW_LOSERS = 8  # a terminal gives the reasons of so many
_NO_GROUPS = ("votes", "score", "selected", "latitude", "longitude")  # Pabulib's columns of figures


def _sections(result: Funding, width: int) -> list[Section]:
    money, is_page = Money(result), width == UNWRAPPED
    heading = f"Funded by {result.request.rule.title}: {_in_all(result, money)}."
    outcome = [
        sentences([heading, *_about_voters(result)], width),
        _funded_table(result, money, result.payments or {}, width),
        sentences(_about_shares(result, money), width),
    ]
    facts = [tie_sentence(result, "set of projects")]
    if result.proof is not None:
        facts += [
            f"The welfare is {significant(result.score)}.",
            proof_sentence(result.proof, "set of projects"),
        ]
    return [
        Section("Outcome", outcome),
        Section("Why the others were not funded", _losers(result, money, width)),
        *_judgements(result, money, width),
        *(_spending(result, money) if is_page else []),
        assumptions(result, width),
        Section(CERTAINTY, [sentences(facts, width), alternatives(result.outcomes, "; ", width)]),
    ]


def _checked_sections(result: FundingAudit, width: int) -> list[Section]:
    money = Money(result)
    over = result.cost - result.budget
    verdict = f"That overspends it by {money.named(over)}." if over > 0 else "That is within it."
    heading = f"Checked: {_in_all(result, money)}. {verdict}"
    return [
        Section("The projects", [sentence(heading, width), _funded_table(result, money, {}, width)]),
        *_judgements(result, money, width),
        assumptions(result, width),
    ]


def _in_all(result: FundingAudit, money: Money) -> str:
    projects = f"{len(result.funded):,} of {counted(len(result.costs), 'project')}"
    return f"{projects}, for {money(result.cost)} of the budget of {money.named(result.budget)}"


def _votes_heading(result: FundingAudit) -> str:
    return "Points" if gives_points(result.profile) or result.profile.kind == "ranked" else "Votes"


def _funded_table(
    result: FundingAudit, money: Money, payments: Mapping[str, Number], width: int
) -> list[str]:
    """On a terminal the names come last, since a city's can be longer than a line."""
    if not result.funded:
        return []
    votes = _votes_heading(result)
    pays = "Each pays" if votes == "Votes" else "A point pays"
    rows = [["", "Project", votes, "Cost", pays if payments else ""]]
    for place, name in enumerate(result.funded, 1):
        paid = figure(payments[name], 2, pad=True) if name in payments else ""
        rows.append([str(place), name, figure(result.votes[name]), money(result.costs[name]), paid])
    if width == UNWRAPPED:
        return table(rows, "><>>>")
    return table([[place, *figures, name] for place, name, *figures in rows], ">>>><")


def _about_shares(result: Funding, money: Money) -> Iterator[str]:
    if result.payments is None:
        return
    even = Fraction(result.budget, result.profile.voters or 1)
    share = f"Each voter had {figure(result.endowment, 2, pad=True)}{money.currency} to spend"
    if result.endowment > even:
        share += f", raised from {figure(even, 2, pad=True)} so that more of the budget is used"
    yield f"{share}. A supporter who had less left than the payment paid all of it."
    if added := len(result.funded) - len(result.payments):
        yield f"The money left over then funded {counted(added, 'project')}, in order of votes."


def _about_voters(result: Funding) -> Iterator[str]:
    if not result.profile.voters:
        return
    shares = {rule: percent(Fraction(n, result.profile.voters)) for rule, n in result.got_nothing.items()}
    text = f"{shares[result.rule]} of the voters got none of their projects"
    if result.rule != "greedy":
        text += f", against {shares['greedy']} if the projects were simply funded in order of votes"
    yield f"{text}."


def _losers(result: Funding, money: Money, width: int) -> list[Sequence[str]]:
    losers = result.unfunded
    if not losers:
        return []
    if width == UNWRAPPED:
        noun = _votes_heading(result).lower().removesuffix("s")
        rows = [["Project", "Why"]]
        for name in losers:
            facts = f"It has {counted(result.votes[name], noun)}, and costs {money(result.costs[name])}."
            rows.append([name, f"{facts} {why_not(result, name, money)}"])
        return [table(rows, "<<")]
    if len(losers) > _FEW_LOSERS:
        return [
            sentence(f"{option('report')} says why each of the other {len(losers):,} was not funded.", width)
        ]
    texts = (f"{name}, at {money(result.costs[name])}: {why_not(result, name, money)}" for name in losers)
    return [["Not funded:", *sentences(texts, width, BULLET)]]


def _judgements(result: FundingAudit, money: Money, width: int) -> list[Section]:
    rows = [["Group", "Got", "Limit", ""], *(_limit_row(group, money) for group in result.limits)]
    return [
        Section("Limits", [table(rows, "<><<")] if result.limits else []),
        Section("Representation", [sentences(verdict_sentences(result.axioms), width)]),
    ]


def _limit_row(group: GroupTotal, money: Money) -> list[str]:
    def amount(value: Number) -> str:
        return money(value) if group.is_money else counted(value, "project")

    bounds = [f"at least {amount(group.least)}"] if group.least else []
    if group.most is not None:
        bounds.append(f"at most {amount(group.most)}")
    return [group.group, amount(group.total), listed(bounds), "" if group.holds else "broken"]


def _spending(result: FundingAudit, money: Money) -> Iterator[Section]:
    """A section for each attribute that sorts the projects into a few groups."""
    projects = result.profile.nominees
    attributes = [name for name in projects.attributes if name != cost_column(projects)]
    for number, attribute in enumerate(name for name in attributes if folded(name) not in _NO_GROUPS):
        values = projects.values_of(attribute)
        groups = _spent_by(result, values)
        if not 1 < len(groups) <= min(MOST_ROWS, len(values) - 1):
            continue
        rows = [[attribute, "Funded", "Money", "Of all spent"]]
        for value, proposed, _, funded, got in groups:
            share = percent(Fraction(got, result.cost or 1))
            rows.append([value, f"{funded:,} of {proposed:,}", money(got), share])
        overlaps = (
            ["A project that is in several groups counts in each."] if max(map(len, values)) > 1 else []
        )
        yield Section(
            f"Spending by {attribute}", [table(rows, "<>>>"), overlaps], spending_chart(groups, number)
        )


def _spent_by(result: FundingAudit, values: Sequence[Sequence[str]]) -> list[Spent]:
    """The groups that got most come first."""
    members: dict[str, list[str]] = {}
    for name, own in zip(result.profile.candidates, values, strict=True):
        for value in own or ["(none)"]:
            members.setdefault(value, []).append(name)
    winners, groups = set(result.funded), []
    for value, names in members.items():
        funded = [result.costs[name] for name in names if name in winners]
        groups.append(Spent(value, len(names), sum(result.costs[n] for n in names), len(funded), sum(funded)))
    return sorted(groups, key=lambda group: (-group.got, -group.asked))


def _checked_method(result: FundingAudit) -> list[str]:
    texts = ["The list of projects was given, and is checked against the costs and the ballots."]
    return [*texts, OF_EJR_PLUS] if result.axioms else texts


FUNDING = View("Result of the budget vote", _sections, method_of)
CHECKED = View("Check of a budget's projects", _checked_sections, _checked_method)
