"""Seats by party: from the votes to each party's seats, and from those to districts or to members."""

import dataclasses
import operator
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from consensus.apportionment.house import House, Party
from consensus.apportionment.margins import Margins
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InputError
from consensus.core.limits import MOST_DIGITS
from consensus.core.notes import Note, counted, listed
from consensus.core.options import option
from consensus.core.ties import TieBreak, Tied, tie_break_order
from consensus.profile import Input, Profile
from consensus.profile.parties import PartyVotes
from consensus.request import Constraints, Entry, Limits, Quota, Request, TiePolicy
from consensus.request.apportionment import ApportionmentSettings, list_quotas
from consensus.request.settings import Amount
from consensus.results import Deferred
from consensus.results.apportionment import Apportionment, SeatTie
from consensus.run.catalog import look_up
from consensus.run.catalog.seats import APPORTIONMENT, APPORTIONMENT_RULES

if TYPE_CHECKING:
    from consensus.formats import ReadOptions
    from consensus.formats.table.sheets import Readable

Votes: TypeAlias = "Input | Readable | Mapping[str, Amount]"

_BIPROPORTIONAL = "biproportional"
_NO_PARTY = {"other", "others", "other parties", "invalid", "invalid votes", "blank", "blank votes", "spoilt"}


def apportion(
    votes: Votes,
    rule: str | None = None,
    *,
    seats: int | None = None,
    hurdle: Amount | None = None,
    district_hurdle: Amount | None = None,
    one_vote: bool = False,
    first_divisor: Amount | None = None,
    quotas: str | Quota | Iterable[str | Quota] = (),
    tie_break: TieBreak = "order",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    **reading: Unpack["ReadOptions"],
) -> Apportionment:
    """Share seats among parties, or among states, in proportion to their votes.

    Args:
        votes: A dict of votes by party; a path or a frame with the columns `party` and `votes`, and perhaps
            `least` and `most`, or `district` and `district_seats`; or single-choice ballots.
        rule: "dhondt" (the default), "sainte-lague", "huntington-hill", "adams", "dean", "hamilton", or
            "biproportional".
        seats: How many to give; by default, as the file says.
        hurdle: The share of all votes that a party needs, such as "4%".
        district_hurdle: For "biproportional": the share of any one district's votes that is also enough.
        one_vote: For "biproportional": each voter had one vote, and not one for each of the district's seats.
        first_divisor: For "sainte-lague": what replaces 0.5, such as 0.7.
        quotas: Bounds on the members from the lists, such as "gender=F >= 40% per party".
        tie_break: "order" (as listed), "random:SEED", or parties, the most favoured first.
        time_limit: The seconds after which a search under quotas gives its best so far; None for no limit.
        **reading: As for `read`. `candidates` is a table of the parties' lists, with `name` and `party`.

    >>> cs.apportion({"Red": 53, "Blue": 24, "Green": 23}, seats=7).seats_by_party
    {'Red': 4, 'Blue': 2, 'Green': 1}
    """
    profile = _party_votes(votes, reading)
    entry = _entry(rule, profile)
    given = {"hurdle": hurdle, "district_hurdle": district_hurdle, "first_divisor": first_divisor}
    request = Request(
        entry,
        ApportionmentSettings.of(entry, given | {"one_vote": one_vote or None}),
        Constraints(_seats(profile, entry, seats), list_quotas(quotas)),
        TiePolicy(tie_break),
        Limits(time_limit),
    )
    if request.constraints.quotas and profile.lists is None:
        raise InputError(
            "quotas need the parties' lists", f"Give a table of them with {option('candidates')}."
        )
    with request.limits.deadline() as deadline:
        return _apportioned(profile, request, deadline)


def _apportioned(
    profile: PartyVotes, request: Request[ApportionmentSettings], deadline: Deadline
) -> Apportionment:
    favoured = tie_break_order(profile.roster, request.ties.tie_break)
    house = _house(profile, request, favoured)
    running, tie = set(house.running), house.tie
    result = Apportionment(
        profile=profile,
        request=request,
        remarks=_remarks(profile, request.rule, house.held),
        ties=Tied([()], complete=True),
        seats_by_party=dict(zip(profile.candidates, house.held, strict=True)),
        under_hurdle=profile.names(p for p, count in enumerate(profile.counts) if count and p not in running),
        seat_tie=tie and SeatTie(profile.names(tie.won), profile.names(tie.lost)),
        votes_for_next_seat=Deferred(lambda: _margins(profile, house)),
    )
    if profile.districts is not None and request.rule.name == _BIPROPORTIONAL:
        from consensus.apportionment.districts import spread

        districts = spread(profile, profile.districts, house.held, favoured, deadline)
        return dataclasses.replace(result, districts=districts, votes_for_next_seat=None)
    if profile.lists is not None:
        from consensus.apportionment.lists import Seats, fill
        from consensus.groups.system import gap_notes

        quotas = [quota for quota in request.constraints.quotas if isinstance(quota, Quota)]
        seats = Seats(profile.candidates, house.held, [party.place for party in house.parties])
        members, ties, proof, report = fill(profile.lists, seats, quotas, deadline)
        return dataclasses.replace(
            result,
            committee=profile.lists.names(members.tolist()),
            ties=ties,
            proof=proof,
            quotas=report,
            remarks=result.remarks + gap_notes(quotas, profile.lists),
        )
    return result


def _house(profile: PartyVotes, request: Request[ApportionmentSettings], favoured: list[int]) -> House:
    seats, counts, hurdle = request.constraints.seats or 0, list(profile.counts), request.settings.hurdle
    if profile.districts is not None and request.rule.name == _BIPROPORTIONAL:
        from consensus.apportionment.districts import voters_by_party

        counts = voters_by_party(profile.districts, request.settings)
        hurdle = None
    unbounded = [None] * len(counts)
    places = sorted(range(len(counts)), key=favoured.__getitem__)
    columns = zip(counts, profile.least or unbounded, profile.most or unbounded, places, strict=True)
    parties = [
        Party(count, least or 0, seats if most is None else min(most, seats), place)
        for count, least, most, place in columns
    ]
    return House(parties, seats, request.rule.function(request.settings), hurdle or Fraction(0))


def _margins(profile: PartyVotes, house: House) -> dict[str, int | None]:
    margins = Margins(house, profile.scale)
    return {name: margins.votes_for_next_seat(number) for number, name in enumerate(profile.candidates)}


def _party_votes(votes: Votes, reading: "ReadOptions") -> PartyVotes:
    if isinstance(votes, Mapping):
        votes = PartyVotes.from_mapping(votes)
    elif isinstance(votes, Profile):
        votes = PartyVotes.from_ballots(votes)
    if isinstance(votes, Input) and not reading:
        return PartyVotes.required(votes, "apportion")
    from consensus.formats.totals import read_totals

    return read_totals(
        PartyVotes.required(votes, "apportion") if isinstance(votes, Input) else votes, reading
    )


def _entry(rule: str | None, profile: PartyVotes) -> Entry:
    if rule is None and profile.districts is not None:
        remedy = f"Say {option('rule', _BIPROPORTIONAL)}, or name another rule to add the districts up."
        raise InputError("the votes are by district", remedy)
    name = rule or "dhondt"
    entry = APPORTIONMENT_RULES.get(name) or look_up(name, APPORTIONMENT, "rule of apportionment")
    if entry.name == _BIPROPORTIONAL and profile.districts is None:
        remedy = "Give a table with the columns 'district', 'district_seats', 'party' and 'votes'."
        raise InputError("biproportional needs votes by district", remedy)
    if entry.name == _BIPROPORTIONAL and profile.lists is not None:
        raise InputError(
            "biproportional gives seats, and does not fill them", f"Leave out {option('candidates')}."
        )
    return entry


def _seats(profile: PartyVotes, rule: Entry, asked: int | None) -> int:
    seats: Any = profile.seats if asked is None else asked
    if seats is None:
        raise InputError(
            "the votes do not say how many seats there are", f"Give them with {option('seats')}."
        )
    if not hasattr(seats, "__index__") or not 1 <= seats < 10**MOST_DIGITS:
        remedy = f"Give {option('seats')} a whole number from 1, of at most {MOST_DIGITS} digits."
        raise InputError("cannot give that number of seats", remedy)
    if rule.name == _BIPROPORTIONAL and seats != profile.seats:
        raise InputError(
            f"the districts have {counted(profile.seats or 0, 'seat')}", f"Leave out {option('seats')}."
        )
    return operator.index(seats)


def _remarks(profile: PartyVotes, rule: Entry, held: list[int]) -> tuple[Note, ...]:
    notes = []
    if profile.districts is not None and rule.name != _BIPROPORTIONAL:
        notes.append(Note("districts-added", "Each party's votes were added up over the districts."))
    seated = [name for name, seats in zip(profile.candidates, held, strict=True) if seats]
    if doubtful := [f"'{name}'" for name in seated if name.casefold() in _NO_PARTY]:
        text = f"Seats went to {listed(doubtful)}. If that is no party, give it 0 in a column 'most'."
        notes.append(Note("no-party", text))
    return tuple(notes)
