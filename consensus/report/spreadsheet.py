"""Results as CSV, in which a spreadsheet finds no formula."""

import csv
import io
from collections.abc import Iterable, Sequence

from consensus.formats.csv_cells import as_cell
from consensus.report.kinds import Shown, view_of
from consensus.report.layout import harmless
from consensus.results import Result

_LAST_COLUMN = "sha256"


def as_csv(result: Shown, studies: Sequence[Shown] = ()) -> str:
    """The outcome, with the columns that any studies of it add, and the checksum of the ballots.

    Args:
        result: Any result.
        studies: Studies of it, such as its stability.

    >>> result = cs.borda(RankedProfile.from_orders([["Elm", "Ash"]]))
    >>> as_csv(result).split()
    ['place,candidate,tier,points,sha256', '1,Elm,1,1,', '2,Ash,2,0,']
    """
    rows = [dict(row) for row in view_of(result).rows(result)]
    for study in studies:
        added = {row["candidate"]: row for row in view_of(study).rows(study)}
        rows = [{**row, **added[row["candidate"]]} for row in rows]
    if isinstance(result, Result):
        rows = [row | {_LAST_COLUMN: result.profile.sha256} for row in rows]
    return csv_text([list(rows[0]), *(row.values() for row in rows)])


def csv_text(lines: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([harmless(as_cell(value)) for value in line] for line in lines)
    return text.getvalue()


def csv_bytes(text: str) -> bytes:
    """Without a byte-order mark, Excel misreads accents."""
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def is_spreadsheet(first_line: str) -> bool:
    """Whether a file starts like one that `as_csv` wrote."""
    return first_line.rstrip().endswith(f",{_LAST_COLUMN}")
