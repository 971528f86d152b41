"""The parties' vote totals, for a whole country or by district."""

import dataclasses
import math
import os
from collections.abc import Mapping
from contextlib import suppress

from consensus.core.errors import InputError
from consensus.core.names import Roster, folded
from consensus.core.notes import Note, listed
from consensus.core.options import option
from consensus.formats.amounts import seats_in, votes_in
from consensus.formats.district_totals import NO_ACCIDENT, SUM, by_district
from consensus.formats.headed import Headed, joined
from consensus.formats.options import role_pairs
from consensus.formats.party_lists import PARTY, read_lists
from consensus.formats.reading import ReadOptions, read
from consensus.formats.source import blamed
from consensus.formats.table.header import Heading
from consensus.formats.table.sheets import Readable, opened
from consensus.formats.table.words import Words
from consensus.profile.candidates import Candidates
from consensus.profile.parties import PartyVotes
from consensus.profile.weights import over_one_scale

# For each role, the headings that mean it, the likeliest first.
_ROLES = {
    "party": PARTY,
    "votes": (Words("votes"), Words("population"), Words("(total|valid|party|list|number of) votes")),
    "least": (Words("least|(least|min|minimum) seats"), Words("min|minimum")),
    "most": (Words("most|(most|max|maximum) seats"), Words("max|maximum")),
    "district": (Words("district( name)?"), Words("constituency")),
    "district_seats": (Words("(district|constituency) (seats|magnitude)"),),
}
_BALLOTS = "(votes?|ballots?|(ballot )?papers)"
# Rows of an official return that are no party's, and so must not win seats or raise the hurdle.
_BOOKKEEPING = Words(
    f"(total )?(valid|invalid|spoilt|spoiled|rejected|blank|void|informal|null)( {_BALLOTS})?",
    f"total( number of)? {_BALLOTS}( cast)?|{_BALLOTS} cast|sub total|total all parties",
    "(total )?(electorate|turnout|abstentions|(registered|eligible) (voters|electors))",
    "(un)?gültige?( stimmen)?|wahlberechtigte|blancs|nuls|blancs et nuls|exprimés|inscrits|votants",
)
_FOR_A_TABLE = ("candidates", "columns", "sheet", "encoding", "delimiter")


def read_totals(given: Readable | PartyVotes, options: ReadOptions) -> PartyVotes:
    """From a table that has a column of votes, and otherwise from single-choice ballots."""
    votes = given if isinstance(given, PartyVotes) else _totals_or_ballots(given, options)
    if (candidates := options.get("candidates")) is None:
        return votes
    with Headed.open(candidates, None, options.get("encoding"), options.get("delimiter")) as table:
        lists = read_lists(table, votes)
    provenance = joined(votes.provenance, lists.provenance, "In the lists")
    return dataclasses.replace(votes, lists=lists, provenance=provenance)


def _totals_or_ballots(given: Readable, options: ReadOptions) -> PartyVotes:
    named: dict[str, list[str]] = {}
    for role, heading in role_pairs(options.get("columns", ())):
        named.setdefault(folded(role), []).append(heading)
    table = None
    if isinstance(given, str | os.PathLike) or hasattr(given, "columns"):  # and not several files of ballots
        given = source = opened(given, options.get("encoding"), options.get("sheet"))
        with suppress(InputError):  # it is no table, or else the reader of ballots will say what is wrong
            table = Headed(source, options.get("delimiter"))
        with blamed(source.name):
            if table and (table.find(*_ROLES["votes"]) or named.keys() & _ROLES):
                if unused := [option(key) for key in options if key not in _FOR_A_TABLE]:
                    raise InputError("these are totals, and not ballots", f"Leave out {listed(unused)}.")
                found = _columns(table, named)
                return by_district(table, found) if "district_seats" in found else _by_party(table, found)
    try:
        return PartyVotes.from_ballots(read(given, **(options | {"candidates": None})))
    except InputError as error:
        if table is None:
            raise
        remedy = f"If these are totals, say {option('columns', 'votes=HEADING')}. If they are ballots, "
        remedy += f"{error.problem}. {error.remedy}"
        raise InputError("there is no column 'votes'", remedy, source.name, error.line) from None


def _columns(table: Headed, named: Mapping[str, list[str]]) -> dict[str, Heading]:
    """By role: as the user `named` them, or else by their headings."""
    roster = Roster(list(_ROLES), "role in a table of totals")
    found = {roster.names[roster.number(role)]: table.named(text) for role, text in named.items()}
    for role, choices in _ROLES.items():
        if role not in found and (heading := table.find(*choices)) and heading not in found.values():
            found[role] = heading
    others = [heading for heading in table.headings if heading not in found.values()]
    if "party" not in found and len(others) == 1:
        found["party"] = others[0]
    for role in ["party", "votes", "district"] if "district_seats" in found else ["party", "votes"]:
        if role not in found:
            remedy = f"Name it with {option('columns', f'{role}=HEADING')}."
            raise InputError(f"there is no column '{role}'", remedy, line=table.table.line)
    return found


def _by_party(table: Headed, found: Mapping[str, Heading]) -> PartyVotes:
    remedy = "Give each party one row. Votes by district need the columns 'district' and 'district_seats'."
    names = table.distinct(found["party"], remedy)
    votes, notes = votes_in(table.column(found["votes"]), table.delimiter)
    least, most = (seats_in(table.column(found[key])) if key in found else [] for key in ("least", "most"))
    for row, (low, high) in enumerate(zip(least, most, strict=False)):
        if low is not None and high is not None and low > high:
            raise table.error(found["least"], row, f"{low} is above the most, {high}", "Correct one of them.")
    weights = over_one_scale(votes)
    counts = weights.counts.tolist()
    sums = _row_of_totals(names, counts)
    others = [row for row, name in enumerate(names) if row != sums and name in _BOOKKEEPING]
    if others := [row for row in others if not most or most[row] is None]:
        problem = f"{listed([repr(names[row]) for row in others])} would be counted as a party's votes"
        remedy = (
            "Delete each row that is no party. To count it toward the hurdle's total, give it 0 in a column "
            "'most'. If it is a party, give it any other number there."
        )
        raise table.error(found["party"], others[0], problem, remedy)
    if sums is not None:
        notes.append(Note("totals-rows", f"Skipped the row '{names[sums]}', which is the sum of the others."))
        for column in (names, counts, least, most):
            del column[sums : sums + 1]
    return PartyVotes(
        nominees=Candidates.named(names),
        provenance=table.provenance(
            *notes, *table.ignored(found[role] for role in found if role != "district")
        ),
        counts=tuple(counts),
        scale=weights.scale,
        least=tuple(least),
        most=tuple(most),
    )


def _row_of_totals(names: list[str], counts: list[int]) -> int | None:
    """A first or last row that is the sum of the rest, whatever its language."""
    for row in (len(names) - 1, 0) if len(names) > 2 else ():
        if 0 < 2 * counts[row] == sum(counts):
            is_large = counts[row] > NO_ACCIDENT * math.gcd(*counts) and counts.count(counts[row]) == 1
            if is_large or names[row] in SUM:
                return row
    return None
