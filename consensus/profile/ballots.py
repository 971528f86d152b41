"""Ballots as flat arrays, and the step from ballots as cast to distinct, tidy ones."""

import itertools
from typing import NamedTuple

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints, index_type

NO_TIERS: Ints = np.empty(0, np.uint16)
_HASH_MULTIPLIER = 2_654_435  # odd, and small enough that no product overflows
_HASH_BITS = 40


class Ballots(NamedTuple):
    """Ballot `b` lists the candidates `entries[starts[b]:starts[b + 1]]`, best first.

    `places` gives, for each entry, how many its ballot puts strictly above it. It is empty where
    that says nothing: on approval ballots, and when no ranked ballot has equal ranks.
    """

    starts: Ints
    entries: Ints
    places: Ints

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Ints:
        lengths: Ints = np.subtract(self.starts[1:], self.starts[:-1], dtype=np.int64)
        return lengths

    @property
    def longest(self) -> int:
        return int(self.lengths.max(initial=0))

    @property
    def tiers(self) -> Ints:
        """`places`, worked out even where there are no equal ranks."""
        if len(self.places):
            return self.places
        firsts: Ints = np.repeat(self.starts[:-1], self.lengths)
        return np.arange(len(self.entries)) - firsts

    @property
    def owners(self) -> Ints:
        """The ballot that each entry belongs to."""
        return np.repeat(np.arange(self.size, dtype=np.uint32), self.lengths)

    @property
    def closes_tier(self) -> Flags:
        """Which entries of ranked ballots are the last of their rank."""
        closes = np.ones(len(self.entries), np.bool_)
        if len(self.places):
            closes[:-1] = self.places[1:] != self.places[:-1]
            closes[self.starts[1:][self.lengths > 0] - 1] = True
        return closes

    def listing(self, counts: Ints) -> list[int]:
        """The ballots heaviest first, and then tier by tier in the candidates' order: never as cast."""
        keys = (2 * self.entries.astype(np.uint32) + ~self.closes_tier).astype(">u4").tobytes()
        spans = itertools.pairwise((4 * self.starts.astype(np.int64)).tolist())
        by_content = sorted(range(self.size), key=[keys[start:stop] for start, stop in spans].__getitem__)
        return sorted(by_content, key=(-counts).tolist().__getitem__)


class Cast(NamedTuple):
    """Ballots as cast, which may repeat a candidate or one another.

    `tiers` never falls along a ballot, and equal values are equal ranks; it is empty if there are none.
    """

    starts: Ints
    entries: Ints
    tiers: Ints = NO_TIERS

    def keeping(self, kept: Flags) -> "Cast":
        """These ballots with only some of their entries."""
        starts = np.concatenate([[0], np.cumsum(kept)])[self.starts]
        return Cast(starts, self.entries[kept], self.tiers[kept] if len(self.tiers) else self.tiers)


class Merged(NamedTuple):
    ballots: Ballots
    weights: Ints
    becomes: Ints  # for each ballot that has any weight, its number among the distinct
    repaired_weight: int  # of the ballots that named a candidate twice


def merge(cast: Cast, weights: Ints, candidates: int, *, ordered: bool) -> Merged:
    """Distinct ballots and their weights. A repeated candidate keeps their first place."""
    if np.count_nonzero(weights) < len(weights):
        cast = cast.keeping(np.repeat(weights > 0, np.diff(cast.starts)))
        cast, weights = cast._replace(starts=np.r_[0, cast.starts[1:][weights > 0]]), weights[weights > 0]
    dtype = index_type(candidates)
    starts, entries = cast.starts.astype(np.uint32), cast.entries.astype(dtype)
    opens_tier = _tier_openings(cast, ordered)
    if len(opens_tier):
        entries = _sorted_within_tiers(entries, opens_tier, candidates)
    has_ties = ordered and len(opens_tier) > 0
    ballots = Ballots(starts, entries, np.zeros(len(entries) if has_ties else 0, dtype))

    becomes, repaired = np.empty(len(weights), np.uint32), np.zeros(len(weights), np.bool_)
    seen_on, table = np.zeros(candidates, np.uint32), np.zeros(1 << (2 * len(weights)).bit_length(), np.int32)
    distinct = _merge_in_place(ballots, opens_tier, seen_on, table, becomes, repaired)
    merged_weights = np.zeros(distinct, weights.dtype)
    np.add.at(merged_weights, becomes, weights)

    used = starts.item(distinct)
    ballots = Ballots(_frozen(starts, distinct + 1), _frozen(entries, used), _frozen(ballots.places, used))
    if has_ties and not _any_equal_ranks(ballots):  # a repair removed the only tie
        ballots = ballots._replace(places=_frozen(ballots.places, 0))
    repaired_weight = int(weights[repaired].sum()) if np.count_nonzero(repaired) else 0
    return Merged(ballots, _frozen(merged_weights, distinct), becomes, repaired_weight)


def _frozen(array: Ints, size: int) -> Ints:
    array = array if size >= len(array) else array[:size].copy()
    array.setflags(write=False)
    return array


def _tier_openings(cast: Cast, ordered: bool) -> Flags:
    """Which entries open a tier; empty if all do. An approval ballot is one tier."""
    if ordered and not len(cast.tiers):
        return np.empty(0, np.bool_)
    opens = np.zeros(len(cast.entries) + 1, np.bool_)
    opens[cast.starts] = True
    if ordered:
        opens[1:-1] |= cast.tiers[1:] != cast.tiers[:-1]
    return opens[:0] if np.count_nonzero(opens) == len(opens) else opens[:-1]


def _sorted_within_tiers(entries: Ints, opens_tier: Flags, candidates: int) -> Ints:
    keys: Ints = opens_tier.cumsum(dtype=np.int64)
    keys *= candidates
    keys += entries
    keys.sort()
    keys %= candidates
    return keys.astype(entries.dtype)


def _any_equal_ranks(ballots: Ballots) -> bool:
    lengths = ballots.lengths
    return bool(ballots.places.sum() < (lengths * (lengths - 1) // 2).sum())


@kernel(steps=lambda ballots, *_: 3 * len(ballots.entries) + 8 * ballots.size)
def _merge_in_place(
    ballots: Ballots, opens_tier: Flags, seen_on: Ints, table: Ints, becomes: Ints, repaired: Flags
) -> int:
    """Move the distinct ballots to the front, without repeated entries, and return their number.

    Ballot `b` turns into number `becomes[b]`. `table` is an empty hash table of distinct ballots.
    It and `seen_on` count ballots from 1.
    """
    starts, entries, places = ballots
    distinct = read = kept = 0
    for ballot in range(len(becomes)):
        start = write = tier_start = kept
        stop, code = starts[ballot + 1], 1
        for entry in range(read, stop):
            candidate = entries[entry]
            if len(places) and opens_tier[entry]:
                tier_start = write
            if seen_on[candidate] == ballot + 1:
                repaired[ballot] = True
                continue
            seen_on[candidate] = ballot + 1
            entries[write] = candidate
            if len(places):
                places[write] = tier_start - start
            code = (code + candidate + tier_start - start) * _HASH_MULTIPLIER % (1 << _HASH_BITS)
            write += 1
        read = stop

        slot = (code ^ code >> _HASH_BITS // 2) & (len(table) - 1)
        while table[slot] and not _equals(ballots, table[slot] - 1, start, write):
            slot = (slot + 1) & (len(table) - 1)
        if not table[slot]:
            table[slot] = distinct = distinct + 1
            starts[distinct] = kept = write
        becomes[ballot] = table[slot] - 1
    return distinct


def _equals(ballots: Ballots, ballot: int, start: int, stop: int) -> bool:
    starts, entries, places = ballots
    shift = start - starts[ballot]
    if starts[ballot + 1] + shift != stop:
        return False
    for entry in range(start, stop):
        if entries[entry] != entries[entry - shift]:
            return False
        if len(places) and places[entry] != places[entry - shift]:
            return False
    return True
