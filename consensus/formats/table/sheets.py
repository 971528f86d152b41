"""Delimited text, workbooks, parquet and data frames, all as rows of text."""

import csv
import io
import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from consensus.errors import InputError
from consensus.formats.source import FilePath, Source, blamed, contents, digest
from consensus.names import Roster
from consensus.notes import Note, listed


class Frame(Protocol):
    """A pandas or polars data frame, or another that narwhals knows."""

    @property
    def columns(self) -> Any: ...


Input: TypeAlias = FilePath | Frame
Row: TypeAlias = tuple[int, list[str]]  # the line that it starts on, and its cells

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls
_PARQUET_MARK = b"PAR1"
_SNIFFED = 65536
_CHUNK = 1 << 18  # a StringIO takes four bytes a character, so it gets the text in pieces


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Callable[[], Iterator[Row]]  # each call starts again
    sha256: str | None = None
    notes: tuple[Note, ...] = ()

    @classmethod
    def delimited(cls, source: Source, delimiter: str | None) -> "Sheet":
        if delimiter is None:
            import clevercsv

            dialect = clevercsv.Sniffer().sniff(source.text[:_SNIFFED], delimiters=[",", ";", "\t"])
            delimiter = (dialect and dialect.delimiter) or ","
        separator = delimiter.replace(r"\t", "\t")
        if len(separator) != 1 or separator in '"\r\n ':
            raise InputError(f"the delimiter is '{delimiter}'", r"Give one character, or \t for a tab.")
        return cls(source.name, lambda: _csv_rows(source.text, separator), source.sha256, source.notes)


def opened(given: Input, encoding: str | None, sheet: str | None) -> Source | Sheet:
    """A file as text, or as rows if it can only be a table."""
    if not isinstance(given, str | os.PathLike):
        return Sheet("the data frame", _frame_rows(given))
    name, data = contents(given)
    with blamed(name):
        if data.startswith(_WORKBOOK_MARKS):
            return _worksheet(name, data, sheet)
        if sheet is not None:
            raise InputError("this file is not a workbook", "Leave out --sheet.")
        if data.startswith(_PARQUET_MARK) and data.endswith(_PARQUET_MARK):
            return Sheet(name, _frame_rows(_parquet(data)), digest(data))
    return Source.decoded(name, data, encoding)


def _csv_rows(text: str, delimiter: str) -> Iterator[Row]:
    # Without `strict`, a quote that is never closed would swallow the ballots below it.
    lines = itertools.chain.from_iterable(map(io.StringIO, _pieces(text)))
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), 0
    try:
        for cells in reader:
            yield line + 1, cells
            line = reader.line_num
    except csv.Error as error:
        remedy = "Check its quotes and the --delimiter. The file may be cut off."
        raise InputError(f"the row cannot be read ({error})", remedy, line=line + 1) from None


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        stop = text.find("\n", start + _CHUNK) + 1 or len(text)
        yield text[start:stop]
        start = stop


def _worksheet(name: str, data: bytes, wanted: str | None) -> Sheet:
    import python_calamine

    try:
        workbook = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = workbook.sheet_names
        if wanted is not None:
            titles = [titles[Roster(titles, "sheet").number(wanted)]]
        sheets = [workbook.get_sheet_by_name(title) for title in titles]
    except (python_calamine.CalamineError, OSError) as error:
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
    values, first_line = sheet.to_python(), (sheet.start or (0, 0))[0] + 1
    return Sheet(name, lambda: _texts(values, first_line), digest(data), tuple(notes))


def _parquet(data: bytes) -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        remedy = "Install it with: pip install 'consensus-engine[parquet]'"
        raise InputError("reading parquet needs pyarrow", remedy) from None
    try:
        return pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data)).read()
    except (pyarrow.ArrowException, OSError, ValueError):
        raise InputError("cannot be read as parquet", "Check that it was saved whole.") from None


def _frame_rows(native: Any) -> Callable[[], Iterator[Row]]:
    import narwhals

    try:
        frame = narwhals.from_native(native, eager_only=True)
    except (TypeError, ValueError) as error:
        remedy = "Give a path, or a pandas or polars frame whose columns have different names."
        raise InputError(f"cannot read a {type(native).__name__} as a table", remedy) from error
    index = narwhals.maybe_get_index(frame)
    if index is not None and (any(index.names) or index.dtype.kind != "i"):  # it holds names
        frame = narwhals.from_native(native.reset_index(allow_duplicates=False), eager_only=True)
    header = ["" if str(name).startswith("Unnamed: ") else name for name in frame.columns]
    return lambda: _texts(itertools.chain([header], frame.iter_rows()), 1)


def _texts(rows: Iterable[Sequence[object]], first_line: int) -> Iterator[Row]:
    for line, row in enumerate(rows, first_line):
        yield line, [value if isinstance(value, str) else _text(value) for value in row]


def _text(value: Any) -> str:
    """A typed cell as a person would have written it."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if hasattr(value, "__len__") and not isinstance(value, bytes):  # a list of names
        return "".join(f"{item};" for item in value)
    text = str(value)
    return "" if text in ("None", "nan", "<NA>", "NaT") else text
