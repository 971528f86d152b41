"""Small elections as plain data, so that a failing one can be read, and pasted into a test."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple, TypeAlias, TypeVar

from consensus.core.numbers import Number
from consensus.profile import ApprovalProfile, Profile, RankedProfile
from consensus.profile.ranked import Unranked

Kind = TypeVar("Kind", bound=Profile)
Attributes: TypeAlias = Mapping[str, Sequence[str]]

_NONE: Attributes = {}


class ApprovalElection(NamedTuple):
    """Candidates 0 to `size` − 1, and ballots as (weight, the approved)."""

    size: int
    ballots: Sequence[tuple[Number, Set[int]]]
    seats: int | None = None
    attributes: Attributes = _NONE
    quotas: Sequence[str] = ()

    def __repr__(self) -> str:
        return _written(self)

    @property
    def profile(self) -> ApprovalProfile:
        weights = [weight for weight, _ in self.ballots]
        sets = [approved for _, approved in self.ballots]
        return _completed(ApprovalProfile.from_sets(sets, weights=weights, candidates=self.size), self)

    def renamed(self, new: Sequence[int]) -> "ApprovalElection":
        """The election in which candidate `c` is called `new[c]`."""
        ballots = [(weight, {new[c] for c in approved}) for weight, approved in self.ballots]
        return self._replace(ballots=ballots, attributes=_moved(self.attributes, new))

    def improvements(self, candidate: int) -> Iterator["ApprovalElection"]:
        """The elections in which one more ballot approves the candidate."""
        for index, (weight, approved) in enumerate(self.ballots):
            if candidate not in approved:
                better = weight, {*approved, candidate}
                yield self._replace(ballots=[*self.ballots[:index], better, *self.ballots[index + 1 :]])


class RankedElection(NamedTuple):
    """Candidates 0 to `size` − 1, and ballots as (weight, tiers), best first."""

    size: int
    ballots: Sequence[tuple[Number, Sequence[Sequence[int]]]]
    unranked: Unranked = "last"
    seats: int | None = None
    attributes: Attributes = _NONE
    quotas: Sequence[str] = ()

    def __repr__(self) -> str:
        return _written(self)

    @property
    def profile(self) -> RankedProfile:
        weights = [weight for weight, _ in self.ballots]
        orders = [tiers for _, tiers in self.ballots]
        profile = RankedProfile.from_orders(
            orders, weights=weights, candidates=self.size, unranked=self.unranked
        )
        return _completed(profile, self)

    def renamed(self, new: Sequence[int]) -> "RankedElection":
        """The election in which candidate `c` is called `new[c]`."""
        ballots = [(weight, [[new[c] for c in tier] for tier in tiers]) for weight, tiers in self.ballots]
        return self._replace(ballots=ballots, attributes=_moved(self.attributes, new))

    def improvements(self, candidate: int) -> Iterator["RankedElection"]:
        """The elections in which one ballot moves the candidate past the one just above."""
        for index, (weight, tiers) in enumerate(self.ballots):
            for place in range(1, len(tiers)):
                if list(tiers[place]) == [candidate] and len(tiers[place - 1]) == 1:
                    better = (
                        weight,
                        [*tiers[: place - 1], tiers[place], tiers[place - 1], *tiers[place + 1 :]],
                    )
                    yield self._replace(ballots=[*self.ballots[:index], better, *self.ballots[index + 1 :]])


Election: TypeAlias = ApprovalElection | RankedElection


def _completed(profile: Kind, election: Election) -> Kind:
    return dataclasses.replace(profile, seats=election.seats).with_attributes(election.attributes)


def _moved(attributes: Attributes, new: Sequence[int]) -> Attributes:
    return {
        name: [value for _, value in sorted(zip(new, values, strict=True))]
        for name, values in attributes.items()
    }


def _written(election: Election) -> str:
    defaults = election._field_defaults
    fields = (
        f"{name}={value!r}"
        for name, value in election._asdict().items()
        if (name, value) not in defaults.items()
    )
    return f"{type(election).__name__}({', '.join(fields)})"
