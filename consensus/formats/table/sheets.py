"""Delimited text, workbooks, parquet and data frames, all as rows of text."""

import csv
import io
import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeAlias

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.core.notes import Note, listed
from consensus.formats.source import CODE_FENCE, Contents, FilePath, Source, blamed, digest
from consensus.formats.table.extent import check_cells, check_workbook


class Frame(Protocol):
    """A pandas or polars data frame, or another that narwhals knows."""

    @property
    def columns(self) -> Any: ...


Readable: TypeAlias = FilePath | Frame
Row: TypeAlias = tuple[int, list[str]]  # the line that it starts on, and its cells

_ZIP_MARK, _XLS_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # xlsx and ods are zip files
_PARQUET_MARK = b"PAR1"
_BAD_FOR_SNIFFING = re.compile(r"\0|[\w.-]{200,}")  # clevercsv stops at a NUL, and crawls on long words
_NO_DELIMITER = "\x1f"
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

            sample = _BAD_FOR_SNIFFING.sub("", source.head)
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
    def of_lines(cls, source: Source) -> "Sheet":
        """One column."""
        return cls.delimited(source, _NO_DELIMITER)


def opened(given: Readable, encoding: str | None, sheet: str | None) -> Source | Sheet:
    """A file as text, or as rows if it can only be a table."""
    if not isinstance(given, str | os.PathLike):
        return Sheet("the data frame", _frame_rows(given))
    name, data, _ = contents = Contents.of(given)
    with blamed(name):
        if data.startswith((_ZIP_MARK, _XLS_MARK)):
            return _worksheet(name, data, sheet)
        if sheet is not None:
            raise InputError("this file is not a workbook", "Leave out --sheet.")
        if data.startswith(_PARQUET_MARK) and data.endswith(_PARQUET_MARK):
            return Sheet(name, _frame_rows(_parquet(data)), digest(data))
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
                remedy = "Check its quotes and the --delimiter. The file may be cut off."
                line = _starts(first, rows)[-1]
                raise InputError(f"the row cannot be read ({error})", remedy, line=line) from None
            if not rows:
                return
            lines = range(first, reader.line_num + 1)
            yield Batch(lines if len(lines) == len(rows) else _starts(first, rows)[:-1], rows)


def _starts(first: int, rows: list[list[str]]) -> list[int]:
    """The line on which each row starts, and then the next row, where cells may have line breaks."""
    return list(itertools.accumulate((1 + "".join(cells).count("\n") for cells in rows), initial=first))


def _worksheet(name: str, data: bytes, wanted: str | None) -> Sheet:
    import zipfile
    import zlib

    import python_calamine

    damaged = (python_calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError)
    try:
        if data.startswith(_ZIP_MARK):
            check_workbook(data)
        workbook = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = workbook.sheet_names
        if wanted is not None:
            titles = [titles[Roster(titles, "sheet").number(wanted)]]
        sheets = [workbook.get_sheet_by_name(title, load_merged_cells=False) for title in titles]
    except damaged as error:
        remedy = "Save it again as .xlsx, .ods or CSV, without a password."
        raise InputError(f"cannot be read as a workbook ({error})", remedy) from None
    filled = [sheet for sheet in sheets if sheet.height]
    tables = [sheet for sheet in filled if sheet.width > 1 and sheet.height > 1] or filled
    if not tables:
        raise InputError("the sheet is empty", "Check that it was saved whole.")
    if len(tables) > 1:
        each = listed([f"'{sheet.name}'" for sheet in tables])
        remedy = "Choose the ballots with --sheet. A table of candidates needs a file of its own."
        raise InputError(f"the workbook has tables in the sheets {each}", remedy)
    sheet, others = tables[0], [f"'{other.name}'" for other in filled if other is not tables[0]]
    notes = [Note("sheet", f"Read the sheet '{sheet.name}', not {listed(others)}.")] if others else []
    values, first_line = sheet.to_python(preserve_errors=True), (sheet.start or (0, 0))[0] + 1
    return Sheet(name, lambda: _texts(values, first_line), digest(data), tuple(notes))


def _parquet(data: bytes) -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        remedy = "Install it with: pip install 'consensus-engine[parquet]'"
        raise InputError("reading parquet needs pyarrow", remedy) from None
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        check_cells(file.metadata.num_rows, file.metadata.num_columns, len(data))
        return file.read()
    except (pyarrow.ArrowException, OSError, UnicodeError):
        raise InputError("cannot be read as parquet", "Check that it was saved whole.") from None


def as_frame(native: Any) -> Any:
    """A narwhals frame, in which an index of names is a column."""
    import narwhals

    try:
        frame = narwhals.from_native(native, eager_only=True)
    except (TypeError, ValueError) as error:
        remedy = "Give a path, or a pandas or polars frame whose columns have different names."
        raise InputError(f"cannot read a {type(native).__name__} as a table", remedy) from error
    index = narwhals.maybe_get_index(frame)
    if index is not None and (any(index.names) or index.dtype.kind != "i"):  # it holds names
        frame = narwhals.from_native(native.reset_index(allow_duplicates=False), eager_only=True)
    return frame


def _frame_rows(native: Any) -> Callable[[], Iterator[Batch]]:
    frame = as_frame(native)
    header = ["" if str(name).startswith("Unnamed: ") else name for name in frame.columns]
    return lambda: _texts(itertools.chain([header], frame.iter_rows()), 1)


def _texts(rows: Iterable[Sequence[object]], line: int) -> Iterator[Batch]:
    texts = ([value if isinstance(value, str) else cell_text(value) for value in row] for row in rows)
    while batch := list(itertools.islice(texts, BATCH)):
        yield Batch(range(line, line + len(batch)), batch)
        line += len(batch)


def cell_text(value: Any) -> str:
    """A typed cell as a person would have written it."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if hasattr(value, "__len__") and not isinstance(value, bytes):  # a list of names
        return "".join(f"{item};" for item in value)
    text = str(value)
    return "" if text in ("None", "nan", "<NA>", "NaT") else text
