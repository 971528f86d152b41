"""Papers in fractions, each supporting its whole top tier (Approval-STV, Delemazure and Peters).

Exact values can double in length with each winner. Once they are long, they are cut to hundreds of bits and
their error is tracked. If that error could ever change a decision, the count starts again without cutting.
"""

import math
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from consensus.committee.contest import Contest
from consensus.committee.stv.papers import Papers
from consensus.committee.stv.statute import Statute
from consensus.core.jit import kernel
from consensus.core.notes import Note
from consensus.core.numbers import Flags, Ints
from consensus.profile import RankedProfile
from consensus.profile.ballots import Ballots
from consensus.profile.papers import one_paper

_LONGEST_EXACT = 4096  # bits
_SPARE_BITS = 160  # of precision, beyond all that the errors can grow to


class TooCloseError(Exception):
    """Cut values cannot tell which of two amounts is larger."""


class TextbookPapers(Papers):
    """Ballots that have helped the same winners are a class with one value, so long numbers are few."""

    move_on_election: ClassVar[bool] = True

    def __init__(self, statute: Statute, contest: Contest[RankedProfile], *, may_cut: bool) -> None:
        super().__init__(statute, contest)
        profile, ballots = contest.profile, contest.profile.ballots
        paper = one_paper(profile)
        threshold = statute.threshold.of(profile.valid // paper, contest.seats) * paper
        self.threshold = threshold.numerator
        self._values: Ints = np.array([threshold.denominator], object)
        self._vote = self.unit = profile.scale * threshold.denominator
        self._may_cut, self._doubt = may_cut, 0  # the most that any value is off
        self._classes = np.zeros(ballots.size, np.int64)
        self._tops = ballots.starts[:-1].astype(np.int64)  # the first entry that each ballot supports
        self._open = np.ones(len(contest.favoured), np.bool_)  # who still holds votes that may move
        self._supporting = np.zeros(len(ballots.entries), np.bool_)
        self.tallies = np.zeros(len(self._open), object)
        self._place(np.flatnonzero(ballots.lengths), self._open)

    @property
    def notes(self) -> tuple[Note, ...]:
        notes = []
        if self._profile.has_ties:
            text = "A ballot supports its equal top choices in full, so tallies can exceed the votes cast."
            notes.append(Note("equal-ranks", text))
        if self._doubt:
            text = (
                "The later tallies are right to 40 decimals. Exact fractions would make the same decisions."
            )
            notes.append(Note("cut", text))
        return tuple(notes)

    def pass_surplus(self, winners: Sequence[int], continuing: Flags) -> None:
        (winner,) = winners
        total = int(self.tallies[winner])
        common = math.gcd(total, self.threshold)
        kept, whole = (total - self.threshold) // common, total // common
        moving = self._lift(winner)
        # The unit is refined by `whole`, so that everything stays a whole number.
        split, self._classes[moving] = np.unique(self._classes[moving], return_inverse=True)
        self._classes[moving] += len(self._values)
        self._values = np.concatenate([self._values * whole, self._values[split] * kept])
        used = np.bincount(self._classes, minlength=len(self._values)) > 0
        self._classes, self._values = (np.cumsum(used) - 1)[self._classes], self._values[used]
        self.tallies *= whole
        self.unit, self.threshold, self.exhausted = (
            n * whole for n in (self.unit, self.threshold, self.exhausted)
        )
        self._place(moving, continuing)
        self.tallies[winner] = self.threshold
        if self._doubt or (self._may_cut and self.unit.bit_length() > _LONGEST_EXACT):
            self._cut_values()
            self._require_clear_margins()

    def exclude(self, losers: Sequence[int], continuing: Flags) -> bool:
        for loser in losers:
            self._place(self._lift(loser), continuing)
        if self._doubt:
            self._require_clear_margins()
        return False

    def state(self) -> bytes:
        values, which = np.unique(self._values, return_inverse=True)
        return ",".join(map(hex, [self.unit, *values])).encode() + which[self._classes].tobytes()

    def _lift(self, holder: int) -> Ints:
        """Take the holder's ballots out of every tally, and return them."""
        self._contest.check_time()
        ballots = self._profile.ballots
        self._open[holder] = False
        held = np.flatnonzero(self._supporting)
        entries = held[ballots.entries[held] == holder]
        moving = self._owners(entries)
        if len(ballots.places):  # they may support others too
            entries = held[np.isin(self._owners(held), moving)]
        self.tallies -= self._value_by_candidate(entries)
        self._supporting[entries] = False
        return moving

    def _place(self, moving: Ints, continuing: Flags) -> None:
        """Let the moving ballots, which are in no tally now, support their top continuing tier."""
        ballots = self._profile.ballots
        stops = ballots.starts[moving + 1]
        found = np.empty(
            int((stops - self._tops[moving]).sum()) if len(ballots.places) else len(moving), np.int64
        )
        entries = found[: _find_tiers(ballots, moving, continuing, self._tops, found)]
        spent = moving[self._tops[moving] == stops]
        self._supporting[entries] = True
        self.tallies += self._value_by_candidate(entries)
        self.exhausted += int(self._value_by(np.zeros(len(spent), np.int64), spent, 1)[0])

    def _cut_values(self) -> None:
        """A winner's tally is off by up to n·doubt and is about n/(k+1), which bounds how errors grow."""
        seats, voters = self._contest.seats, self._profile.total
        unit = self._vote << (_SPARE_BITS + voters.bit_length() + seats * (2 * seats + 4).bit_length())
        cut = self._values * unit // self.unit
        if np.count_nonzero(cut) < np.count_nonzero(self._values):
            raise TooCloseError
        self._values, self._doubt = cut, self._doubt * (2 * seats + 4) + 1
        self.threshold, self.exhausted = (n * unit // self.unit for n in (self.threshold, self.exhausted))
        settled = np.where(self._open, 0, self.tallies * unit // self.unit)
        self.tallies, self.unit = settled + self._value_by_candidate(np.flatnonzero(self._supporting)), unit

    def _require_clear_margins(self) -> None:
        """Tallies may be close only if they are made of the very same classes of ballots."""
        standing, doubt = np.flatnonzero(self._open), 2 * self._doubt * self._profile.total
        order = standing[np.argsort(self.tallies[standing], kind="stable")]
        close = np.flatnonzero(np.diff(self.tallies[order]) <= doubt).tolist()
        if (abs(self.tallies[standing] - self.threshold) <= doubt).any():
            raise TooCloseError
        held = np.flatnonzero(self._supporting) if close else np.zeros(0, np.int64)
        holders = self._profile.ballots.entries[held]

        def make_up(candidate: int) -> Ints:
            theirs = self._owners(held[holders == candidate])
            counts = np.zeros(len(self._values), self._profile.counts.dtype)
            np.add.at(counts, self._classes[theirs], self._profile.counts[theirs])
            return counts

        for index in close:
            if any(self._values[make_up(order[index]) != make_up(order[index + 1])]):
                raise TooCloseError

    def _owners(self, entries: Ints) -> Ints:
        starts = self._profile.ballots.starts
        return np.searchsorted(starts, entries.astype(starts.dtype), side="right") - 1

    def _value_by_candidate(self, entries: Ints) -> Ints:
        return self._value_by(self._profile.ballots.entries[entries], self._owners(entries), len(self._open))

    def _value_by(self, bins: Ints, ballots: Ints, size: int) -> Ints:
        """The value of some ballots, summed by bin. Counts are added first, being far shorter than values."""
        cells, which = np.unique(self._classes[ballots] * size + bins, return_inverse=True)
        counts, sums = np.zeros(len(cells), self._profile.counts.dtype), np.zeros(size, object)
        np.add.at(counts, which, self._profile.counts[ballots])
        np.add.at(sums, cells % size, counts * self._values[cells // size])
        return sums


@kernel(steps=lambda ballots, moving, *_: 8 * len(moving))
def _find_tiers(ballots: Ballots, moving: Ints, continuing: Flags, tops: Ints, found: Ints) -> int:
    """Move each ballot's top to its first continuing entry, and list the continuing of that tier.

    `tops` is updated for the `moving` ballots. The entries go in `found`, and their number is returned.
    """
    starts, entries, places = ballots
    count = 0
    for ballot in moving:
        stop = first = int(starts[ballot + 1])
        for entry in range(tops[ballot], stop):
            if first < stop and not (len(places) and places[entry] == places[first]):
                break
            if continuing[entries[entry]]:
                first = min(first, entry)
                found[count] = entry
                count += 1
        tops[ballot] = first
    return count
