"""The roll: a list or a table of those who may vote, by the addresses or ids that their ballots carry."""

from collections.abc import Sequence

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.core.numbers import Ints
from consensus.formats.source import blamed
from consensus.formats.table import words
from consensus.formats.table.cells import fingerprints
from consensus.formats.table.sheets import Readable, Sheet, opened


def folded_columns(path: Readable, encoding: str | None, delimiter: str | None) -> list[list[str]]:
    """The folded cells of each column, from the top. In a roll, any may hold the ids."""
    source = opened(path, encoding, None)
    columns: dict[int, list[str]] = {}
    with blamed(source.name):
        for _, cells in Sheet.of(source, delimiter).rows():
            for position, cell in enumerate(cells):
                if cell.strip():
                    columns.setdefault(position, []).append(folded(cell))
    return list(columns.values())


def members(roll: Sequence[Sequence[str]], voters: Ints) -> Ints:
    """The fingerprints in the column that has the most of these voters'."""
    matches = [np.isin(fingerprints(column), voters) for column in roll]
    if not any(found.any() for found in matches):
        remedy = "List the members by the addresses or ids that the ballots carry."
        raise InputError("no voter is on the roll", remedy)
    column, found = max(zip(roll, matches, strict=True), key=lambda pair: pair[1].sum())
    sample, first = column[int(found.argmax())], column[0]
    if "@" in sample:
        return np.unique(fingerprints(column)[found | np.array(["@" in cell for cell in column])])
    is_unlike = any(map(str.isdigit, sample)) and not any(map(str.isdigit, first))
    is_heading = not found[0] and (is_unlike or first in words.PERSON or first in words.CLERICAL)
    return np.unique(fingerprints(column[1:] if is_heading else column))
