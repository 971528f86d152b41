"""A table of any layout, split by the values of one column into tables of its own."""

from collections import Counter
from functools import partial
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.notes import Note, counted
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.core.partition import compact, members_of
from consensus.core.rows import in_row_order
from consensus.formats.privacy import PRIVATE
from consensus.formats.table import words
from consensus.formats.table.cells import Cells, Table
from consensus.formats.table.header import Heading
from consensus.formats.table.sheets import Batch, Sheet


class Split(NamedTuple):
    column: str
    sheets: dict[str, Sheet]
    notes: tuple[Note, ...]


def split(sheet: Sheet, by: str) -> Split:
    """Each value's rows under the header. They keep their lines and positions.

    People type these values, so those that differ only in letter case are one.
    """
    table = Table(sheet)
    heading = table.find([by])[0]
    voters = [other for other in table.headings if other != heading and _names_voters(other)]
    cells = table.cells([heading, *voters])
    if not len(cells):
        raise InputError("the table has no rows", "Check that it was saved whole.")
    used, codes = compact(cells.codes[:, 0].astype(np.int64))
    spellings: dict[str, str] = {}
    texts = [spellings.setdefault(cells.texts[code].casefold(), cells.texts[code]) for code in used.tolist()]
    values, numbers = in_row_order(texts, codes)
    if _names_voters(heading) or any(map(PRIVATE.search, values)) or len(values) == len(cells) > 1:
        problem = (
            f"the column '{heading.shown}' tells the voters apart, so the outcomes would show each one's vote"
        )
        raise InputError(problem, f"Give {option('by')} a column that groups them, such as a ward.")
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
    repeated = max((_under_several(cells.column(voter), numbers) for voter in voters), default=0)
    text = f"Found {counted(repeated, 'voter')} under more than one '{heading.text}'. They count in each."
    return Split(heading.text, parts, (Note("voters-in-several", text),) if repeated else ())


def _names_voters(heading: Heading) -> bool:
    return heading.text in words.PERSON or heading.text in words.EMAIL


def _under_several(voters: Cells, values: Ints) -> int:
    """How many voters have rows under more than one value. Judges usually do, and are not counted."""
    if voters.headings[0].text in words.JUDGE:
        return 0
    pairs = set(zip(map(str.casefold, voters.as_texts()), values.tolist(), strict=True))
    uses = Counter(voter for voter, _ in pairs if voter not in words.NO_ONE)
    return sum(count > 1 for count in uses.values())
