"""Who gave whom which mark. A grid, judges' columns and a long table all come down to `Marked`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.core.notes import Note, listed
from consensus.core.numbers import Flags, Floats, Ints
from consensus.core.options import option
from consensus.formats.named import spelled
from consensus.formats.options import Options
from consensus.formats.privacy import quoted
from consensus.formats.table.ballots.attributes import numbered
from consensus.formats.table.ballots.ranks import skips_closed, too_many_skips
from consensus.formats.table.ballots.rows import Rows, superseded
from consensus.formats.table.cells import Cells
from consensus.formats.table.header import grouped
from consensus.formats.table.layout import Layout
from consensus.formats.table.marks import RANKS, Form, Marks, mark, marks_of
from consensus.formats.table.shape import skipped_ranks
from consensus.profile.criteria import Criteria
from consensus.profile.weights import Weights, exact_weights

_UNANSWERED = -99  # Qualtrics' code
_LOWEST_OF_A_SHORT_SCALE = -10


class Marked(NamedTuple):
    """Voter `voters[i]` gives candidate `names[items[i]]` the mark `values[i]`.

    `judges` are the voters' names, if they have any. They must reach no note and no result.
    """

    names: Sequence[str]
    voters: Ints
    items: Ints
    values: Floats
    weights: Weights
    forms: frozenset[Form]
    judges: Sequence[str] = ()
    notes: Sequence[Note] = ()
    parts: Floats | None = None  # of each value, a column for each criterion

    @classmethod
    def in_matrix(cls, names: Sequence[str], marks: Marks, weights: Weights) -> "Marked":
        """From a row for each voter."""
        given = ~np.isnan(marks.values)
        voters, items = np.nonzero(given)
        return cls(names, voters, items, marks.values[given], weights, marks.forms)

    @property
    def starts(self) -> Ints:
        """Where each voter's marks start, once they are sorted by voter."""
        return np.concatenate([[0], np.cumsum(np.bincount(self.voters, minlength=len(self.weights.counts)))])

    def keeping(self, kept: Flags | Ints) -> "Marked":
        parts = None if self.parts is None else self.parts[kept]
        return self._replace(
            voters=self.voters[kept], items=self.items[kept], values=self.values[kept], parts=parts
        )


def marked_in(rows: Rows, layout: Layout, options: Options) -> Marked:
    return {"grid": _grid, "judges": _judges, "long": _long}[layout.form](rows, layout, options)


def _marks(cells: Cells, layout: Layout) -> Marks:
    cells = cells.blanking(layout.blanks)
    if layout.yes:
        return Marks(
            cells.mapped(lambda text: text.casefold() in layout.yes, np.float64), frozenset({"tick"})
        )
    marks = marks_of(cells)
    approves = layout.kind == "approval" or "tick" in marks.forms
    if approves and (wrong := (marks.values != 0) & (marks.values != 1) & ~np.isnan(marks.values)).any():
        remedy = f"Correct the cell. To approve each voter's best, use {option('approve_top')}."
        raise cells.error(wrong, "an approval must be 1, 0 or empty", remedy)
    return marks


def _grid(rows: Rows, layout: Layout, options: Options) -> Marked:
    for group in grouped(layout.votes, lambda heading: heading.label):
        if len(group) > 1 or not group[0].label:
            problem = f"two columns are called '{group[0].label}'" if group[1:] else "a column has no name"
            raise InputError(problem, "Rename or delete one. Is the header missing?")
    cells = rows.cells.columns(layout.votes)
    marks = _marks(cells, layout)
    values = marks.values
    unanswered = values == _UNANSWERED
    notes = []
    # On a scale that reaches far below 0, such as from -100 to 100, -99 is a score like any other.
    if not ((values < _LOWEST_OF_A_SHORT_SCALE) & ~unanswered).any():
        values[unanswered] = np.nan
        notes += rows.note("unanswered", unanswered, "-99 is a gap, on {}.")
    if options.max_skips is not None:
        ended = skipped_ranks(values) > options.max_skips
        lost = values >= np.where(ended, np.sort(values, axis=1), np.inf).min(axis=1, keepdims=True)
        values[lost] = np.nan
        notes += too_many_skips(rows, lost, options.max_skips)
    if marks.forms & RANKS:
        notes += skips_closed(rows, skipped_ranks(values) > 0)
    if "ordinals" in marks.forms:
        twice = cells.mapped(lambda text: mark(text).form == "ordinals", np.bool_)
        notes += rows.note("repeats", twice, "{} gave a candidate two ranks; the better one counts.")
    names = [heading.label for heading in layout.votes]
    return Marked.in_matrix(names, marks, rows.weights)._replace(notes=notes)


def _judges(rows: Rows, layout: Layout, options: Options) -> Marked:
    column, judges = rows.cells.columns(layout.columns("item")), layout.columns("judge")
    names, lines = column.as_texts(), dict[str, int]()
    for name, line in zip(names, column.lines.tolist(), strict=True):
        if not name:
            problem = f"the row has no name in the column '{column.headings[0].shown}'"
            raise InputError(problem, "Name its candidate, or delete it.", line=line)
        if lines.setdefault(name, line) != line:
            remedy = (
                f"Keep one row for each candidate. If each row is a voter, say {option('voters', 'rows')}."
            )
            raise InputError(f"{quoted(name)} is also on line {lines[name]}", remedy, line=line)
    values, forms = _marks(rows.cells.columns(judges), layout)
    marked = Marked.in_matrix(names, Marks(values.T, forms), exact_weights(None, len(judges)))
    return marked._replace(judges=[judge.text for judge in judges])


def _long(rows: Rows, layout: Layout, options: Options) -> Marked:
    if not len(rows.cells):
        raise InputError("there are no ballots", "Check that the file is complete.")
    keys = rows.cells.columns(layout.columns("voter") + layout.columns("item", "criterion"))
    if (missing := keys.mapped(lambda text: not text, np.bool_)).any():
        raise keys.error(missing, "the cell is empty", "Give each row its voter and its candidate.")
    voters, judges = np.zeros(len(keys), np.int64), [""]
    for heading in layout.columns("voter"):
        voters, judges = numbered(keys.column(heading))
    item_column = keys.columns(layout.columns("item"))
    names, numbers, notes = spelled(item_column.uses())
    items = item_column.mapped(numbers.__getitem__, np.int64)[:, 0]

    if layout.column("value") is not None:
        values, forms = _marks(rows.cells.columns(layout.columns("value")), layout)
    elif options.ballots == "approval":
        values, forms = np.ones((len(keys), 1)), frozenset()
    else:
        remedy = (
            f"If each row is an approval, say {option('ballots', 'approval')}. "
            f"Otherwise name their column, with {option('columns', 'value=HEADING')}."
        )
        raise InputError("the rows give no rank or score", remedy)
    marked = Marked(names, voters, items, values[:, 0], _voters_weights(rows, voters), forms, judges, notes)
    if options.criteria is not None and layout.column("criterion") is not None:
        marked = _by_criterion(marked, keys.columns(layout.columns("item", "criterion")), options.criteria)
    else:
        _check_once(item_column, voters * len(names) + items)
        marked = marked._replace(parts=None if options.criteria is None else values)
    if options.criteria is not None and marked.parts is not None:
        marked = marked._replace(values=options.criteria.combined(marked.parts))
    return marked.keeping(~np.isnan(marked.values))


def _by_criterion(marked: Marked, keys: Cells, criteria: Criteria) -> Marked:
    """A row for each voter, candidate and criterion becomes one with a column for each criterion."""
    item_column, naming = map(keys.column, keys.headings)
    numbers, known = numbered(naming)
    pairs = marked.voters * len(marked.names) + marked.items
    _check_once(item_column, pairs * len(known) + numbers)
    _, first_rows, reviews = np.unique(pairs, return_index=True, return_inverse=True)
    wanted = Roster(known, "criterion").numbers(criteria.names)
    parts = np.full((len(first_rows), len(wanted)), np.nan)
    for column, number in enumerate(wanted):
        parts[reviews[numbers == number], column] = marked.values[numbers == number]
    notes = list(marked.notes)
    if others := [name for number, name in enumerate(known) if number not in wanted]:
        notes.append(Note("other-criteria", f"Criteria that do not count: {listed(others)}."))
    return marked.keeping(first_rows)._replace(parts=parts, notes=notes)


def _check_once(items: Cells, pairs: Ints) -> None:
    """A second row may be a slip, a revision or another criterion, and only the user knows which."""
    if np.count_nonzero(np.diff(np.sort(pairs))) < len(pairs) - 1:
        row = superseded(pairs, "first").argmax()
        name, line = quoted(items.texts[items.codes[row, 0]]), items.lines[(pairs == pairs[row]).argmax()]
        remedy = f"Keep one row for each voter and candidate, or say {option('repeats', 'last')}."
        raise InputError(f"the voter also has {name} on line {line}", remedy, line=int(items.lines[row]))


def _voters_weights(rows: Rows, voters: Ints) -> Weights:
    first_rows = np.zeros(int(voters.max(initial=0)) + 1, np.int64)
    first_rows[voters[::-1]] = np.arange(len(voters))[::-1]
    counts, lines = rows.weights.counts[first_rows], rows.cells.lines
    for row in np.flatnonzero(counts[voters] != rows.weights.counts)[:1]:
        problem = f"the voter has another weight on line {lines[first_rows[voters[row]]]}"
        raise InputError(problem, "Give all of a voter's rows one weight.", line=int(lines[row]))
    return Weights(counts, rows.weights.scale)
