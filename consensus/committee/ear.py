"""The expanding approvals rule, after Aziz and Lee."""

import functools
import hashlib
from collections.abc import Hashable
from fractions import Fraction
from typing import Any

import numpy as np

from consensus.committee.contest import Contest, Count
from consensus.committee.valid import blank_notes
from consensus.core.errors import InputError
from consensus.core.jit import kernel
from consensus.core.notes import counted, figure
from consensus.core.numbers import Flags, Ints, Number, rounding_error
from consensus.core.ties import Choose
from consensus.groups import Seating
from consensus.profile import RankedProfile
from consensus.profile.ballots import Ballots
from consensus.profile.last_tie import without_last_ties
from consensus.profile.papers import one_paper
from consensus.results.evidence import Threshold


def ear(contest: Contest[RankedProfile]) -> Count:
    """Ballots approve their first choice, then their first two, and so on; a threshold's weight elects.

    It satisfies PSC and honours equal ranks. `threshold` may be anything over n/(k+1) up to n/k, and is
    by default just over the first. `time_limit` bounds the searches for ties and under quotas.

    >>> votes = RankedProfile.from_orders({("Ash", "Elm", "Fir"): 6, ("Fir", "Elm", "Ash"): 4})
    >>> cs.ear(votes, seats=2).committee
    ('Ash', 'Fir')
    """
    if contest.profile.has_ties and contest.profile.unranked == "last":
        contest = contest.among(without_last_ties(contest.profile))
    profile, election = contest.profile, _Election(contest, contest.settings.threshold)
    steps = contest.seats * (len(profile.ballots.entries) + 50)
    try:
        count = contest.in_turn(election.count, steps)
    except _TooCloseError:
        count = contest.in_turn(functools.partial(election.count, exact=True), 20 * steps)
    count = count._replace(evidence=Threshold(profile.votes(election.threshold)))
    return count._replace(notes=profile.unranked_notes + blank_notes(profile))


class _TooCloseError(Exception):
    """Floats cannot tell whether a candidate reaches the threshold."""


class _Approvals:
    """The weight that approves each candidate, as the ballots approve deeper and deeper."""

    def __init__(self, profile: RankedProfile, weights: Ints, depth: int) -> None:
        self._profile, self._weights, self.depth = profile, weights, depth - 1
        self._unread = profile.ballots.starts[:-1].copy()
        self._open = np.flatnonzero(profile.ballots.lengths).astype(np.uint32)
        self.support = np.zeros(len(profile.candidates), weights.dtype)
        self.deepen()

    def deepen(self) -> None:
        self.depth += 1
        ballots, last = self._profile.ballots, self._profile.unranked == "last"
        still_open, for_everyone = _read_down(
            ballots, self._weights, self.depth, last, self._open, self._unread, self.support
        )
        self._open = self._open[:still_open]
        self.support += for_everyone

    @property
    def at_the_end(self) -> bool:
        """Whether going deeper changes nothing, until the last depth."""
        return not self._open.size

    def approvers(self, candidate: int) -> Flags:
        ballots = self._profile.ballots
        approves = np.zeros(ballots.size, np.bool_)
        _mark_approvers(ballots, self._unread, candidate, approves)
        return approves | (ballots.lengths < self.depth) if self._profile.unranked == "last" else approves


class _Election:
    def __init__(self, contest: Contest[RankedProfile], threshold: Number | None) -> None:
        profile, seats = contest.profile, contest.seats
        self._contest, self._profile, self._seats, self._favour = contest, profile, seats, contest.favour
        self._counts = np.where(profile.ballots.lengths > 0, profile.counts, 0)
        self._valid = int(self._counts.sum())
        droop, hare = Fraction(self._valid, seats + 1), Fraction(self._valid, seats)
        self.threshold = (
            droop + Fraction(one_paper(profile), (seats + 1) ** 2)
            if threshold is None
            else Fraction(threshold * profile.scale)
        )
        if threshold is not None and not droop < self.threshold <= hare:
            raise InputError(
                f"a threshold of {figure(threshold)} would not fill {counted(seats, 'seat')}",
                f"Give one over {figure(profile.votes(droop))} and up to {figure(profile.votes(hare))}.",
            )
        self._original = _Approvals(profile, self._counts, 1)
        self._priority = np.unique(self._original.support, return_inverse=True)[1]

    def count(self, choose: Choose, *, exact: bool = False) -> Seating:
        size = len(self._favour)
        weights = self._counts.astype(object if exact else float)
        threshold: Any = self.threshold if exact else float(self.threshold)
        doubt = 0 if exact else self._valid * rounding_error(self._seats * (2 * len(weights) + size))
        seating, history = self._contest.seating(), hashlib.sha256()
        standing, winners = seating.standing, seating.elected

        def state() -> Hashable:
            return frozenset(winners), history.digest()

        approvals = _Approvals(self._profile, weights, 1)
        while len(winners) < self._seats and approvals.depth < size:
            excess = np.where(standing, approvals.support - threshold, -threshold)
            if not exact and (abs(excess) <= doubt).any():
                raise _TooCloseError
            if (reached := np.flatnonzero(excess >= 0)).size:
                if not (options := list(filter(seating.allows, self._first_by_priority(reached)))):
                    continue
                winner = choose(options, state)
                approves = approvals.approvers(winner)
                weights[approves] *= excess[winner] / approvals.support[winner]
                history.update(np.packbits(approves).data)
                seating.elect(winner)
                approvals = _Approvals(self._profile, weights, approvals.depth)
            elif approvals.at_the_end:
                break
            else:
                approvals.deepen()
        # At the last depth every ballot approves everyone, and the weight left covers the seats left.
        while len(winners) < self._seats:
            if options := list(filter(seating.allows, self._first_by_priority(np.flatnonzero(standing)))):
                seating.elect(choose(options, lambda: frozenset(winners)))
        return seating

    def _first_by_priority(self, candidates: Ints) -> list[int]:
        """Those with most original approvals at depth 1, then at depth 2, and so on, as deep as needed."""
        while True:
            candidates = candidates[self._priority[candidates] == self._priority[candidates].max()]
            if (
                len(candidates) == 1
                or self._original.at_the_end
                or self._original.depth >= len(self._favour) - 1
            ):
                return sorted(candidates.tolist(), key=self._favour.__getitem__)
            self._original.deepen()
            deeper = np.unique(self._original.support, return_inverse=True)[1]
            self._priority = np.unique(self._priority * len(deeper) + deeper, return_inverse=True)[1]


@kernel(steps=lambda ballots, weights, depth, last, open_ballots, *_: 8 * len(open_ballots))
def _read_down(
    ballots: Ballots,
    weights: Ints,
    depth: int,
    unranked_last: bool,
    open_ballots: Ints,
    unread: Ints,
    support: Ints,
) -> tuple[int, float]:
    """Add the entries that `depth` newly approves to `support`, from each ballot's first `unread` one.

    Returns how many ballots are still open, which are moved to the front, and the weight that now
    approves everyone, because the depth has reached its unranked.
    """
    starts, entries, places = ballots
    still_open, for_everyone = 0, support[0] * 0
    for ballot in open_ballots:
        start, stop, entry = starts[ballot], starts[ballot + 1], unread[ballot]
        while entry < stop and (places[entry] < depth if len(places) else entry < start + depth):
            support[entries[entry]] += weights[ballot]
            entry += 1
        unread[ballot] = entry
        if unranked_last and stop < start + depth:
            for_everyone += weights[ballot]
            for candidate in entries[start:stop]:
                support[candidate] -= weights[ballot]
        elif unranked_last or entry < stop:
            open_ballots[still_open] = ballot
            still_open += 1
    return still_open, for_everyone


@kernel(steps=lambda ballots, *_: 2 * ballots.size + len(ballots.entries) // 2)
def _mark_approvers(ballots: Ballots, unread: Ints, candidate: int, approves: Flags) -> None:
    """Set `approves` for each ballot that has the candidate before its first `unread` entry."""
    starts, entries, _ = ballots
    for ballot in range(len(approves)):
        found = False
        for entry in range(starts[ballot], unread[ballot]):
            found |= entries[entry] == candidate
        approves[ballot] = found
