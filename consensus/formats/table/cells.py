"""A table's body as numbered texts, so that each distinct cell is examined only once."""

import array
import dataclasses
import itertools
import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from consensus.core.errors import InputError
from consensus.core.names import tidy
from consensus.core.notes import Note, counted
from consensus.core.numbers import Flags, Ints
from consensus.formats.table import words
from consensus.formats.table.extent import check_text
from consensus.formats.table.header import Heading, find_header
from consensus.formats.table.sheets import Batch, Row, Sheet

_TOP = 200  # rows in which to look for the header
_FEW_CELLS = 500  # which are counted sooner than numpy is called
_MAY_NOT_BE_DATA = words.TOTALS | {"", "```"}  # a row that starts so


@dataclass(frozen=True)
class Cells:
    """Some columns: the cell in row `r` under `headings[c]` is `texts[codes[r, c]]`."""

    headings: Sequence[Heading]
    codes: Ints
    texts: list[str]
    lines: Ints

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def _places(self) -> dict[int, int]:
        return {heading.position: column for column, heading in enumerate(self.headings)}

    def holds(self, headings: Sequence[Heading]) -> bool:
        return all(heading.position in self._places for heading in headings)

    def columns(self, headings: Sequence[Heading]) -> "Cells":
        codes = self.codes[:, [self._places[heading.position] for heading in headings]]
        return dataclasses.replace(self, headings=headings, codes=codes)

    def column(self, heading: Heading) -> "Cells":
        return self.columns([heading])

    def rows(self, kept: Flags) -> "Cells":
        return dataclasses.replace(self, codes=self.codes[kept], lines=self.lines[kept])

    def as_texts(self) -> list[str]:
        return [self.texts[code] for code in self.codes.ravel().tolist()]

    def uses(self) -> Counter[str]:
        """How many cells hold each text."""
        uses = Counter[str]()
        for code, count in zip(*self._distinct(), strict=True):
            uses[self.texts[code]] += count
        return uses

    def _distinct(self) -> tuple[list[int], list[int]]:
        if self.codes.size < max(_FEW_CELLS, len(self.texts) // 10):
            few = Counter(sorted(self.codes.ravel().tolist()))
            return list(few), list(few.values())
        counts = np.zeros(len(self.texts), np.int64)
        for block in np.array_split(self.codes, 16):  # bincount widens what it is given
            counts += np.bincount(block.ravel(), minlength=len(self.texts))
        return np.flatnonzero(counts).tolist(), counts[counts > 0].tolist()

    def mapped(self, convert: Callable[[str], object], dtype: DTypeLike) -> NDArray[Any]:
        """`convert` of each cell. Its InputError is given the cell's line and column."""
        values = np.zeros(len(self.texts), dtype)
        for code in self._distinct()[0]:
            try:
                values[code] = convert(self.texts[code])
            except InputError as error:
                raise self.error(self.codes == code, error.problem, error.remedy) from None
        return values[self.codes]

    def error(self, wrong: Flags, problem: str, remedy: str) -> InputError:
        """An error at the first of some cells."""
        row, column = divmod(int(wrong.argmax()), wrong.shape[1])
        problem = f"in the column '{self.headings[column].shown}', {problem}"
        return InputError(problem, remedy, line=int(self.lines[row]))


class Table:
    """A header, and the rows below it. Only the columns that are asked for are kept in memory."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self._skipped = sheet, Counter[str]()
        top = list(itertools.islice(sheet.rows(), _TOP))
        if not top:
            raise InputError("the table is empty", "Check that it was saved whole.")
        self._header = find_header(top)
        self.line = self._header.rows[0][0]
        if sheet.source:
            check_text(sheet.source, len(self._header.headings))
        body = [cells for _, cells in top[self._header.title_rows + len(self._header.rows) :]]
        if not body:
            remedy = "Check that it was saved whole, with a header and a row for each ballot."
            raise InputError("the table has no rows below its header", remedy, line=self.line)
        used = {position for cells in body for position, cell in enumerate(cells) if cell.strip()}
        self.headings = [h for h in self._header.headings if h.text or h.position in used]
        self._loaded: Cells | None = None
        self._above = dict(top).get(self.line - 1, [])

    @property
    def doubt(self) -> str:
        """Long lists in the cells can pass for columns, and then the header passes for a title."""
        if len(self._above) != 1:
            return ""
        sign = ";" if ";" in self._above[0] else ","
        return f"(If the header is line {self.line - 1}, say --delimiter '{sign}'.)"

    @property
    def notes(self) -> list[Note]:
        """What was passed over when the rows were last read."""
        skipped = Counter({"title": self._header.title_rows}) + self._skipped
        texts = {
            "title": "Skipped {} above the header.",
            "totals": "Skipped {} of totals.",
            "header": "Skipped {} that repeated the header.",
            "short": "Found {} with too few cells, and took the rest as empty.",
        }
        return [
            Note(f"{key}-rows", texts[key].format(counted(count, "row"))) for key, count in skipped.items()
        ]

    def cells(self, headings: Sequence[Heading]) -> Cells:
        if self._loaded is None or not self._loaded.holds(headings):
            self._loaded = self._load(headings)
        return self._loaded.columns(headings)

    def _load(self, headings: Sequence[Heading]) -> Cells:
        """One pass, in which the loop over cells never leaves C."""
        self._skipped.clear()
        numbers: defaultdict[str, int] = defaultdict(itertools.count().__next__)
        pick = operator.itemgetter(*(heading.position for heading in headings))
        blocks, lines = [], array.array("I")
        for batch in map(self._body, self._sheet.batches()):
            picked = map(pick, batch.rows)
            texts = itertools.chain.from_iterable(picked) if len(headings) > 1 else picked
            codes = np.fromiter(map(numbers.__getitem__, texts), np.uint32, len(batch.rows) * len(headings))
            blocks.append(codes.astype(np.min_scalar_type(len(numbers))))
            lines.extend(batch.lines)
        codes = np.concatenate(blocks).reshape(-1, len(headings))
        return Cells(headings, codes, list(map(tidy, numbers)), np.asarray(lines))

    def _body(self, batch: Batch) -> Batch:
        """The rows that hold data, all as wide as the header."""
        last_line, header = self._header.rows[-1]
        width, first = len(self._header.headings), self.headings[0].position
        if batch.lines[0] > last_line and set(map(len, batch.rows)) == {width} and header not in batch.rows:
            firsts = map(operator.itemgetter(first), batch.rows)
            if _MAY_NOT_BE_DATA.isdisjoint(map(str.lower, map(str.strip, firsts))):
                return batch
        lines, rows = [], []
        for line, found in batch.filled():
            if line <= last_line:
                continue
            cells = self._fitted((line, found), width)
            if found == header:
                self._skipped["header"] += 1
            elif _is_totals(cells):
                self._skipped["totals"] += 1
            else:
                lines.append(line)
                rows.append(cells)
        return Batch(lines, rows)

    def _fitted(self, row: Row, width: int) -> list[str]:
        line, cells = row
        if "".join(cells[width:]).strip():
            raise InputError(
                f"the row has {len(cells)} cells, and the header on line {self.line} has {width}",
                "Put quotes around a value that holds the delimiter, name the right --delimiter, "
                "or delete what stands above the real header.",
                line=line,
            )
        self._skipped["short"] += len(cells) <= self.headings[-1].position
        return cells[:width] + [""] * (width - len(cells))


def _is_totals(cells: list[str]) -> bool:
    label, *rest = filter(None, map(str.strip, cells))
    return label.lower() in words.TOTALS and bool(rest) and not any(map(str.isalpha, "".join(rest)))
