"""The vote on a motion."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from consensus.core.numbers import Number, json_number
from consensus.profile import Profile
from consensus.results.base import Result


@dataclass(frozen=True, kw_only=True, eq=False)
class Motion(Result):
    """It `needs` at least that share of the votes for and against or, if that is None, more than half."""

    profile: Profile = field(repr=False)
    votes_for: Number
    against: Number
    needs: Fraction | None = None

    @property
    def abstained(self) -> Number:
        return self.profile.provenance.abstained

    @property
    def carried(self) -> bool:
        if self.needs is None:
            return self.votes_for > self.against
        return self.votes_for > 0 and self.votes_for >= self.needs * (self.votes_for + self.against)

    @property
    def options(self) -> dict[str, Any]:
        return {"motion": "majority" if self.needs is None else str(self.needs)}

    def rows(self) -> Iterator[dict[str, object]]:
        yield self._outcome()

    def _outcome(self) -> dict[str, Any]:
        votes = {"for": self.votes_for, "against": self.against, "abstained": self.abstained}
        return {"carried": self.carried} | {key: json_number(number) for key, number in votes.items()}
