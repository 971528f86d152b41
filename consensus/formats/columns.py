"""Columns by name, from a file or from arrays and frames, whose numbers never pass through text."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from consensus.core.errors import InputError
from consensus.core.names import Roster, folded, tidy
from consensus.core.notes import Note, counted
from consensus.core.numbers import Floats, Ints
from consensus.core.partition import compact, numbered
from consensus.formats.privacy import quoted
from consensus.formats.source import Source, blamed
from consensus.formats.table import words
from consensus.formats.table.cells import Cells, Table
from consensus.formats.table.frames import as_frame, cell_text, coded
from consensus.formats.table.header import Heading
from consensus.formats.table.marks import NUMBERS, mark, marks_of
from consensus.formats.table.sheets import Sheet, opened

_MANY_TEXTS = 990  # of the first thousand rows
_SAMPLE = 200  # cells, by which to tell numbers from words
_GRADES = ("average", "mean")


class Columns:
    """A subclass gives `names`, `size` and `_cells`. Rows of text or of a workbook have `lines`."""

    names: list[str]
    file: str | None = None
    sha256: str | None = None

    @staticmethod
    def of(
        given: Any, sheet: str | None = None, encoding: str | None = None, delimiter: str | None = None
    ) -> "Columns":
        """From a path, a file that is already opened, a frame, or a dict of columns."""
        if isinstance(given, str | os.PathLike):
            given = opened(given, encoding, sheet)
        if not isinstance(given, Source | Sheet):
            return _Arrays(given if isinstance(given, Mapping) else _series_of(as_frame(given)))
        with blamed(given.name):
            rows = Sheet.of(given, delimiter)
            return (
                _File(rows) if rows.frame is None else _Arrays(_series_of(rows.frame), rows.name, rows.sha256)
            )

    @property
    def size(self) -> int:
        raise NotImplementedError

    @property
    def lines(self) -> Ints | None:
        return None

    @property
    def notes(self) -> tuple[Note, ...]:
        return ()

    def find(self, typed: str) -> str:
        """The column that is meant by a heading, in any letter case, or by a number such as `#3`."""
        roster = Roster(self.names, "column")
        by_number = {f"#{number}": name for number, name in enumerate(self.names, 1)}
        if roster.find(typed) is None and typed in by_number:
            return by_number[typed]
        return self.names[roster.number(typed)]

    def keep(self, names: Iterable[str]) -> None:
        """Say, before any cell is read, that no other column will be. A file then loads only these."""

    def is_numeric(self, name: str) -> bool:
        """Whether the column is held as numbers, and not as texts."""
        return False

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
        if self.is_numeric(name):
            return True
        forms = [mark(text).form for text in self.sample(name)]
        return 2 * sum(form in NUMBERS for form in forms) > len(forms) - forms.count("gap")

    def numbers(self, name: str, gaps: bool = False, *, copy: bool = True) -> Floats:
        """Every cell must hold one or, if `gaps` are allowed, be empty or say so. A gap is NaN.

        Without `copy`, this may be the caller's own array, which must be neither changed nor kept.
        """
        values = self._numbers(name)
        wrong = ~np.isfinite(values)
        if gaps and wrong.any():
            texts, codes = self.texts(name)
            wrong &= ~np.array(list(map(_is_gap, texts)))[codes]
        if wrong.any():
            row, cells = int(wrong.argmax()), self._cells(name)
            text = cells.texts[cells.codes[row, 0]]
            problem = f"{quoted(text)} is not a number" if text else "a number is missing"
            raise self.error(row, f"in the column '{name}', {problem}", "Fill it in, or delete the row.")
        return values.copy() if copy else values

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
        values = np.full(self.size, np.nan)
        values[is_number] = marks_of(self._cells(name).rows(is_number)).values[:, 0]
        return values


class _File(Columns):
    def __init__(self, sheet: Sheet) -> None:
        self._table, self._sheet = Table(sheet), sheet
        self.names = _distinct([heading.text for heading in self._table.headings], self._table.line)
        self.file, self.sha256 = sheet.name, sheet.sha256
        self._headings = dict(zip(self.names, self._table.headings, strict=True))
        self._kept = self.names
        self._numerals: dict[str, Floats | None] = {}

    @property
    def size(self) -> int:
        return len(self._loaded)

    @property
    def lines(self) -> Ints:
        return self._loaded.lines

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*self._sheet.notes, *(self._table.notes if self.size else ()))

    def keep(self, names: Iterable[str]) -> None:
        wanted = list(dict.fromkeys(names))
        self._kept = [name for name in wanted if not self._has_many_texts(name)] or wanted or self.names[:1]

    def _has_many_texts(self, name: str) -> bool:
        """Whether its first rows nearly all differ, as a model's scores do. Its texts are then not kept."""
        first = self._table.glance.column(self._headings[name])
        return len(first.uses()) > _MANY_TEXTS

    @cached_property
    def _loaded(self) -> Cells:
        """Rows that start with `Average` are no totals if there are several: it is then a group's name."""
        headings = [self._headings[name] for name in self._kept]
        with blamed(self.file):
            cells = self._table.cells(headings)
            grades = {line for line, row in self._table.totals if folded(row[0]) in _GRADES}
            return self._table.cells(headings, grades) if len(grades) > 1 else cells

    def _cells(self, name: str) -> Cells:
        heading = self._headings[name]
        if name not in self._kept:
            self._kept = [*self._kept, name]
            vars(self).pop("_loaded", None)
        return self._loaded.column(heading)

    def is_numeric(self, name: str) -> bool:
        if name not in self._numerals and name not in self._kept and self.size:
            with blamed(self.file):
                self._numerals[name] = self._table.numerals(self._headings[name])
        return self._numerals.get(name) is not None

    def _numbers(self, name: str) -> Floats:
        values = self._numerals[name] if self.is_numeric(name) else None
        return super()._numbers(name) if values is None else values


class _Arrays(Columns):
    """A column is an array, a list or a frame's series. It is converted only when it is asked for."""

    def __init__(self, arrays: Mapping[Any, Any], file: str | None = None, sha256: str | None = None) -> None:
        self.names, self.file, self.sha256 = _distinct(list(map(tidy, arrays))), file, sha256
        # numpy would turn a list that holds a word into words, and its NaN into "nan".
        typed = (a if hasattr(a, "__array__") else np.array(a, object) for a in arrays.values())
        self._given = dict(zip(self.names, typed, strict=True))
        if not self._given or any(len(np.shape(array)) != 1 for array in self._given.values()):
            raise InputError("these are not columns", "Give a path, a frame, or a value for each row.")
        self._read = dict[str, tuple[list[str], Ints]]()
        for name, array in self._given.items():
            if len(array) != self.size:
                problem = (
                    f"'{name}' has {counted(len(array), 'value')}, and '{self.names[0]}' has {self.size:,}"
                )
                raise InputError(problem, "Give one for each row.")

    @property
    def size(self) -> int:
        return len(self._given[self.names[0]])

    def is_numeric(self, name: str) -> bool:
        given = self._given[name]
        if (series := _as_series(given)) is not None:
            return bool(series.dtype.is_integer() or series.dtype.is_float())
        return np.asarray(given).dtype.kind in "iuf"

    def texts(self, name: str) -> tuple[list[str], Ints]:
        if name not in self._read:
            texts, codes = _numbered(self._given[name])
            self._read[name] = _tidied(texts), codes.astype(np.min_scalar_type(len(texts)))
        texts, codes = self._read[name]
        return texts, codes.astype(np.int64)

    def _cells(self, name: str) -> Cells:
        texts, codes = self.texts(name)
        return Cells([Heading(0, name, name)], codes[:, None], texts, np.zeros(self.size, np.uint8))

    def _numbers(self, name: str) -> Floats:
        try:
            return _as_array(self._given[name]).astype(np.float64, copy=False)
        except (TypeError, ValueError):
            return super()._numbers(name)


def _is_gap(text: str) -> bool:
    return words.is_gap(text) or text.casefold() in words.MISSING


def _tidied(texts: list[str]) -> list[str]:
    """A column of a million ids has nothing to tidy, and one look at them all shows it."""
    joined = "".join(texts)
    if joined.isascii() and joined.isprintable() and " " not in joined:
        return texts
    return list(map(tidy, texts))


def _series_of(frame: Any) -> dict[Any, Any]:
    return {column.name: column.to_native() for column in frame.iter_columns()}


def _as_series(given: Any) -> Any:
    """A narwhals series, if this is a frame's."""
    if isinstance(given, np.ndarray):
        return None
    import narwhals

    series = narwhals.from_native(given, series_only=True, pass_through=True)
    return series if isinstance(series, narwhals.Series) else None


def _as_array(given: Any) -> NDArray[Any]:
    series = _as_series(given)
    return np.asarray(given if series is None else series.to_numpy())


def _numbered(given: Any) -> tuple[list[str], Ints]:
    """The texts, and which of them each row has."""
    series = _as_series(given)
    if series is not None and not series.dtype.is_numeric() and len(series):
        texts, codes = coded(series)
        return (texts, codes) if codes.min() == 0 else (texts[1:], codes - 1)  # no cell is empty
    array = _as_array(given)
    if array.dtype.kind not in "biuf" or not len(array):
        return numbered([value if isinstance(value, str) else cell_text(value) for value in array.tolist()])
    values, codes = compact(array.view(np.int8) if array.dtype.kind == "b" else array)
    return list(map(cell_text, values.astype(array.dtype).tolist())), codes


def _distinct(headings: list[str], line: int | None = None) -> list[str]:
    names = [text or f"column {number}" for number, text in enumerate(headings, 1)]
    seen = set()
    for name in names:
        if folded(name) in seen:
            raise InputError(f"two columns are called '{name}'", "Rename one.", line=line)
        seen.add(folded(name))
    return names
