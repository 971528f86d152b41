"""Which rows of a table count, and what each weighs."""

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
from consensus.formats.table.ballots.attributes import numbered
from consensus.formats.table.cells import Cells, Table, fingerprints
from consensus.formats.table.header import Heading
from consensus.formats.table.layout import Layout
from consensus.formats.table.marks import exact
from consensus.profile.provenance import Turnout
from consensus.profile.weights import Weights, exact_weights, over_one_scale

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


def _responses(table: Table, layout: Layout, options: Options) -> tuple[Cells, list[Note]]:
    """The layout's columns, without previews and totals. Only a long table needs its voters' names."""
    voter = layout.column("voter")
    needed = [heading for heading in layout.roles if heading != voter or layout.form == "long"]
    needed += [heading for heading in _about_responses(table, options) if heading not in layout.roles]
    has_no_use = layout.form == "long" and not (options.roll or options.repeats)
    cells = table.cells(needed, ids=None if has_no_use else voter, namesakes=layout.namesakes)
    previews = _previews(cells, [heading for heading in needed if heading not in layout.roles])
    notes = (
        [Note("previews", f"Skipped {counted(int(previews.sum()), 'survey preview')}.")]
        if previews.any()
        else []
    )
    for line in layout.totals:
        previews |= cells.lines == line
    return cells.rows(~previews) if previews.any() else cells, notes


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
    cells, notes = _responses(table, layout, options)
    cells, turnout = _entitled(cells, layout, options)
    if turnout is not None:
        notes += _turnout_notes(turnout)
    for heading in sorted(set(cells.headings) - layout.roles.keys()):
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
    if cells.ids is None:
        if options.roll is not None or options.repeats in ("first", "last"):
            remedy = f"Name their column, with {option('columns', 'voter=HEADING')}."
            raise InputError("no column has the voters' addresses or ids", remedy)
        return cells, None
    received, rejected, members = len(cells), [], None
    if options.roll is not None:
        members = roll.members(options.roll, cells.ids)
        is_member = np.isin(cells.ids, members)
        rejected = cells.lines[~is_member].tolist()
        cells = cells.rows(is_member)
    if options.repeats in ("first", "last"):
        keys = row_keys(cells, layout.columns("item", "criterion"))
        cells = cells.rows(~superseded(keys, options.repeats))
    later = received - len(rejected) - len(cells)
    size = None if members is None else len(members)
    return cells, Turnout(received, len(rejected), later, len(cells), size, tuple(rejected))


def voter_numbers(cells: Cells) -> Ints:
    """A number for each row's voter, and -1 for a gap or a placeholder such as `anonymous`."""
    assert cells.ids is not None
    numbers: Ints = np.unique(cells.ids, return_inverse=True)[1]
    numbers[np.isin(cells.ids, fingerprints(words.NO_ONE))] = -1
    return numbers


def row_keys(cells: Cells, headings: Sequence[Heading]) -> Ints:
    """A number that rows share if they have one voter, and agree under these headings."""
    keys = voter_numbers(cells)
    for heading in headings:
        numbers, texts = numbered(cells.column(heading))
        keys = keys * len(texts) + numbers
    return keys


def superseded(keys: Ints, keep: Repeats) -> Flags:
    """The rows that are not the first, or the last, with their key. A negative key is no one's."""
    rows = np.arange(len(keys))[:: -1 if keep == "last" else 1]
    others: Flags = keys >= 0
    others[rows[np.unique(keys[rows], return_index=True)[1]]] = False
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


def _among(column: Cells, marks: Sequence[str]) -> Flags:
    return column.mapped(lambda text: text.casefold() in marks, np.bool_)[:, 0]


def _weights(column: Cells) -> Weights:
    values: list[Number] = []

    def number(text: str) -> int:
        values.append(exact(text))
        return len(values) - 1

    rows = column.mapped(number, np.int64)[:, 0]
    counts, scale = over_one_scale(values)
    return Weights.fitted(counts[rows], scale)
