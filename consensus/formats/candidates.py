"""The candidates table: a column of names, and attributes in the others."""

import dataclasses

from consensus.core.errors import InputError
from consensus.core.names import Roster, folded, suggestion
from consensus.core.notes import Note, listed
from consensus.core.options import option
from consensus.formats.combining import pooled
from consensus.formats.csv_cells import text_in
from consensus.formats.named import alike_groups
from consensus.formats.source import blamed
from consensus.formats.table import words
from consensus.formats.table.cells import Table
from consensus.formats.table.sheets import Readable, Sheet, opened
from consensus.groups.personal import group_attributes
from consensus.profile import Profile
from consensus.profile.inputs import AnyInput, Input
from consensus.profile.reopen import reopening


class CandidatesTable:
    """Rows are matched to the ballots by name, never by position."""

    def __init__(self, path: Readable, profile: Input, encoding: str | None, delimiter: str | None) -> None:
        source = opened(path, encoding, None)
        self._file = source.name
        with blamed(self._file):
            table = Table(Sheet.of(source, delimiter))
            cells = table.cells(table.headings)
            columns = [list(map(text_in, cells.column(heading).as_texts())) for heading in table.headings]
            # Names come first as a rule, but a row number or a reordering may stand before them.
            has_names = [any(profile.roster.find(cell) is not None for cell in column) for column in columns]
            key = has_names.index(True) if any(has_names) else 0
            if profile.roster.find(table.headings[key].text) is not None:
                remedy = "Add a first row that names the columns, such as 'name,gender'."
                raise InputError("the table has no header", remedy, line=table.line)
            attributes = _attributes(table, columns, key, cells.lines.tolist())
            ignored = [name for name in attributes if name in words.NO_ATTRIBUTE]
            attributes = {name: values for name, values in attributes.items() if name not in ignored}
            self._rows = _rows(columns[key], attributes, cells.lines.tolist(), profile.roster)
        self._attributes = list(attributes)
        notes = table.notes
        if ignored:
            notes.append(Note("ignored-columns", f"Columns ignored: {listed(ignored)}."))
        self._notes = [
            *source.notes,
            *(Note(code, f"In the candidates table: {text}") for code, text in notes),
        ]

    def standing(self, profile: Profile) -> Profile:
        """For ballots that declare no candidates: the table's, in its order and spelling."""
        roster = Roster(list(self._rows))
        missing = [name for name in profile.candidates if roster.find(name) is None]
        names = [*self._rows, *missing]
        idle = [name for name in names if profile.roster.find(name) is None]
        text = f"In the candidates table and on no ballot, but standing: {listed(idle)}."
        return pooled([profile], names).noting(*[Note("on-no-ballot", text)] if idle else [])

    def describing(self, profile: AnyInput) -> AnyInput:
        """The profile with the table's attributes, and its other rows as bystanders."""
        rows = {profile.roster.find(name): row for name, row in self._rows.items()}
        others = {name: row for name, row in self._rows.items() if profile.roster.find(name) is None}
        for number in reopening(profile.candidates):  # which is no person, and needs no row
            rows.setdefault(number, dict.fromkeys(self._attributes, ""))
        if missing := [name for number, name in enumerate(profile.candidates) if number not in rows]:
            unmatched = others or [name for name in self._rows if name not in missing]
            hint = suggestion(missing[0], unmatched, otherwise="")
            remedy = (
                f"Give each candidate a row, named as on the ballots, or {option('withdraw')} them. {hint}"
            )
            problem = f"the table has no row for {listed([repr(name) for name in missing])}"
            raise InputError(problem, remedy, self._file)
        numbers = range(len(profile.candidates))
        profile = profile.with_attributes(
            {name: [rows[n][name] for n in numbers] for name in self._attributes}
        )
        # A note quotes the values, so it is only for groups, and never for an address.
        groups = (dict.fromkeys(profile.attributes[name]) for name in group_attributes(profile))
        doubts = [note for values in groups for note in alike_groups(values)]
        nominees = dataclasses.replace(profile.nominees, bystanders=others)
        profile = dataclasses.replace(profile, nominees=nominees).noting(*self._notes, *doubts)
        text = f"In the table but not standing: {listed(list(others))}."
        return profile.noting(Note("not-standing", text)) if others else profile


def _attributes(table: Table, columns: list[list[str]], key: int, lines: list[int]) -> dict[str, list[str]]:
    attributes: dict[str, list[str]] = {}
    seen = {folded(table.headings[key].text)}
    for number, (heading, column) in enumerate(zip(table.headings, columns, strict=True)):
        if number == key or (number == 0 and not heading.text):  # a frame's index
            continue
        if not heading.text:
            remedy = "Name the column, or put quotes around a value that holds the delimiter."
            line = next(line for line, cell in zip(lines, column, strict=True) if cell)
            raise InputError("a cell has no column name above it", remedy, line=line)
        if folded(heading.text) in seen:
            raise InputError(f"two columns are called '{heading.text}'", "Rename one.", line=table.line)
        seen.add(folded(heading.text))
        attributes[heading.text] = column
    return attributes


def _rows(
    names: list[str], attributes: dict[str, list[str]], lines: list[int], roster: Roster
) -> dict[str, dict[str, str]]:
    """Each name's attributes. A row may be repeated, but not contradicted."""
    first_rows: dict[int | str, int] = {}
    for row, name in enumerate(names):
        if not name:
            raise InputError("the row has no name", "Name its candidate, or delete it.", line=lines[row])
        number = roster.find(name)
        first = first_rows.setdefault(folded(name) if number is None else number, row)
        if any(folded(values[first]) != folded(values[row]) for values in attributes.values()):
            problem = f"'{name}' is also on line {lines[first]}"
            raise InputError(problem, "Keep one row for each candidate.", line=lines[row])
    return {
        names[row]: {key: values[row] for key, values in attributes.items()} for row in first_rows.values()
    }
