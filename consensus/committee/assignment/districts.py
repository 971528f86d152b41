"""Sharing the voters out among the winners, for the rules in which each has one representative."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from consensus.committee.assignment.flow import spread
from consensus.core.numbers import Ints
from consensus.core.ties import Outcome
from consensus.profile import ApprovalProfile, Profile, RankedProfile
from consensus.profile.ballots import Ballots
from consensus.results.evidence import Assignment, Deferred


class Districts(NamedTuple):
    """Voters, `scale` to a vote. Each winner has `capacity` for some, and `extras` of them for one more."""

    counts: Ints
    scale: int
    capacity: int | None
    extras: int = 0

    @classmethod
    def equal(cls, profile: ApprovalProfile | RankedProfile, seats: int) -> Self:
        """Whole voters stay whole. If any weight is fractional, each winner gets exactly n/k."""
        counts = profile.counts_for(4 * seats * len(profile.candidates))
        if not profile.has_whole_voters:
            return cls(counts * seats, profile.scale * seats, profile.total)
        return cls(counts // profile.scale, 1, *divmod(profile.total // profile.scale, seats))

    def by_points(self, points: Ints) -> Ints:
        """The voters of each ballot that go to each winner, for the most of these points."""
        voters, seats = points.shape
        if self.capacity is None:
            return np.where(points.argmax(axis=1)[:, None] == np.arange(seats), self.counts[:, None], 0)
        if not self.extras:
            return _auction(points, self.counts, [self.capacity] * seats)
        # Each winner has a second place for one voter. Stand-ins, who shun the first, take those not needed.
        stand_ins = np.repeat([-1 - int(points.max()), 0], seats)
        supply = np.append(self.counts, np.array([seats - self.extras], self.counts.dtype))
        capacities = [self.capacity] * seats + [1] * seats
        amounts = _auction(np.vstack([np.tile(points, 2), stand_ins]), supply, capacities)
        both: Ints = amounts[:voters, :seats] + amounts[:voters, seats:]
        return both

    def by_approval(self, approvers: Sequence[Ints]) -> Iterator[Ints]:
        """Winner by winner, the voters of each ballot that go to them, so that the most approve theirs."""
        capacity = self.capacity or 0
        flow = spread(approvers, self.counts, capacity)
        flow.settle(capacity + 1)  # which takes from no one what they need to fill `capacity`
        sizes = [capacity] * len(approvers)
        for winner in np.argsort(flow.spare > 0, kind="stable")[: self.extras].tolist():
            sizes[winner] += 1

        unplaced = self.counts.copy()
        approving = []
        for winner, size in enumerate(sizes):
            ballots, amounts = flow.links_of(winner)
            amounts = _first(amounts, size)
            unplaced[ballots] -= amounts
            approving.append((ballots, amounts))
        for size, (ballots, amounts) in zip(sizes, approving, strict=True):
            district = _first(unplaced, size - amounts.sum())
            unplaced -= district
            district[ballots] += amounts
            yield district

    def evidence(
        self, profile: Profile, committee: Outcome, amounts: Callable[[], Iterable[Ints]]
    ) -> Assignment:
        """What a result shows, from each winner's `amounts` of every ballot. It is worked out when read."""
        names = profile.names(committee)
        districts = Deferred(
            lambda: {name: self._district(profile, own) for name, own in zip(names, amounts(), strict=True)}
        )
        return Assignment(
            Deferred(lambda: {name: district.disclosed() for name, district in districts.items()}),
            Deferred(
                lambda: {name: profile.discloses(district.voters) for name, district in districts.items()}
            ),
        )

    def _district(self, profile: Profile, amounts: Ints) -> Profile:
        chosen = np.flatnonzero(amounts)
        ballots = _only(profile.ballots, chosen)
        return dataclasses.replace(
            profile, ballots=ballots, counts=amounts[chosen], scale=self.scale, rows=None
        )


def _first(amounts: Ints, wanted: int) -> Ints:
    """The amounts, cut off where they add up to `wanted`."""
    before = np.cumsum(amounts) - amounts
    kept: Ints = np.minimum(amounts, np.maximum(wanted - before, 0))
    return kept


def _only(ballots: Ballots, chosen: Ints) -> Ballots:
    """Some of the ballots, in time that does not depend on the rest."""
    old_starts = ballots.starts[chosen].astype(np.int64)
    lengths = ballots.starts[chosen + 1] - old_starts
    starts = np.r_[0, np.cumsum(lengths)]
    entries = np.arange(starts[-1]) + np.repeat(old_starts - starts[:-1], lengths)
    places = ballots.places[entries] if len(ballots.places) else ballots.places
    return Ballots(starts, ballots.entries[entries], places)


def _auction(points: Ints, supply: Ints, capacities: Sequence[int]) -> Ints:
    """Fill every place for the most points: an ascending auction, after Demange, Gale and Sotomayor (1986).

    Each voter wants the winners with the most points net of a dual. The duals of the crowded rise until all
    the voters fit.
    """
    net = points.astype(np.int64)
    while True:
        best = net.max(axis=1)
        flow = spread(list(map(np.flatnonzero, best == net.T)), supply, capacities)
        crowded = flow.crowded
        if not crowded.any():
            ballots, winners, amounts = flow.links
            table = np.zeros(net.shape, supply.dtype)
            table[ballots, winners] = amounts
            return table
        lead = best - net[:, ~crowded].max(axis=1)
        net[:, crowded] -= lead[lead > 0].min()
