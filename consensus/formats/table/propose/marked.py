"""Finding the layouts whose cells hold numbers or ticks: grids, judges in columns, and long tables."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from consensus.core.errors import InputError
from consensus.core.options import option
from consensus.formats.privacy import PRIVATE
from consensus.formats.table import words
from consensus.formats.table.header import Heading, grouped, without_prefix
from consensus.formats.table.layout import Basis, Layout
from consensus.formats.table.marks import VOTES, mark
from consensus.formats.table.shape import Column, are_ranks, matrix
from consensus.formats.table.survey import Survey, headings_of

_SURE_SEPARATORS = (" - ", "!!", "::")  # between a question and a candidate
_OTHER_SEPARATORS = (": ", ":", " | ", "|", "/", "_", ".", "-", " ")


def named_grids(survey: Survey) -> Iterator[Layout]:
    """Grids whose columns name their question."""
    asked = [column.heading for column in survey.unknown if column.heading.question is not None]
    groups = grouped(asked, lambda heading: heading.question or "")
    groups = [group for group in groups if not all(heading.rank for heading in group)]
    for group in groups:
        columns = [column for column in survey.of(group) if not _is_free_text(column)]
        has_votes = any(column.has_votes and not column.is_worded for column in columns)
        has_votes |= any(_has_ticks(survey, column) for column in columns)
        has_votes |= (group[0].question or "") in words.RANK
        if columns and has_votes and (len(group) > 1 or len(groups) == 1):
            yield grid_of(headings_of(columns), "question")


def _is_free_text(column: Column) -> bool:
    return (
        column.heading.label.lower().startswith("other") and "word" in column.forms and not column.has_votes
    )


def _has_ticks(survey: Survey, column: Column) -> bool:
    return not survey.yes.isdisjoint(column.uses) if survey.yes else "tick" in column.forms


def grid_of(headings: Sequence[Heading], basis: Basis) -> Layout:
    title = headings[0].question or f"{headings[0].text} to {headings[-1].text}"
    return Layout("grid", dict.fromkeys(headings, "candidate"), title, basis)


def chosen_grids(survey: Survey) -> Iterator[Layout]:
    for group in grouped(headings_of(survey.only), lambda heading: heading.question or ""):
        yield grid_of(without_prefix(group), "options")


def bare_grids(survey: Survey) -> Iterator[Layout]:
    """Grids under the candidates' names alone. One number makes a column part of the grid."""
    known = (words.DERIVED, words.PERSONAL, words.VOTER, words.STAKE)
    free = [c for c in survey.unknown if not (c.heading.question or any(c.heading.text in g for g in known))]
    marked = [] if survey.yes else [column for column in free if column.has_votes]
    ticked = [
        column for column in free if _has_ticks(survey, column) and (survey.yes or not column.has_votes)
    ]
    wanted = (survey.options.question or "").casefold()
    if any(c.heading.text.casefold() == wanted or c.heading.text in words.MOTION for c in ticked):
        ticked = [c for c in ticked if not c.uses.keys() <= words.ANSWERS]  # each is a question of its own
    if not survey.yes and len(ticked) > 1 and sum(not column.is_label for column in marked) < 2:
        # Beside ticks, one column of numbers is sooner an index or a count.
        marked = ticked + [column for column in marked if column.uses.keys() <= {"0", "1"}]
    elif not marked or survey.options.kind == "approval":
        marked += ticked
    if not marked:
        return
    # With words that approve, a candidate whom nobody approves has the others' remaining words.
    answers = {name for column in marked for name in column.uses} if survey.yes else set()
    unmarked = [
        c for c in free if (not c.forms or c.uses.keys() <= answers) and c.heading.text[-1] not in "?:"
    ]
    columns = sorted({*marked, *unmarked}, key=lambda column: column.heading)
    headings = sorted(headings_of(columns + _completing(survey, columns)))
    if len(headings) > 1:
        yield from (grid_of(group, "headings") for group in _by_question(survey, headings))


def _completing(survey: Survey, grid: list[Column]) -> list[Column]:
    """Columns with bookkeeping names, such as `Time`, without which the ranks have holes."""
    taken = set(grid)
    others = [column for column in survey.free if column not in taken and column.is_numeric]
    others = [column for column in others if np.nanmax(column.numbers) <= len(grid) + len(others)]
    if not others or are_ranks(matrix(grid)):
        return []
    for added in [others, *([column] for column in others)]:
        if are_ranks(matrix(grid + added)):
            return added
    return [column for column in others if "ordinal" in column.forms]


def _by_question(survey: Survey, headings: list[Heading]) -> list[list[Heading]]:
    """`Chair - Ash` and `Chair - Elm` are a question, and so are `chair_ash` and `chair_elm` over ranks."""
    for sign in (*_SURE_SEPARATORS, *_OTHER_SEPARATORS):
        if not all(sign in heading.text for heading in headings):
            continue
        groups = grouped(headings, lambda heading: heading.text.partition(sign)[0])  # noqa: B023
        if any(len(group) < 2 for group in groups):
            continue
        are_apart = len(groups) > 1 and all(are_ranks(matrix(survey.of(group))) for group in groups)
        if sign in _SURE_SEPARATORS or are_apart:
            return [without_prefix(group, sign) for group in groups]
    return [headings]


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
    scored = [c for c in others if c.has_votes or (takes_ticks and _has_ticks(survey, c))]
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
        raise InputError(
            "no column has the candidates", f"Name it, with {option('columns', 'item=HEADING')}."
        )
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
    values = survey.given("value") or survey.headed(words.SCORE)
    values = values or [column for column in survey.unused(layout) if column.is_numeric]
    if len(values) != 1:
        raise InputError(
            "it is not clear which column is the score", f"Say {option('columns', 'value=HEADING')}."
        )
    yield layout.giving("criterion", [naming[0].heading]).giving("value", [values[0].heading])


def long(survey: Survey) -> Iterator[Layout]:
    values = survey.given("value") or survey.headed(words.RANK, words.SCORE, words.APPROVAL)
    voters = (
        survey.given("voter") or survey.headed(words.VOTER) or (survey.headed(words.EMAIL) if values else [])
    )
    items = survey.given("item") or survey.headed(words.ITEM)
    if survey.given("voter") and survey.given("value") and not items:
        raise InputError(
            "no column has the candidates", f"Name it, with {option('columns', 'item=HEADING')}."
        )
    if survey.options.voters == "columns" or survey.only or not voters or not items:
        return
    # Ids tell voters apart, and names read better.
    voter = max(voters, key=lambda column: column.heading.is_id)
    item = min(items, key=lambda column: column.heading.is_id)
    basis: Basis = "options" if survey.given("value") else "headings"
    layout = Layout("long", {voter.heading: "voter", item.heading: "item"}, item.heading.text, basis)
    others = [column for column in survey.unknown if column not in voters and column not in items]
    if not values:
        values = [column for column in others if column.has_votes or _has_ticks(survey, column)]
        if len(values) > 1 and (voter.is_distinct or item.is_distinct) and not survey.given("voter"):
            return  # a grid with a team's name beside it, or judges' columns with a task's
    for value in values:
        yield Layout("long", {**layout.roles, value.heading: "value"}, value.heading.text, basis)
    if not values and (not others or survey.given("voter")):
        yield layout
