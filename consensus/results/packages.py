"""What the rules that recommend to a group have to show. None of it names a member."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from consensus.core.names import Names
from consensus.core.numbers import json_number
from consensus.results.evidence import Evidence


@dataclass(frozen=True)
class Satisfactions(Evidence):
    """Each member's total for the package over their best possible total, lowest first."""

    satisfaction: Sequence[Fraction]

    def to_dict(self) -> dict[str, Any]:
        return {"satisfaction": list(map(json_number, self.satisfaction))}


class Round(NamedTuple):
    """`alpha` is the weight that the lowest score had, and `tied` says that the tie-break chose an item."""

    committee: Names
    alpha: Fraction
    tied: bool


@dataclass(frozen=True)
class Series(Satisfactions):
    """The packages of several rounds. The satisfaction is with the first, which is the committee."""

    rounds: Sequence[Round]

    def to_dict(self) -> dict[str, Any]:
        rounds = [
            {"committee": list(committee), "alpha": json_number(alpha), "tied": tied}
            for committee, alpha, tied in self.rounds
        ]
        return super().to_dict() | {"rounds": rounds}
