"""Delimited text, workbooks, parquet and data frames, all as rows of text."""

import csv
import dataclasses
import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from consensus.core.errors import InputError
from consensus.core.notes import Note
from consensus.core.options import option
from consensus.formats.source import CODE_FENCE, Contents, FilePath, Source, blamed
from consensus.formats.table import frames, workbooks
from consensus.formats.table.frames import Frame, as_frame as as_frame, cell_text as cell_text

Row: TypeAlias = tuple[int, list[str]]  # the line that it starts on, and its cells

_BAD_FOR_SNIFFING = re.compile(r"\0|[\w.-]{200,}")  # clevercsv stops at a NUL, and crawls on long words
_NO_DELIMITER = "\x1f"
_LINES_TO_SNIFF = 300
BATCH = 256  # rows: enough to hide the cost of a Python loop, and few enough to stay in the cache


class Batch(NamedTuple):
    lines: Sequence[int]
    rows: list[list[str]]

    def filled(self) -> Iterator[Row]:
        for line, cells in zip(self.lines, self.rows, strict=True):
            if (text := "".join(cells).strip()) and not CODE_FENCE.fullmatch(text):
                yield line, cells


@dataclass(frozen=True)
class Sheet:
    name: str
    batches: Callable[[], Iterator[Batch]]  # each call starts again
    sha256: str | None = None
    notes: tuple[Note, ...] = ()
    source: Source | None = None  # if it is text, whose rows may be shorter than the header
    delimiter: str | None = None
    frame: Any = None  # a narwhals frame, if that is where the rows come from

    def rows(self) -> Iterator[Row]:
        return (row for batch in self.batches() for row in batch.filled())

    @classmethod
    def of(cls, source: "Source | Sheet", delimiter: str | None) -> "Sheet":
        """What `opened` gave, as rows."""
        return cls.delimited(source, delimiter) if isinstance(source, Source) else source

    @classmethod
    def delimited(cls, source: Source, delimiter: str | None) -> "Sheet":
        if delimiter is None:
            import clevercsv

            sample = _BAD_FOR_SNIFFING.sub("", "\n".join(source.head.split("\n")[:_LINES_TO_SNIFF]))
            dialect = clevercsv.Sniffer().sniff(sample, delimiters=[",", ";", "\t"])
            delimiter = (dialect and dialect.delimiter) or ","
        separator = delimiter.replace(r"\t", "\t")
        if len(separator) != 1 or separator in '"\r\n ':
            raise InputError(f"the delimiter is '{delimiter}'", r"Give one character, or \t for a tab.")
        return cls(
            source.name,
            lambda: _csv_batches(source, separator),
            source.sha256,
            source.notes,
            source,
            separator,
        )

    @classmethod
    def of_lists(cls, source: Source, header: Row) -> "Sheet":
        """From a header on, where semicolons part the names in a list and not the cells."""
        first_line, (heading,) = header
        sheet = cls.delimited(source, "," if "," in heading else _NO_DELIMITER)

        def emptied(batch: Batch) -> Batch:
            """Without the titles, and the rows that a spreadsheet saves as `;;`."""
            rows = zip(batch.lines, batch.rows, strict=True)
            return batch._replace(
                rows=[c if line >= first_line and "".join(c).strip(";") else [] for line, c in rows]
            )

        return dataclasses.replace(sheet, batches=lambda: map(emptied, sheet.batches()))


Readable: TypeAlias = FilePath | Frame | Source | Sheet  # the last two are what `opened` gives


def opened(given: Readable, encoding: str | None, sheet: str | None) -> Source | Sheet:
    """A file as text, or as rows if it can only be a table."""
    if isinstance(given, Source | Sheet):
        return given
    if not isinstance(given, str | os.PathLike):
        return _of_frame("the data frame", given, None)
    contents = Contents.of(given).unpacked()
    name, data = contents.name, contents.data
    with blamed(name):
        if data.startswith((workbooks.ZIP_MARK, workbooks.XLS_MARK)):
            rows, first_line, notes = workbooks.worksheet(data, sheet)
            return Sheet(name, lambda: _texts(rows, first_line), contents.sha256, notes)
        if sheet is not None:
            raise InputError("this file is not a workbook", f"Leave out {option('sheet')}.")
        if data.startswith(frames.PARQUET_MARK) and data.endswith(frames.PARQUET_MARK):
            return _of_frame(name, frames.from_parquet(data), contents.sha256)
    return Source.detected(contents, encoding)


def _csv_batches(source: Source, delimiter: str) -> Iterator[Batch]:
    with source.stream() as stream:
        # Without `strict`, a quote that is never closed would swallow the ballots below it.
        reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
        while True:
            first, rows = reader.line_num + 1, list[list[str]]()
            try:
                rows.extend(itertools.islice(reader, BATCH))
            except csv.Error as error:
                remedy = f"Check its quotes and the {option('delimiter')}. The file may be cut off."
                line = _starts(first, rows)[-1]
                raise InputError(f"the row cannot be read ({error})", remedy, line=line) from None
            if not rows:
                return
            lines = range(first, reader.line_num + 1)
            yield Batch(lines if len(lines) == len(rows) else _starts(first, rows)[:-1], rows)


def _starts(first: int, rows: list[list[str]]) -> list[int]:
    """The line on which each row starts, and then the next row, where cells may have line breaks."""
    return list(itertools.accumulate((1 + "".join(cells).count("\n") for cells in rows), initial=first))


def _of_frame(name: str, native: Any, sha256: str | None) -> Sheet:
    frame = as_frame(native)
    return Sheet(name, lambda: _texts(frames.rows_of(frame, 4 * BATCH), 1), sha256, frame=frame)


def _texts(rows: Iterable[Sequence[object]], line: int) -> Iterator[Batch]:
    texts = ([value if isinstance(value, str) else cell_text(value) for value in row] for row in rows)
    while batch := list(itertools.islice(texts, BATCH)):
        yield Batch(range(line, line + len(batch)), batch)
        line += len(batch)
