"""Double proportionality, after Pukelsheim: the parties' totals, and then their seats by district."""

import math
from collections.abc import Sequence
from fractions import Fraction

from consensus.apportionment.biproportional import Shortfall, Table
from consensus.apportionment.divisors import short_divisors
from consensus.apportionment.methods import Method
from consensus.apportionment.scaling import STANDARD_ROUNDING
from consensus.core.deadline import Deadline
from consensus.core.errors import InfeasibleError
from consensus.core.notes import counted, listed
from consensus.profile.parties import Districts, PartyVotes
from consensus.request.apportionment import ApportionmentSettings
from consensus.results.apportionment import DistrictSeats


def biproportional(_: ApportionmentSettings) -> Method:
    """The parties' totals are by Sainte-Laguë, and each district then gets its own seats."""
    return STANDARD_ROUNDING


def voters_by_party(districts: Districts, settings: ApportionmentSettings) -> list[int]:
    """In proportion to each party's voters, who have a vote for each seat; 0 if it does not qualify."""
    common = math.lcm(*districts.seats)
    worths = [1 if settings.one_vote else common // seats for seats in districts.seats]
    totals = [sum(row) for row in districts.counts]

    def qualifies(column: Sequence[int]) -> bool:
        tests = []
        if settings.hurdle is not None:
            tests.append(sum(column) >= settings.hurdle * sum(totals))
        if settings.district_hurdle is not None:
            cells = zip(column, totals, strict=True)
            tests.append(any(cell and cell >= settings.district_hurdle * total for cell, total in cells))
        return any(tests) or not tests

    return [
        sum(cell * worth for cell, worth in zip(column, worths, strict=True)) if qualifies(column) else 0
        for column in zip(*districts.counts, strict=True)
    ]


def spread(
    profile: PartyVotes,
    districts: Districts,
    held: Sequence[int],
    favoured: Sequence[int],
    deadline: Deadline,
) -> DistrictSeats:
    """Each party's seats by district. `favoured` has the parties in tie-break order."""
    seated = [party for party, seats in enumerate(held) if seats]
    names, totals = profile.names(seated), [held[party] for party in seated]
    votes = [[row[party] for party in seated] for row in districts.counts]
    if empty := [name for name, row in zip(districts.names, votes, strict=True) if not any(row)]:
        raise InfeasibleError(
            f"no party that wins a seat has votes in {listed(empty)}.", conflict=tuple(empty)
        )
    table = Table(votes, districts.seats, totals)
    if shortfall := table.balance(deadline):
        raise _impossible(shortfall, names, totals, districts)
    tied = table.break_ties([seated.index(party) for party in favoured if held[party]])
    by_district, by_party = short_divisors(votes, table.seats, profile.scale)
    _confirm(votes, table.seats, [divisor * profile.scale for divisor in by_district], by_party)
    return DistrictSeats(
        {
            district: dict.fromkeys(profile.candidates, 0) | dict(zip(names, row, strict=True))
            for district, row in zip(districts.names, table.seats, strict=True)
        },
        dict(zip(districts.names, by_district, strict=True)),
        dict(zip(names, by_party, strict=True)),
        tuple((districts.names[district], names[party]) for district, party in tied),
    )


def _confirm(
    votes: list[list[int]], seats: list[list[int]], by_district: list[Fraction], by_party: list[Fraction]
) -> None:
    """The check that anyone can make: each cell's quotient rounds to its seats."""
    for row, held, one in zip(votes, seats, by_district, strict=True):
        for cell, own, other in zip(row, held, by_party, strict=True):
            unit = one.numerator * other.numerator
            twice = 2 * cell * one.denominator * other.denominator
            assert abs(twice - 2 * own * unit) <= unit, "the divisors do not give the seats"


def _impossible(
    shortfall: Shortfall, names: Sequence[str], totals: Sequence[int], districts: Districts
) -> InfeasibleError:
    parties = tuple(names[party] for party in shortfall.parties)
    places = [districts.names[district] for district in shortfall.districts]
    due = counted(sum(totals[party] for party in shortfall.parties), "seat")
    there = counted(sum(districts.seats[district] for district in shortfall.districts), "seat")
    return InfeasibleError(
        f"{listed(parties)} should have {due}, but votes in {listed(places)} alone can give only {there}. "
        "A party gets no seat where it has no votes.",
        conflict=parties,
    )
