"""Schulze's rule, after Schulze, "A new monotonic, clone-independent, reversal symmetric, and
Condorcet-consistent single-winner election method" (2011).

The relation *beats* is a partial order, and the tied rankings are all the orders that agree with it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.jit import kernel
from consensus.core.notes import Note
from consensus.core.numbers import Flags, Ints
from consensus.core.options import option
from consensus.core.ties import Tied, take, tie_break_order
from consensus.profile import Preferences
from consensus.profile.stack import TIED, Decided
from consensus.ranking.paths import Closure, check_time, connect, disconnect, strongest_first, widest_paths
from consensus.ranking.tiers import tiers_by_level
from consensus.request import Request, RuleSettings
from consensus.request.settings import Strength
from consensus.results import Ranking


def schulze(profile: Preferences, request: Request[RuleSettings]) -> Ranking:
    """One candidate beats another if the strongest chain of majorities from them is stronger than that back.

    Each place goes to the most favoured of those whom no one left beats. Each tier is all of those.

    >>> cs.schulze(RankedProfile.from_orders({(0, 1, 2): 4, (1, 2, 0): 3, (2, 0, 1): 2})).ranking
    ('0', '1', '2')
    """
    size, policy, strength = len(profile.candidates), request.ties, request.settings.strength
    favoured = tie_break_order(profile.roster, policy.tie_break)
    with request.limits.deadline() as deadline:
        beats, levels = _beating(profile.pairs_within(deadline), strength, deadline)
    tiers = tiers_by_level(levels, favoured)
    if len(tiers) == size:
        ties = Tied([tuple(candidate for (candidate,) in tiers)], complete=True)
    else:
        numbers = np.array(favoured)
        beats = beats[numbers][:, numbers]
        orders = _every_order(beats) if policy.top is None else _every_top(beats, policy.top)
        ties = take((tuple(numbers[order].tolist()) for order in orders), policy.all_tied)
    return Ranking(
        profile=profile,
        request=request,
        remarks=(*profile.unranked_notes, _strength_note(strength)),
        ranking=profile.names(ties.outcomes[0]),
        tiers=tuple(map(profile.names, tiers)),
        ties=ties,
    )


def schulze_stacked(pairs: Ints, strength: Strength) -> Decided:
    """The same for the pairwise matrices of a stack of elections."""
    elections, size, _ = pairs.shape
    against = pairs.transpose(0, 2, 1)
    strengths = np.where(pairs > against, _strengths(pairs, against, strength), 0).reshape(elections, -1)
    majorities, weaker = strongest_first(strengths)
    decided = Decided.blank(elections, size)
    room = _Room(
        np.empty((size, size), np.uint32),
        np.empty((size, size), np.bool_),
        np.empty(size, np.int64),
        np.empty(size, np.int64),
    )
    _rank_each(majorities, weaker, np.count_nonzero(strengths, axis=1), Closure.for_size(size), room, decided)
    return decided


def _strength_note(strength: Strength) -> Note:
    measure, other = ("winning votes", "margin") if strength == "votes" else ("margin", "votes")
    return Note(
        "strength", f"A majority's strength is its {measure} ({option('strength', other)} changes this)."
    )


def _strengths(votes: Ints, against: Ints, strength: Strength) -> Ints:
    return votes - against if strength == "margin" else votes


def _beating(pairs: Ints, strength: Strength, deadline: Deadline) -> tuple[Flags, Ints]:
    """Who beats whom, and each candidate's level."""
    size = len(pairs)
    check_time(size, deadline)
    wins = pairs > pairs.T
    defeats = np.add.reduce(wins, 0)
    if len(set(defeats.tolist())) == size:  # the majorities are an order already
        return wins, -defeats
    widths = widest_paths(size, *_majorities(pairs, wins, strength, deadline), deadline)
    beats = widths > widths.T
    levels = np.zeros(size, np.int64)
    _peel(beats, np.add.reduce(beats, 0), np.empty(size, np.int64), levels)
    return beats, levels


def _majorities(pairs: Ints, wins: Flags, strength: Strength, deadline: Deadline) -> tuple[Ints, Flags]:
    """The majorities as flat indices, strongest first, and which are weaker than the one before."""
    strengths = _strengths(pairs, pairs.T, strength)[wins]
    check_time(len(pairs), deadline)
    order, weaker = strongest_first(strengths)
    del strengths
    check_time(len(pairs), deadline)
    return wins.ravel().nonzero()[0].astype(np.uint32)[order], weaker


def _every_order(beats: Flags) -> Iterator[Ints]:
    """The orders that agree with `beats`, in dictionary order. Lower numbers are the more favoured."""
    order = np.full(len(beats), -1)
    beaten_by = np.add.reduce(beats, 0)
    place = 0
    while _next_order(beats, beaten_by, order, place):
        yield order.copy()
        place = len(beats) - 1


def _every_top(beats: Flags, top: int) -> Iterator[Ints]:
    """One order for each set that can hold the first `top` places.

    Each new set keeps the first few of an earlier one, and leaves out the next with all whom they beat.
    """
    first = next(_every_order(beats))
    waiting = [(first[:0], first)]
    while waiting:
        kept, others = waiting.pop()
        needed = top - len(kept)
        chosen = np.concatenate([kept, others[:needed]])
        yield np.concatenate([chosen, first[~np.isin(first, chosen)]])
        for index in range(needed):
            later = others[index + 1 :]
            later = later[~beats[others[index], later]]
            if len(later) >= needed - index:
                waiting.append((chosen[: len(kept) + index], later))


@kernel(steps=lambda beats, *_: 2 * beats.size)
def _next_order(beats: Flags, beaten_by: Ints, order: Ints, place: int) -> bool:
    """Turn `order` into the next that agrees with `beats`, changing it from `place` on, or further back.

    `order` has -1 at a place that is not filled. `beaten_by` counts, for each candidate without a place,
    those without a place who beat them, and is -1 for the others. Returns whether there is such an order.
    """
    size = len(order)
    while 0 <= place < size:
        holder = order[place]
        if holder >= 0:
            for loser in range(size):
                beaten_by[loser] += beats[holder][loser]
            beaten_by[holder] = 0
        candidate = holder + 1
        while candidate < size and beaten_by[candidate]:
            candidate += 1
        if candidate == size:
            order[place] = -1
            place -= 1
        else:
            for loser in range(size):
                beaten_by[loser] -= beats[candidate][loser]
            beaten_by[candidate] = -1
            order[place] = candidate
            place += 1
    return place == size


@kernel(steps=lambda beats, *_: beats.size)
def _peel(beats: Flags, beaten_by: Ints, queue: Ints, levels: Ints) -> None:
    """Take off the unbeaten, again and again, and put each one level below the lowest who beats them.

    `beaten_by` counts those who beat each candidate and are not yet taken off. `queue` is working space.
    """
    queued = 0
    for candidate in range(len(beats)):
        if not beaten_by[candidate]:
            queue[queued] = candidate
            queued += 1
    for done in range(len(beats)):
        winner = queue[done]
        for loser, is_beaten in enumerate(beats[winner]):
            if is_beaten:
                beaten_by[loser] -= 1
                if not beaten_by[loser]:
                    queue[queued] = loser
                    levels[loser] = levels[winner] - 1
                    queued += 1


class _Room(NamedTuple):
    """Working space for one election of a stack."""

    widths: Ints
    beats: Flags
    beaten_by: Ints
    order: Ints


@kernel(steps=lambda majorities, *_: 12 * majorities.size)
def _rank_each(
    majorities: Ints, weaker: Flags, counts: Ints, closure: Closure, room: _Room, decided: Decided
) -> None:
    """Find each election's first order, and whether there is a second. It has `counts[e]` majorities."""
    widths, beats, beaten_by, order = room
    size = len(order)
    for election, count in enumerate(counts):
        for candidate in range(size):
            beaten_by[candidate] = 0
            order[candidate] = -1
            for rival in range(size):
                widths[candidate][rival] = 0
        disconnect(closure, count, False)
        connect(majorities[election][:count], weaker[election], False, closure, widths)
        for candidate in range(size):
            for rival in range(size):
                beats[candidate][rival] = widths[candidate][rival] > widths[rival][candidate]
                beaten_by[rival] += beats[candidate][rival]
        _next_order(beats, beaten_by, order, 0)
        for place in range(size):
            decided.outcomes[election][place] = order[place]
        if _next_order(beats, beaten_by, order, size - 1):
            decided.ties[election] = TIED
