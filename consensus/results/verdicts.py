"""What a tester finds."""

from dataclasses import dataclass, field
from typing import Any

from consensus.core.maybe import MaybeNone
from consensus.core.names import Names
from consensus.core.numbers import Ints, Number, json_number
from consensus.profile import ApprovalProfile, RankedProfile


@dataclass(frozen=True)
class Witness:
    """A group of voters that is let down. It deserves `level` seats, and its claim concerns `candidates`."""

    level: int
    candidates: Names
    voters: Number
    text: str = field(repr=False)
    profile: ApprovalProfile | RankedProfile = field(repr=False, compare=False)
    group: Ints = field(repr=False, compare=False)

    @property
    def ballots(self) -> list[tuple[Number, list[Any]]]:
        profile, counts = self.profile, self.profile.counts * 0
        counts[self.group] = profile.counts[self.group]
        return profile.reweighted(counts, profile.scale).disclosed()

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        return {
            "level": self.level,
            "candidates": list(self.candidates),
            "voters": json_number(self.voters),
            "text": self.text,
            "ballots": [[json_number(weight), names] for weight, names in self.ballots],
        }


@dataclass(frozen=True)
class Verdict:
    """Whether a committee satisfies an axiom: None if time ran out. It is true only if the axiom holds."""

    axiom: str
    holds: bool | None
    witness: Witness | MaybeNone = None
    applies: bool = True  # if not, the axiom asks nothing of this election, and so holds

    def __bool__(self) -> bool:
        return self.holds is True

    def to_dict(self) -> dict[str, Any]:
        return {
            "holds": self.holds,
            "applies": self.applies,
            "witness": self.witness and self.witness.to_dict(),
        }
