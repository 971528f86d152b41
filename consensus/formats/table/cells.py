"""A table's body as numbered texts, so that each distinct cell is examined only once."""

import array
import codecs
import dataclasses
import itertools
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from consensus.core.errors import InputError
from consensus.core.names import Roster, tidy
from consensus.core.notes import Note
from consensus.core.numbers import Flags, Floats, Ints
from consensus.formats.privacy import redacted
from consensus.formats.table.body import MAY_NOT_BE_DATA, Body
from consensus.formats.table.extent import check_text
from consensus.formats.table.frames import coded
from consensus.formats.table.header import Header, Heading, find_header
from consensus.formats.table.sheets import BATCH, Batch, Row, Sheet

_TOP = 200  # rows in which to look for the header
_GLANCE_ROWS, _GLANCE_CELLS = 1000, 200_000  # the most that a layout is proposed from
_LONGEST_REFERENCE = 60
_OUR_GRID = re.compile(r'"weight","(?:Rank|Approve) \[.*\]"\n')
_OUR_RANKS = re.compile(r'weight(?:,rank\d+)+\n(?:[\d./]++(?:,(?:"[^"\n]*+")++)*+,*+\n)++')
_AS_A_NUMBER = re.compile(r"^(?:0(?=\d))*+(\d++)(?:\.0*)?$", re.MULTILINE)
_FEW_CELLS = 500  # which are counted sooner than numpy is called


def fingerprints(texts: Iterable[str]) -> Ints:
    """A number for each id, whatever its case and spaces, and though a spreadsheet made 007 into 7 or 7.0.

    They have 64 bits, so two of a million ids share one with a chance of 1 in 30 million.
    """
    lines = "\n".join(["", *map("".join, map(str.split, texts))]).casefold()
    if "\n0" in lines or ".0" in lines:
        lines = _AS_A_NUMBER.sub(r"\1", lines)
    return np.fromiter(map(hash, lines.split("\n")[1:]), np.int64)


@dataclass(frozen=True)
class Cells:
    """Some columns: the cell in row `r` under `headings[c]` is `texts[codes[r, c]]`.

    `ids` has each row's `fingerprint` in one more column, whose million distinct texts are never kept.
    """

    headings: Sequence[Heading]
    codes: Ints
    texts: list[str]
    lines: Ints
    ids: Ints | None = None

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def _places(self) -> dict[int, int]:
        return {heading.position: column for column, heading in enumerate(self.headings)}

    def holds(self, headings: Sequence[Heading]) -> bool:
        return all(heading.position in self._places for heading in headings)

    def columns(self, headings: Sequence[Heading]) -> "Cells":
        codes = self.codes[:, [self._places[heading.position] for heading in headings]]
        return dataclasses.replace(self, headings=headings, codes=codes)

    def column(self, heading: Heading) -> "Cells":
        return self.columns([heading])

    def rows(self, kept: Flags) -> "Cells":
        ids = None if self.ids is None else self.ids[kept]
        return dataclasses.replace(self, codes=self.codes[kept], lines=self.lines[kept], ids=ids)

    def blanking(self, blanks: Set[str]) -> "Cells":
        """With these folded texts as empty cells."""
        if not blanks:
            return self
        return dataclasses.replace(self, texts=["" if t.casefold() in blanks else t for t in self.texts])

    def as_texts(self) -> list[str]:
        return [self.texts[code] for code in self.codes.ravel().tolist()]

    def uses(self) -> Counter[str]:
        """How many cells hold each text."""
        uses = Counter[str]()
        for code, count in zip(*self._distinct(), strict=True):
            uses[self.texts[code]] += count
        return uses

    def _distinct(self) -> tuple[list[int], list[int]]:
        if self.codes.size < max(_FEW_CELLS, len(self.texts) // 10):
            few = Counter(sorted(self.codes.ravel().tolist()))
            return list(few), list(few.values())
        counts = np.zeros(len(self.texts), np.int64)
        for block in np.array_split(self.codes, 16):  # bincount widens what it is given
            counts += np.bincount(block.ravel(), minlength=len(self.texts))
        return np.flatnonzero(counts).tolist(), counts[counts > 0].tolist()

    def mapped(self, convert: Callable[[str], object], dtype: DTypeLike) -> NDArray[Any]:
        """`convert` of each cell. Its InputError is given the cell's line and column."""
        values = np.zeros(len(self.texts), dtype)
        for code in self._distinct()[0]:
            try:
                values[code] = convert(self.texts[code])
            except InputError as error:
                raise self.error(self.codes == code, error.problem, error.remedy) from None
        return values[self.codes]

    def error(self, wrong: Flags, problem: str, remedy: str) -> InputError:
        """An error at the first of some cells."""
        row, column = divmod(int(wrong.argmax()), wrong.shape[1])
        problem = f"in the column '{self.headings[column].shown}', {problem}"
        return InputError(problem, remedy, line=int(self.lines[row]))


class Table:
    """A header, and the rows below it. Only the columns that are asked for are kept in memory."""

    def __init__(self, sheet: Sheet, *, has_header: bool = True) -> None:
        self._sheet = sheet
        top = list(itertools.islice(sheet.rows(), _TOP))
        if not top:
            raise InputError("the table is empty", "Check that it was saved whole.")
        if has_header:
            self._header = find_header(top)
        else:
            self._header = Header.none(max(len(cells) for _, cells in sheet.rows()))
        self.line = top[self._header.title_rows][0]
        self._titles = top[: self._header.title_rows]
        if sheet.source:
            check_text(sheet.source, len(self._header.headings))
        self._top = top[self._header.title_rows + len(self._header.rows) :]
        if not self._top:
            remedy = "Check that it was saved whole, with a header and a row for each ballot."
            raise InputError("the table has no rows below its header", remedy, line=self.line)
        used = {position for _, cells in self._top for position, cell in enumerate(cells) if cell.strip()}
        self.headings = [h for h in self._header.headings if h.text or h.position in used]
        self._filled = range(self.headings[0].position, self.headings[-1].position + 1)
        self._body = Body(self._header, self._filled)
        self._loaded: Cells | None = None

    @property
    def title(self) -> str:
        """What stands above the header."""
        return tidy(" ".join(cell for _, cells in self._titles for cell in cells))

    @cached_property
    def is_ours(self) -> bool:
        """Whether `convert` wrote it. No spreadsheet quotes just what that does."""
        source = self._sheet.source
        if source is None or not source.head.startswith(("weight,", '"weight",')):
            return False
        is_whole = len(source.head.encode()) + len(codecs.BOM_UTF8) >= source.size
        lines = source.head if is_whole else source.head[: source.head.rfind("\n") + 1]
        return bool(_OUR_GRID.match(lines) or _OUR_RANKS.fullmatch(lines))

    @property
    def over_lists(self) -> Row | None:
        """A heading over lists such as `Ash;Birch`, if it has passed for a title over columns of names."""
        if not self._titles or len(self._titles[-1][1]) > 1 or self._sheet.delimiter != ";":
            return None
        rows = [[tidy(cell) for cell in cells] for _, cells in self._top]
        names = {cell for cells in rows for cell in cells}
        if any(tidy(cells[0]) in names for _, cells in self._titles) or any(
            "" in cells[:-1] for cells in rows
        ):
            return None
        if any(heading.rank or heading.is_bookkeeping for heading in self.headings):
            return None
        recurring = sum(heading.text in names for heading in self.headings)
        return self._titles[-1] if 2 * recurring >= len(self.headings) else None

    @cached_property
    def _roster(self) -> Roster:
        return Roster([*self._by_name], "column")

    @cached_property
    def _by_name(self) -> dict[str, list[Heading]]:
        """A heading's own text outweighs another's label, and either outweighs a number."""
        found: dict[str, list[Heading]] = {}
        for names in ("text", "label", "number"):
            taken = set(found)
            for heading in self.headings:
                if (name := getattr(heading, names)) and name not in taken:
                    found.setdefault(name, []).append(heading)
        return found

    def find(self, values: Iterable[str]) -> list[Heading]:
        """The columns that an option names: by heading, by label or as `#3`, and perhaps in comma lists."""
        names = [self._roster.names[self._roster.number(n)] for v in values for n in self._roster.split(v)]
        return [heading for name in names for heading in self._by_name[name]]

    def reference(self, heading: Heading) -> str:
        """How an option can name a column."""
        text = heading.text
        is_plain = 0 < len(text) <= _LONGEST_REFERENCE and redacted(text) == text and not text.startswith("-")
        return text if is_plain and len(self._by_name[text]) == 1 else heading.number

    @cached_property
    def glance(self) -> Cells:
        """The first rows of every column."""
        rows = max(_TOP, min(_GLANCE_ROWS, _GLANCE_CELLS // len(self.headings)))
        batches = self._sheet.batches()
        self._body = Body(self._header, self._filled)
        cells = self._load(self.headings, itertools.islice(batches, 1 + rows // BATCH))
        if next(batches, None) is None:
            self._loaded = cells
        return cells

    @property
    def is_short(self) -> bool:
        """Whether the glance has all the rows."""
        return self.glance is self._loaded

    @property
    def notes(self) -> list[Note]:
        """What was passed over when the rows were last read."""
        return self._body.notes

    @property
    def totals(self) -> list[Row]:
        return self._body.totals

    def cells(
        self, headings: Sequence[Heading], namesakes: Set[int] = frozenset(), ids: Heading | None = None
    ) -> Cells:
        """Every row of some columns. The lines of `namesakes` are no totals, whatever they are called."""
        wanted = [*headings] if ids is None else [*headings, ids]
        if self._loaded is None or not self._loaded.holds(wanted) or namesakes != self._body.namesakes:
            self._body = Body(self._header, self._filled, namesakes)
            self._loaded = self._by_columns(wanted)
            if self._loaded is None and ids is not None and ids not in headings:
                return self._load(headings, self._sheet.batches(), ids)
            if self._loaded is None:
                self._loaded = self._load(headings, self._sheet.batches())
        cells = self._loaded.columns(headings)
        if ids is None:
            return cells
        return dataclasses.replace(cells, ids=fingerprints(cells.texts)[self._loaded.column(ids).codes[:, 0]])

    def numerals(self, heading: Heading) -> Floats | None:
        """A column of plain numerals, in the rows that `cells` last gave; None if it holds anything else.

        It takes a pass of its own, and keeps no text, where `cells` would keep millions of different ones.
        """
        body = Body(self._header, self._filled, self._body.namesakes)
        pick = operator.itemgetter(heading.position)
        batches = map(body.of, self._sheet.batches())
        try:
            return np.concatenate(
                [np.fromiter(map(float, map(pick, batch.rows)), float) for batch in batches]
            )
        except ValueError:
            return None

    def _by_columns(self, headings: Sequence[Heading]) -> Cells | None:
        """A frame's columns, with no loop over its rows, unless some row may have to be passed over."""
        if self._sheet.frame is None or not self._header.rows:
            return None
        last_line, header = self._header.rows[-1]
        wanted = {
            heading: coded(self._sheet.frame[:, heading.position])
            for heading in {self.headings[0], *headings}
        }
        texts, codes = wanted[self.headings[0]]
        odd = MAY_NOT_BE_DATA | {header[self.headings[0].position].strip().lower()}
        if np.array([text.strip().lower() in odd for text in texts])[codes[last_line - 1 :]].any():
            return None
        numbers: defaultdict[str, int] = defaultdict(itertools.count().__next__)
        renumbered = {h: np.array([numbers[text] for text in wanted[h][0]]) for h in headings}
        dtype = np.min_scalar_type(len(numbers))
        codes = np.array([renumbered[h].astype(dtype)[wanted[h][1][last_line - 1 :]] for h in headings]).T
        return Cells(headings, codes, list(map(tidy, numbers)), np.arange(len(codes)) + last_line + 1)

    def _load(
        self, headings: Sequence[Heading], batches: Iterable[Batch], ids: Heading | None = None
    ) -> Cells:
        """One pass, in which the loop over cells never leaves C."""
        numbers: defaultdict[str, int] = defaultdict(itertools.count().__next__)
        pick = operator.itemgetter(*(heading.position for heading in headings))
        blocks, marks, lines = [], [], array.array("I")
        for batch in map(self._body.of, batches):
            picked = map(pick, batch.rows)
            texts = itertools.chain.from_iterable(picked) if len(headings) > 1 else picked
            codes = np.fromiter(map(numbers.__getitem__, texts), np.uint32, len(batch.rows) * len(headings))
            blocks.append(codes.astype(np.min_scalar_type(len(numbers))))
            lines.extend(batch.lines)
            if ids is not None:
                marks.append(fingerprints(map(operator.itemgetter(ids.position), batch.rows)))
        codes = np.concatenate(blocks).reshape(-1, len(headings))
        cells = Cells(headings, codes, list(map(tidy, numbers)), np.asarray(lines))
        return dataclasses.replace(cells, ids=np.concatenate(marks)) if marks else cells
