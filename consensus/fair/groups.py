"""The groups that attributes form, and how a ranking treats them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from consensus._numbers import Ints
from consensus.errors import InputError
from consensus.names import Roster
from consensus.notes import listed
from consensus.profile import Profile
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
        below = np.bincount(self.labels[order], np.arange(len(order) - 1, -1, -1))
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
        return _family(
            self.attribute, [self.names[label] for label in self.labels[order].tolist()], by_name=False
        )


@dataclass(frozen=True)
class Protected:
    attributes: Mapping[str, Family]
    cells: Family

    @classmethod
    def of(cls, profile: Profile, protect: str | Iterable[str] | None) -> "Protected":
        """By default, every attribute is protected."""
        if not profile.attributes:
            raise InputError("the candidates have no attributes", "Give a table of them with --candidates.")
        roster = Roster(list(profile.attributes), "attribute")
        typed = [protect] if isinstance(protect, str) else protect or roster.names
        chosen = [roster.names[number] for value in typed for number in roster.numbers(value)]
        if not chosen:
            raise InputError("--protect names no attribute", f"The choices are {listed(roster.names)}.")
        columns = {name: profile.attributes[name] for name in chosen}
        for name, values in columns.items():
            if missing := [
                candidate for candidate, value in zip(profile.candidates, values, strict=True) if not value
            ]:
                raise InputError(
                    f"there is no {name} for {listed(missing)}",
                    "Fill it in ('unknown' is a group like any other), or choose attributes with --protect.",
                )
        cells = _family(None, list(zip(*columns.values(), strict=True)))
        return cls({name: _family(name, values) for name, values in columns.items()}, cells)

    @property
    def families(self) -> list[Family]:
        return [*self.attributes.values(), self.cells]

    def measure(self, order: Ints) -> Fairness:
        def by_group(family: Family) -> dict[str, Fraction]:
            return dict(zip(family.names, family.shares(order), strict=True))

        return Fairness(
            {name: by_group(family) for name, family in self.attributes.items()}, by_group(self.cells)
        )


def _family(attribute: str | None, values: Sequence[Hashable], *, by_name: bool = True) -> Family:
    distinct = list(dict.fromkeys(values))
    numbers = {
        value: number for number, value in enumerate(sorted(distinct, key=str) if by_name else distinct)
    }
    names = tuple(
        " & ".join(map(_quoted, value)) if isinstance(value, tuple) else str(value) for value in numbers
    )
    return Family(attribute, names, np.fromiter(map(numbers.__getitem__, values), np.int64, len(values)))


def _quoted(value: str) -> str:
    """Quotes keep the names of two cells apart, whatever their values hold."""
    return '"{}"'.format(value.replace('"', '""')) if "&" in value or '"' in value else value
