"""Papers under the Scottish Local Government Elections Order 2007, rules 45 to 52."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from consensus.committee.contest import Contest
from consensus.committee.stv.papers import StrictPapers
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints
from consensus.profile import RankedProfile
from consensus.profile.papers import one_paper

_WHOLE = 100_000  # a paper's value is kept to five decimals
_NONE = -1


class _Piles(NamedTuple):
    """Each candidate's papers as a linked list, from `top` through `below`."""

    top: Ints
    below: Ints
    unread: Ints  # each paper's next entry
    stops: Ints  # and where its usable entries end
    values: Ints
    counts: Ints
    tallies: Ints


class ScottishPapers(StrictPapers):
    def __init__(self, contest: Contest[RankedProfile]) -> None:
        super().__init__(contest)
        profile, ballots = contest.profile, contest.profile.ballots
        size, counts = len(profile.candidates), profile.counts_for(2 * _WHOLE * _WHOLE)
        self.tallies = np.zeros(size, counts.dtype)
        self._piles = _Piles(
            top=np.full(size, _NONE, np.int32),
            below=np.arange(-1, ballots.size - 1, dtype=np.int32),
            unread=ballots.starts[:-1].copy(),
            stops=self._stops,
            values=np.full(ballots.size, _WHOLE, np.int32),
            counts=counts,
            tallies=self.tallies,
        )
        _move_pile(ballots.entries, self._piles, ballots.size - 1, np.ones(size, np.bool_), 1, 1)
        self._valid, self.exhausted = int(self.tallies.sum()), 0
        self.unit = _WHOLE * profile.scale
        paper = _WHOLE * one_paper(profile)
        self.threshold = (self._valid // (paper * (contest.seats + 1)) + 1) * paper

    def pass_surplus(self, winners: Sequence[int], continuing: Flags) -> None:
        self._move(winners[0], continuing, kept=self.threshold)

    def exclude(self, loser: int, continuing: Flags) -> None:
        self._move(loser, continuing, kept=0)

    def state(self) -> bytes:
        live = self._piles.unread <= self._piles.stops
        return np.where(live, self._piles.unread, 0).tobytes() + (self._piles.values * live).tobytes()

    def _move(self, holder: int, continuing: Flags, kept: int) -> None:
        """As in the published counts, the exhausted votes include the fractions cut from transfers."""
        total, entries = int(self.tallies[holder]), self._profile.ballots.entries
        _move_pile(entries, self._piles, int(self._piles.top[holder]), continuing, total - kept, total)
        self.tallies[holder] = kept
        self.exhausted = self._valid - int(self.tallies.sum())


@kernel(steps=lambda entries, piles, paper, continuing, *_: 8 * len(piles.below) // int(continuing.sum()))
def _move_pile(entries: Ints, piles: _Piles, paper: int, continuing: Flags, surplus: int, total: int) -> None:
    """Give each paper from `paper` down to its next continuing choice, at surplus/total of its value."""
    top, below, unread, stops, values, counts, tallies = piles
    while paper != _NONE:
        following, entry = below[paper], unread[paper]
        if surplus != total:
            values[paper] = values[paper] * surplus // total
        while entry < stops[paper] and not continuing[entries[entry]]:
            entry += 1
        unread[paper] = entry + 1
        if entry < stops[paper]:
            choice = entries[entry]
            below[paper], top[choice] = top[choice], paper
            tallies[choice] += counts[paper] * values[paper]
        paper = following
