"""Papers that lie in one candidate's pile at a time, as in a count by hand."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus.committee.contest import Contest
from consensus.committee.stv.papers import StrictPapers
from consensus.committee.stv.statute import Statute
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints, exact_type
from consensus.profile import RankedProfile

AT_ONE: Ints = np.empty(0, np.int32)  # in place of the papers' values, to count the papers themselves


class _Marks(NamedTuple):
    """Ballot `b` is `counts[b]` papers, whose choices still to come are `entries[unread[b]:stops[b]]`."""

    entries: Ints
    unread: Ints
    stops: Ints
    counts: Ints


class Dealt(NamedTuple):
    """Ballots sorted by next choice. Candidate `c` gets those up to `ends[c]`, which are worth `worths[c]`.

    The last place in `ends` and `worths` is for the ballots that have no next choice.
    """

    ballots: Ints
    ends: Ints
    worths: Ints

    def by_candidate(self) -> Iterator[tuple[int, Ints]]:
        """Each candidate who gets any ballots, and those ballots."""
        ends = self.ends[:-1]
        gets_any = ends > 0
        gets_any[1:] = ends[1:] > ends[:-1]
        (candidates,) = gets_any.nonzero()
        start = 0
        for candidate, end in zip(candidates.tolist(), ends[candidates].tolist(), strict=True):
            yield candidate, self.ballots[start:end]
            start = end


class PiledPapers(StrictPapers):
    """Tallies have a fixed number of decimals, so `_whole` of their units make one paper."""

    def __init__(self, statute: Statute, contest: Contest[RankedProfile]) -> None:
        super().__init__(statute, contest)
        ballots = contest.profile.ballots
        self._whole: int = 10 ** (statute.arithmetic.tallies or 0)
        self.unit = self._whole * self._per_vote
        dtype = exact_type(2 * contest.profile.total * self._whole)
        counts = self._counts.astype(dtype, copy=False)
        self._marks = _Marks(ballots.entries, ballots.starts[:-1].copy(), self._stops, counts)
        self.tallies = np.zeros(len(contest.favoured), dtype)
        self._deal_first(np.arange(ballots.size, dtype=np.uint32), np.ones(len(self.tallies), np.bool_))
        self._valid = int(self.tallies.sum())
        self.lower_threshold()

    def lower_threshold(self) -> None:
        papers = Fraction(self._valid - self.exhausted, self._whole)
        self.threshold = int(self._statute.threshold.of(papers, self._contest.seats) * self._whole)

    def _deal_first(self, ballots: Ints, everyone: Flags) -> None:
        """Give each paper to its first choice, at a value of 1."""
        raise NotImplementedError

    def _deal(self, ballots: Ints, values: Ints, continuing: Flags) -> Dealt:
        places = len(continuing) + 1
        dealt = Dealt(
            np.empty_like(ballots), np.zeros(places, np.int64), np.zeros(places, self.tallies.dtype)
        )
        _sort_by_next_choice(self._marks, ballots, values, continuing, np.empty_like(ballots), dealt)
        return dealt

    def _balance(self) -> None:
        """As in the published counts, the exhausted votes include the fractions cut from transfers."""
        self.exhausted = self._valid - int(self.tallies.sum())

    def _places(self) -> Ints:
        """How far each ballot has been read, or 0 once it is exhausted."""
        return np.where(self._marks.unread <= self._stops, self._marks.unread, 0)


def gathered(parts: list[Ints]) -> Ints:
    """Several lists of ballots as one."""
    return np.concatenate(parts) if parts else np.empty(0, np.uint32)


def next_choice(entries: Ints, entry: int, stop: int, continuing: Flags) -> int:
    """The first entry from `entry` that names a continuing candidate, or else `stop`. Kernels may call it."""
    while entry < stop and not continuing[entries[entry]]:
        entry += 1
    return entry


@kernel(steps=lambda marks, ballots, values, continuing, *_: 10 * len(ballots) + len(continuing))
def _sort_by_next_choice(
    marks: _Marks, ballots: Ints, values: Ints, continuing: Flags, choices: Ints, dealt: Dealt
) -> None:
    """Read each of the `ballots` on to its next continuing choice, and fill `dealt` by a counting sort.

    A paper of ballot `b` is worth `values[b]`, or 1 if there are no values. `choices` is scratch space.
    The ballots keep their order within each choice, so later passes read memory forwards.
    """
    entries, unread, stops, counts = marks
    in_order, ends, worths = dealt
    for index in range(len(ballots)):
        ballot = ballots[index]
        entry = next_choice(entries, unread[ballot], stops[ballot], continuing)
        unread[ballot] = entry + 1
        choice = entries[entry] if entry < stops[ballot] else len(continuing)
        choices[index] = choice
        ends[choice] += 1
        worths[choice] += counts[ballot] * (values[ballot] if len(values) else 1)
    start = 0
    for place in range(len(ends)):
        size = ends[place]
        ends[place] = start
        start += size
    for index in range(len(ballots)):
        in_order[ends[choices[index]]] = ballots[index]
        ends[choices[index]] += 1
