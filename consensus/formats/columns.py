"""Columns by name, from a file or from arrays and frames, whose numbers never pass through text."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded, tidy
from consensus.core.notes import Note, counted
from consensus.core.numbers import Floats, Ints
from consensus.core.partition import compact, numbered
from consensus.formats.privacy import quoted
from consensus.formats.source import blamed
from consensus.formats.table.cells import Cells, Table
from consensus.formats.table.header import Heading
from consensus.formats.table.marks import NUMBERS, mark, marks_of
from consensus.formats.table.sheets import Sheet, as_frame, cell_text, opened

_SAMPLE = 200  # cells, by which to tell numbers from words


class Columns:
    """A subclass gives `names`, `size` and `_cells`. Rows of a file have `lines`."""

    names: list[str]
    size: int
    file: str | None = None
    lines: Ints | None = None
    sha256: str | None = None
    notes: tuple[Note, ...] = ()

    @staticmethod
    def of(given: Any, sheet: str | None, encoding: str | None, delimiter: str | None) -> "Columns":
        if isinstance(given, str | os.PathLike):
            source = opened(given, encoding, sheet)
            with blamed(source.name):
                return _File(Sheet.of(source, delimiter))
        return _Arrays(given if isinstance(given, Mapping) else _arrays_of(given))

    def texts(self, name: str) -> tuple[list[str], Ints]:
        """The distinct texts, and which of them each row has."""
        cells = self._cells(name)
        used, codes = compact(cells.codes.ravel().astype(np.int64, copy=False))
        return list(map(cells.texts.__getitem__, used.tolist())), codes

    def sample(self, name: str) -> set[str]:
        cells = self._cells(name)
        return {cells.texts[code] for code in cells.codes[:_SAMPLE, 0].tolist()}

    def holds_numbers(self, name: str) -> bool:
        """Mostly, so that a stray word does not turn marks into groups."""
        forms = [mark(text).form for text in self.sample(name)]
        return 2 * sum(form in NUMBERS for form in forms) > len(forms) - forms.count("gap")

    def numbers(self, name: str) -> Floats:
        """Every cell must hold one."""
        values = self._numbers(name)
        if (wrong := ~np.isfinite(values)).any():
            row, cells = int(wrong.argmax()), self._cells(name)
            text = cells.texts[cells.codes[row, 0]]
            problem = f"{quoted(text)} is not a number" if text else "a number is missing"
            raise self.error(row, f"in the column '{name}', {problem}", "Fill it in, or delete the row.")
        return values

    def error(self, row: int, problem: str, remedy: str) -> InputError:
        if self.lines is None:
            return InputError(f"at {self.place(row)}, {problem}", remedy)
        return InputError(problem, remedy, line=int(self.lines[row]))

    def place(self, row: int) -> str:
        return f"position {row}" if self.lines is None else f"line {self.lines[row]}"

    def _cells(self, name: str) -> Cells:
        raise NotImplementedError

    def _numbers(self, name: str) -> Floats:
        """NaN where a cell holds none."""
        texts, codes = self.texts(name)
        try:
            return np.array(texts, np.float64)[codes]  # plain numerals, at a tenth of the cost
        except ValueError:
            is_number = np.array([mark(text).form in NUMBERS for text in texts])[codes]
        return marks_of(self._cells(name)).values[:, 0] if is_number.all() else np.where(is_number, 0, np.nan)


class _File(Columns):
    def __init__(self, sheet: Sheet) -> None:
        table = Table(sheet)
        self._all = table.cells(table.headings)
        self.names = _distinct([heading.text for heading in table.headings], table.line)
        self.size, self.lines, self.sha256 = len(self._all), self._all.lines, sheet.sha256
        self.file, self.notes = sheet.name, (*sheet.notes, *table.notes)

    def _cells(self, name: str) -> Cells:
        return self._all.column(self._all.headings[self.names.index(name)])


class _Arrays(Columns):
    def __init__(self, arrays: Mapping[Any, Any]) -> None:
        self.names = _distinct(list(map(tidy, arrays)))
        # numpy would turn a list that holds a word into words, and its NaN into "nan".
        typed = (a if hasattr(a, "__array__") else np.array(a, object) for a in arrays.values())
        self._arrays = dict(zip(self.names, map(np.asarray, typed), strict=True))
        if not self._arrays or any(array.ndim != 1 for array in self._arrays.values()):
            raise InputError("these are not columns", "Give a path, a frame, or a value for each candidate.")
        self.size, self._read = len(self._arrays[self.names[0]]), dict[str, Cells]()
        for name, array in self._arrays.items():
            if len(array) != self.size:
                problem = (
                    f"'{name}' has {counted(len(array), 'value')}, and '{self.names[0]}' has {self.size:,}"
                )
                raise InputError(problem, "Give one for each candidate.")

    def holds_numbers(self, name: str) -> bool:
        return self._arrays[name].dtype.kind in "iuf" or super().holds_numbers(name)

    def _cells(self, name: str) -> Cells:
        if name not in self._read:
            array = self._arrays[name]
            if array.dtype.kind in "biuf":
                values, codes = compact(array)
                texts = list(map(cell_text, values.tolist()))
            else:
                texts, codes = numbered([v if isinstance(v, str) else cell_text(v) for v in array.tolist()])
            no_lines = np.zeros(self.size, np.uint8)
            self._read[name] = Cells(
                [Heading(0, name, name)], codes[:, None], list(map(tidy, texts)), no_lines
            )
        return self._read[name]

    def _numbers(self, name: str) -> Floats:
        try:
            return self._arrays[name].astype(np.float64)
        except (TypeError, ValueError):
            return super()._numbers(name)


def _arrays_of(native: Any) -> dict[Any, Any]:
    return {column.name: column.to_numpy() for column in as_frame(native).iter_columns()}


def _distinct(headings: list[str], line: int | None = None) -> list[str]:
    names = [text or f"column {number}" for number, text in enumerate(headings, 1)]
    seen = set()
    for name in names:
        if folded(name) in seen:
            raise InputError(f"two columns are called '{name}'", "Rename one.", line=line)
        seen.add(folded(name))
    return names
