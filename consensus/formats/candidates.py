"""The candidates table: names in the first column, attributes in the others."""

from collections import Counter

from consensus.errors import InputError
from consensus.formats.rows import Row, read_rows
from consensus.formats.source import Source
from consensus.names import folded, suggestion
from consensus.notes import Note, listed
from consensus.profile import Profile


def with_table(profile: Profile, source: Source, delimiter: str | None) -> Profile:
    """The profile with the table's attributes. Rows are matched by name, never by position."""
    with source.blamed():
        header, *rows = read_rows(source, delimiter)
        _check_header(profile, header, rows)
        matched, strangers = _match(profile, rows)
    cells = [matched[number].cells + [""] * len(header.cells) for number in range(len(matched))]
    attributes = {name: [row[i] for row in cells] for i, name in enumerate(header.cells) if i and name}
    profile = profile.with_attributes(attributes).noting(*source.notes)
    if strangers:
        return profile.noting(Note("not-standing", f"In the table but not standing: {listed(strangers)}."))
    return profile


def _check_header(profile: Profile, header: Row, rows: list[Row]) -> None:
    if profile.roster.find(header.cells[0]) is not None:
        remedy = "Add a first row that names the columns, such as 'name,gender'."
        raise InputError("the table has no header", remedy, line=header.line)
    for name, uses in Counter(map(folded, header.cells)).items():
        if name and uses > 1:
            raise InputError(f"two columns are called '{name}'", "Rename one.", line=header.line)
    for row in rows:
        if any(cell and not "".join(header.cells[i : i + 1]) for i, cell in enumerate(row.cells) if i):
            remedy = "Name the column, or put quotes around a value that holds the delimiter."
            raise InputError("a cell has no column name above it", remedy, line=row.line)


def _match(profile: Profile, rows: list[Row]) -> tuple[dict[int, Row], list[str]]:
    matched: dict[int, Row] = {}
    strangers = []
    for row in rows:
        number = profile.roster.find(row.cells[0])
        if number is None:
            strangers.append(row.cells[0] or f"line {row.line}")
        elif list(map(folded, matched.setdefault(number, row).cells)) != list(map(folded, row.cells)):
            problem = f"'{row.cells[0]}' is also on line {matched[number].line}"
            raise InputError(problem, "Keep one row for each candidate.", line=row.line)
    if missing := [name for number, name in enumerate(profile.candidates) if number not in matched]:
        hint = suggestion(missing[0], strangers, otherwise="")
        remedy = f"Give each candidate a row, named in its first column as on the ballots. {hint}"
        raise InputError(f"the table has no row for {listed([repr(name) for name in missing])}", remedy)
    return matched, strangers
