"""Finding the sheets that judges fill: a column for each judge, or a row for each judge and candidate."""

import re
from collections.abc import Iterator

from consensus.core.errors import InputError
from consensus.core.options import option
from consensus.formats.privacy import PRIVATE
from consensus.formats.table import words
from consensus.formats.table.ballots.attributes import by_owner
from consensus.formats.table.header import Heading
from consensus.formats.table.layout import Basis, Layout
from consensus.formats.table.marks import VOTES, mark
from consensus.formats.table.shape import Column
from consensus.formats.table.survey import Survey, headings_of

_MOST_GROUPS = 60  # a column with more values is free text


def has_voters_in_columns(survey: Survey) -> bool:
    if survey.options.voters is not None:
        return survey.options.voters == "columns"
    headings = headings_of(survey.columns)
    first = next((heading for heading in headings if not _is_row_number(heading)), headings[0])
    return first.text in words.ITEM or sum(heading.text in words.ONE_JUDGE for heading in headings) > 1


def _is_row_number(heading: Heading) -> bool:
    return words.plain(re.sub(r"\(.*\)", "", heading.text)) in ("", "#", "id", "no", "index", "rank")


def judges(survey: Survey) -> Iterator[Layout]:
    if survey.given("item"):
        yield from judges_of(survey, survey.given("item")[0])
    elif survey.free:
        headed = survey.headed(words.ITEM) + survey.headed(words.NAME) or survey.free
        items = next((column for column in headed if "word" in column.forms), headed[0])
        if items.heading.text in words.ONE_JUDGE:
            raise InputError("no column has the candidates' names", "Add one, before the judges' columns.")
        yield from judges_of(survey, items)


def judges_of(survey: Survey, items: Column, basis: Basis = "headings") -> Iterator[Layout]:
    """The columns of numbers are the judges, and those of words are the candidates' attributes."""
    others = [c for c in survey.unknown if c is not items and c.heading.text not in words.ITEM]
    takes_ticks = survey.options.kind == "approval" or bool(survey.yes)
    scored = [c for c in others if c.has_votes or (takes_ticks and survey.has_ticks(c))]
    scored += [column for column in others if column.heading.text in words.ONE_JUDGE and column.forms]
    scored += _scoring_later(survey, [column for column in others if not column.uses])
    scored = [column for column in scored if column.heading.text not in words.PERSONAL]
    chosen = survey.only + survey.given("value")
    # A column that the user calls a judge is one, even if it is headed `Time`.
    asked = survey.table.find(survey.options.lower_is_better)
    found = chosen or [column for column in scored if column.heading.text not in words.DERIVED] or scored
    headings = sorted({*headings_of(found), *asked} - {items.heading})
    if not headings:
        return
    used = set(headings)
    worded = [c for c in others if c.forms & {"word", "tick"} and not c.has_votes and c.heading not in used]
    worded = [c for c in worded if not any(map(PRIVATE.search, [c.heading.text, *c.uses]))]
    layout = Layout("judges", {items.heading: "item"}, items.heading.text, "options" if chosen else basis)
    yield layout.giving("judge", headings).giving("attribute", headings_of(worded))


def _scoring_later(survey: Survey, empty: list[Column]) -> list[Column]:
    """In a long sheet, a judge may have seen none of the first candidates."""
    if not empty or survey.table.is_short:
        return []
    cells = survey.table.cells(headings_of(empty))
    return [c for c in empty if any(mark(text).form in VOTES for text in cells.column(c.heading).uses())]


def by_criteria(survey: Survey) -> Iterator[Layout]:
    """The criteria are columns, or the values of one. With no column of judges, each row is a candidate."""
    items = survey.given("item") or survey.headed(words.ITEM) or survey.headed(words.NAME)
    items = items or [column for column in survey.free if column.is_worded and column.is_distinct]
    if not items:
        raise _lacking("item", "the candidates")
    item = min(items, key=lambda column: column.heading.is_id)
    voters = survey.given("voter") or sorted(survey.headed(words.VOTER), key=lambda c: not c.heading.is_id)
    layout = Layout("long", {}, basis="options").giving("voter", headings_of(voters[:1]))
    layout = layout.giving("item", [item.heading])
    naming = [column for column in survey.headed(words.CRITERION) if column is not item]
    if not naming:
        assert survey.options.criteria is not None
        headings = [survey.table.find([name])[0] for name in survey.options.criteria.names]
        if len({*headings} - layout.roles.keys()) < len(headings):
            raise InputError("a criterion's column has another role too", "Name each column of scores once.")
        yield layout.giving("value", headings)
        return
    layout = layout.giving("criterion", [naming[0].heading])
    values = survey.given("value") or survey.headed(words.SCORE)
    values = values or [column for column in survey.unused(layout) if column.is_numeric]
    if len(values) != 1:
        raise _lacking("value", "the scores")
    yield layout.giving("value", [values[0].heading])


def _lacking(role: str, holds: str) -> InputError:
    remedy = f"Name it, with {option('columns', f'{role}=HEADING')}."
    return InputError(f"it is not clear which column has {holds}", remedy)


def long(survey: Survey) -> Iterator[Layout]:
    values = survey.given("value") or survey.headed(words.RANK, words.SCORE, words.APPROVAL)
    voters = survey.given("voter") or survey.headed(words.VOTER)
    if values and not voters:
        voters = survey.headed(words.EMAIL)
    items = survey.given("item") or survey.headed(words.ITEM)
    if survey.given("voter") and survey.given("value") and not items:
        raise _lacking("item", "the candidates")
    if survey.options.voters == "columns" or survey.only or not voters or not items:
        return
    # Ids tell voters apart, and names read better.
    voter = max(voters, key=lambda column: column.heading.is_id)
    item = min(items, key=lambda column: column.heading.is_id)
    basis: Basis = "options" if survey.given("value") else "headings"
    layout = Layout("long", {voter.heading: "voter", item.heading: "item"}, item.heading.text, basis)
    others = [column for column in survey.unknown if column not in voters and column not in items]
    if not values:
        values = [column for column in others if column.has_votes or survey.has_ticks(column)]
        if len(values) > 1 and (voter.is_distinct or item.is_distinct) and not survey.given("voter"):
            return  # a grid with a team's name beside it, or judges' columns with a task's
    for value in values:
        yield Layout("long", {**layout.roles, value.heading: "value"}, value.heading.text, basis)
    if not values and (not others or survey.given("voter")):
        yield layout


def with_attributes(survey: Survey, layout: Layout) -> Layout:
    """A long table may repeat a candidate's group on each of their rows. A voter's own group is private."""
    worded = [c for c in survey.unused(layout) if survey.is_unknown(c) and c.is_worded and c.heading.text]
    found = [
        c.heading for c in worded if 1 < len(c.uses) <= _MOST_GROUPS and c.heading.text not in words.ITEM
    ]
    if not found:
        return layout
    cells = survey.table.cells([*layout.roles, *found])  # all that will be read, in the one pass
    items = cells.columns(layout.columns("item"))

    def describes_candidates(heading: Heading) -> bool:
        column = cells.column(heading)
        values = by_owner(items, column)
        if (
            values is None
            or len(set(values.values())) == len(values)
            or any(map(PRIVATE.search, column.uses()))
        ):
            return False
        voters = layout.columns("voter")
        return not voters or (len(values) < len(cells) and by_owner(cells.columns(voters), column) is None)

    return layout.giving("attribute", filter(describes_candidates, found))
