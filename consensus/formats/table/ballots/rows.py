"""Which rows of a table count, and what each weighs."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.core.notes import Note, counted
from consensus.core.numbers import Flags, Ints, Number, ratio
from consensus.core.options import option
from consensus.formats.options import Options, Repeats
from consensus.formats.table import roll, words
from consensus.formats.table.cells import Cells, Table
from consensus.formats.table.header import Heading
from consensus.formats.table.layout import Layout
from consensus.formats.table.marks import exact
from consensus.profile.provenance import Turnout
from consensus.profile.weights import Weights, exact_weights, over_one_scale

NO_ID = -1

_PREVIEWS = ("survey preview", "survey test", "preview", "test")
_PREVIEW_CODES = ("1", "2")  # under Response Type, where choices are exported as numbers
_UNFINISHED = ("", "0", "false", "no")


class Rows(NamedTuple):
    cells: Cells
    weights: Weights
    are_stakes: bool  # each weight is one voter's own
    turnout: Turnout | None
    notes: list[Note]

    def weight_of(self, rows: Flags) -> Number:
        return ratio(int(self.weights.counts[rows].sum()), self.weights.scale)

    def note(self, code: str, cells: Flags, text: str) -> list[Note]:
        """A note that counts, at its `{}`, the ballots that have any of these cells."""
        weight = self.weight_of(np.logical_or.reduce(cells, axis=1))
        return [Note(code, text.format(counted(weight, "ballot")))] if weight else []


def responses(table: Table, layout: Layout, options: Options) -> Cells:
    """The layout's columns, and those that say how a response went, without previews and totals."""
    about = [heading for heading in _about_responses(table, options) if heading not in layout.roles]
    cells = table.cells([*layout.roles, *about], layout.namesakes)
    skipped = _previews(cells, about) | np.isin(cells.lines, list(layout.totals))
    return cells.rows(~skipped) if skipped.any() else cells


def _about_responses(table: Table, options: Options) -> list[Heading]:
    ignored = table.find(options.ignore)
    headings = [h for h in table.headings if h.text in words.STATUS or h.text in words.FINISHED]
    return [heading for heading in headings if heading not in ignored]


def _previews(cells: Cells, about: Sequence[Heading]) -> Flags:
    previews = np.zeros(len(cells), np.bool_)
    for heading in about:
        if heading.text in words.STATUS:
            has_codes = folded(heading.text) == "response type"
            previews |= _among(cells.column(heading), _PREVIEWS + _PREVIEW_CODES if has_codes else _PREVIEWS)
    return previews


def counted_rows(table: Table, layout: Layout, options: Options) -> Rows:
    cells = responses(table, layout, options)
    notes = []
    if previews := len(table.cells(cells.headings, layout.namesakes)) - len(cells) - len(layout.totals):
        notes.append(Note("previews", f"Skipped {counted(previews, 'survey preview')}."))
    cells, turnout = _entitled(cells, layout, options)
    if turnout is not None:
        notes += _turnout_notes(turnout)
    for heading in cells.headings[len(layout.roles) :]:
        if heading.text in words.FINISHED and (rows := int(_among(cells.column(heading), _UNFINISHED).sum())):
            notes.append(Note("unfinished", f"Counted {counted(rows, 'unfinished response')}."))

    weighing = layout.column("weight")
    if weighing is None:
        return Rows(cells, exact_weights(None, len(cells)), False, turnout, notes)
    has_voters = layout.column("voter") is not None
    are_stakes = weighing.text in words.STAKE or (has_voters and weighing.text not in words.HEAD_COUNT)
    meaning = "each voter's stake" if are_stakes else "the number of voters for each row"
    notes.append(Note("weights", f"The column '{weighing.shown}' gives {meaning}."))
    return Rows(cells, _weights(cells.column(weighing)), are_stakes, turnout, notes)


def _entitled(cells: Cells, layout: Layout, options: Options) -> tuple[Cells, Turnout | None]:
    """Without the rows of those who are not on the roll, and then without the superseded ones."""
    voter = layout.column("voter")
    if voter is None:
        if options.roll is not None or options.repeats in ("first", "last"):
            remedy = f"Name their column, with {option('columns', 'voter=HEADING')}."
            raise InputError("no column has the voters' addresses or ids", remedy)
        return cells, None
    received, strangers, members = len(cells), np.zeros(len(cells), np.bool_), None
    if options.roll is not None:
        ids = cells.column(voter)
        members = roll.members(options.roll, {folded(text) for text in ids.uses()})
        strangers = ~_among(ids, members)
    rejected = tuple(cells.lines[strangers].tolist())
    if rejected:
        cells = cells.rows(~strangers)
    if options.repeats in ("first", "last"):
        keys = voter_ids(cells.column(voter))
        for item in layout.columns("item", "criterion"):
            items = voter_ids(cells.column(item))
            keys = keys * (items.max(initial=0) + 2) + items + 1
        cells = cells.rows(~superseded(keys, options.repeats))
    if layout.form == "long" and not (options.roll or options.repeats):
        return cells, None
    later = received - len(rejected) - len(cells)
    size = None if members is None else len(members)
    return cells, Turnout(received, len(rejected), later, len(cells), size, rejected)


def voter_ids(column: Cells) -> Ints:
    """A number for each voter, and NO_ID for a gap or a placeholder."""
    ids: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    ids.update(dict.fromkeys(words.NO_ONE, NO_ID))
    return column.mapped(lambda text: ids[text.casefold()], np.int64)[:, 0]


def superseded(ids: Ints, keep: Repeats) -> Flags:
    """The rows that are not their voter's first, or last."""
    rows = np.arange(len(ids))[:: -1 if keep == "last" else 1]
    others: Flags = ids >= 0
    others[rows[np.unique(ids[rows], return_index=True)[1]]] = False
    return others


def _turnout_notes(turnout: Turnout) -> list[Note]:
    notes = []
    if turnout.not_on_roll:
        rows = counted(turnout.not_on_roll, "row")
        notes.append(Note("not-on-roll", f"Rejected {rows} from voters who are not on the roll."))
    if turnout.superseded:
        rows = counted(turnout.superseded, "row")
        notes.append(Note("superseded", f"Passed over {rows} from voters who have another that counts."))
    return notes


def _among(column: Cells, marks: Sequence[str] | frozenset[str]) -> Flags:
    return column.mapped(lambda text: text.casefold() in marks, np.bool_)[:, 0]


def _weights(column: Cells) -> Weights:
    values: list[Number] = []

    def number(text: str) -> int:
        values.append(exact(text))
        return len(values) - 1

    rows = column.mapped(number, np.int64)[:, 0]
    counts, scale = over_one_scale(values)
    return Weights.fitted(counts[rows], scale)
