"""Does each column have the right role? One may stand among the votes that holds none, or be lost to them."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from consensus.core.notes import Note, listed
from consensus.core.numbers import Floats
from consensus.core.options import option
from consensus.formats.privacy import quoted
from consensus.formats.table import words
from consensus.formats.table.challenge.doubt import Doubt, Settled, roles_of, shown
from consensus.formats.table.layout import Layout
from consensus.formats.table.propose.named import names_a_side, pairs_in, ranks_in
from consensus.formats.table.shape import Column, are_ranks, matrix, rows_differ, share_names
from consensus.formats.table.survey import Survey, headings_of

_SURE_COUNT = 5  # rows that count 1, 2, 3, 4, 5 do so by no chance
_ENOUGH_MARKS = 6  # that ranks are not whole by chance
_MOST_TRIED = 60  # columns, each of which is left out in turn
_FEW_ANSWERS = 3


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
    if layout.form != "grid" or layout.basis != "headings":
        return None
    columns = survey.of(layout.votes)
    has_ticks = layout.kind == "approval" or any("tick" in column.forms for column in columns)
    empty = [] if has_ticks else _empty(survey, layout)
    filled = [column for column in columns if column.has_votes]
    strays = [] if are_ranks(matrix(filled)) else _misfits(survey, filled)
    rest = [column for column in filled if column not in strays]
    if not are_ranks(matrix(rest)):  # among scores, a candidate may well have none
        empty = [column for column in empty if column in (columns[0], columns[-1])]
    if not strays + empty or not rest:
        return None
    counts = [column for column in strays if _may_be_weights(survey, column)]
    weight = counts[:1] if layout.column("weight") is None else []
    ignored = [column for column in strays + empty if column not in weight]
    likeliest = layout.ignoring(headings_of(ignored)).giving("weight", headings_of(weight))
    reasons = [f"{shown([column.heading])} {_reason(column)}" for column in strays + empty]
    problem = f"{listed(reasons)}, and would stand as a candidate"
    remedy = f"If that is right, name all the candidates with {option('only')}."
    if any(column.holds_long_numbers and column.is_distinct for column in strays):
        remedy += f" If the rows are the candidates, give {option('columns', 'item=HEADING')}."
    return Doubt(problem, remedy, likeliest, _ignoring(survey, ignored) | _weighing(survey, weight))


def _empty(survey: Survey, layout: Layout) -> list[Column]:
    columns = [column for column in survey.of(layout.votes) if not any(column.texts)]
    cells = survey.rows(layout).cells if columns else None
    return [
        column for column in columns if cells is not None and not any(cells.column(column.heading).uses())
    ]


def _misfits(survey: Survey, columns: list[Column]) -> list[Column]:
    """The columns without which the ranks are whole, or else those that are off the others' scale."""
    if len(columns) < 3:
        return []
    large = _off_the_scale(columns)
    if are_ranks(matrix([column for column in columns if column not in large])):
        return large
    columns = [column for column in columns if column not in large]
    values = matrix(columns)
    for place, column in enumerate(columns[:_MOST_TRIED]):
        rest = np.delete(values, place, axis=1)
        is_out_of_range = np.nanmax(column.numbers) > len(columns) and survey.options.best != "high"
        is_telling = is_out_of_range or column.counts_rows or (rest.size >= _ENOUGH_MARKS and len(rest) > 2)
        if is_telling and rest.shape[1] > 1 and are_ranks(rest):
            return [*large, column]
    if columns[0] is survey.columns[0] and columns[0].counts_rows and survey.size > 2:
        return [*large, columns[0]]
    beyond = [column for column in columns if np.nanmax(column.numbers) > len(columns)]
    rest = matrix([column for column in columns if column not in beyond])
    if len(beyond) == 1 and survey.options.best != "high" and rest.size >= _ENOUGH_MARKS:
        return large + beyond if are_ranks(rest, ties=True) else large
    return large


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


def _ignoring(survey: Survey, columns: Sequence[Column]) -> dict[str, str | list[str]]:
    return {"ignore": [survey.table.reference(column.heading) for column in columns]} if columns else {}


def _weighing(survey: Survey, columns: Sequence[Column]) -> dict[str, str | list[str]]:
    return {"columns": [f"weight={survey.table.reference(columns[0].heading)}"]} if columns else {}


def among_judges(survey: Survey, layout: Layout) -> Doubt | None:
    """Facts about the candidates would outvote their judges."""
    if layout.form != "judges" or layout.basis == "options":
        return None
    vouched = survey.table.find(survey.options.lower_is_better)
    judges = survey.of(layout.columns("judge"))
    suspects = [c for c in judges if c.heading not in vouched and c.heading.text not in words.ONE_JUDGE]
    facts = [column for column in suspects if words.is_fact(column.heading.text)]
    for looks_odd in (_is_label, _is_flag):
        odd = [column for column in judges if looks_odd(column)]
        if len(odd) < len(judges) and not _all_are_ranks(layout, judges):
            facts += [column for column in odd if column in suspects and column not in facts]
    facts += [column for column in _summaries(judges) if column in suspects and column not in facts]
    if not facts or len(facts) == len(judges):
        return None
    problem = f"{shown(headings_of(facts))} may describe the candidates, and would vote as a judge"
    remedy = f"If that is right, name all the judges with {option('only')}."
    return Doubt(problem, remedy, layout.ignoring(headings_of(facts)), _ignoring(survey, facts))


def _is_label(column: Column) -> bool:
    is_index = column.counts_rows and len(column.texts) > 2
    return is_index or column.holds_years or (column.holds_long_numbers and column.is_full)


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
        if (
            is_summary(values[:, place], others.T)
            and (np.fmax.reduce(others, axis=1) > np.fmin.reduce(others, axis=1)).any()
        ):
            found.append(judges[place])
    return found


def is_summary(totals: Floats, parts: Floats) -> bool:
    """Whether each of the totals is the sum of its column of parts, or each is the mean, once rounded."""
    given = ~np.isnan(totals)
    sums, sizes = np.nansum(parts, axis=0), np.maximum(1, (~np.isnan(parts)).sum(axis=0))
    decimals = next(
        (places for places in range(1, 7) if (np.round(totals, places) == totals)[given].all()), 7
    )
    return bool(given.any()) and any(
        np.allclose(totals[given], wanted[given], rtol=0, atol=0.51 * 10.0**-decimals)
        for wanted in (sums, sums / sizes)
    )


def among_ranks(survey: Survey, layout: Layout) -> Doubt | None:
    """With no header, a first column of counts or of voters would be taken for first choices."""
    if survey.options.header != "none" or layout.basis == "options" or len(layout.votes) < 2:
        return None
    first, *others = survey.of(layout.votes)
    if share_names(first, others):
        return None
    remedy = f"If it holds first choices, give each rank its role, with {option('columns', 'rank=#1')}."
    rest = layout.ignoring([first.heading])
    if first.is_numeric and not all(column.is_numeric for column in others if column.uses):
        if _may_be_weights(survey, first):
            likeliest = rest.giving("weight", [first.heading])
            return Doubt(
                "the first column holds numbers among names", remedy, likeliest, _weighing(survey, [first])
            )
    elif not first.is_private and not (first.is_distinct and survey.size > len(others)):
        return None
    return Doubt("the first column differs in every row", remedy, rest, _ignoring(survey, [first]))


def lost_candidates(survey: Survey, layout: Layout) -> Doubt | None:
    """A candidate may be called `Weight` or `Time`."""
    if layout.form != "grid" or layout.basis != "headings":
        return None
    grid = survey.of(layout.votes)
    voters = layout.columns("voter")
    beside = [c for c in survey.free if c not in grid and c.heading not in voters and c.heading.text]
    beside = [
        column for column in beside if not survey.is_unknown(column) or column.heading.text in words.KNOWN
    ]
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
    is_on_scale = (
        np.nanmin(values) <= np.nanmin(column.numbers) <= np.nanmax(column.numbers) <= np.nanmax(values)
    )
    is_summed = heading.text in words.DERIVED or column.counts_rows or np.nanmax(values) <= 1
    return bool(is_on_scale) and grid[0].heading < heading and not is_summed


def lost_marks(survey: Survey, layout: Layout) -> Doubt | None:
    """A candidate whose marks are all unknown words would vanish."""
    if layout.form != "grid" or layout.basis != "headings":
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
    problem = (
        f"{shown(headings_of(lost))} stands beside the candidates, and holds {listed([*map(quoted, texts)])}"
    )
    naming = (
        f"name every word that approves with {option('yes')}" if has_ticks else f"{option('blank')} its words"
    )
    remedy = f"If it is no candidate, {option('ignore')} it. If it is one, {naming}"
    return Doubt(problem, f"{remedy}, and name all the candidates with {option('only')}.", layout)


def lost_ranks(survey: Survey, layout: Layout) -> Doubt | None:
    """A rank under a misspelt or foreign heading would be left out."""
    if layout.form not in ("ranks", "choice") or layout.basis == "options":
        return None
    ranks = survey.of(layout.votes)
    others = [column for column in survey.unused(layout) if survey.is_unknown(column) and column.is_worded]
    if survey.options.question is not None:  # the rest may well be other questions
        others = [column for column in others if layout.form == "ranks" and not column.heading.rank]
    lost = [column for column in others if share_names(column, ranks)]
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


def lost_weights(survey: Survey, layout: Layout) -> Doubt | None:
    """Ballots that all differ may have been merged, and then a column of numbers counts them."""
    if layout.form in ("judges", "long") or layout.basis == "options" or layout.column("weight"):
        return None
    unused = [c for c in survey.unused(layout) if survey.is_unknown(c) and not c.heading.question]
    numeric = [column for column in unused if _may_be_weights(survey, column)]
    found = [column for column in numeric if column.heading.text in words.LIKELY_WEIGHT]
    if numeric and not found and layout.form != "pairs" and not survey.is_form:
        groups = [column for column in survey.unused(layout) if column.repeats and column not in numeric]
        if rows_differ(survey.of(layout.votes) + groups):
            found = [c for c in numeric if c.heading.text not in words.KNOWN and c.heading.text[-1] != "?"]
    if not found:
        return None
    problem = f"{shown(headings_of(found))} may hold counts or stakes, and would be left out"
    remedy = f"If each row is one vote, {option('ignore')} it."
    return Doubt(problem, remedy, layout.giving("weight", [found[0].heading]), _weighing(survey, found))


def _may_be_weights(survey: Survey, column: Column) -> bool:
    if not (column.is_numeric and column.is_full) or np.nanmin(column.numbers) < 0 or column.holds_years:
        return False
    if column.heading.text in words.LIKELY_WEIGHT:
        return True
    is_id = column.holds_long_numbers and survey.size >= _SURE_COUNT
    return not (is_id or column.counts_rows or set(column.uses) == {"1"} or not np.nanmax(column.numbers))
