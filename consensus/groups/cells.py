"""The groups that attributes form, and how a ranking treats them."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Roster, many
from consensus.core.notes import Note, listed, quoted
from consensus.core.numbers import Flags, Ints
from consensus.core.options import option
from consensus.core.partition import crossed, numbered
from consensus.groups.naming import cell_name
from consensus.groups.personal import group_attributes
from consensus.profile import Input
from consensus.results.fairness import UNKNOWN, Fairness, spread_of


@dataclass(frozen=True, eq=False)
class Family:
    """A partition of the candidates: by one attribute or, if `attribute` is None, into cells by all.

    Those who lack a value are kept in groups that are not `bound`: they are outsiders to every true
    group, and no limit applies to them.
    """

    attribute: str | None
    names: tuple[str, ...]
    labels: Ints
    bound: Flags

    @property
    def can_differ(self) -> bool:
        """Whether there are two true groups to compare."""
        return int(self.bound.sum()) > 1

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels)

    @cached_property
    def pairs(self) -> Ints:
        """How many pairs each group has with outsiders."""
        pairs: Ints = self.sizes * (len(self.labels) - self.sizes)
        return pairs

    def wins(self, order: Ints) -> Ints:
        """How many of those pairs each group wins. That depends only on the sum of its positions."""
        below = np.bincount(self.labels[order], np.arange(len(order) - 1, -1, -1.0))
        wins: Ints = below.astype(np.int64) - self.sizes * (self.sizes - 1) // 2
        return wins

    def shares(self, order: Ints) -> list[Fraction]:
        """Each group's FPR: the share of those pairs that it wins."""
        counts = zip(self.wins(order).tolist(), self.pairs.tolist(), strict=True)
        return [Fraction(wins, pairs) if pairs else Fraction(1, 2) for wins, pairs in counts]

    def spread(self, order: Ints) -> Fraction:
        """The ARP or IRP."""
        return spread_of(self.by_group(order))

    def by_group(self, order: Ints) -> dict[str, Fraction]:
        """The FPR of each true group."""
        return dict(itertools.compress(zip(self.names, self.shares(order), strict=True), self.bound))

    def along(self, order: Ints) -> "Family":
        """With the candidates numbered along an order, and the groups by their first member in it."""
        names, labels = numbered([self.names[label] for label in self.labels[order].tolist()])
        bound = np.empty_like(self.bound)
        bound[labels] = self.bound[self.labels[order]]
        return Family(self.attribute, tuple(names), labels, bound)


@dataclass(frozen=True)
class Protected:
    attributes: Mapping[str, Family]
    cells: Family

    @classmethod
    def of(cls, profile: Input, protect: str | Iterable[str] | None) -> "Protected":
        """By default, every attribute that forms groups is protected."""
        if not profile.attributes:
            raise InputError(
                "the candidates have no attributes", f"Give a table of them with {option('candidates')}."
            )
        roster = Roster(list(profile.attributes), "attribute")
        typed = many(protect) or group_attributes(profile)
        if not typed:
            problem = f"every attribute is empty, personal or hardly repeats: {quoted(roster.names)}"
            raise InputError(problem, f"Name any that should count, with {option('protect')}.")
        chosen = [roster.names[number] for value in typed for number in roster.numbers(value)]
        if not chosen:
            raise InputError(
                f"{option('protect')} names no attribute", f"The choices are {listed(roster.names)}."
            )
        attributes = {name: _groups(name, profile.attributes[name]) for name in chosen}
        return cls(attributes, _cells(list(attributes.values())))

    @property
    def families(self) -> list[Family]:
        return [*self.attributes.values(), self.cells]

    def measure(self, order: Ints) -> Fairness:
        fpr = {name: family.by_group(order) for name, family in self.attributes.items()}
        unknown = {
            name: family.shares(order)[-1] for name, family in self.attributes.items() if not family.bound[-1]
        }
        return Fairness(fpr, self.cells.by_group(order), unknown=unknown)


def unknown_notes(profile: Input, attributes: Iterable[str]) -> tuple[Note, ...]:
    """Who lacks a value of each of these attributes."""
    notes = []
    for name in attributes:
        if "" in profile.attributes[name]:
            values, labels = numbered(profile.attributes[name])
            lacking = profile.names(np.flatnonzero(labels == values.index("")).tolist())
            text = f"Shown as {UNKNOWN}, since they have no {name}: {listed(lacking, 5)}."
            notes.append(Note("unknown-attribute", text))
    return tuple(notes)


def _groups(attribute: str, column: Sequence[str]) -> Family:
    """In alphabetical order, with the unknown last."""
    values, labels = numbered(column)
    known = sorted(set(values) - {"", UNKNOWN})
    if not known:
        remedy = f"Fill it in, or choose other attributes with {option('protect')}."
        raise InputError(f"no candidate has a value of '{attribute}'", remedy)
    names = known if len(known) == len(values) else [*known, UNKNOWN]
    number = {name: group for group, name in enumerate(names)}
    groups = np.array([number[value or UNKNOWN] for value in values])
    return Family(attribute, tuple(names), groups[labels], np.arange(len(names)) < len(known))


def _cells(families: Sequence[Family]) -> Family:
    if len(families) == 1:
        return Family(
            None,
            tuple(cell_name([name]) for name in families[0].names),
            families[0].labels,
            families[0].bound,
        )
    members, labels = crossed(family.labels for family in families)
    cells = [tuple(family.names[family.labels[member]] for family in families) for member in members.tolist()]
    order = sorted(range(len(cells)), key=lambda cell: (UNKNOWN in cells[cell], str(cells[cell])))
    names = tuple(cell_name(cells[cell]) for cell in order)
    bound = np.array([UNKNOWN not in cells[cell] for cell in order])
    return Family(None, names, np.argsort(order)[labels], bound)
