"""One seat in each election of a stack. No surplus moves, so a statute only says who is lowest in a tie."""

from typing import NamedTuple

import numpy as np

from consensus.committee.stv.piles import next_choice
from consensus.committee.stv.statute import Statute
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints
from consensus.profile.ballots import Ballots
from consensus.profile.stack import TIE_MET, TIED, Decided, Lists, RankedStack, lists_in

_MOST_RECOUNTS = 2000


class _Rules(NamedTuple):
    looks_back: bool  # whether the latest stage at which the tied differed comes before the tie-break
    last_two_by_lot: bool
    recounts: int  # the most to make with other tie-breaks


class _Room(NamedTuple):
    """Working space. At each stage, the `choices`-th of so many `options` who tie for lowest is excluded."""

    tallies: Ints  # by stage and candidate
    continuing: Flags
    lowest: Ints
    choices: Ints
    options: Ints


def one_seat_stacked(stack: RankedStack, statute: Statute, *, ties: bool) -> Decided:
    """For a statute that excludes one at a time, and settles a tie by the latest stage or by lot.

    With `ties`, it recounts to learn whether a tie decided the winner.
    """
    size = stack.candidates
    rules = _Rules(
        statute.ties.by == "latest", statute.last_seats.last_two_by_lot, _MOST_RECOUNTS if ties else 0
    )
    room = _Room(np.empty((size, size), np.int64), np.empty(size, np.bool_), *np.empty((3, size), np.int64))
    decided = Decided.blank(len(stack), 1)
    _count_each(stack.ballots, stack.counts, rules, room, decided)
    return decided


@kernel(steps=lambda ballots, *_: 12 * ballots.entries.size)
def _count_each(ballots: Lists, counts: Ints, rules: _Rules, room: _Room, decided: Decided) -> None:
    """Fill in each election's winner and what is known of its ties."""
    for election in range(len(counts)):
        own = lists_in(ballots, election)
        for stage in range(len(room.choices)):
            room.choices[stage] = 0
        recounts = 0
        while True:
            winner = _winner(own, counts[election], rules, room)
            if not recounts:
                decided.outcomes[election][0] = winner
            elif winner != decided.outcomes[election][0]:
                decided.ties[election] = TIED
                break
            if not _next_choices(room.choices, room.options):
                break
            if recounts == rules.recounts:
                decided.ties[election] = TIE_MET
                break
            recounts += 1


def _winner(ballots: Ballots, counts: Ints, rules: _Rules, room: _Room) -> int:
    """Exclude the lowest until someone has most of the votes in play, or is the only one left."""
    starts, entries, _ = ballots
    size = len(room.continuing)
    for candidate in range(size):
        room.continuing[candidate] = True
        room.options[candidate] = 1
    leader = 0
    for stage in range(size):
        tallies = room.tallies[stage]
        in_play = 0
        for candidate in range(size):
            tallies[candidate] = 0
        for ballot in range(len(counts)):
            entry = next_choice(entries, starts[ballot], starts[ballot + 1], room.continuing)
            if entry < starts[ballot + 1]:
                tallies[entries[entry]] += counts[ballot]
                in_play += counts[ballot]
        for candidate in range(size):
            if room.continuing[candidate] and (
                not room.continuing[leader] or tallies[candidate] > tallies[leader]
            ):
                leader = candidate
        if 2 * tallies[leader] > in_play or stage == size - 1:
            break
        looks_back = rules.looks_back and not (rules.last_two_by_lot and stage == size - 2)
        tied = _list_lowest(room, stage, 0 if looks_back else stage)
        if tallies[room.lowest[0]] or not in_play:  # those without a vote must all go, in any order
            room.options[stage] = tied
        room.continuing[room.lowest[room.choices[stage]]] = False
    return leader


def _list_lowest(room: _Room, stage: int, earliest: int) -> int:
    """List those who are lowest from this stage back to the `earliest`, least favoured first.

    Returns their number.
    """
    tied = 0
    for candidate in range(len(room.continuing) - 1, -1, -1):
        if room.continuing[candidate]:
            lead = 0
            back = stage
            while tied and not lead and back >= earliest:
                lead = room.tallies[back][candidate] - room.tallies[back][room.lowest[0]]
                back -= 1
            if lead < 0:
                tied = 0
            if lead <= 0:
                room.lowest[tied] = candidate
                tied += 1
    return tied


def _next_choices(choices: Ints, options: Ints) -> bool:
    """Take the next option at the last stage that has one, and the first at each later stage."""
    for stage in range(len(choices) - 1, -1, -1):
        choices[stage] += 1
        if choices[stage] < options[stage]:
            return True
        choices[stage] = 0
    return False
