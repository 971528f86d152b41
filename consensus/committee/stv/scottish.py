"""Papers under the Scottish Local Government Elections Order 2007, rules 45 to 52."""

from typing import ClassVar, NamedTuple

import numpy as np

from consensus._jit import kernel
from consensus._numbers import Flags, Ints
from consensus.notes import Note, counted
from consensus.profile import RankedProfile
from consensus.profile.ballots import Ballots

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


class ScottishPapers:
    elects_together: ClassVar[bool] = True
    always_quick: ClassVar[bool] = True

    def __init__(self, profile: RankedProfile, seats: int) -> None:
        self._profile, ballots = profile, profile.ballots
        size, counts = len(profile.candidates), profile.counts_for(2 * _WHOLE * _WHOLE)
        self.tallies = np.zeros(size, counts.dtype)
        self._piles = _Piles(
            top=np.full(size, _NONE, np.int32),
            below=np.arange(-1, ballots.size - 1, dtype=np.int32),
            unread=ballots.starts[:-1].copy(),
            stops=_first_equal_ranks(ballots),
            values=np.full(ballots.size, _WHOLE, np.int32),
            counts=counts,
            tallies=self.tallies,
        )
        self._move(ballots.size - 1, np.ones(size, np.bool_))
        self._valid = int(self.tallies.sum())
        self.unit = _WHOLE * profile.scale
        self.threshold = (self._valid // (self.unit * (seats + 1)) + 1) * self.unit

    @property
    def exhausted(self) -> int:
        """As in the published counts, this includes the fractions cut from transfers."""
        return self._valid - int(self.tallies.sum())

    @property
    def notes(self) -> tuple[Note, ...]:
        stopped = self._profile.weight_of(self._piles.stops < self._profile.ballots.starts[1:])
        text = (
            f"Stopped at an equal rank: {counted(stopped, 'paper')} (--rule droop-stv honours equal ranks)."
        )
        return (Note("equal-ranks", text),) if stopped else ()

    def pass_surplus(self, winner: int, continuing: Flags) -> None:
        total = int(self.tallies[winner])
        self._move(int(self._piles.top[winner]), continuing, total - self.threshold, total)
        self.tallies[winner] = self.threshold

    def exclude(self, loser: int, continuing: Flags) -> None:
        self._move(int(self._piles.top[loser]), continuing)
        self.tallies[loser] = 0

    def state(self) -> bytes:
        live = self._piles.unread <= self._piles.stops
        return np.where(live, self._piles.unread, 0).tobytes() + (self._piles.values * live).tobytes()

    def _move(self, paper: int, continuing: Flags, surplus: int = 1, total: int = 1) -> None:
        _move_pile(self._profile.ballots.entries, self._piles, paper, continuing, surplus, total)


def _first_equal_ranks(ballots: Ballots) -> Ints:
    """For each ballot, the entry at which its first equal rank begins, or else its end."""
    stops = ballots.starts[1:].copy()
    if len(ballots.places):
        owners = ballots.owners
        level = np.flatnonzero((ballots.places[1:] == ballots.places[:-1]) & (owners[1:] == owners[:-1]))
        np.minimum.at(stops, owners[level], level.astype(stops.dtype))
    return stops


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
