"""The projects' costs, exactly, from the column that a Pabulib file or a candidates table gives them."""

import re
import unicodedata
from collections.abc import Sequence

from consensus.core.errors import InputError
from consensus.core.names import Names, Roster
from consensus.core.numbers import Number
from consensus.core.options import option
from consensus.profile import Candidates
from consensus.profile.weights import parse_weight

_HEADINGS = ("cost", "costs", "price")
# Only known currencies are dropped, since another word, such as "mln", may change the amount.
_CURRENCY = r"[a-z]{0,2}\$|[£€¥₹]|eur|euros?|usd|gbp|pln|chf|cad|aud|sek|nok|dkk|czk|huf|zł|kr\.?|kč|ft"
_PRICED = re.compile(rf"(?:{_CURRENCY})? ?(?P<amount>.*?) ?(?:{_CURRENCY})?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?P<mark>[.,])\d{3}")
_SURELY_THOUSANDS = re.compile(r"\d{1,3}(?P<mark>[.,])\d{3}[.,][\d.,]+")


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
    cells = projects.attributes[column]
    if projects.terms is None:  # Pabulib's are plain numbers, and a table's are as someone typed them
        cells = _without_thousands(projects.names, cells)
    return tuple(map(_cost, projects.names, cells))


def _without_thousands(projects: Names, cells: Sequence[str]) -> tuple[str, ...]:
    """A mark before three digits, as in 12,000, is for thousands only if some cell of the column shows so."""
    amounts = [_bare(cell) for cell in cells]
    marks = {match["mark"] for amount in amounts if (match := _SURELY_THOUSANDS.fullmatch(amount))}
    if any(cell.startswith(("$", "£")) for cell in cells):
        marks.add(",")
    for number, amount in enumerate(amounts):
        doubtful = _MAYBE_THOUSANDS.fullmatch(amount)
        if doubtful is None:
            continue
        if marks != {doubtful["mark"]}:
            problem = f"'{projects[number]}' costs {amount}, which could have thousands or decimals"
            raise InputError(problem, "Write the costs with no thousands separator, and not three decimals.")
        amounts[number] = amount.replace(doubtful["mark"], "")
    return tuple(amounts)


def _bare(cell: str) -> str:
    """The amount without its currency."""
    priced = _PRICED.fullmatch(unicodedata.normalize("NFKC", cell))
    return priced["amount"] if priced else cell


def _cost(project: str, cell: str) -> Number:
    if not cell:
        remedy = f"Give it one, or leave it out with {option('withdraw')}."
        raise InputError(f"'{project}' has no cost", remedy)
    if cell.isascii() and cell.isdigit():
        return parse_weight(cell)
    from consensus.formats.table.marks import exact  # slow to import, so only for a cell that needs it

    try:
        return exact(cell)
    except InputError:
        remedy = "Write an amount of 0 or more, such as 12000 or 1250.50."
        raise InputError(f"'{project}' cannot cost '{cell[:40]}'", remedy) from None
