"""Delimited text as rows of cells."""

import csv
import io
from typing import NamedTuple

from consensus.errors import InputError
from consensus.formats.source import Source
from consensus.names import tidy


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(source: Source, delimiter: str | None) -> list[Row]:
    """The rows from the header on, without empty ones. A title above it has only one filled cell."""
    import clevercsv

    if delimiter is None:
        dialect = clevercsv.Sniffer().sniff(source.text[:65536], delimiters=[",", ";", "\t"])
        delimiter = (dialect and dialect.delimiter) or ","
    if len(delimiter := delimiter.replace(r"\t", "\t")) != 1 or delimiter in '"\r\n':
        raise InputError(f"the delimiter is '{delimiter}'", r"Give one character, or \t for a tab.")
    reader = csv.reader(io.StringIO(source.text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, [tidy(cell) for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(
            f"the row cannot be read ({error})", "Check its quotes.", line=reader.line_num
        ) from None
    rows = [row for row in rows if any(row.cells)]
    if not rows:
        raise InputError("the table is empty", "Check that it was saved whole.")
    header = next((i for i, row in enumerate(rows) if sum(map(bool, row.cells)) > 1), 0)
    return rows[header:]
