"""The projects' costs, exactly, from the column that a Pabulib file or a candidates table gives them."""

import re

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.core.numbers import Number
from consensus.core.options import option
from consensus.profile import Candidates
from consensus.profile.weights import parse_weight

_HEADINGS = ("cost", "costs", "price")
# Only known currencies are dropped, since another word, such as "mln", may change the amount.
_CURRENCY = r"[a-z]{0,2}\$|[£€¥₹]|eur|euros?|usd|gbp|pln|chf|cad|aud|sek|nok|dkk|czk|huf|zł|kr\.?|kč|ft"
_PRICED = re.compile(rf"(?P<before>{_CURRENCY})? ?(?P<amount>.*?) ?(?:{_CURRENCY})?", re.IGNORECASE)
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


def cost_column(projects: Candidates) -> str | None:
    """The attribute that holds the costs. Its heading may go on to name the money, as in "Cost (EUR)"."""
    headings = list(projects.attributes)
    for roster in (Roster(headings), Roster([heading.partition("(")[0] for heading in headings])):
        for heading in _HEADINGS:
            number = roster.find(heading)
            if number is not None:
                return headings[number]
    return None


def costs_of(projects: Candidates) -> tuple[Number, ...]:
    """Each project's cost. An error names the first project whose cost is missing or is no amount."""
    if projects.costs is not None:
        return projects.costs
    column = cost_column(projects)
    if column is None:
        remedy = f"Give a table with the columns 'name' and 'cost', with {option('candidates')}."
        raise InputError("the projects have no costs", remedy)
    cells = zip(projects.names, projects.attributes[column], strict=True)
    return tuple(_cost(name, cell, is_typed=projects.terms is None) for name, cell in cells)


def _cost(project: str, cell: str, *, is_typed: bool) -> Number:
    if not cell:
        raise InputError(
            f"'{project}' has no cost", f"Give it one, or leave it out with {option('withdraw')}."
        )
    if is_typed and _DOTTED_THOUSANDS.fullmatch(_bare(cell)):
        problem = f"'{project}' costs {cell}, in which the point could mark thousands or decimals"
        raise InputError(problem, "Write it without a thousands separator, or with a fourth decimal.")
    try:
        return parse_weight(cell)
    except InputError:
        from consensus.formats.table.marks import exact  # slow to import, so only for a cell that needs it

    try:
        return exact(_bare(cell))
    except InputError:
        remedy = "Write an amount of 0 or more, such as 12000 or 1250.50."
        raise InputError(f"'{project}' cannot cost '{cell[:40]}'", remedy) from None


def _bare(cell: str) -> str:
    """The amount without its currency. After a dollar or pound sign, a comma can only mark thousands."""
    priced = _PRICED.fullmatch(cell)
    assert priced is not None
    if priced["before"] in ("$", "£") and re.fullmatch(r"\d{1,3},\d{3}", priced["amount"]):
        return priced["amount"].replace(",", "")
    return priced["amount"]
