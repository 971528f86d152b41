"""Who stands: their names, and what is known about them."""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from consensus.core.errors import InputError
from consensus.core.limits import MOST_CANDIDATES
from consensus.core.names import Names, Roster, folded, tidy
from consensus.core.notes import counted
from consensus.core.numbers import Flags, Number

# By attribute: a value for each name, or a list of values in the candidates' order.
AttributeValues: TypeAlias = Mapping[str, Mapping[Any, object] | Sequence[object]]


@dataclass(frozen=True, eq=False)
class Candidates:
    """The candidates in their listed order, which numbers them from 0.

    `attributes` and `costs` follow that order, and an empty value is unknown. `bystanders` are people
    with known attributes who do not stand, such as sitting members and those who withdrew.
    """

    names: Names
    attributes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    costs: tuple[Number, ...] | None = None
    bystanders: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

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
        )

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
