"""Seats by party, with any seats by district and any members from the parties' lists."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from consensus.core.maybe import MaybeNone
from consensus.core.names import Names
from consensus.core.notes import counted
from consensus.core.numbers import json_number, ratio
from consensus.profile.parties import PartyVotes
from consensus.request import Request
from consensus.request.apportionment import ApportionmentSettings
from consensus.results.base import Decision
from consensus.results.evidence import json_numbers
from consensus.results.quotas import QuotaReport


class SeatTie(NamedTuple):
    """Parties with equal claims to the last seats. The tie-break gave one to each of those that `won`."""

    won: Names
    lost: Names


class DistrictSeats(NamedTuple):
    """A party's `seats` in a district are its votes there, divided by both divisors, and rounded.

    `tied` are the (district, party) cells that the tie-break decided. Their quotients end in exactly ½.
    """

    seats: Mapping[str, Mapping[str, int]]
    district_divisors: Mapping[str, Fraction]
    party_divisors: Mapping[str, Fraction]
    tied: tuple[tuple[str, str], ...]

    def to_dict(self) -> dict[str, Any]:
        divisors = {"districts": self.district_divisors, "parties": self.party_divisors}
        return {
            "seats_by_district": {district: dict(row) for district, row in self.seats.items()},
            "divisors": {key: json_numbers(each) for key, each in divisors.items()},
            "divisors_exact": {key: {n: str(d) for n, d in each.items()} for key, each in divisors.items()},
            "tied_cells": [list(cell) for cell in self.tied],
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class Apportionment(Decision):
    """Every party's seats.

    Attributes:
        seats_by_party: In the order of the table, with 0 for those that get none.
        under_hurdle: The parties that had votes, but too few to take part.
        votes_for_next_seat: The fewest extra votes that would have won a party another seat, or None if none
            would. It is worked out when first read. A biproportional count has none.
        seat_tie: The parties between which the tie-break decided, if any.
        districts: The seats and divisors of a biproportional count.
        committee: The members, by party and list position, if there are lists. `ties` and `proof` are of it.
        quotas: What any quotas did to the committee.
    """

    profile: PartyVotes = field(repr=False)
    request: Request[ApportionmentSettings] = field(repr=False)
    seats_by_party: Mapping[str, int]
    under_hurdle: Names = field(default=(), repr=False)
    votes_for_next_seat: Mapping[str, int | None] | MaybeNone = field(default=None, repr=False)
    seat_tie: SeatTie | MaybeNone = field(default=None, repr=False)
    districts: DistrictSeats | MaybeNone = field(default=None, repr=False)
    committee: Names | MaybeNone = field(default=None, repr=False)
    quotas: QuotaReport | MaybeNone = field(default=None, repr=False)

    def __repr__(self) -> str:
        return f"Apportionment(seats_by_party={self.seats_by_party}, rule={self.rule!r})"

    @property
    def seats(self) -> int:
        return sum(self.seats_by_party.values())

    @property
    def seats_by_district(self) -> Mapping[str, Mapping[str, int]] | MaybeNone:
        return self.districts and self.districts.seats

    @property
    def tied(self) -> bool | None:
        return bool(self.seat_tie or (self.districts and self.districts.tied)) or super().tied

    @property
    def options(self) -> dict[str, Any]:
        return {key: value for key, value in super().options.items() if key != "all_tied"}

    def members(self) -> Iterator[tuple[str, str, int]]:
        """Each member of the `committee`, with their party and their position on its list."""
        lists = self.profile.lists
        if lists is not None:
            for name, number in zip(self.committee, lists.roster.numbers(self.committee), strict=True):
                yield name, self.profile.candidates[lists.parties[number]], lists.positions[number]

    def rows(self) -> Iterator[dict[str, object]]:
        """A row for each party; with lists, for each member; with districts, for each cell."""
        if self.committee is not None:
            for name, party, position in self.members():
                yield {"party": party, "position": position, "candidate": name}
        elif self.districts is not None and self.profile.districts is not None:
            for number, (party, _) in enumerate(self.seats_by_party.items()):
                for district, row in zip(self.districts.seats, self.profile.districts.counts, strict=True):
                    votes = json_number(ratio(row[number], self.profile.scale))
                    seats = self.districts.seats[district][party]
                    yield {"party": party, "district": district, "votes": votes, "seats": seats}
        else:
            for party, votes in json_numbers(self.profile.votes).items():
                yield {
                    "party": party,
                    "votes": votes,
                    "seats": self.seats_by_party[party],
                    "votes_for_next_seat": self.votes_for_next_seat[party],
                }

    def _outcome(self) -> dict[str, Any]:
        keys = self._decision("committees") | {
            "seats": self.seats,
            "seats_by_party": dict(self.seats_by_party),
            "votes": json_numbers(self.profile.votes),
            "under_hurdle": list(self.under_hurdle),
        }
        if self.votes_for_next_seat is not None:
            keys["votes_for_next_seat"] = dict(self.votes_for_next_seat)
        if self.seat_tie is not None:
            keys["seat_tie"] = {"won": list(self.seat_tie.won), "lost": list(self.seat_tie.lost)}
        if self.districts is not None:
            keys |= self.districts.to_dict()
        if self.committee is not None:
            keys["committee"] = list(self.committee)
        if self.quotas is not None and self.proof is not None:
            keys |= {"score": json_number(self.proof.score), "quotas": self.quotas.to_dict()}
        return keys

    def _caption(self) -> str:
        return counted(self.seats, "seat")
