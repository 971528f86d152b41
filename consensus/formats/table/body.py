"""Which rows below a header hold data. Empty ones, totals and the header again do not."""

import operator
from collections import Counter
from collections.abc import Set

from consensus.core.errors import InputError
from consensus.core.notes import Note, counted
from consensus.core.options import option
from consensus.formats.table import words
from consensus.formats.table.header import Header
from consensus.formats.table.sheets import Batch, Row

MAY_NOT_BE_DATA = words.TOTALS | {"", "```"}  # a row that starts so
_NOTES = {
    "title": "Skipped {} above the header.",
    "totals": "Skipped {} of totals.",
    "header": "Skipped {} that repeated the header.",
    "short": "Found {} with too few cells, and took the rest as empty.",
}


class Body:
    """One pass over a table, whose filled columns span `filled`. The lines of `namesakes` are no totals."""

    def __init__(self, header: Header, filled: range, namesakes: Set[int] = frozenset()) -> None:
        self._width, self._filled, self.namesakes = len(header.headings), filled, namesakes
        self._last_line, self._header = header.rows[-1] if header.rows else (0, [])
        self._counts = Counter({"title": header.title_rows})
        self.totals: list[Row] = []

    @property
    def notes(self) -> list[Note]:
        counts = (+self._counts).items()
        return [Note(f"{key}-rows", _NOTES[key].format(counted(count, "row"))) for key, count in counts]

    def of(self, batch: Batch) -> Batch:
        """The rows that hold data, all as wide as the header."""
        if self._is_plain(batch):
            return batch
        lines, rows = [], []
        for line, found in batch.filled():
            if line <= self._last_line:
                continue
            cells = self._fitted(line, found)
            if found == self._header and self._width > 1:  # in one column, it may be the first ballot again
                self._counts["header"] += 1
            elif _is_totals(cells) and line not in self.namesakes:
                self.totals.append((line, cells))
                self._counts["totals"] += 1
            else:
                lines.append(line)
                rows.append(cells)
        return Batch(lines, rows)

    def _is_plain(self, batch: Batch) -> bool:
        """Nearly every batch is, and this tells so without a loop in Python."""
        if batch.lines[0] <= self._last_line or set(map(len, batch.rows)) != {self._width}:
            return False
        firsts = map(str.lower, map(str.strip, map(operator.itemgetter(self._filled.start), batch.rows)))
        return self._header not in batch.rows and MAY_NOT_BE_DATA.isdisjoint(firsts)

    def _fitted(self, line: int, cells: list[str]) -> list[str]:
        if "".join(cells[self._width :]).strip():
            raise InputError(
                f"the row has {len(cells)} cells, and the header on line {self._last_line} has {self._width}",
                "Put quotes around a value that holds the delimiter, name the right "
                f"{option('delimiter')}, or delete what stands above the real header. "
                f"If there is none, say {option('header', 'none')}.",
                line=line,
            )
        if self._header and len(cells) < self._filled.stop:
            self._counts["short"] += 1
        return cells[: self._width] + [""] * (self._width - len(cells))


def _is_totals(cells: list[str]) -> bool:
    label, *rest = filter(None, map(str.strip, cells))
    return label.lower() in words.TOTALS and bool(rest) and not any(map(str.isalpha, "".join(rest)))
