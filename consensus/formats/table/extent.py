"""How large a table really is, found before it is unpacked or filled in and memory runs out."""

import io
import re
from collections.abc import Iterator
from typing import IO

from consensus.core.errors import InputError
from consensus.core.limits import most_cells, most_unpacked
from consensus.formats.source import Source

_CHUNK = 2**22
_XLSX_FILLED = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,9})"[^>/]*>')
_ODS_ROWS = re.compile(rb'rows-repeated="([0-9]{1,18})"')
_ODS_COLUMNS = re.compile(rb'columns-repeated="([0-9]{1,18})"')


def check_cells(rows: int, columns: int, file_bytes: int) -> None:
    if rows * columns > most_cells(file_bytes):
        raise InputError(
            f"the table spans {rows:,} rows and {columns:,} columns, "
            f"and a file of this size may span {most_cells(file_bytes):,} cells",
            "Delete any stray cell far from the ballots, or save them as CSV with full rows.",
        )


def check_text(source: Source, columns: int) -> None:
    """Short rows are filled in. Each takes a byte at least, so a narrow table's need not be counted."""
    if source.size * columns > most_cells(source.size):
        check_cells(source.line_count, columns, source.size)


def check_workbook(data: bytes) -> None:
    """For xlsx and ods. A sheet is held as a full rectangle, however few of its cells are filled."""
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if (unpacked := sum(part.file_size for part in parts)) > most_unpacked(len(data)):
            raise InputError(
                f"the workbook unpacks to {unpacked:,} bytes, and may have {most_unpacked(len(data)):,}",
                "Save the ballots as CSV.",
            )
        for part in parts:
            if "worksheets/" in part.filename:
                with archive.open(part) as sheet:
                    check_cells(*_xlsx_extent(sheet), len(data))
            elif part.filename == "content.xml":
                for extent in _ods_extents(archive.read(part)):
                    check_cells(*extent, len(data))


def _xlsx_extent(sheet: IO[bytes]) -> tuple[int, int]:
    rows, columns = 0, {b""}
    while chunk := sheet.read(_CHUNK):
        if filled := _XLSX_FILLED.findall(chunk):
            rows = max(rows, int(filled[-1][1]))
            columns.update(dict(filled))
    return rows, max(map(_column_number, columns))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _ods_extents(content: bytes) -> Iterator[tuple[int, int]]:
    """Up to the last filled row and column: spreadsheets pad each sheet with a million empty rows."""
    for sheet in content.split(b"<table:table ")[1:]:
        passed = rows = columns = 0
        for row in sheet.split(b"<table:table-row")[1:]:
            passed += int(repeats[1]) if (repeats := _ODS_ROWS.search(row)) else 1
            if (last_filled := row.rfind(b"value-type=")) >= 0:
                cells = row[: row.find(b">", last_filled)]
                repeated = sum(int(count) - 1 for count in _ODS_COLUMNS.findall(cells))
                rows, columns = passed, max(columns, cells.count(b"<table:table-cell") + repeated)
        yield rows, columns
