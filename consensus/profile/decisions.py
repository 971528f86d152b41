"""Decisions about people: the rows as they are read, and what a result may keep of them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from consensus.core.notes import Note, figure
from consensus.core.numbers import Flags, Floats, Ints, Number, json_number
from consensus.core.partition import Coded
from consensus.profile.candidates import Candidates
from consensus.profile.inputs import Input

ABOVE_MEDIAN = "above-median"  # in place of a column of decisions


class Decisions(NamedTuple):
    """A row for each person, or for `weights` people, of whom there are more than none.

    An empty value of an attribute is unknown. An outcome is yes or no, or its chance.
    """

    attributes: Mapping[str, Coded]
    selected: Flags | None = None
    outcomes: Flags | Floats | None = None
    scores: Floats | None = None
    weights: Floats | None = None

    def only(self, rows: Ints | Flags) -> "Decisions":
        def kept(column: Any) -> Any:
            return None if column is None else column[rows]

        attributes = {name: Coded(each.values, each.labels[rows]) for name, each in self.attributes.items()}
        return Decisions(attributes, *map(kept, (self.selected, self.outcomes, self.scores, self.weights)))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Headcount(Input):
    """How many people were audited, and from what source. It names no one, and holds no row."""

    kind = "decisions"
    holds = "decisions about people"

    nominees: Candidates = field(default_factory=lambda: Candidates(()))
    people: Number

    def _sizes(self) -> str:
        return so_many_people(self.people)

    def header(self, notes: Iterable[Note], options: Mapping[str, object]) -> dict[str, Any]:
        keys = super().header(notes, options)
        del keys["candidates"], keys["voters"]
        return {"people": json_number(self.people), **keys}


def so_many_people(number: Number) -> str:
    return "1 person" if number == 1 else f"{figure(number, 2)} people"
