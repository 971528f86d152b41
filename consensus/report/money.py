"""Amounts of money in words, and why a project was not funded."""

from fractions import Fraction

from consensus.core.notes import figure, listed
from consensus.core.numbers import Number
from consensus.report.charts.canvas import label
from consensus.results.funding import Funding, FundingAudit

_MOST_NAMED = 3  # of the winners that took a loser's money
_LONGEST_NAME = 44
_LARGE = 1000  # a budget below this is shown with its cents


class Money:
    """Writes the amounts of one result alike: with cents only if a cost has them, or the budget is small."""

    def __init__(self, result: FundingAudit) -> None:
        terms = result.profile.nominees.terms
        self.currency = f" {terms.currency}" if terms and terms.currency else ""
        self._has_cents = any(amount.denominator > 1 for amount in (*result.costs.values(), result.budget))
        self._decimals = 2 if self._has_cents or result.budget < _LARGE else 0

    def __call__(self, amount: Number | float) -> str:
        return figure(Fraction(amount), self._decimals, pad=self._has_cents)

    def named(self, amount: Number | float) -> str:
        """With the currency, if it is known."""
        return f"{self(amount)}{self.currency}"


def why_not(result: Funding, project: str, money: Money) -> str:
    """The reason why a project lost, for a resident who voted for it."""
    reason = result.reasons[project]
    match reason.cause:
        case "no-support":
            return "No one voted for it."
        case "too-few-votes":
            return f"It has fewer than the {figure(result.least_votes)} votes that a project needs."
        case "over-budget":
            return "It costs more than the whole budget."
        case "limit":
            return f"Funding it would break the limit {reason.limit}."
        case "no-room":
            return f"When its turn came, only {money(reason.room or 0)} was left."
        case "stopped":
            return f"The count had stopped at “{_short(reason.stopped_at or '')}”, which did not fit."
        case "less-welfare" if result.status == "bounded":
            return "It is not in the best set of projects that was found before the search stopped."
        case "less-welfare":
            return "No set of projects that includes it gives the voters more."
        case "spent":
            return _could_not_pay(result, project, money)


def _could_not_pay(result: Funding, project: str, money: Money) -> str:
    reason = result.reasons[project]
    purse = reason.purse
    had = f"Its supporters' shares came to {money(purse.had)}"
    if reason.stopped_at is not None:
        had = f"When the count stopped, its supporters had earned {money(purse.had)}"
    text = f"{had}, which is less than it costs."
    if purse.spent_on and purse.had >= result.costs[project]:
        winners = [f"“{_short(winner)}” ({money(amount)})" for winner, amount in purse.spent_on.items()]
        paid_for = listed(winners, most=_MOST_NAMED + 1)
        text = f"{had}. They had only {money(purse.left)} left, after paying for {paid_for}."
    if reason.room is not None:
        text += f" Nor did it fit in the {money(reason.room)} left of the budget."
    return text


def _short(name: str) -> str:
    """Enough of a long name to find it among the funded."""
    return label(name, _LONGEST_NAME)
