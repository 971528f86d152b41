"""The groups that attributes form, and how a ranking treats them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Roster, many
from consensus.core.notes import Note, listed
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.core.partition import crossed, numbered
from consensus.profile import Input
from consensus.results import Fairness


@dataclass(frozen=True, eq=False)
class Family:
    """A partition of the candidates: by one attribute or, if `attribute` is None, into cells by all."""

    attribute: str | None
    names: tuple[str, ...]
    labels: Ints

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
        shares = self.shares(order)
        return max(shares) - min(shares)

    def along(self, order: Ints) -> "Family":
        """With the candidates numbered along an order, and the groups by their first member in it."""
        names, labels = numbered([self.names[label] for label in self.labels[order].tolist()])
        return Family(self.attribute, tuple(names), labels)


@dataclass(frozen=True)
class Protected:
    attributes: Mapping[str, Family]
    cells: Family

    @classmethod
    def of(cls, profile: Input, protect: str | Iterable[str] | None) -> "Protected":
        """By default, every attribute is protected."""
        if not profile.attributes:
            raise InputError(
                "the candidates have no attributes", f"Give a table of them with {option('candidates')}."
            )
        roster = Roster(list(profile.attributes), "attribute")
        typed = many(protect) or roster.names
        chosen = [roster.names[number] for value in typed for number in roster.numbers(value)]
        if not chosen:
            raise InputError(
                f"{option('protect')} names no attribute", f"The choices are {listed(roster.names)}."
            )
        attributes = {}
        for name in chosen:
            values, labels = numbered(profile.attributes[name])
            if "" in values:
                missing = profile.names(np.flatnonzero(labels == values.index("")).tolist())
                raise InputError(
                    f"there is no {name} for {listed(missing)}",
                    "Fill it in ('unknown' is a group like any other), "
                    f"or choose attributes with {option('protect')}.",
                )
            attributes[name] = _in_order(name, values, labels, values)
        return cls(attributes, _cells(list(attributes.values())))

    @property
    def families(self) -> list[Family]:
        return [*self.attributes.values(), self.cells]

    def measure(self, order: Ints) -> Fairness:
        def by_group(family: Family) -> dict[str, Fraction]:
            return dict(zip(family.names, family.shares(order), strict=True))

        return Fairness(
            {name: by_group(family) for name, family in self.attributes.items()}, by_group(self.cells)
        )


def complete_attributes(profile: Input) -> tuple[list[str], tuple[Note, ...]]:
    """What is measured unasked: every attribute that all the candidates have."""
    gaps = [name for name, values in profile.attributes.items() if "" in values]
    note = Note("not-measured", f"Some candidates have no {listed(gaps)}, so fairness is not measured by it.")
    return [name for name in profile.attributes if name not in gaps], (note,) if gaps else ()


def _cells(families: Sequence[Family]) -> Family:
    if len(families) == 1:
        return Family(None, tuple(map(_quoted, families[0].names)), families[0].labels)
    members, labels = crossed(family.labels for family in families)
    cells = [tuple(family.names[family.labels[member]] for family in families) for member in members.tolist()]
    return _in_order(None, [" & ".join(map(_quoted, cell)) for cell in cells], labels, list(map(str, cells)))


def _in_order(attribute: str | None, names: Sequence[str], labels: Ints, keys: Sequence[str]) -> Family:
    order = sorted(range(len(names)), key=keys.__getitem__)
    return Family(attribute, tuple(names[group] for group in order), np.argsort(order)[labels])


def _quoted(value: str) -> str:
    """Quotes keep the names of two cells apart, whatever their values hold."""
    return '"{}"'.format(value.replace('"', '""')) if "&" in value or '"' in value else value
