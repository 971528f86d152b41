"""Finding a table's header, below any title, and reading its one, two or three rows."""

import itertools
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from consensus.core.errors import InputError
from consensus.core.names import tidy
from consensus.formats.privacy import PRIVATE, redacted
from consensus.formats.table import words
from consensus.formats.table.sheets import Row

_BRACKETED = re.compile(r"(?P<question>[^\[]*?) ?\[(?P<label>.+)\]")
_CODE = re.compile(r"(?P<question>.+)_\d+")
_NUMBER = re.compile(r"[-+]?[\d.,]+")
_BOOKKEEPING = (words.CLERICAL, words.WEIGHT, words.EMAIL, words.STATUS, words.FINISHED)


class Heading(NamedTuple):
    """`Board [Ash]` is the label Ash under the question Board."""

    position: int
    text: str
    label: str
    question: str | None = None

    @classmethod
    def parsed(cls, position: int, text: str, question: str | None = None) -> "Heading":
        if match := _BRACKETED.fullmatch(text):
            return cls(position, text, match["label"].strip(), match["question"])
        return cls(position, text, text, question)

    @property
    def shown(self) -> str:
        return redacted(self.text) or f"column {self.position + 1} (unnamed)"

    @property
    def rank(self) -> tuple[int, str] | None:
        """The rank that the column seems to hold, and what tells its contest from another."""
        found = words.rank_in(self.label)
        return found and (found[0], self.question or found[1])

    @property
    def is_bookkeeping(self) -> bool:
        return not self.text or any(self.text in group for group in _BOOKKEEPING)


class Header(NamedTuple):
    headings: list[Heading]
    rows: list[Row]
    title_rows: int


def find_header(top: Sequence[Row]) -> Header:
    """The header among the first filled rows of a sheet."""
    rows = [(line, [tidy(cell) for cell in cells]) for line, cells in top]
    start = _title_rows(rows)
    upper, lower, third = (rows[row][1] if row < len(rows) else [] for row in range(start, start + 3))
    has_import_ids = any(cell.startswith('{"ImportId"') for cell in third)
    if has_import_ids or _restates(upper, lower):
        headings, height = _under_codes(upper, lower), 2 + has_import_ids
    elif _completes(upper, lower):
        headings, height = _under_questions(upper, lower), 2
    else:
        headings, height = [Heading.parsed(*column) for column in enumerate(upper)], 1
        if any(_both_private(*pair) for pair in zip(upper, lower, strict=False)):
            remedy = "Add a first row that names the columns."
            raise InputError("the table has no header", remedy, line=rows[start][0])
    return Header(headings, list(top[start : start + height]), start)


def _title_rows(rows: Sequence[Row]) -> int:
    """A title fills one cell. Export details fill two, and end in an empty row."""
    filled = [sum(map(bool, cells)) for _, cells in rows]
    for row in range(1, len(rows)):
        if filled[row - 1] > 2:
            break
        is_set_off = rows[row][0] > rows[row - 1][0] + 1
        is_wider = _reach(rows[row][1]) > max(_reach(cells) for _, cells in rows[:row])
        if is_set_off and (is_wider or max(filled) == row == 1) and not _completes(rows[0][1], rows[row][1]):
            return row + next((i for i, count in enumerate(filled[row:]) if count > 1), 0)
    first = next((row for row, count in enumerate(filled) if count > 1), 0)
    # Over two columns, a header with an unnamed index fills only the second cell.
    return first - (first > 0 and filled[first] == 2 and _reach(rows[first - 1][1]) == _reach(rows[first][1]))


def _reach(cells: list[str]) -> int:
    return max((position for position, cell in enumerate(cells) if cell), default=0)


def _both_private(one: str, other: str) -> bool:
    return bool(PRIVATE.match(one) and PRIVATE.match(other))


def _restates(upper: list[str], lower: list[str]) -> bool:
    """Whether codes such as `StartDate` stand over labels such as `Start Date`."""
    pairs = zip(upper, lower, strict=False)
    return upper != lower and sum(a in words.CLERICAL and b in words.CLERICAL for a, b in pairs) > 1


def _completes(upper: list[str], lower: list[str]) -> bool:
    """Whether questions stand over their first columns only, with labels below."""
    first = next(position for position, cell in enumerate(upper) if cell)
    labels_gaps = any(below and not above for above, below in zip(upper[first:], lower[first:], strict=False))
    is_data = any(_NUMBER.fullmatch(cell) or PRIVATE.match(cell) for cell in lower)
    if sum(map(bool, upper)) < 2 or not labels_gaps or is_data:
        return False
    # Under a single gap at the end, a word may as well be a stray cell of the first ballot.
    return not lower[first] or upper.count("") > 1 or _is_heading(lower[first])


def _is_heading(text: str) -> bool:
    return any(text in group for group in (*_BOOKKEEPING, words.ITEM, words.VOTER))


def _under_questions(upper: list[str], lower: list[str]) -> list[Heading]:
    headings, question = [], None
    for position, (above, below) in enumerate(itertools.zip_longest(upper, lower, fillvalue="")):
        question = above or question
        if below in ("Response", "Open-Ended Response"):
            below = ""
        headings.append(Heading.parsed(position, below or above, question if below else None))
    return headings


def _under_codes(codes: list[str], labels: list[str]) -> list[Heading]:
    """Columns `Q1_1` and `Q1_7` are one question, whatever their labels."""
    headings, groups = [], dict[str, list[Heading]]()
    for position, (code, label) in enumerate(itertools.zip_longest(codes, labels, fillvalue="")):
        if match := _CODE.fullmatch(code):
            groups.setdefault(match["question"], []).append(Heading.parsed(position, label))
        else:
            headings.append(Heading.parsed(position, label or code))
    for code, group in groups.items():
        headings += [h._replace(question=h.question or code) for h in without_prefix(group)]
    return sorted(headings)


def without_prefix(headings: Sequence[Heading]) -> list[Heading]:
    """The headings, with their longest common start that ends in ` - ` as their question."""
    question, dash, _ = common_start([heading.label for heading in headings]).rpartition(" - ")
    if not dash or len(headings) < 2:
        return list(headings)
    return [h._replace(label=h.label.removeprefix(question + dash), question=question) for h in headings]


def common_start(texts: Sequence[str]) -> str:
    return os.path.commonprefix(texts)  # noqa: RUF071  (these are not paths)
