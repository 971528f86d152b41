"""Rules in which each voter has one winner as their representative.

They are after Monroe (1995), and Chamberlin and Courant (1983).
"""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from consensus.committee.assignment.districts import Districts
from consensus.committee.assignment.flow import merged, spread, supporting
from consensus.committee.assignment.relaxation import Assignment, linked
from consensus.committee.clones import Clones
from consensus.committee.contest import Contest, Count
from consensus.committee.search import optimise
from consensus.core.numbers import Ints, Number, ratio
from consensus.core.ties import Outcome
from consensus.profile import ApprovalProfile, RankedProfile
from consensus.profile.points import borda_table


def monroe(contest: Contest[ApprovalProfile]) -> Count:
    """Each winner represents ⌊n/k⌋ or ⌈n/k⌉ voters, and as many as can be approve their representative.

    >>> board = cs.monroe(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 3}), seats=2)
    >>> board.score, board.assignment["Fir"]
    (7, [(3, ['Fir']), (1, ['Ash', 'Elm'])])
    """
    profile = contest.profile
    districts = Districts.equal(profile, contest.seats)
    approvers = list(map(profile.approvers.of, contest.favoured))
    objective = Represented(contest, Clones.among(contest), approvers, districts)
    count = optimise(objective, contest, partial(ratio, denominator=districts.scale))
    committee = count.ties.outcomes[0]

    def amounts() -> Iterable[Ints]:
        return districts.by_approval(list(map(profile.approvers.of, committee)))

    return count._replace(evidence=districts.evidence(profile, committee, amounts))


def borda_monroe(contest: Contest[RankedProfile]) -> Count:
    """The most Borda points from each voter's representative, with ⌊n/k⌋ or ⌈n/k⌉ voters to each winner."""
    return _by_borda(contest, Districts.equal(contest.profile, contest.seats))


def borda_cc(contest: Contest[RankedProfile]) -> Count:
    """The most Borda points from each voter's best winner.

    >>> votes = RankedProfile.from_orders({("Ash", "Elm", "Fir"): 5, ("Fir", "Elm", "Ash"): 1})
    >>> cs.borda_cc(votes, seats=2).committee
    ('Ash', 'Fir')
    """
    profile = contest.profile
    return _by_borda(contest, Districts(profile.counts_for(4 * len(profile.candidates)), profile.scale, None))


class Represented(Assignment):
    """How many voters can have a representative whom they approve."""

    def __init__(
        self, contest: Contest[Any], clones: Clones, approvers: Sequence[Ints], districts: Districts
    ) -> None:
        self._approvers = approvers
        self._districts = districts
        self._capacity = districts.capacity or 0
        links = linked(approvers, 1.0, districts.counts.astype(float), self._capacity, districts.extras)
        super().__init__(contest, clones, links)

    def ceiling(self) -> Number:
        counts = self._districts.counts
        anyone = int(counts[supporting([self.links.ballots], len(counts))].sum())
        return min(anyone, self.seats * self._capacity + self._districts.extras)

    def _score(self, committee: Outcome) -> int:
        """Each extra place adds one voter, until even a place with every winner would add no more."""
        approvers, counts = merged([self._approvers[member] for member in committee], self._districts.counts)
        flow = spread(approvers, counts, self._capacity)
        placed = self.seats * self._capacity - int(np.maximum(flow.spare, 0).sum())
        if not self._districts.extras:
            return placed
        flow.settle(self._capacity + 1)
        return placed + min(self._districts.extras, int(np.count_nonzero(flow.spare <= 0)))


class _BordaPoints(Assignment):
    """The points that voters give their representatives."""

    def __init__(self, contest: Contest[RankedProfile], points: Ints, districts: Districts) -> None:
        self._points = points[:, contest.favoured]
        self._districts = districts
        supporters = list(map(np.flatnonzero, self._points.T))
        given = [column[ballots] for column, ballots in zip(self._points.T, supporters, strict=True)]
        super().__init__(
            contest,
            Clones(contest, points.sum(axis=0), lambda candidate: points[:, candidate]),
            linked(
                supporters,
                given,
                districts.counts.astype(float),
                districts.capacity,
                districts.extras,
                scale=_usual_gap(points, contest.seats),
            ),
        )

    def ceiling(self) -> Number:
        return int(self._districts.counts @ self._points.max(axis=1))

    def _score(self, committee: Outcome) -> int:
        points = self._points[:, committee]
        if self._districts.capacity is None:
            return int(self._districts.counts @ points.max(axis=1))
        return int((self._districts.by_points(points) * points).sum())


def _by_borda(contest: Contest[RankedProfile], districts: Districts) -> Count:
    """Every voter gets their lowest points at least, so only the rest need be searched."""
    profile = contest.profile
    points = borda_table(profile)
    lowest = points.min(axis=1)
    points -= lowest[:, None]
    certain = int(districts.counts @ lowest)
    step = int(np.gcd.reduce(points, axis=None)) or 1
    points //= step
    objective = _BordaPoints(contest, points, districts)
    count = optimise(objective, contest, lambda score: ratio(certain + step * score, 2 * districts.scale))
    committee = count.ties.outcomes[0]
    evidence = districts.evidence(profile, committee, lambda: districts.by_points(points[:, committee]).T)
    return count._replace(evidence=evidence, notes=profile.unranked_notes)


def _usual_gap(points: Ints, seats: int) -> float:
    """About what a voter loses with a poor winner: thrice the fall from their favourite over m/k places."""
    ranked = np.sort(points[:: 1 + len(points) // 1000], axis=1)[:, ::-1]
    falls = ranked[:, 0] - ranked[:, min(points.shape[1] // seats, points.shape[1] - 1)]
    return max(1.0, 3 * float(falls.sum()) / max(1, len(falls)))
