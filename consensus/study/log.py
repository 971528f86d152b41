"""A study's rows in a file, as CSV or JSON lines. A row is one line, so a kill can tear only the last."""

import csv
import functools
import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

from consensus.core.errors import InputError
from consensus.core.names import Names, many
from consensus.formats.csv_cells import as_cell, text_in
from consensus.formats.source import digest
from consensus.formats.writing import replace_file
from consensus.request.parity import ParityLimits
from consensus.results.comparisons import Row
from consensus.study.rows import NAME_COLUMNS, TEXT_COLUMNS

NAMING_COLUMNS = ("columns", "ignore", "lower_is_better", "only")  # of the options for reading
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_JSON_OPENING = b'{"file": '
_scalar = functools.lru_cache(256)(json.loads)  # most cells repeat
_ELSEWHERE = "Name another file to write to. This file is left as it is."


class Log:
    """In a `with` block it is this run's alone, and takes rows. It can be read at any time."""

    def __init__(self, path: str, columns: Names, options: str) -> None:
        self.path, self._columns, self._options = path, columns, options
        self._as_json = path.lower().endswith(_JSON_SUFFIXES)
        if not self._as_json and not path.lower().endswith(".csv"):
            raise InputError("rows are written as CSV or JSON lines", "End the name in .csv or .jsonl.", path)
        self._header = b"" if self._as_json else _csv_line(columns)

    def __enter__(self) -> Self:
        self._open()
        try:
            whole = self._whole_length()
            with self._writing():
                self._file.truncate(whole)
                self._file.write(b"" if whole else self._header)
                self._file.flush()
        except BaseException:
            self._file.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with self._writing():
            self._file.close()

    def __iter__(self) -> Iterator[Row]:
        with open(self.path, "rb") as file:
            file.seek(len(self._header))
            for number, line in enumerate(file, 2 if self._header else 1):
                if line.endswith(b"\n") and line.strip():
                    yield self._row(line, number)

    def append(self, rows: Iterable[Row]) -> None:
        with self._writing():
            self._file.write(b"".join(map(self._line, rows)))
            self._file.flush()

    def drop(self, is_stale: Callable[[Row], bool]) -> None:
        kept = b"".join(self._line(row) for row in self if not is_stale(row))
        with self._file:  # locked until the new file is, so that no other run appends to the old one
            if sys.platform == "win32":  # where an open file cannot be replaced
                self._file.close()
            replace_file(os.path.realpath(self.path), self._header + kept)
            self._open()

    def _open(self) -> None:
        with self._writing():
            self._file = open(self.path, "a+b")  # noqa: SIM115 (the `with` block closes it)
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._file.close()
                raise InputError("another run is writing here", "Wait for it to end.", self.path) from None
            except OSError:  # some network file systems have no locks
                pass

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            problem = f"cannot be written ({error.strerror})"
            raise InputError(problem, "Check the folder and its space.", self.path) from None

    def _whole_length(self) -> int:
        """The bytes in whole lines, once it is sure that they are this study's."""
        self._file.seek(0)
        opening = self._header or _JSON_OPENING
        first = self._file.readline()
        if not opening.startswith(first[: len(opening)]):
            raise self._foreign(1)
        if self._as_json and first.endswith(b"}"):  # whole but for its line end, so it may be anyone's
            self._row(first, 1)
        for row in self:
            if _asked(row["options"]) != _asked(self._options):
                problem = f"its rows were made with {row['options']}, and this run has {self._options}"
                raise InputError(problem, _ELSEWHERE, self.path)
        self._file.seek(0)
        return sum(len(line) for line in self._file if line.endswith(b"\n"))

    def _line(self, row: Row) -> bytes:
        if self._as_json:
            return json.dumps({key: row[key] for key in self._columns}).encode() + b"\n"
        return _csv_line(row[key] for key in self._columns)

    def _row(self, line: bytes, number: int) -> Row:
        try:
            if self._as_json:
                row: Row = json.loads(line)
            else:
                cells = zip(self._columns, _cells(line.decode()), strict=True)
                row = {key: _value(key, cell) for key, cell in cells}
        except (ValueError, csv.Error):
            raise self._foreign(number) from None
        if not isinstance(row, dict) or tuple(row) != self._columns:
            raise self._foreign(number)
        return row

    def _foreign(self, line: int) -> InputError:
        return InputError(
            "these are not the unedited rows of a study with the same axioms", _ELSEWHERE, self.path, line
        )


def without_names(options: Mapping[str, Any]) -> dict[str, Any]:
    """With a checksum for each list of columns, since a column may be named after a judge."""
    hidden = {
        key: {"sha256": digest(json.dumps(many(options[key]), default=str).encode())[:16]}
        for key in NAMING_COLUMNS
        if key in options and not isinstance(options[key], Mapping)
    }
    return {**options, **hidden}


def version_of(row: Row) -> str:
    """The release that counted a row."""
    return str(_scalar(row["options"]).get("version"))


@functools.lru_cache(16)
def _asked(options: object) -> object:
    """A row's options without the version, since a later release goes on with an earlier one's table."""
    try:
        asked = {key: value for key, value in json.loads(str(options)).items() if key != "version"}
    except (ValueError, AttributeError):
        return options
    if "parity" in asked:  # one limit can be written in several ways
        asked["parity"] = ParityLimits.parse(asked["parity"])
    return without_names(asked)


def _csv_line(values: Iterable[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(as_cell, values))
    return line.getvalue().encode(errors="backslashreplace")


def _cells(line: str) -> list[str]:
    csv.field_size_limit(max(csv.field_size_limit(), len(line)))  # a long ranking is one cell
    return next(csv.reader([line]))


def _value(column: str, cell: str) -> Any:
    if not cell:
        return None
    if column in NAME_COLUMNS:
        return _cells(text_in(cell))
    return text_in(cell) if column in TEXT_COLUMNS else _scalar(cell)
