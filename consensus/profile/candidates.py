"""Who stands: their names, and what is known about them."""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from consensus.core.errors import InputError
from consensus.core.limits import MOST_CANDIDATES
from consensus.core.names import Names, Roster, folded, tidy
from consensus.core.notes import counted
from consensus.core.numbers import Flags, Number

# By attribute: a value for each name, or a list of values in the candidates' order.
AttributeValues: TypeAlias = Mapping[str, Mapping[Any, object] | Sequence[object]]

_LISTS = ("category", "target", "beneficiaries")


class GroupBudget(NamedTuple):
    """The most money that the projects with some value of an attribute may get."""

    attribute: str
    value: str
    amount: Number


class Terms(NamedTuple):
    """What a file says of the participatory budget in which the candidates are the projects.

    Attributes:
        budget: The money to spend.
        rule: The city's rule, as the file names it.
        least_votes: The votes below which a project is removed.
        caps: The budgets of groups of projects.
        currency: The name of the money, such as "PLN".
    """

    budget: Number | None = None
    rule: str | None = None
    least_votes: Number | None = None
    caps: tuple[GroupBudget, ...] = ()
    currency: str | None = None


@dataclass(frozen=True, eq=False)
class Candidates:
    """The candidates in their listed order, which numbers them from 0.

    `attributes` and `costs` follow that order, and an empty value is unknown. `bystanders` are people
    with known attributes who do not stand, such as sitting members and those who withdrew. Only the
    projects of a Pabulib file have `terms`.
    """

    names: Names
    attributes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    costs: tuple[Number, ...] | None = None
    bystanders: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    terms: Terms | None = None

    @classmethod
    def named(cls, names: Sequence[str]) -> "Candidates":
        """Candidates with these names, which must all differ."""
        check_size(len(names))
        if len(set(names)) < len(names):
            name = Counter(names).most_common(1)[0][0]
            raise InputError(f"two candidates are called '{name}'", "Give each a name of their own.")
        return cls(tuple(names))

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.names)

    def with_attributes(self, attributes: AttributeValues) -> "Candidates":
        """With more attributes. One that is already there, in any letter case, is replaced."""
        added = {tidy(name): self._column(name, values) for name, values in attributes.items()}
        replaced = Roster(list(added))
        kept = {name: values for name, values in self.attributes.items() if replaced.find(name) is None}
        return dataclasses.replace(self, attributes=kept | added)

    def keeping(self, stays: Flags) -> "Candidates":
        """Those who stay. The others become bystanders."""
        staying = np.flatnonzero(stays).tolist()
        check_size(len(staying))
        leaving = {
            self.names[number]: {name: values[number] for name, values in self.attributes.items()}
            for number in np.flatnonzero(~stays).tolist()
        }
        return Candidates(
            tuple(self.names[number] for number in staying),
            {name: tuple(values[number] for number in staying) for name, values in self.attributes.items()},
            self.costs and tuple(self.costs[number] for number in staying),
            {**self.bystanders, **leaving},
            self.terms,
        )

    def values_of(self, attribute: str) -> list[tuple[str, ...]]:
        """Each candidate's known values: one as a rule, but Pabulib has comma lists in some columns."""
        cells = self.attributes[attribute]
        if self.terms is None or folded(attribute) not in _LISTS:
            return [(cell,) if cell else () for cell in cells]
        return [tuple(dict.fromkeys(filter(None, map(tidy, cell.split(","))))) for cell in cells]

    def _column(self, attribute: str, values: Mapping[Any, object] | Sequence[object]) -> tuple[str, ...]:
        if isinstance(values, Mapping):
            given = dict(zip(self.roster.numbers(values), values.values(), strict=True))
            values = [given.get(number) for number in range(len(self.names))]
        if len(values) != len(self.names):
            problem = f"'{attribute}' has {counted(len(values), 'value')}"
            raise InputError(problem, "Give one for each candidate.")
        texts = ["" if value is None or value != value else str(value) for value in values]  # NaN is a gap
        spelling: dict[str, str] = {}
        tidied = {text: spelling.setdefault(folded(text), tidy(text)) for text in dict.fromkeys(texts)}
        return tuple(map(tidied.__getitem__, texts))


def check_size(candidates: int) -> None:
    if not 1 <= candidates <= MOST_CANDIDATES:
        raise InputError(
            f"there are {candidates:,} candidates", f"An election has from 1 to {MOST_CANDIDATES:,}."
        )
