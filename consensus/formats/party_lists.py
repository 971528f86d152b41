"""The parties' lists: a row for each person, with their party and any attributes."""

import numpy as np

from consensus.core.errors import InputError
from consensus.core.limits import MOST_CANDIDATES
from consensus.core.names import Roster
from consensus.core.partition import turns
from consensus.formats.amounts import seats_in
from consensus.formats.csv_cells import text_in
from consensus.formats.headed import Headed
from consensus.formats.table.header import Heading
from consensus.formats.table.words import Words
from consensus.profile.candidates import Candidates
from consensus.profile.parties import PartyLists, PartyVotes

PARTY = Words("(political )?party( name)?|parties"), Words("state( name)?"), Words("list( name)?")
_NAME = Words("(candidate |full )?name"), Words("candidate")
_POSITION = Words("(list )?(position|place|rank)")


def read_lists(table: Headed, votes: PartyVotes) -> PartyLists:
    remedy = "The lists need the columns 'name' and 'party', with each party's rows in order."
    party = table.needed("party", *PARTY, remedy=remedy)
    position = table.find(_POSITION)
    others = [heading for heading in table.headings if heading.text and heading not in (party, position)]
    if not others:
        raise InputError("there is no column 'name'", remedy, line=table.table.line)
    name = table.find(*_NAME) or others[0]
    names = table.distinct(name, "Give each person one row, and tell namesakes apart.")
    table.filled(party)
    roster = Roster(votes.candidates, "party")
    parties = table.column(party).mapped(lambda text: roster.number(text_in(text)), object).ravel().tolist()
    attributes = {heading.text: table.texts(heading) for heading in [party, *others] if heading != name}
    return PartyLists(
        nominees=Candidates.named(names).with_attributes(attributes),
        provenance=table.provenance(),
        parties=tuple(parties),
        positions=tuple(_positions(table, position, parties)),
    )


def _positions(table: Headed, heading: Heading | None, parties: list[int]) -> list[int]:
    """As a column gives them, or else in the order of the rows."""
    if heading is None:
        return [turn + 1 for turn in turns(np.array(parties)).tolist()]
    rows: dict[tuple[int, int], int] = {}
    for row, (party, position) in enumerate(zip(parties, seats_in(table.column(heading)), strict=True)):
        if not position or position > MOST_CANDIDATES:
            raise table.error(heading, row, "the position is missing or out of range", "Count from 1.")
        if (first := rows.setdefault((party, position), row)) != row:
            problem = f"the party's position {position} is also on line {table.line(first)}"
            raise table.error(heading, row, problem, "Give each position to one person.")
    return [position for _, position in rows]
