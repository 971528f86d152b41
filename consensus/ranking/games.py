"""Ballots as games: each pair that a voter compares is one, and equal ranks are half a win each."""

from typing import NamedTuple

import numpy as np

from consensus.core.limits import MOST_PAIRED
from consensus.core.numbers import Floats, Ints
from consensus.core.partition import compact
from consensus.profile import RankedProfile
from consensus.profile.ballots import NO_TIERS
from consensus.profile.pairwise import count_pairs

_FEW_PAIRS = 1_000_000  # that are listed sooner than a kernel is compiled
_FEW_CELLS = 40_000


class Games(NamedTuple):
    """`first[i]` won `won[i]` of `played[i]` games with `second[i]`. A pair may be listed more than once."""

    first: Ints
    second: Ints
    played: Floats
    won: Floats

    @classmethod
    def of(cls, profile: RankedProfile) -> "Games":
        """Only where the ballots hold more pairs than a matrix has cells is one built."""
        size, lengths = len(profile.candidates), profile.ballots.lengths
        is_dense = size <= MOST_PAIRED and lengths @ (lengths - 1) // 2 > max(size * size, _FEW_PAIRS)
        if is_dense or (profile.unranked == "last" and (lengths < size).any()):
            return cls._from_matrix(profile)
        return cls._from_pairs(profile)

    @classmethod
    def _from_matrix(cls, profile: RankedProfile) -> "Games":
        wins, size = profile.pair_counts, len(profile.candidates)
        first, second = np.triu_indices(size, 1)
        if profile.unranked == "last":
            played = np.full(len(first), float(profile.valid))
        else:
            strict = count_pairs(profile.ballots._replace(places=NO_TIERS), profile.counts, size, False)
            played = strict[first, second].astype(float) + strict[second, first].astype(float)
        won = (played + (wins[first, second] - wins[second, first]).astype(float)) / 2
        met = played > 0
        return cls(first[met], second[met], played[met] / profile.scale, won[met] / profile.scale)

    @classmethod
    def _from_pairs(cls, profile: RankedProfile) -> "Games":
        ballots, size = profile.ballots, len(profile.candidates)
        lengths, entries = ballots.lengths, ballots.entries.astype(np.int64)
        weights = profile.counts.astype(float) / profile.scale
        keys, played, won = [], [], []
        for length in np.flatnonzero(np.bincount(lengths[lengths > 1])).tolist():
            alike = np.flatnonzero(lengths == length)
            upper, lower = (ballots.starts[alike, None] + offsets for offsets in np.triu_indices(length, 1))
            above, below = entries[upper], entries[lower]
            shares = (above < below).astype(float)
            if len(ballots.places):
                shares[ballots.places[upper] == ballots.places[lower]] = 0.5
            keys.append((np.minimum(above, below) * size + np.maximum(above, below)).ravel())
            played.append(np.repeat(weights[alike], shares.shape[1]))
            won.append((shares * weights[alike, None]).ravel())
        if not keys:
            return cls(entries[:0], entries[:0], weights[:0], weights[:0])
        pairs, *totals = map(np.concatenate, (keys, played, won))
        if size * size <= max(len(pairs), _FEW_CELLS):  # otherwise few pairs meet twice
            pairs, which = compact(pairs)
            totals = [np.bincount(which, parts) for parts in totals]
        return cls(*np.divmod(pairs, size), *totals)
