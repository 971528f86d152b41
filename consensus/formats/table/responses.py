"""What a form's bookkeeping says about its rows: their weights, and which are previews or repeats."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.core.notes import Note, counted, listed
from consensus.core.numbers import Flags, Number, ratio
from consensus.formats.privacy import quoted
from consensus.formats.table import words
from consensus.formats.table.cells import Cells, Table
from consensus.formats.table.header import Heading
from consensus.profile.weights import Weights, exact_weights, over_one_scale, parse_weight

_PREVIEWS = ("survey preview", "survey test", "preview", "test")
_PREVIEW_CODES = ("1", "2")  # under Response Type, where choices are exported as numbers
_UNFINISHED = ("", "0", "false", "no")
_DECIMAL_COMMA = re.compile(r"\d+,\d+")
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2},\d{3}")


class Responses(NamedTuple):
    cells: Cells
    weights: Weights
    notes: list[Note]

    def note(self, code: str, cells: Flags, text: str) -> list[Note]:
        """A note that counts, at its `{}`, the ballots that have any of these cells."""
        weight = ratio(int(self.weights.counts[cells.any(axis=1)].sum()), self.weights.scale)
        return [Note(code, text.format(counted(weight, "ballot")))] if weight else []

    def skipped_ranks(self, cells: Flags) -> list[Note]:
        return self.note("skipped-ranks", cells, "{} skipped a rank; the later ones move up.")


def about_rows(headings: Sequence[Heading]) -> list[Heading]:
    """The bookkeeping columns that `responses` reads."""
    groups = (words.WEIGHT, words.EMAIL, words.STATUS, words.FINISHED)
    return [heading for heading in headings if any(heading.text in group for group in groups)]


def responses(table: Table, headings: Sequence[Heading], *, one_row_each: bool = True) -> Responses:
    """The cells under `headings` of the rows that count."""
    extra = [heading for heading in about_rows(table.headings) if heading not in headings]
    cells, notes = table.cells([*headings, *extra]), []
    previews = np.zeros(len(cells), np.bool_)
    for heading in (heading for heading in extra if heading.text in words.STATUS):
        marks = _PREVIEWS + _PREVIEW_CODES * (folded(heading.text) == "response type")
        previews |= _among(cells.column(heading), marks)
    if previews.any():
        cells = cells.rows(~previews)
        notes.append(Note("previews", f"Skipped {counted(int(previews.sum()), 'survey preview')}."))
    if one_row_each:
        notes += _doubts(cells, extra)

    weighing = [heading for heading in extra if heading.text in words.WEIGHT]
    if len(weighing) > 1:
        problem = f"{listed([quoted(heading.text) for heading in weighing])} could each be the weight"
        raise InputError(problem, "Leave out the others, with --ignore.", line=table.line)
    weights = _weights(cells.column(weighing[0])) if weighing else exact_weights(None, len(cells))
    notes += [Note("weights", f"The column '{heading.shown}' weights each row.") for heading in weighing]
    return Responses(cells.columns(headings), weights, notes)


def _among(column: Cells, marks: Sequence[str]) -> Flags:
    return column.mapped(lambda text: folded(text) in marks, np.bool_)[:, 0]


def _doubts(cells: Cells, headings: Sequence[Heading]) -> Iterator[Note]:
    """Rows that the organiser may want to strike out. That is not for a reader to decide."""
    for heading in headings:
        if heading.text in words.EMAIL:
            addresses = [text.casefold() for text in cells.column(heading).as_texts() if "@" in text]
            if repeats := len(addresses) - len(set(addresses)):
                text = f"{counted(repeats, 'row')} repeated an earlier row's e-mail address; all are counted."
                yield Note("repeated-addresses", text)
        if heading.text in words.FINISHED and (rows := _among(cells.column(heading), _UNFINISHED)).any():
            yield Note("unfinished", f"Counted {counted(int(rows.sum()), 'unfinished response')}.")


def _weights(column: Cells) -> Weights:
    values: list[Number] = []

    def number(text: str) -> int:
        if _THOUSANDS_OR_DECIMALS.fullmatch(text):
            remedy = "Write it without a thousands separator, or with a decimal point."
            raise InputError(f"the comma in the weight {text} could mark thousands or decimals", remedy)
        values.append(parse_weight(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text))
        return len(values) - 1

    rows = column.mapped(number, np.int64)[:, 0]
    counts, scale = over_one_scale(values)
    return Weights.fitted(counts[rows], scale)
