"""A table of any layout, split by the values of one column into tables of its own."""

from functools import partial

import numpy as np

from consensus.core.errors import InputError
from consensus.core.partition import compact, members_of
from consensus.core.rows import in_row_order
from consensus.formats.table.cells import Table
from consensus.formats.table.sheets import Batch, Sheet


def split(sheet: Sheet, by: str) -> tuple[str, dict[str, Sheet]]:
    """The column's heading, and each value's rows under the header. They keep their lines and positions.

    People type these values, so those that differ only in letter case are one.
    """
    table = Table(sheet)
    heading = table.find([by])[0]
    cells = table.cells([heading])
    if not len(cells):
        raise InputError("the table has no rows", "Check that it was saved whole.")
    used, codes = compact(cells.codes.ravel().astype(np.int64))
    spellings: dict[str, str] = {}
    texts = [spellings.setdefault(cells.texts[code].casefold(), cells.texts[code]) for code in used.tolist()]
    values, numbers = in_row_order(texts, codes)
    rows = dict(sheet.rows())
    for row in rows.values():
        if heading.position < len(row):
            row[heading.position] = ""  # an empty column is no column
    head = [line for line in rows if line < cells.lines[0]]
    parts = {}
    for value, members in zip(values, members_of(numbers), strict=True):
        lines = head + cells.lines[members].tolist()
        batch = Batch(lines, [rows[line] for line in lines])
        parts[value] = Sheet(sheet.name, partial(iter, [batch]))
    return heading.text, parts
