"""Rules in which each voter has one winner as their representative."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from consensus.committee.assignment.flow import merged, spread
from consensus.committee.assignment.relaxation import Assignment, market
from consensus.committee.clones import Clones
from consensus.committee.contest import Contest, Count
from consensus.committee.search import optimise
from consensus.core.numbers import Ints, Number, ratio
from consensus.core.ties import Outcome
from consensus.profile import ApprovalProfile, RankedProfile
from consensus.profile.points import borda_table
from consensus.results import Deferred, evidence


def monroe(contest: Contest[ApprovalProfile]) -> Count:
    """Each winner represents ⌊n/k⌋ or ⌈n/k⌉ voters, and as many as can be approve their representative.

    >>> board = cs.monroe(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 3}), seats=2)
    >>> board.score, board.assignment["Fir"]
    (7, [(3, ['Fir']), (1, ['Ash', 'Elm'])])
    """
    profile, districts = contest.profile, Districts.equal(contest.profile, contest.seats)
    approvers = list(map(profile.approvers.of, contest.favoured))
    objective = Represented(contest, Clones.among(contest), approvers, districts)
    count = optimise(objective, contest, partial(ratio, denominator=districts.scale))

    def assignment() -> dict[str, Any]:
        committee = count.ties.outcomes[0]
        points = np.zeros((profile.ballots.size, len(committee)), np.int32)
        for index, member in enumerate(committee):
            points[profile.approvers.of(member), index] = 1
        return districts.listed(profile, committee, districts.fill(points))

    return count._replace(evidence=evidence.Assignment(Deferred(assignment)))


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


class Districts(NamedTuple):
    """Voters, `scale` to a vote. Each winner has `room` for some, and `extras` of them for one more."""

    counts: Ints
    scale: int
    room: int | None
    extras: int = 0

    @classmethod
    def equal(cls, profile: ApprovalProfile | RankedProfile, seats: int) -> Self:
        """Whole voters stay whole. If any weight is fractional, each winner gets exactly n/k."""
        counts = profile.counts_for(4 * seats * len(profile.candidates))
        if not profile.has_whole_voters:
            return cls(counts * seats, profile.scale * seats, profile.total)
        return cls(counts // profile.scale, 1, *divmod(profile.total // profile.scale, seats))

    def fill(self, points: Ints) -> Ints:
        """The voters of each ballot that go to each winner, for the most of these points."""
        voters, seats = points.shape
        if self.room is None:
            return np.where(points.argmax(axis=1)[:, None] == np.arange(seats), self.counts[:, None], 0)
        if not self.extras:
            return _auction(points, self.counts, [self.room] * seats)
        # Each winner has a second place for one voter. Stand-ins, who shun the first, take those not needed.
        stand_ins = np.repeat([-1 - int(points.max()), 0], seats)
        supply = np.append(self.counts, np.array([seats - self.extras], self.counts.dtype))
        amounts = _auction(
            np.vstack([np.tile(points, 2), stand_ins]), supply, [self.room] * seats + [1] * seats
        )
        both: Ints = amounts[:voters, :seats] + amounts[:voters, seats:]
        return both

    def listed(
        self, profile: ApprovalProfile | RankedProfile, committee: Outcome, amounts: Ints
    ) -> dict[str, Any]:
        ballots = (profile.reweighted(column, self.scale).disclosed() for column in amounts.T)
        return dict(zip(profile.names(committee), ballots, strict=True))


class Represented(Assignment):
    """How many voters can have a representative whom they approve."""

    def __init__(
        self, contest: Contest[Any], clones: Clones, approvers: Sequence[Ints], districts: Districts
    ) -> None:
        counts, _, room, extras = self._districts = districts
        self._approvers, self._room = approvers, room or 0
        super().__init__(contest, clones, market(approvers, 1.0, counts.astype(float), self._room, extras))

    def ceiling(self) -> Number:
        counts = self._districts.counts
        anyone = int(counts[np.bincount(self.market.ballots, minlength=len(counts)) > 0].sum())
        return min(anyone, self.seats * self._room + self._districts.extras)

    def _score(self, committee: Outcome) -> int:
        """Each extra place adds one voter, until even a place with every winner would add no more."""
        problem = merged([self._approvers[member] for member in committee], self._districts.counts)

        def placed(room: int) -> int:
            return sum(
                room - max(0, left) for left in spread(*problem, [room] * self.seats).room_left.tolist()
            )

        extras = self._districts.extras
        return min(placed(self._room) + extras, placed(self._room + 1)) if extras else placed(self._room)


class _Pleased(Assignment):
    """The points that voters give their representatives."""

    def __init__(self, contest: Contest[RankedProfile], points: Ints, districts: Districts) -> None:
        self._points, self._districts = points[:, contest.favoured], districts
        supporters = list(map(np.flatnonzero, self._points.T))
        given = [column[ballots] for column, ballots in zip(self._points.T, supporters, strict=True)]
        super().__init__(
            contest,
            Clones(contest, points.sum(axis=0), lambda candidate: points[:, candidate]),
            market(
                supporters,
                given,
                districts.counts.astype(float),
                districts.room,
                districts.extras,
                scale=_usual_gap(points, contest.seats),
            ),
        )

    def ceiling(self) -> Number:
        return int(self._districts.counts @ self._points.max(axis=1))

    def _score(self, committee: Outcome) -> int:
        points = self._points[:, committee]
        if self._districts.room is None:
            return int(self._districts.counts @ points.max(axis=1))
        return int((self._districts.fill(points) * points).sum())


def _by_borda(contest: Contest[RankedProfile], districts: Districts) -> Count:
    """Every voter gets their lowest points at least, so only the rest need be searched."""
    profile, points = contest.profile, borda_table(contest.profile)
    lowest = points.min(axis=1)
    points -= lowest[:, None]
    certain, step = int(districts.counts @ lowest), int(np.gcd.reduce(points, axis=None)) or 1
    points //= step
    objective = _Pleased(contest, points, districts)
    count = optimise(objective, contest, lambda score: ratio(certain + step * score, 2 * districts.scale))
    committee = count.ties.outcomes[0]
    assignment = Deferred(lambda: districts.listed(profile, committee, districts.fill(points[:, committee])))
    return count._replace(evidence=evidence.Assignment(assignment), notes=profile.unranked_notes)


def _usual_gap(points: Ints, seats: int) -> float:
    """About what a voter loses with a poor winner: thrice the fall from their favourite over m/k places."""
    ranked = np.sort(points[:: 1 + len(points) // 1000], axis=1)[:, ::-1]
    falls = ranked[:, 0] - ranked[:, min(points.shape[1] // seats, points.shape[1] - 1)]
    return max(1.0, 3 * float(falls.sum()) / max(1, len(falls)))


def _auction(points: Ints, supply: Ints, room: Sequence[int]) -> Ints:
    """Fill all the room for the most points: crowded places get dearer until every voter has a favourite."""
    net = points.astype(np.int64)
    while True:
        best = net.max(axis=1)
        flow = spread(list(map(np.flatnonzero, best == net.T)), supply, room)
        if not flow.crowded.any():
            amounts = np.zeros(net.shape, supply.dtype)
            amounts[flow.ballots, flow.winners] = flow.amounts
            return amounts
        loyalty = best - net[:, ~flow.crowded].max(axis=1)
        net[:, flow.crowded] -= loyalty[loyalty > 0].min()
