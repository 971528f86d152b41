"""The record of an STV count, stage by stage."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias, TypeVar

from consensus.core.names import Names
from consensus.core.numbers import Number, json_number, ratio
from consensus.results.evidence import Evidence

Value = TypeVar("Value")
Action: TypeAlias = Literal["first-preferences", "surplus", "exclusion", "doomed"]


@dataclass(frozen=True, repr=False)
class Stage:
    """One step of an STV count and the tallies after it, which with `exhausted` add up to the valid votes.

    `parts` has the tallies of the `candidates` as whole numbers, of which `unit` make a vote.
    """

    action: Action
    candidate: str | None
    elected: Names
    exhausted: Number
    threshold: Number
    candidates: Names
    parts: Sequence[int]
    unit: int

    def __repr__(self) -> str:
        return f"<Stage: {self.action} of {self.candidate!r}, elected {self.elected}, {self.tallies}>"

    @cached_property
    def tallies(self) -> dict[str, Number]:
        return self._by_name(lambda parts: ratio(parts, self.unit))

    def to_dict(self) -> dict[str, Any]:
        return {
            "action": self.action,
            "candidate": self.candidate,
            "tallies": self._by_name(
                lambda parts: parts / self.unit if parts % self.unit else parts // self.unit
            ),
            "exhausted": json_number(self.exhausted),
            "elected": list(self.elected),
            "threshold": json_number(self.threshold),
        }

    def _by_name(self, convert: Callable[[int], Value]) -> dict[str, Value]:
        converted = {parts: convert(parts) for parts in set(self.parts)}  # in a long count, most are equal
        return dict(zip(self.candidates, map(converted.__getitem__, self.parts), strict=True))


@dataclass(frozen=True)
class Transcript(Evidence):
    """The stages of an STV count, and the last threshold in force."""

    threshold: Number
    stages: Sequence[Stage]

    def to_dict(self) -> dict[str, Any]:
        return {
            "threshold": json_number(self.threshold),
            "stages": [stage.to_dict() for stage in self.stages],
        }

    def columns(self) -> dict[str, Mapping[str, Number]]:
        return {f"stage_{number}": stage.tallies for number, stage in enumerate(self.stages, 1)}
