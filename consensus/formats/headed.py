"""A table whose columns are known by their headings, such as party totals, party lists, a pool or quotas."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.core.notes import Note, listed
from consensus.formats.csv_cells import text_in
from consensus.formats.reading import grammar_of
from consensus.formats.source import Source, blamed
from consensus.formats.table.cells import Cells, Table
from consensus.formats.table.header import Heading
from consensus.formats.table.sheets import Readable, Sheet, opened
from consensus.formats.table.words import Words
from consensus.profile.provenance import Provenance


class Headed:
    def __init__(self, source: Source | Sheet, delimiter: str | None) -> None:
        if isinstance(source, Source) and grammar_of(source) is not None:
            raise InputError("this is a file of ballots", "Give a table with a header.")
        sheet = Sheet.of(source, delimiter)
        self.table, self._sheet = Table(sheet), sheet
        self.headings = self.table.headings
        self.delimiter = (
            sheet.delimiter if sheet.source else None
        )  # a workbook's or a frame's cells are typed

    @classmethod
    @contextmanager
    def open(
        cls, given: Readable, sheet: str | None, encoding: str | None, delimiter: str | None
    ) -> Iterator["Headed"]:
        """Inside the block, an input error names the file."""
        source = opened(given, encoding, sheet)
        with blamed(source.name):
            yield cls(source, delimiter)

    def find(self, *choices: Words) -> Heading | None:
        """The column that is headed by the first of these words to be there."""
        for words in choices:
            found = [heading for heading in self.headings if heading.text in words]
            if len(found) > 1:
                problem = f"the columns {listed([repr(heading.shown) for heading in found])} mean the same"
                raise InputError(problem, "Keep one of them.", line=self.table.line)
            if found:
                return found[0]
        return None

    def named(self, typed: Sequence[str]) -> Heading:
        """The one column that an option names, by its heading or as `#3`."""
        found = self.table.find(typed)
        if len(found) != 1:
            raise InputError(
                f"'{', '.join(typed)}' is not one column", "Give one heading, or a number such as #3."
            )
        return found[0]

    def needed(self, name: str, *choices: Words, remedy: str) -> Heading:
        heading = self.find(*choices)
        if heading is None:
            raise InputError(f"there is no column '{name}'", remedy, line=self.table.line)
        return heading

    def column(self, heading: Heading) -> Cells:
        return self.table.cells(self.headings).column(heading)

    def texts(self, heading: Heading) -> list[str]:
        return list(map(text_in, self.column(heading).as_texts()))

    def filled(self, heading: Heading) -> list[str]:
        """The texts of a column in which every row needs one."""
        texts = self.texts(heading)
        if "" in texts:
            raise self.error(heading, texts.index(""), "a cell is empty", "Fill it in, or delete the row.")
        return texts

    def distinct(self, heading: Heading, remedy: str) -> list[str]:
        """The same, where no two rows may have one text in any letter case."""
        texts = self.filled(heading)
        firsts: dict[str, int] = {}
        for row, text in enumerate(texts):
            if (first := firsts.setdefault(folded(text), row)) != row:
                raise self.error(heading, row, f"'{text}' is also on line {self.line(first)}", remedy)
        return texts

    def line(self, row: int) -> int:
        return int(self.table.cells(self.headings).lines[row])

    def error(self, heading: Heading, row: int, problem: str, remedy: str) -> InputError:
        column = self.column(heading)
        return column.error((np.arange(len(column)) == row)[:, None], problem, remedy)

    def ignored(self, used: Iterable[Heading]) -> list[Note]:
        """A note on the other columns, if there are any."""
        names = [heading.shown for heading in sorted(set(self.headings) - set(used))]
        return [Note("ignored-columns", f"Columns ignored: {listed(names)}.")] if names else []

    def provenance(self, *notes: Note) -> Provenance:
        """Ask after the cells have been read."""
        checksums = (self._sheet.sha256,) if self._sheet.sha256 else ()
        return Provenance(None, checksums, (*self._sheet.notes, *self.table.notes, *notes))


def joined(first: Provenance, second: Provenance, where: str) -> Provenance:
    """For an input that is two tables. `where` starts the second's notes, as in "In the lists"."""
    notes = tuple(Note(code, f"{where}: {text}") for code, text in second.notes)
    return first._replace(notes=first.notes + notes)
