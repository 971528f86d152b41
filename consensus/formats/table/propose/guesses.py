"""Layouts that only the shape of the cells suggests. They are put to the user, and never read unasked."""

import dataclasses
import itertools
from collections import Counter
from collections.abc import Iterator

from consensus.formats.table import words
from consensus.formats.table.header import grouped
from consensus.formats.table.layout import Layout
from consensus.formats.table.propose.grids import grid_of
from consensus.formats.table.propose.judged import judges_of
from consensus.formats.table.propose.named import names_a_side, pairs_in, ranks_in
from consensus.formats.table.shape import (
    Column,
    are_ranks,
    differ_within_rows,
    matrix,
    rows_differ,
    share_names,
)
from consensus.formats.table.survey import Survey, headings_of

_MOST_COMPARED = 30  # columns, of which every pair is tried
_FEW_ANSWERS = 4
_ENOUGH_ROWS = 8  # that numbers form no key by chance


def headerless(survey: Survey) -> Iterator[Layout]:
    """Most columns hold names that are headings too."""
    headings = {column.heading.text.casefold() for column in survey.columns}
    worded = [column for column in survey.unknown if column.is_worded]
    recurring = [column for column in worded if not headings.isdisjoint(column.uses)]
    if len(survey.unknown) > 1 and 2 * len(recurring) >= len(survey.unknown):
        yield ranks_in(headings_of(survey.unknown), "shape")


def ranks(survey: Survey) -> Iterator[Layout]:
    """Columns that hold the same names, and different ones within a row. Two of them may be pairs."""
    for columns in _sharing_words(survey):
        names = {name for column in columns for name in column.uses}
        if len(names) < min(3, len(columns)) or (names & words.LIKELY_YES and len(names) <= _FEW_ANSWERS):
            continue
        if pairs := _pairs(survey, columns):
            yield pairs
        elif differ_within_rows(columns[0], columns[1]):
            yield ranks_in(headings_of(columns), "shape")


def _pairs(survey: Survey, columns: list[Column]) -> Layout | None:
    if len(columns) > 3:
        return None
    for left, right in itertools.combinations(columns, 2):
        if not (left.is_full and right.is_full and differ_within_rows(left, right)):
            continue
        for winner in survey.unknown[:_MOST_COMPARED]:
            if winner not in (left, right) and names_a_side(winner, left, right):
                return pairs_in(left, right, winner, "shape")
    return None


def ticks(survey: Survey) -> Iterator[Layout]:
    """Columns that hold the same few words, of which one may approve."""
    for columns in _sharing_words(survey):
        answers = sum((column.uses for column in columns), Counter[str]())
        is_motion = answers.keys() <= words.ANSWERS
        if len(answers) <= _FEW_ANSWERS and not is_motion and not survey.yes:
            yes = answers.keys() if len(answers) == 1 else answers.keys() & words.LIKELY_YES
            if yes or columns[0].heading.question or not survey.is_form:
                yield dataclasses.replace(grid_of(headings_of(columns), "shape"), yes=frozenset(yes))


def _sharing_words(survey: Survey) -> Iterator[list[Column]]:
    worded = [column.heading for column in survey.unknown if column.is_worded]
    if survey.yes or len(worded) < 2 or _has_ranked_rows(survey):
        return
    for group in grouped(worded, lambda heading: heading.question or ""):
        columns = survey.of(group[:_MOST_COMPARED])
        sharing = [c for c in columns if share_names(c, [other for other in columns if other is not c])]
        sharing += [column for column in survey.of(group[_MOST_COMPARED:]) if share_names(column, sharing)]
        # Two questions of a form may have the same answers, and the user has chosen one.
        wanted = (survey.options.question or "").casefold()
        if len(sharing) > 1 and not any(column.heading.text.casefold() == wanted for column in sharing):
            yield sharing


def _has_ranked_rows(survey: Survey) -> bool:
    numeric = [column for column in survey.unknown if column.is_numeric]
    return len(numeric) > 1 and are_ranks(matrix(numeric))


def long(survey: Survey) -> Iterator[Layout]:
    """Two columns that repeat, but never together, beside a column of numbers."""
    known = [column for column in survey.headed(words.VOTER) if not survey.is_unknown(column)]
    columns = sorted(survey.unknown + known, key=lambda column: column.heading)[:_MOST_COMPARED]
    has_names = any(
        c.is_distinct and c.is_worded and c.heading.text not in words.COMMENT for c in survey.columns
    )
    if survey.only or has_names or (survey.is_form and not known) or _has_ranked_rows(survey):
        return
    keys = [column for column in columns if column.repeats and column.is_full and not column.holds_times]
    keys = [column for column in keys if not column.is_numeric or column.forms == {"whole"}]
    keys.sort(key=lambda column: column.is_numeric)
    for pair in itertools.combinations(keys, 2):
        values = [c for c in columns if c not in pair and c.is_numeric and not c.is_constant]
        if values and _is_key(survey, *pair):
            value = min(values, key=lambda column: column.counts_rows or column.holds_long_numbers)
            voter, item = sorted(pair, key=_seems_an_item)
            layout = Layout(
                "long", {voter.heading: "voter", item.heading: "item"}, value.heading.text, "shape"
            )
            yield layout.giving("value", [value.heading])
            return


def _is_key(survey: Survey, one: Column, other: Column) -> bool:
    """Marks repeat too, so numbers are a key only if they cross the other column densely."""
    if one.is_numeric or other.is_numeric:
        crossings = len(one.uses) * len(other.uses)
        is_narrow = sum(column.is_numeric and not column.is_label for column in survey.unknown) <= 3
        is_dense = is_narrow and 2 * survey.size >= crossings and survey.size >= _ENOUGH_ROWS
        if not (is_dense or survey.size == crossings):
            return False
    return rows_differ([one, other])


def _seems_an_item(column: Column) -> tuple[bool, ...]:
    parts = words.plain(column.heading.text).split()
    is_voter = any(part in words.VOTER or part == "from" for part in parts)
    is_item = any(part in words.ITEM or part == "to" for part in parts)
    return not is_voter, is_item, not column.holds_serials


def judges(survey: Survey) -> Iterator[Layout]:
    """Distinct names beside a single column of numbers."""
    for column in survey.free:
        if column.is_distinct and column.is_worded and not survey.is_form:
            yield from judges_of(survey, column, "shape")
            return
