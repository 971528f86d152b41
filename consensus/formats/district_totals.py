"""Votes by district: a row for each party in each district, with the district's seats."""

import math
import unicodedata
from collections.abc import Mapping

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.core.notes import listed
from consensus.core.partition import numbered
from consensus.formats.amounts import seats_in, votes_in
from consensus.formats.headed import Headed
from consensus.formats.table.header import Heading
from consensus.formats.table.words import Words, plain
from consensus.profile.candidates import Candidates
from consensus.profile.parties import MOST_CELLS, Districts, PartyVotes
from consensus.profile.weights import over_one_scale

NO_ACCIDENT = 10_000  # a row so large does not equal the sum of the others by chance
SUM = Words(r"(\w+ )*(total\w*|sum|summe|summa|suma|(ins)?gesamt|totaal|razem|celkem|i alt|all)( \w+)*")


def by_district(table: Headed, found: Mapping[str, Heading]) -> PartyVotes:
    """`found` has the columns by their roles."""
    if bounds := [repr(found[key].shown) for key in ("least", "most") if key in found]:
        raise InputError("votes by district take no bounds on seats", f"Delete {listed(bounds)}.")
    districts, in_district = _numbered(table.filled(found["district"]))
    parties, of_party = _numbered(table.filled(found["party"]))
    if len(districts) * len(parties) > MOST_CELLS:
        problem = f"there are {len(districts):,} districts and {len(parties):,} parties"
        raise InputError(problem, f"Their product may be at most {MOST_CELLS:,}.")
    _refuse_look_alikes(table, found["district"], districts, in_district, of_party)
    _refuse_look_alikes(table, found["party"], parties, of_party, in_district)
    votes, notes = votes_in(table.column(found["votes"]), table.delimiter)
    weights = over_one_scale(votes)
    counts = [[0] * len(parties) for _ in districts]
    rows: dict[tuple[int, int], int] = {}
    cells = zip(in_district, of_party, weights.counts.tolist(), strict=True)
    for row, (district, party, count) in enumerate(cells):
        if (first := rows.setdefault((district, party), row)) != row:
            problem = f"{parties[party]} in {districts[district]} is also on line {table.line(first)}"
            raise table.error(found["party"], row, problem, "Give each party one row in each district.")
        counts[district][party] = count
    for party, name in enumerate(parties):
        if name in SUM and all(2 * row[party] == sum(row) for row in counts):
            problem = f"'{name}' is the sum of the other parties"
            raise table.error(found["party"], of_party.index(party), problem, "Delete its rows.")
    seats = _district_seats(table, found["district_seats"], districts, in_district)
    for district, name in enumerate(districts):
        if 2 * seats[district] == sum(seats) and (name in SUM or _sums_the_others(district, counts)):
            problem = f"'{name}' is the sum of the other districts"
            raise table.error(found["district"], in_district.index(district), problem, "Delete its rows.")
    return PartyVotes(
        nominees=Candidates.named(parties),
        provenance=table.provenance(*notes, *table.ignored(found.values())),
        counts=tuple(map(sum, zip(*counts, strict=True))),
        scale=weights.scale,
        districts=Districts(tuple(districts), seats, tuple(map(tuple, counts))),
        seats=sum(seats),
    )


def _sums_the_others(district: int, counts: list[list[int]]) -> bool:
    """As the rows of a whole country do, whatever they are called."""
    is_large = len(counts) > 2 and sum(counts[district]) > NO_ACCIDENT * math.gcd(*counts[district])
    return is_large and all(2 * column[district] == sum(column) for column in zip(*counts, strict=True))


def _refuse_look_alikes(
    table: Headed, heading: Heading, names: list[str], own: list[int], other: list[int]
) -> None:
    """`North.` on one row would be a district of its own. Two real ones would have a party in common."""
    met: list[set[int]] = [set() for _ in names]
    for number, partner in zip(own, other, strict=True):
        met[number].add(partner)
    firsts: dict[str, int] = {}
    for number, name in enumerate(names):
        first = firsts.setdefault(plain(unicodedata.normalize("NFKC", name).casefold()), number)
        if met[first].isdisjoint(met[number]):
            problem = f"'{name}' looks like '{names[first]}'"
            raise table.error(heading, own.index(number), problem, "Spell them alike, or tell them apart.")


def _district_seats(
    table: Headed, heading: Heading, names: list[str], in_district: list[int]
) -> tuple[int, ...]:
    """They need stand on only one of a district's rows."""
    sizes: dict[int, int] = {}
    for row, (district, seats) in enumerate(zip(in_district, seats_in(table.column(heading)), strict=True)):
        if seats is not None and sizes.setdefault(district, seats) != seats:
            problem = f"{names[district]} has {seats} seats here, and {sizes[district]} above"
            raise table.error(heading, row, problem, "Give the district's own seats on each of its rows.")
    for district, name in enumerate(names):
        if not sizes.get(district):
            raise table.error(heading, in_district.index(district), f"{name} has no seats", "Give 1 or more.")
    return tuple(sizes[district] for district in range(len(names)))


def _numbered(texts: list[str]) -> tuple[list[str], list[int]]:
    """The different names, as each is first spelt, and each row's number among them."""
    spellings: dict[str, str] = {}
    names, labels = numbered([spellings.setdefault(folded(text), text) for text in texts])
    return names, labels.tolist()
