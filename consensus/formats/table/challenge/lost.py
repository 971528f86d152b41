"""Is a column left out that holds a candidate, a rank or the weights?"""

import dataclasses
import re
from collections.abc import Sequence

import numpy as np

from consensus.core.notes import listed
from consensus.core.options import option
from consensus.formats.privacy import quoted
from consensus.formats.table import words
from consensus.formats.table.challenge.doubt import Doubt, roles_of, shown, weighing
from consensus.formats.table.layout import Layout
from consensus.formats.table.propose.named import names_a_side, pairs_in, ranks_in
from consensus.formats.table.shape import Column, are_ranks, matrix, rows_differ, share_names
from consensus.formats.table.survey import Survey, headings_of

_FEW_ANSWERS = 3


def candidates(survey: Survey, layout: Layout) -> Doubt | None:
    """A candidate may be called `Weight` or `Time`."""
    if not layout.is_bare_grid:
        return None
    grid = survey.of(layout.votes)
    beside = [c for c in survey.free if layout.roles.get(c.heading, "weight") == "weight" and c.heading.text]
    beside = [c for c in beside if c.heading.is_bookkeeping or c.heading.text in words.KNOWN]
    lost = [column for column in beside if _looks_like_votes(column, grid)]
    if not lost:
        return None
    likeliest = layout.giving("candidate", headings_of(lost))
    likeliest = dataclasses.replace(likeliest, roles=dict(sorted(likeliest.roles.items())))
    problem = f"{shown(headings_of(lost))} is headed like bookkeeping, but its cells look like votes"
    remedy = f"If it is no candidate, {option('ignore')} it, or give it a role with {option('columns')}."
    return Doubt(problem, remedy, likeliest, roles_of(survey, likeliest))


def _looks_like_votes(column: Column, grid: list[Column]) -> bool:
    heading = column.heading
    if heading.is_id or any(heading.text in known for known in (words.STATUS, words.FINISHED)):
        return False
    if "tick" in column.forms:
        return any("tick" in other.forms for other in grid)
    if not column.is_numeric or not any(other.has_votes for other in grid):
        return False
    values = matrix(grid)
    if are_ranks(values):
        return are_ranks(matrix([*grid, column]))
    lowest, highest = np.nanmin(values), np.nanmax(values)
    if heading < grid[0].heading or heading.text in words.DERIVED or column.counts_rows or highest <= 1:
        return False
    return bool(lowest <= np.nanmin(column.numbers) and np.nanmax(column.numbers) <= highest)


def marks(survey: Survey, layout: Layout) -> Doubt | None:
    """A candidate whose marks are all unknown words would vanish."""
    if not layout.is_bare_grid:
        return None
    grid = survey.of(layout.votes)
    has_ticks = bool(layout.yes) or any("tick" in column.forms for column in grid)
    first, last = grid[0].heading.position, grid[-1].heading.position
    lost = []
    for column in survey.unused(layout):
        if not survey.is_unknown(column) or not column.is_worded or column.heading.text.endswith("?"):
            continue
        if column.heading.text in words.KNOWN or column.heading.question or len(column.uses) > _FEW_ANSWERS:
            continue
        is_between = first < column.heading.position < last
        is_uniform = len(column.uses) == 1 and (column.is_full or column.uses.total() > 1)
        if is_between or (has_ticks and (is_uniform or share_names(column, grid))):
            lost.append(column)
    if not lost:
        return None
    texts = sorted({text for column in lost for text in column.texts if text.casefold() in column.uses})
    holds = listed([quoted(text) for text in texts])
    problem = f"{shown(headings_of(lost))} stands beside the candidates, and holds {holds}"
    marking = f"each word that approves with {option('yes')}" if has_ticks else f"gaps with {option('blank')}"
    remedy = (
        f"If it is no candidate, {option('ignore')} it. "
        f"If it is one, name all the candidates with {option('only')}, and {marking}."
    )
    return Doubt(problem, remedy, layout)


def numbers(survey: Survey, layout: Layout) -> Doubt | None:
    """Two columns of yes and no beside one of scores are sooner facts about people than their approvals."""
    if not layout.is_bare_grid or survey.is_form:
        return None
    if not any("tick" in column.forms for column in survey.of(layout.votes)):
        return None
    unused = [column for column in survey.unused(layout) if survey.is_unknown(column) and column.is_numeric]
    lost = [column for column in unused if not (column.is_label or column.counts_rows or column.is_constant)]
    lost = [column for column in lost if column.heading.text not in words.KNOWN]
    if not lost:
        return None
    problem = f"{shown(layout.votes)} would stand, and {shown(headings_of(lost))} would be left out"
    return Doubt(problem, f"If each row is a ballot, name the candidates with {option('only')}.", None)


def ranks(survey: Survey, layout: Layout) -> Doubt | None:
    """A rank under a misspelt or foreign heading would be left out."""
    if layout.form not in ("ranks", "choice") or layout.basis == "options":
        return None
    ranks = survey.of(layout.votes)
    others = [column for column in survey.unused(layout) if survey.is_unknown(column) and column.is_worded]
    if survey.options.question is not None:  # the rest may well be other questions
        others = [column for column in others if layout.form == "ranks" and not column.heading.rank]
    lost = [c for c in others if share_names(c, ranks) or (layout.form == "ranks" and _is_next(c, ranks))]
    numbers = [rank[0] for column in ranks if (rank := column.heading.rank)]
    has_hole = len(numbers) == len(ranks) and numbers != [*range(min(1, numbers[0]), numbers[-1] + 1)]
    if has_hole:
        start, stop = ranks[0].heading.position - numbers[0], ranks[-1].heading.position
        lost += [column for column in others if start < column.heading.position < stop and column not in lost]
    if not lost and not has_hole:
        return None
    likeliest = layout.turned_into(ranks_in(sorted(headings_of(ranks + lost)), "shape"))
    if len(ranks) == 2 and len(lost) == 1 and names_a_side(lost[0], *ranks):
        likeliest = layout.turned_into(pairs_in(ranks[0], ranks[1], lost[0], "shape"))
    if not lost:
        problem = f"the ranks are numbered {listed(list(map(str, numbers)))}, so one may be missing"
        return Doubt(problem, "", likeliest, roles_of(survey, likeliest), survey.table.line)
    problem = f"{shown(headings_of(lost))} may hold the candidates' names too, and would be left out"
    return Doubt(problem, f"If that is right, {option('ignore')} it.", likeliest, roles_of(survey, likeliest))


def _is_next(column: Column, ranks: Sequence[Column]) -> bool:
    """Whether it follows the last rank, and is headed in part like it or by the next number."""
    last = ranks[-1].heading
    if column.heading.position != last.position + 1 or column.heading.text.endswith("?"):
        return False
    parts, lasts = words.plain(column.heading.text).split(), words.plain(last.text).split()
    numbers = [*map(words.ordinal, parts), *map(int, re.findall(r"[0-9]{1,6}", column.heading.text))]
    return len(parts) <= len(lasts) + 1 and (len(ranks) + 1 in numbers or parts[-1:] == lasts[-1:])


def weights(survey: Survey, layout: Layout) -> Doubt | None:
    """Ballots that all differ may have been merged, and then a column of numbers counts them."""
    if layout.form in ("judges", "long") or layout.basis == "options" or layout.column("weight"):
        return None
    unused = [c for c in survey.unused(layout) if survey.is_unknown(c) and not c.heading.question]
    numeric = [column for column in unused if column.may_be_weights]
    found = [column for column in numeric if column.heading.text in words.LIKELY_WEIGHT]
    numeric = [column for column in numeric if not _says_otherwise(column.heading.text)]
    if numeric and not found and layout.form != "pairs" and not survey.is_form:
        groups = [column for column in survey.unused(layout) if column.repeats and column not in numeric]
        are_merged = rows_differ(survey.of(layout.votes) + groups)
        found = [column for column in numeric if are_merged or _is_skewed(column)]
    if not found:
        return None
    problem = f"{shown(headings_of(found))} may hold counts or stakes, and would be left out"
    remedy = f"If each row is one vote, {option('ignore')} it."
    return Doubt(problem, remedy, layout.giving("weight", [found[0].heading]), weighing(survey, found))


def _says_otherwise(heading: str) -> bool:
    is_known = heading in words.SCORE or heading in words.KNOWN
    return is_known or heading.endswith("?") or words.names_a_place(heading)


def _is_skewed(column: Column) -> bool:
    """Stakes differ widely and come in no order, even beside equal ballots."""
    numbers = column.numbers
    is_rising = (np.diff(numbers) > 0).all()
    return column.is_distinct and not is_rising and bool(numbers.max() > 10 * np.median(numbers))
