"""The roll: a list or a table of those who may vote, by the addresses or ids that their ballots carry."""

from collections.abc import Sequence, Set

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.formats.source import blamed
from consensus.formats.table import words
from consensus.formats.table.sheets import Readable, Sheet, opened


def read_roll(path: Readable, encoding: str | None, delimiter: str | None) -> list[list[str]]:
    """The folded cells of each column, from the top. Any may hold the ids, under a heading or not."""
    source = opened(path, encoding, None)
    columns: dict[int, list[str]] = {}
    with blamed(source.name):
        for _, cells in Sheet.of(source, delimiter).rows():
            for position, cell in enumerate(cells):
                if cell.strip():
                    columns.setdefault(position, []).append(folded(cell))
    return list(columns.values())


def members(roll: Sequence[Sequence[str]], voters: Set[str]) -> frozenset[str]:
    """The ids in the column that has the most of these voters."""
    column = max(roll, key=lambda column: len(voters & set(column)), default=[])
    known = voters & set(column)
    if not known:
        remedy = "List the members by the addresses or ids that the ballots carry."
        raise InputError("no voter is on the roll", remedy)
    sample = min(known)
    if "@" in sample:
        return frozenset(cell for cell in column if "@" in cell or cell in known)
    first = column[0]
    is_unlike = any(map(str.isdigit, sample)) and not any(map(str.isdigit, first))
    is_heading = first not in known and (is_unlike or first in words.PERSON or first in words.CLERICAL)
    return frozenset(column[1:] if is_heading else column)
