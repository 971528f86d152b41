"""Does a column stand among the votes that holds none?"""

from collections.abc import Sequence

import numpy as np

from consensus.core.notes import Note, listed
from consensus.core.options import option
from consensus.formats.table import words
from consensus.formats.table.challenge.doubt import Doubt, Settled, ignoring, shown, weighing
from consensus.formats.table.layout import Layout
from consensus.formats.table.shape import Column, are_ranks, is_summary, matrix, share_names
from consensus.formats.table.survey import Survey, headings_of

_SURE_COUNT = 5  # rows that count 1, 2, 3, 4, 5 do so by no chance
_ENOUGH_MARKS = 6  # that ranks are not whole by chance
_MOST_TRIED = 60  # columns, each of which is left out in turn


def row_numbers(survey: Survey, layout: Layout) -> Settled | None:
    """A column that only counts the rows."""
    if layout.form not in ("grid", "judges") or layout.basis == "options" or survey.size < _SURE_COUNT:
        return None
    columns = survey.of(layout.columns("candidate", "judge"))
    counting = [column for column in columns if column.counts_rows and not column.heading.question]
    if not counting or len(counting) == len(columns) or _all_are_ranks(layout, columns):
        return None
    where = listed([f"#{column.heading.position + 1}" for column in counting])
    note = Note("row-numbers", f"The column {where} only counts the rows, and is ignored.")
    return Settled(layout.ignoring(headings_of(counting)), note)


def _all_are_ranks(layout: Layout, columns: Sequence[Column]) -> bool:
    values = matrix(columns)
    return are_ranks(values) if layout.form == "grid" else are_ranks(values.T, ties=True)


def among_candidates(survey: Survey, layout: Layout) -> Doubt | None:
    """An index, a year, an id or a count would stand for election."""
    if not layout.is_bare_grid:
        return None
    columns = survey.of(layout.votes)
    has_ticks = layout.kind == "approval" or any("tick" in column.forms for column in columns)
    empty = [] if has_ticks else _empty(survey, layout)
    filled = [column for column in columns if column.has_votes]
    strays = [] if are_ranks(matrix(filled)) else _misfits(survey, filled)
    rest = [column for column in filled if column not in strays]
    are_whole = are_ranks(matrix(rest))
    if not are_whole:  # among scores, a candidate may well have none
        empty = [column for column in empty if column in (columns[0], columns[-1])]
    if not strays + empty or not rest:
        return None
    counts = [column for column in strays if column.may_be_weights]
    weight = counts[:1] if layout.column("weight") is None else []
    ignored = [column for column in strays + empty if column not in weight]
    likeliest = layout.ignoring(headings_of(ignored)).giving("weight", headings_of(weight))
    reasons = [f"{shown([column.heading])} {_reason(column)}" for column in strays + empty]
    problem = f"{listed(reasons)}, and would stand as a candidate"
    remedy = f"If that is right, name all the candidates with {option('only')}."
    if not are_whole and any(column.is_distinct for column in strays):
        remedy += f" If the rows are the candidates, give {option('columns', 'item=HEADING')}."
    return Doubt(problem, remedy, likeliest, ignoring(survey, ignored) | weighing(survey, weight))


def _empty(survey: Survey, layout: Layout) -> list[Column]:
    columns = [column for column in survey.of(layout.votes) if not any(column.texts)]
    return [column for column in columns if not any(survey.rows(layout).cells.column(column.heading).uses())]


def _misfits(survey: Survey, columns: list[Column]) -> list[Column]:
    """The columns without which the ranks are whole, or else those that are off the others' scale."""
    if len(columns) < 3:
        return []
    large = _off_the_scale(columns)
    rest = [column for column in columns if column not in large]
    return large if are_ranks(matrix(rest)) else large + _spoiling(survey, rest)


def _spoiling(survey: Survey, columns: list[Column]) -> list[Column]:
    """The one column, if any, that stops the others from being ranks."""
    values = matrix(columns)
    may_be_ranks = survey.options.best != "high"
    beyond = [column for column in columns if may_be_ranks and np.nanmax(column.numbers) > len(columns)]
    has_enough = values.size - len(values) >= _ENOUGH_MARKS
    for place, column in enumerate(columns[:_MOST_TRIED] if len(columns) > 2 else []):
        rest = np.delete(values, place, axis=1)
        is_telling = column in beyond or column.counts_rows or (has_enough and len(values) > 2)
        if is_telling and are_ranks(rest, ties=has_enough and beyond == [column]):
            return [column]
    is_index = columns[0] is survey.columns[0] and columns[0].counts_rows and survey.size > 2
    return columns[:1] if is_index else []


def _off_the_scale(columns: list[Column]) -> list[Column]:
    """Those whose usual number is far above the greatest of most others."""
    totals = np.nansum(matrix(columns), axis=1)
    if len(totals) > 1 and (totals == totals[0]).all() and not any(c.is_constant for c in columns):
        return []  # each voter shares out so many points
    tops = sorted(np.nanmax(np.abs(column.numbers)) for column in columns)
    usual = tops[(len(tops) - 1) // 2]
    return [
        column
        for column in columns
        if np.nanquantile(column.numbers, 0.25, method="lower") > usual
        and np.nanmax(column.numbers) > max(10, 3 * usual)
    ]


def _reason(column: Column) -> str:
    if not any(column.texts):
        return "is empty"
    if column.counts_rows:
        return "counts the rows"
    if column.is_constant:
        return "holds one value"
    return "holds long numbers" if column.holds_long_numbers else "does not fit the marks beside it"


def among_judges(survey: Survey, layout: Layout) -> Doubt | None:
    """Facts about the candidates would outvote their judges."""
    if layout.form != "judges" or layout.basis == "options":
        return None
    vouched = survey.table.find(survey.options.lower_is_better)
    judges = survey.of(layout.columns("judge"))
    suspects = {c for c in judges if c.heading not in vouched and c.heading.text not in words.ONE_JUDGE}
    found = {column for column in judges if words.is_fact(column.heading.text)}.union(_summaries(judges))
    for odd in ([column for column in judges if column.is_label], list(filter(_is_flag, judges))):
        if 0 < len(odd) < len(judges) and not _all_are_ranks(layout, judges):
            found.update(odd)
    facts = [column for column in judges if column in found and column in suspects]
    if not facts or len(facts) == len(judges):
        return None
    problem = f"{shown(headings_of(facts))} may describe the candidates, and would vote as a judge"
    remedy = f"If that is right, name all the judges with {option('only')}."
    return Doubt(problem, remedy, layout.ignoring(headings_of(facts)), ignoring(survey, facts))


def _is_flag(column: Column) -> bool:
    return len(column.texts) > 3 and column.is_full and column.uses.keys() <= {"0", "1"}


def _summaries(judges: list[Column]) -> list[Column]:
    """A first or last column that is the sum or the mean of the others."""
    if len(judges) < 3 or len(judges[0].texts) < 3:
        return []
    values = matrix(judges)
    found = []
    for place in (0, -1):
        others = np.delete(values, place, axis=1)
        others_differ = (np.fmax.reduce(others, axis=1) > np.fmin.reduce(others, axis=1)).any()
        if others_differ and is_summary(values[:, place], others.T):
            found.append(judges[place])
    return found


def among_ranks(survey: Survey, layout: Layout) -> Doubt | None:
    """With no header, a column of counts, scores or voters would be taken for a rank."""
    if survey.options.header != "none" or layout.basis == "options" or len(layout.columns("rank")) < 2:
        return None
    columns = survey.of(layout.votes)
    remedy = f"Give each column its role by number, such as {option('columns', 'rank=#2')}."
    named = [column for column in columns if "word" in column.forms]
    numeric = [column for column in columns if named and column.is_numeric and not share_names(column, named)]
    if numeric:
        problem = f"{shown(headings_of(numeric))} holds numbers among names"
        if len(numeric) > 1 or (len(named) > 1 and not share_names(named[-1], named[:-1])):
            return Doubt(problem, remedy, None)
        if numeric[0].may_be_weights:
            weighed = layout.giving("weight", [numeric[0].heading])
            return Doubt(problem, remedy, weighed, weighing(survey, numeric))
        return Doubt(problem, remedy, layout.ignoring([numeric[0].heading]), ignoring(survey, numeric))
    first, *others = columns
    if share_names(first, others) or not (first.is_private or (first.is_distinct and survey.size > 2)):
        return None
    rest = layout.ignoring([first.heading])
    return Doubt("the first column differs in every row", remedy, rest, ignoring(survey, [first]))
