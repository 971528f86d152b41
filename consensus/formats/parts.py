"""A table of any layout, split by the values of one column into tables of its own."""

from functools import partial

import numpy as np

from consensus.core.partition import compact, members_of
from consensus.core.rows import in_row_order
from consensus.formats.table.cells import Table
from consensus.formats.table.sheets import Batch, Sheet


def split(sheet: Sheet, by: str) -> tuple[str, dict[str, Sheet]]:
    """The column's heading, and each value's rows under the header. They keep their lines and positions."""
    table = Table(sheet)
    heading = table.find([by])[0]
    cells = table.cells([heading])
    used, codes = compact(cells.codes.ravel().astype(np.int64))
    values, numbers = in_row_order([cells.texts[code] for code in used.tolist()], codes)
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
