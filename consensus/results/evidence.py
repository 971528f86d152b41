"""How a committee rule shows its work. Each kind of evidence has its own JSON, and one view in `report`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from consensus.core.numbers import Number, json_number

Value = TypeVar("Value")


class Deferred(Mapping[str, Value]):
    """Figures by candidate that are worked out when first read, since most callers want only the winners."""

    def __init__(self, work: Callable[[], Mapping[str, Value]]) -> None:
        self._work = work

    @cached_property
    def _values(self) -> dict[str, Value]:
        return dict(self._work())

    def __getitem__(self, name: str) -> Value:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self._values,)


class Proof(NamedTuple):
    """An outcome's score, the best that any could score, and whether the search ran to its end."""

    score: Number
    bound: Number
    finished: bool = True
    lower_is_better: bool = False

    @property
    def optimal(self) -> bool:
        return self.finished and self.score == self.bound

    def lead_over(self, other: "Proof") -> Number:
        """How much better this score is than the other."""
        return other.score - self.score if self.lower_is_better else self.score - other.score


class Evidence:
    """What one family of rules has to show."""

    def to_dict(self) -> dict[str, Any]:
        """Its keys in the result's JSON."""
        raise NotImplementedError

    def columns(self) -> dict[str, Mapping[str, Number]]:
        """What it adds to a spreadsheet: for each heading, a figure by candidate."""
        return {}


@dataclass(frozen=True)
class Scores(Evidence):
    """Each candidate's points."""

    scores: Mapping[str, Number]

    def to_dict(self) -> dict[str, Any]:
        return {"scores": json_numbers(self.scores)}


@dataclass(frozen=True)
class SeatLoads(Evidence):
    """A voter's load is the highest of the `loads` of the winners whom they approve."""

    loads: Mapping[str, Number]

    def to_dict(self) -> dict[str, Any]:
        return {"loads": json_numbers(self.loads)}


@dataclass(frozen=True)
class Payments(SeatLoads):
    """Each approver of a winner makes that winner's payment, or pays all that they have left.

    The `loads` are those of any seats that no one could afford.
    """

    payments: Mapping[str, Number]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"payments": json_numbers(self.payments)}


@dataclass(frozen=True)
class Assignment(Evidence):
    """The ballots that each winner represents, as (weight, ballot), and their weight in all."""

    assignment: Mapping[str, Sequence[tuple[Number, Sequence[Any]]]]
    voters: Mapping[str, Number]

    def to_dict(self) -> dict[str, Any]:
        districts = {
            name: [[json_number(weight), ballot] for weight, ballot in ballots]
            for name, ballots in self.assignment.items()
        }
        return {"assignment": districts}


@dataclass(frozen=True)
class Threshold(Evidence):
    """The votes that elected a candidate."""

    threshold: Number

    def to_dict(self) -> dict[str, Any]:
        return {"threshold": json_number(self.threshold)}


def json_numbers(figures: Mapping[str, Number]) -> dict[str, int | float]:
    return {name: json_number(figure) for name, figure in figures.items()}
