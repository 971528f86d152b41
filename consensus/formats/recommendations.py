"""Long tables of users and items, with a table of each one's attributes."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.core.notes import Note, listed
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.core.partition import Coded, numbered, turns
from consensus.formats.columns import Columns
from consensus.formats.people import Column, check_groups, tells_apart
from consensus.formats.source import blamed
from consensus.formats.table import words
from consensus.profile.recommendations import Pairs

HEADINGS = {
    "user": words.Words("(user|customer|member|listener|viewer|reader)( (id|name))?"),
    "item": words.Words("(item|product|film|movie|song|track|artist|book|article|video|job)( (id|name))?"),
    "rating": words.Words("((true|actual) )?rating"),
    "predicted": words.Words("predict(ed|ion)( rating)?|estimate"),
}
_SEPARATOR = re.compile(r"\s*[|;]\s*")


class Register:
    """A row for each user, or for each item, as `noun` says: a name, and then attributes."""

    def __init__(
        self, table: Columns, noun: str, wanted: Sequence[str] = (), blank: Sequence[str] = ()
    ) -> None:
        self._noun, self.size, self.notes = noun, table.size, list[Note]()
        self.attributes: dict[str, Coded] = {}
        with blamed(table.file):
            key = next((name for name in table.names if name in HEADINGS[noun]), table.names[0])
            self._rows = self._keyed(Column(table, key))
            others = [name for name in table.names if name != key]
            for name in map(table.find, wanted or [name for name in others if name not in words.CLERICAL]):
                self._add(Column(table, name), blank, is_wanted=bool(wanted))
            if not self.attributes:
                problem = f"no column puts the {noun}s in groups"
                raise InputError(problem, f"Give each {noun}'s name, and then their attributes.")
        if ignored := [name for name in others if name not in self.attributes and not wanted]:
            text = f"In the table of {noun}s, columns that form no groups are ignored: {listed(ignored)}."
            self.notes.append(Note("ignored-columns", text))
        self.notes += [Note(code, f"In the table of {noun}s: {text}") for code, text in table.notes]

    def rows_of(self, column: Column) -> Ints:
        """For each of a column's names, its row here. A user's name is never shown."""
        names, labels = _named(column)
        rows: Ints = np.array([self._rows.get(name, -1) for name in names])[labels]
        if (missing := rows < 0).any():
            problem = f"the {self._noun} is not in the table of {self._noun}s"
            raise column.error(missing, problem, "Add a row there, or delete this one.")
        return rows

    def _keyed(self, key: Column) -> dict[str, int]:
        names, labels = _named(key)
        if len(names) < self.size:
            problem = f"the {self._noun} is also on an earlier row"
            raise key.error(turns(labels) > 0, problem, f"Keep one row for each {self._noun}.")
        return {names[label]: row for row, label in enumerate(labels.tolist())}

    def _add(self, column: Column, blank: Sequence[str], is_wanted: bool) -> None:
        values = column.grouped(blank)
        groups = list(categories(values.values)) if self._noun == "item" else values.values
        if is_wanted:
            check_groups(column, groups, self.size)
        if not tells_apart(groups, self.size):
            self.attributes[column.name] = values


def categories(values: Sequence[str]) -> dict[str, list[int]]:
    """Each category, with the positions of the values that name it. A value may list several.

    >>> categories(["Drama|Comedy", "", "comedy"])
    {'Comedy': [0, 2], 'Drama': [0]}
    """
    spelling: dict[str, str] = {}
    found: dict[str, list[int]] = {}
    for position, value in enumerate(values):
        names = {spelling.setdefault(folded(part), part) for part in _SEPARATOR.split(value) if part}
        for name in names:
            found.setdefault(name, []).append(position)
    return dict(sorted(found.items()))


def read_pairs(table: Columns, users: Register, items: Register | None, headings: Mapping[str, str]) -> Pairs:
    """`headings` names the columns of any roles whose usual headings the table lacks."""
    with blamed(table.file):
        found = {role: _column(table, role, headings.get(role)) for role in HEADINGS}
        user, item, rating, predicted = found.values()
        if user is None or item is None:
            role = "user" if user is None else "item"
            remedy = f"Name it with {option('columns', f'{role}=HEADING')}."
            raise InputError(
                f"no column is headed '{role}'", f"{remedy} The columns are {listed(table.names)}."
            )
        table.keep(column.name for column in found.values() if column)
        if not table.size:
            raise InputError("the table has no rows", "Give a row for each user and item.")
        pairs = Pairs(users.rows_of(user), _named(item)[1] if items is None else items.rows_of(item))
        if rating is None or predicted is None:
            return pairs
        return pairs._replace(errors=predicted.numbers() - rating.numbers())


def _named(column: Column) -> tuple[list[str], Ints]:
    """The distinct names, without their letter case, and which of them each row has."""
    texts, codes = column.table.texts(column.name)
    names, labels = numbered(list(map(str.casefold, texts)))
    if "" in names:
        raise column.error(
            labels[codes] == names.index(""), "the cell is empty", "Fill it in, or delete the row."
        )
    return names, labels[codes]


def _column(table: Columns, role: str, heading: str | None) -> Column | None:
    usual = [name for name in table.names if name in HEADINGS[role]]
    is_missing = heading is not None and folded(heading) not in map(folded, table.names)
    if heading is None or (is_missing and usual and not heading.startswith("#")):
        return Column(table, usual[0]) if usual else None
    return Column(table, table.find(heading))
