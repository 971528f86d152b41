"""What every kind of input has in common, whether it holds ballots, scores or only pairwise counts."""

import dataclasses
import math
import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Names, Roster
from consensus.core.notebook import html_table
from consensus.core.notes import Note, counted
from consensus.core.numbers import Number, json_number, ratio
from consensus.core.options import option
from consensus.core.version import __version__
from consensus.profile.candidates import AttributeValues, Candidates
from consensus.profile.provenance import Provenance

_UNKNOWN = Provenance()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Input:
    """The candidates, and where the input came from. Each kind of input adds what it holds about them."""

    kind: ClassVar[str]  # "ranked", "approval", and so on
    holds: ClassVar[str]  # the same for a message: "ranked ballots"

    nominees: Candidates
    provenance: Provenance = _UNKNOWN

    @property
    def candidates(self) -> Names:
        """Their names, in the listed order."""
        return self.nominees.names

    @property
    def attributes(self) -> Mapping[str, tuple[str, ...]]:
        """Each attribute's values, in the candidates' order."""
        return self.nominees.attributes

    @property
    def roster(self) -> Roster:
        return self.nominees.roster

    @property
    def title(self) -> str | None:
        return self.provenance.title

    @property
    def sha256(self) -> str | None:
        return self.provenance.sha256

    @property
    def notes(self) -> tuple[Note, ...]:
        """All that was assumed or repaired in reading."""
        return self.provenance.notes

    @property
    def voters(self) -> Number:
        """The total weight of the voters. An input that has no ballots is one party's say."""
        return 1

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._sizes()}>"

    def _repr_html_(self) -> str:
        rows = (
            {"candidate": name} | {key: values[number] for key, values in self.attributes.items()}
            for number, name in enumerate(self.candidates)
        )
        return html_table(f"{self.title or self.holds.capitalize()}: {self._sizes()}", rows)

    def _sizes(self) -> str:
        return f"{counted(len(self.candidates), 'candidate')}, {counted(self.voters, 'voter')}"

    def names(self, numbers: Iterable[int]) -> Names:
        return tuple(map(self.nominees.names.__getitem__, numbers))

    def with_attributes(self, attributes: AttributeValues) -> Self:
        """This input with more attributes of the candidates.

        Args:
            attributes: For each attribute, a value by name or a list in the candidates' order. Values that
                differ only in case or spacing are one value, and an empty one is unknown.

        >>> from consensus import RankedProfile
        >>> RankedProfile.from_orders([["Ash", "Elm"]]).with_attributes({"sex": {"Elm": "F"}}).attributes
        {'sex': ('', 'F')}
        """
        return dataclasses.replace(self, nominees=self.nominees.with_attributes(attributes))

    def with_title(self, title: str | None) -> Self:
        return dataclasses.replace(self, provenance=self.provenance._replace(title=title))

    def with_notes(self, notes: Iterable[Note]) -> Self:
        """With these notes in place of its own."""
        return dataclasses.replace(self, provenance=self.provenance._replace(notes=tuple(notes)))

    def noting(self, *notes: Note) -> Self:
        """With these notes after its own."""
        return self.with_notes(self.notes + notes)

    @classmethod
    def required(cls, given: object, user: str) -> Self:
        """The input, if it is of the kind that the rule or axiom `user` needs."""
        if isinstance(given, cls):
            return given
        if not isinstance(given, Input):
            raise InputError(f"{user} needs a profile", "Use consensus.read, from_orders or from_sets.")
        raise InputError(f"{user} needs {cls.holds}, and these are {given.holds}", given.what_works())

    def what_works(self) -> str:
        """The remedy when a rule needs another kind of input."""
        return f"`consensus rules` lists what works on {self.holds}."

    def header(self, notes: Iterable[Note], options: Mapping[str, object]) -> dict[str, Any]:
        """The keys that every JSON object has."""
        return {
            "candidates": list(self.candidates),
            "voters": json_number(self.voters),
            "notes": [note._asdict() for note in notes],
            "version": __version__,
            "options": {key: None if value == math.inf else value for key, value in options.items()},
            "sha256": self.sha256,
        }


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Election(Input):
    """An input from weighted voters. Rules compute with whole numbers, of which `scale` make one vote."""

    holds = "ballots"

    scale: int = 1
    seats: int | None = None

    @property
    def total(self) -> int:
        """The weight of all the voters, in those whole numbers."""
        raise NotImplementedError

    @property
    def voters(self) -> Number:
        return self.votes(self.total)

    def votes(self, count: Number) -> Number:
        """An amount in those whole numbers, as votes."""
        return ratio(count, self.scale)

    def seats_to_fill(self, seats: int | None) -> int:
        """The size of the committee: as asked, or else as the file says."""
        seats = self.seats if seats is None else seats
        if seats is None and self.nominees.terms is not None:
            remedy = (
                f"Spend it with `consensus fund`, or ignore the costs and give seats, with {option('seats')}."
            )
            raise InputError("these ballots are for a budget, and have no seats", remedy)
        if seats is None:
            raise InputError(
                "the ballots do not say how many seats there are", f"Give the seats, with {option('seats')}."
            )
        if not isinstance(seats, int | np.integer) or not 1 <= seats <= len(self.candidates):
            raise InputError(
                f"cannot elect {seats} of {counted(len(self.candidates), 'candidate')}",
                f"Give a number of seats ({option('seats')}) from 1 to {len(self.candidates)}.",
            )
        return operator.index(seats)


AnyInput = TypeVar("AnyInput", bound=Input)
