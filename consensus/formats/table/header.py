"""Finding a table's header, below any title, and reading its one, two or three rows."""

import itertools
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from consensus.core.errors import InputError
from consensus.core.names import folded, tidy
from consensus.core.options import option
from consensus.formats.privacy import PRIVATE, redacted
from consensus.formats.table import words
from consensus.formats.table.sheets import Row

_BRACKETED = re.compile(r"(?P<question>[^\[]*?) ?\[(?P<label>.+)\]")
_CODE = re.compile(r"(?P<question>.+)_\d+")
_NUMBER = re.compile(r"[-+]?[\d.,]+")
_MOST_TITLES = 8  # rows above a header of contests
_RULER = re.compile(r":?-{2,}:?")
_CLEAR_BALLOT = re.compile(r"Choice_\d+_\d+:(?P<contest>.+):(?P<rank>\d{1,3}):[^:]*:(?P<name>[^:]+):[^:]*")
_RANK_FIRST = re.compile(r"(?:rank|choice)[ _]?(?P<rank>\d{1,3}) ?[_:-] ?(?P<name>.+)", re.I)
_BOX = re.compile(
    r"(?P<name>.*[^\W_]|.*[.)])[ _:-]*?[ _(\[-]"
    r"(?:rank|choice)?[ _]?(?P<rank>\d{1,3})(?:(?:st|nd|rd|th)(?: choice)?)?[)\]]?",
    re.IGNORECASE,
)


class Box(NamedTuple):
    """A candidate at one rank of a contest."""

    contest: str
    name: str
    rank: int


@dataclass(frozen=True, order=True)
class Heading:
    """`Board [Ash]` is the label Ash under the question Board. A column is known by its position."""

    position: int
    text: str = field(compare=False)
    label: str = field(compare=False)
    question: str | None = field(default=None, compare=False)

    @classmethod
    def parsed(cls, position: int, text: str, question: str | None = None) -> "Heading":
        if text.startswith("Unnamed: ") and text[9:].isdigit():  # as pandas saves a column with no heading
            text = ""
        if match := _BRACKETED.fullmatch(text):
            return cls(position, text, match["label"].strip(), match["question"])
        return cls(position, text, text, question)

    @property
    def shown(self) -> str:
        return redacted(self.text) or f"column {self.position + 1} (unnamed)"

    @property
    def number(self) -> str:
        return f"#{self.position + 1}"

    @property
    def box(self) -> Box | None:
        """As Clear Ballot heads one, or as in `Ash(1)` and `Ash_rank1`."""
        if match := _CLEAR_BALLOT.fullmatch(self.text):
            return Box(match["contest"], match["name"], int(match["rank"]))
        if match := _RANK_FIRST.fullmatch(self.label) or _BOX.fullmatch(self.label[:200]):
            return Box((self.question or "").partition(" (Number of")[0], match["name"], int(match["rank"]))
        return None

    @property
    def is_id(self) -> bool:
        return words.plain(self.text).split(" ")[-1] == "id"

    @property
    def rank(self) -> tuple[int, str] | None:
        """The rank that the column seems to hold, and what tells its contest from another."""
        found = words.rank_in(self.label)
        return found and (found[0], self.question or found[1])

    @property
    def is_bookkeeping(self) -> bool:
        return not self.text or self.text in words.BOOKKEEPING


class Header(NamedTuple):
    headings: list[Heading]
    rows: list[Row]
    title_rows: int

    @classmethod
    def none(cls, width: int) -> "Header":
        return cls([Heading(position, f"#{position + 1}", "") for position in range(width)], [], 0)


def find_header(top: Sequence[Row]) -> Header:
    """The header among the first filled rows of a sheet."""
    rows = [(line, [tidy(cell) for cell in cells]) for line, cells in top]
    for start in range(min(_MOST_TITLES, len(rows) - 2)):
        if headings := _under_contests(*(cells for _, cells in rows[start : start + 3])):
            return Header(headings, list(top[start : start + 3]), start)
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
            remedy = f"Add a first row that names the columns, or say {option('header', 'none')}."
            raise InputError("the table has no header", remedy, line=rows[start][0])
        height += any(lower) and all(_RULER.fullmatch(cell) for cell in lower if cell) and len(lower) > 1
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
    return any(text in group for group in (words.BOOKKEEPING, words.ITEM, words.VOTER))


def _under_questions(upper: list[str], lower: list[str]) -> list[Heading]:
    headings, question = [], None
    for position, (above, below) in enumerate(itertools.zip_longest(upper, lower, fillvalue="")):
        question = above or question
        if below in ("Response", "Open-Ended Response"):
            below = ""
        headings.append(Heading.parsed(position, below or above, question if below else None))
    return headings


def _under_contests(contests: list[str], labels: list[str], third: list[str]) -> list[Heading]:
    """Dominion has a row of contests and one of candidates, and then one that heads the bookkeeping."""
    asked = [position for position, cell in enumerate(contests) if cell]
    if len(asked) < 2 or asked[0] < 2 or asked != [position for position, cell in enumerate(labels) if cell]:
        return []
    if any(map(_NUMBER.fullmatch, third)) or not any(map(_is_heading, third[: asked[0]])):
        return []
    headings = {position: Heading.parsed(position, text) for position, text in enumerate(third)}
    headings |= {p: Heading(p, labels[p], labels[p], contests[p]) for p in asked}
    return [headings.get(position, Heading(position, "", "")) for position in range(max(headings) + 1)]


def _under_codes(codes: list[str], labels: list[str]) -> list[Heading]:
    """Columns `Q1_1` and `Q1_7` are one question, whatever their labels."""
    headings, groups = [], dict[str, list[Heading]]()
    for position, (code, label) in enumerate(itertools.zip_longest(codes, labels, fillvalue="")):
        if match := _CODE.fullmatch(code):
            groups.setdefault(match["question"], []).append(Heading.parsed(position, label))
        else:
            headings.append(Heading.parsed(position, label or code))
    for code, group in groups.items():
        headings += [replace(h, question=h.question or code) for h in without_prefix(group)]
    return sorted(headings)


def without_prefix(headings: Sequence[Heading], sign: str = " - ") -> list[Heading]:
    """The headings, with their longest common start that ends in the sign as their question."""
    question, dash, _ = common_start([heading.label for heading in headings]).rpartition(sign)
    if not dash or len(headings) < 2:
        return list(headings)
    return [replace(h, label=h.label.removeprefix(question + dash), question=question) for h in headings]


def grouped(headings: Iterable[Heading], key: Callable[[Heading], str]) -> list[list[Heading]]:
    groups: dict[str, list[Heading]] = {}
    for heading in headings:
        groups.setdefault(folded(key(heading)), []).append(heading)
    return list(groups.values())


def common_start(texts: Sequence[str]) -> str:
    return os.path.commonprefix(texts)  # noqa: RUF071  (these are not paths)
