"""A row for each voter and a column for each candidate: forms, CIVS and 0/1 approvals."""

from collections.abc import Iterator, Sequence

import numpy as np

from consensus.core.errors import InputError
from consensus.core.numbers import Flags, Floats
from consensus.formats.options import Options, Parsed
from consensus.formats.table import scoring, words
from consensus.formats.table.cells import Table
from consensus.formats.table.header import Heading, without_prefix
from consensus.formats.table.marks import NUMBERS, RANKS, Form, forms_in, mark, marks_of
from consensus.formats.table.questions import Question, grouped
from consensus.formats.table.responses import about_rows, responses

VOTES = frozenset({*NUMBERS, *RANKS, "best"})
_LAYOUT = "a column for each candidate"
_UNANSWERED = -99  # Qualtrics' code
_LOWEST_OF_A_SHORT_SCALE = -10


def forms_by_column(table: Table, headings: Sequence[Heading]) -> dict[Heading, frozenset[Form]]:
    if not headings:
        return {}
    cells = table.cells(list(dict.fromkeys([*headings, *about_rows(table.headings)])))
    return {heading: forms_in(cells.column(heading)) for heading in headings}


def find(table: Table, options: Options) -> Iterator[Question]:
    """Grids whose columns name their question."""
    asked = [
        heading for heading in table.headings if heading.question is not None and not heading.is_bookkeeping
    ]
    groups = grouped(asked, lambda heading: heading.question or "")
    groups = [group for group in groups if not all(heading.rank for heading in group)]
    headings = [heading for group in groups for heading in group]
    forms = forms_by_column(table, headings)
    for group in groups:
        title = group[0].question or ""
        has_votes = title in words.RANK or any(forms[heading] & {*VOTES, "tick"} for heading in group)
        if has_votes and (group[1:] or not headings[1:]):
            yield Question(title, _LAYOUT, [h for h in group if not _is_free_text(h, forms[h])], _read)


def _is_free_text(heading: Heading, forms: frozenset[Form]) -> bool:
    return heading.label.lower().startswith("other") and "word" in forms and not forms & VOTES


def find_bare(table: Table, options: Options) -> Iterator[Question]:
    """Grids under the candidates' names alone. One number makes a column part of the grid."""
    headings = [h for h in table.headings if not (h.is_bookkeeping or h.text in words.DERIVED or h.question)]
    headings = [heading for heading in headings if heading.text not in words.PERSONAL]
    forms = forms_by_column(table, [heading for heading in headings if heading.text not in words.VOTER])
    marked = {heading for heading in forms if forms[heading] & VOTES}
    if not marked or options.kind == "approval":
        marked |= {heading for heading in forms if "tick" in forms[heading]}
    unmarked = {h for h in forms if forms[h] <= {"gap", "unseen"} and not h.text.endswith(("?", ":"))}
    columns = sorted(marked | unmarked)
    if not marked or len(columns) < 2:
        return
    # Between two candidates, `Progress` is a third and no bookkeeping.
    between = [h for h in table.headings if columns[0] < h < columns[-1] and h.text in words.CLERICAL]
    columns = sorted(columns + [h for h, found in forms_by_column(table, between).items() if found & VOTES])
    if options.voters is None:
        _check_rows_are_voters(table, sorted(forms.keys() - marked - unmarked))
    groups = grouped(columns, lambda heading: heading.text.partition(" - ")[0])
    for group in map(without_prefix, groups if all(group[1:] for group in groups) else [columns]):
        yield Question(group[0].question or f"{group[0].text} to {group[-1].text}", _LAYOUT, group, _read)


def _check_rows_are_voters(table: Table, beside: Sequence[Heading]) -> None:
    """A column of items that all differ may be what the numbers judge."""
    for heading in beside:
        if heading.text in words.ITEM and max(table.cells([heading]).uses().values()) == 1:
            problem = f"each row could be a voter, or the '{heading.text}' that is judged"
            raise InputError(problem, "Say --voters rows or --voters columns.", line=table.line)


def _read(table: Table, question: Question, options: Options) -> Parsed:
    names = [heading.label for heading in question.headings]
    _check_names(table, question.headings, options)
    rows = responses(table, question.headings)
    marks = marks_of(rows.cells)
    unanswered = _unanswered(marks.values)
    marks.values[unanswered] = np.nan
    notes = rows.notes + rows.note("unanswered", unanswered, "-99 is a gap, on {}.")
    votes = scoring.Votes.in_matrix(marks.values)
    if scoring.approves(rows.cells, marks, question.title, options):
        return Parsed(scoring.approvals(names, votes, rows.weights).noting(*notes))

    scale = scoring.Scale(question.title, marks.forms)
    profile = scoring.rankings(names, votes, rows.weights, scale, options)
    if marks.forms & RANKS:
        notes += rows.skipped_ranks(_skips(marks.values))
    if "ordinals" in marks.forms:
        twice = rows.cells.mapped(lambda text: mark(text).form == "ordinals", np.bool_)
        notes += rows.note("repeats", twice, "{} gave a candidate two ranks; the better one counts.")
    return Parsed(profile.noting(*notes))


def _unanswered(values: Floats) -> Flags:
    """On a scale that reaches far below 0, such as from -100 to 100, -99 is a score like any other."""
    coded: Flags = values == _UNANSWERED
    return coded & ~((values < _LOWEST_OF_A_SHORT_SCALE) & ~coded).any()


def _check_names(table: Table, headings: Sequence[Heading], options: Options) -> None:
    for group in grouped(headings, lambda heading: heading.label):
        if len(group) > 1:
            problem = f"two columns are called '{group[0].label}'"
            raise InputError(problem, "Rename or delete one. Is the header missing?", line=table.line)
    if options.voters is None and all(mark(heading.text).form in VOTES for heading in headings):
        remedy = (
            "Add a first row with the candidates' names. If the numbers are their names, say --voters rows."
        )
        raise InputError(
            "the first row holds only numbers, so there may be no header", remedy, line=table.line
        )


def _skips(ranks: Floats) -> Flags:
    """Each rank that neither follows the one before nor counts the candidates above it."""
    ordered = np.sort(ranks, axis=1)
    steps = np.diff(ordered, axis=1, prepend=0)
    return (steps > 1) & (ordered > np.arange(1, ranks.shape[1] + 1))
