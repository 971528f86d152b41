"""The parties' vote totals, for a whole country or by district."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from consensus.core.errors import InputError
from consensus.core.names import Names
from consensus.core.notes import Note, counted
from consensus.core.numbers import Number, ratio
from consensus.profile.base import Profile
from consensus.profile.candidates import Candidates
from consensus.profile.inputs import Input
from consensus.profile.weights import over_one_scale, parse_setting

MOST_PARTIES = 5000  # above the counties of the United States
MOST_CELLS = 100_000  # districts × parties


class Districts(NamedTuple):
    """`counts` has a row for each district, and a column for each party."""

    names: Names
    seats: tuple[int, ...]
    counts: tuple[tuple[int, ...], ...]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PartyLists(Input):
    """People who stand on lists: for each, the number of their party and their position on its list."""

    kind = "lists"
    holds = "party lists"

    parties: tuple[int, ...]
    positions: tuple[int, ...]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PartyVotes(Input):
    """The candidates are parties, or states. Party `p` has `counts[p] / scale` votes.

    `least` and `most` are its bounds, if the table has such columns; None is no bound.
    """

    kind = "totals"
    holds = "parties' totals"

    counts: tuple[int, ...]
    scale: int = 1
    least: tuple[int | None, ...] = ()
    most: tuple[int | None, ...] = ()
    districts: Districts | None = None
    lists: PartyLists | None = None
    seats: int | None = None

    def __post_init__(self) -> None:
        if len(self.counts) > MOST_PARTIES:
            raise InputError(f"there are {len(self.counts):,} parties", f"Give at most {MOST_PARTIES:,}.")

    @classmethod
    def from_mapping(cls, votes: Mapping[str, object]) -> Self:
        """From each party's votes."""
        counts, scale = over_one_scale([parse_setting(value, "votes") for value in votes.values()])
        return cls(
            nominees=Candidates.named(list(map(str, votes))), counts=tuple(counts.tolist()), scale=scale
        )

    @classmethod
    def from_ballots(cls, profile: Profile) -> Self:
        """The totals of ballots that each name one party. A blank ballot is no vote."""
        lengths = profile.ballots.lengths
        if profile.ballots.longest > 1:
            several = counted(profile.weight_of(lengths > 1), "ballot")
            raise InputError(
                f"more than one party is named on {several}",
                "Give single-choice ballots, or a table with the columns 'party' and 'votes'.",
            )
        counts = [0] * len(profile.candidates)
        for party, count in zip(
            profile.ballots.entries.tolist(), profile.counts[lengths > 0].tolist(), strict=True
        ):
            counts[party] = count
        totals = cls(
            nominees=profile.nominees,
            provenance=profile.provenance,
            counts=tuple(counts),
            scale=profile.scale,
            seats=profile.seats,
        )
        blank = profile.weight_of(lengths == 0)
        if not blank:
            return totals
        return totals.noting(
            Note("blank", f"Left out of the total of votes: {counted(blank, 'blank ballot')}.")
        )

    @property
    def votes(self) -> dict[str, Number]:
        """By party."""
        return {
            name: ratio(count, self.scale) for name, count in zip(self.candidates, self.counts, strict=True)
        }

    @property
    def voters(self) -> Number:
        """The votes in all."""
        return ratio(sum(self.counts), self.scale)
