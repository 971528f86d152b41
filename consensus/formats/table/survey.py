"""A first look at a table: the shape of each column, and what the options say about it."""

import dataclasses
from collections.abc import Iterable
from functools import cached_property

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.core.options import option
from consensus.formats.options import NamedRole, Options
from consensus.formats.table.ballots.marked import Marked, marked_in
from consensus.formats.table.ballots.rows import Rows, counted_rows
from consensus.formats.table.cells import Table
from consensus.formats.table.header import Heading
from consensus.formats.table.layout import Layout
from consensus.formats.table.shape import Column
from consensus.formats.table.words import Words


class Survey:
    """`columns` are those that the user does not ignore, and `free` are those of them with no given role."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table, self.options = table, options
        self.blanks = frozenset(map(folded, options.blank))
        self.yes = frozenset(map(folded, options.yes))
        self.whole_names = frozenset(
            cell for column in options.standing or () for cell in column if "," in cell
        )
        glance = table.glance
        self._columns = {
            heading.position: Column(heading, [glance.texts[code] for code in codes], self.blanks)
            for heading, codes in zip(glance.headings, glance.codes.T.tolist(), strict=True)
        }
        self._layout: Layout | None = None
        self._rows: Rows | None = None
        self._marked: Marked | None = None
        self.size = len(glance)
        self.roles = self._given_roles()
        self.only = self.of(sorted(set(table.find(options.only)) - self.roles.keys()))
        ignored = set(table.find(options.ignore))
        if both := sorted(ignored.intersection([*self.roles, *headings_of(self.only)])):
            raise InputError(f"the column '{both[0].shown}' is both ignored and used", "Choose one.")
        self.columns = self.of(heading for heading in table.headings if heading not in ignored)
        if not self.columns:
            raise InputError("every column is ignored", f"Leave the ballots out of {option('ignore')}.")
        taken = {*self.roles, *headings_of(self.only)}
        self.free = [column for column in self.columns if column.heading not in taken]

    def _given_roles(self) -> dict[Heading, NamedRole]:
        roles: dict[Heading, NamedRole] = {}
        for role, name in self.options.columns:
            for heading in self.table.find([name]):
                if role != "rank" and role in roles.values():
                    raise InputError(f"two columns have the role '{role}'", "Name one, such as #3.")
                if heading in roles:
                    raise InputError(f"the column '{heading.shown}' is given two roles", "Give it one.")
                roles[heading] = role
        return roles

    def is_unknown(self, column: Column) -> bool:
        return column in self._unknown

    @cached_property
    def _unknown(self) -> set[Column]:
        return set(self.unknown)

    def __getitem__(self, heading: Heading) -> Column:
        return self._columns[heading.position]

    def of(self, headings: Iterable[Heading]) -> list[Column]:
        return [self._columns[heading.position] for heading in headings]

    def given(self, *roles: NamedRole) -> list[Column]:
        return self.of(heading for heading, role in self.roles.items() if role in roles)

    def headed(self, *groups: Words) -> list[Column]:
        """The free columns under any of these words."""
        return [column for group in groups for column in self.free if column.heading.text in group]

    @cached_property
    def unknown(self) -> list[Column]:
        """The free columns that no word marks as bookkeeping."""
        return [column for column in self.free if not column.heading.is_bookkeeping]

    @cached_property
    def is_form(self) -> bool:
        """Whether the rows are people's responses, which have a time each."""
        return any(column.holds_times for column in self.columns)

    def has_ticks(self, column: Column) -> bool:
        return not self.yes.isdisjoint(column.uses) if self.yes else "tick" in column.forms

    def rows(self, layout: Layout) -> Rows:
        """All the rows that count. What a check has loaded is kept, so that the table is read only once."""
        self._forget_unless(layout)
        if self._rows is None:
            self._rows = counted_rows(self.table, layout, self.options)
        return self._rows

    def marked(self, layout: Layout) -> Marked:
        rows = self.rows(layout)
        if self._marked is None:
            self._marked = marked_in(rows, layout, self.options)
        return self._marked

    def _forget_unless(self, layout: Layout) -> None:
        cells = dataclasses.replace(layout, kind="ranked", best="low")  # these two change no cell
        if cells != self._layout:
            self._layout, self._rows, self._marked = cells, None, None

    def unused(self, layout: Layout) -> list[Column]:
        return [column for column in self.free if column.heading not in layout.roles]


def headings_of(columns: Iterable[Column]) -> list[Heading]:
    return [column.heading for column in columns]
