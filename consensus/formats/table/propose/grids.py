"""Finding a column for each candidate."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from consensus.formats.table import words
from consensus.formats.table.header import Heading, grouped, without_prefix
from consensus.formats.table.layout import Basis, Layout
from consensus.formats.table.shape import Column, are_ranks, matrix
from consensus.formats.table.survey import Survey, headings_of

_SURE_SEPARATORS = (" - ", "!!", "::")  # between a question and a candidate
_OTHER_SEPARATORS = (": ", ":", " | ", "|", "/", "_", ".", "-", " ")


def named(survey: Survey) -> Iterator[Layout]:
    """Grids whose columns name their question."""
    asked = [column.heading for column in survey.unknown if column.heading.question is not None]
    groups = grouped(asked, lambda heading: heading.question or "")
    groups = [group for group in groups if not all(heading.rank for heading in group)]
    is_alone = len(groups) == 1 and sum(column.has_votes for column in survey.unknown) < 2
    for group in groups:
        columns = [column for column in survey.of(group) if not _is_free_text(column)]
        has_votes = any((c.has_votes and not c.is_worded) or survey.has_ticks(c) for c in columns)
        is_a_ranking = (group[0].question or "") in words.RANK
        if columns and (has_votes or is_a_ranking) and (len(group) > 1 or is_alone):
            yield grid_of(headings_of(columns), "question")


def _is_free_text(column: Column) -> bool:
    is_other = column.heading.label.lower().startswith("other")
    return is_other and "word" in column.forms and not column.has_votes


def grid_of(headings: Sequence[Heading], basis: Basis) -> Layout:
    title = headings[0].question or f"{headings[0].text} to {headings[-1].text}"
    return Layout("grid", dict.fromkeys(headings, "candidate"), title, basis)


def chosen(survey: Survey) -> Iterator[Layout]:
    for group in grouped(headings_of(survey.only), lambda heading: heading.question or ""):
        yield grid_of(without_prefix(group), "options")


def bare(survey: Survey) -> Iterator[Layout]:
    """Grids under the candidates' names alone. One number makes a column part of the grid."""
    questions = Counter(column.heading.question for column in survey.unknown)
    free = [c for c in survey.unknown if not c.heading.question or questions[c.heading.question] == 1]
    free = [column for column in free if column.heading.text not in words.NO_CANDIDATE]
    marked = _with_marks(survey, free)
    if not marked:
        return
    # A candidate whom nobody marked has only gaps, or the words that do not approve.
    answers = {name for column in marked for name in column.uses} if survey.yes else set()
    unmarked = [column for column in free if not column.forms or column.uses.keys() <= answers]
    columns = [*{*marked, *(column for column in unmarked if not column.heading.text.endswith(("?", ":")))}]
    columns += _completing(survey, columns)
    # Here `Ash [Green]` is a name, and no question.
    headings = [Heading(h.position, h.text, h.text) for h in sorted(headings_of(columns))]
    if len(headings) > 1:
        yield from (grid_of(group, "headings") for group in _by_question(survey, headings))


def _with_marks(survey: Survey, columns: list[Column]) -> list[Column]:
    """Those with numbers, or else those with ticks."""
    ticked = [column for column in columns if survey.has_ticks(column)]
    if survey.yes:
        return ticked
    numeric = [column for column in columns if column.has_votes]
    ticked = [column for column in ticked if not column.has_votes]
    wanted = (survey.options.question or "").casefold()
    if any(c.heading.text.casefold() == wanted or c.heading.text in words.MOTION for c in ticked):
        ticked = [c for c in ticked if not c.uses.keys() <= words.ANSWERS]  # each is a question of its own
    if len(ticked) > 1 and sum(not column.is_label for column in numeric) < 2:
        # Beside ticks, one column of numbers is sooner an index or a count.
        return ticked + [column for column in numeric if column.uses.keys() <= {"0", "1"}]
    return numeric + ticked if not numeric or survey.options.kind == "approval" else numeric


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
