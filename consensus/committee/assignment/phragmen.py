"""Phragmén's optimising rules: each winner spreads a load of 1 over their approvers, as evenly as can be.

They are defined as by Brill, Freeman, Janson and Lackner (2017).
"""

import dataclasses
import math
from fractions import Fraction
from functools import partial

import numpy as np

from consensus.committee.assignment.districts import Districts
from consensus.committee.assignment.monroe import Represented
from consensus.committee.assignment.relaxation import Assignment, linked
from consensus.committee.assignment.supports import even_loads, least_support, supports
from consensus.committee.clones import Clones
from consensus.committee.contest import Contest, Count
from consensus.committee.search import Node, optimise
from consensus.committee.search.bottleneck import Bottleneck
from consensus.core.numbers import Number, exact_type, ratio
from consensus.core.ties import Outcome
from consensus.groups import QuotaSystem
from consensus.profile import ApprovalProfile
from consensus.request.quota import Row
from consensus.results import Deferred
from consensus.results.evidence import SeatLoads


def max_phragmen(contest: Contest[ApprovalProfile]) -> Count:
    """The committee whose largest load on a voter is least.

    >>> board = cs.max_phragmen(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 3}), seats=2)
    >>> board.committee, board.score
    (('Ash', 'Fir'), Fraction(1, 3))
    """
    return _with_loads(contest, _LeastSupport(_Bearers(contest)).count(contest.all_tied))


def leximax_phragmen(contest: Contest[ApprovalProfile]) -> Count:
    """The least largest load, then the least second largest, and so on. It satisfies PJR."""
    bearers = _Bearers(contest)
    least = _LeastSupport(bearers)
    search = least.climb()
    if search is None or least.level * contest.seats == bearers.total:  # all loads are equal
        return _with_loads(contest, least.count_from(search, contest.all_tied))
    best = bearers.sorted_supports(search.best)
    winners = {search.best}

    def may_match(node: Node) -> bool:
        """Newcomers only take support from the elected, and have at most their own approvals."""
        newcomers = sorted(bearers.approvals[c] for c in node.free.tolist())[-node.seats :]
        return sorted([*bearers.sorted_supports(node.elected), *newcomers]) >= best

    for committee in search.optima(math.inf, may_match):
        found = bearers.sorted_supports(committee)
        if found > best:
            best = found
            winners = set()
        if found == best:
            winners.add(committee)
    proof = least.proof()._replace(finished=search.all_listed)
    return _with_loads(contest, Count(search.with_clones(sorted(winners), contest.all_tied), proof))


def var_phragmen(contest: Contest[ApprovalProfile]) -> Count:
    """The least sum of the squares of the voters' loads. It satisfies JR."""
    objective = _Squares(_Bearers(contest))
    count = optimise(objective, contest, objective.shown, lower_is_better=True)
    return _with_loads(contest, count)


def _with_loads(contest: Contest[ApprovalProfile], count: Count) -> Count:
    return count._replace(
        evidence=SeatLoads(Deferred(partial(even_loads, contest.profile, count.ties.outcomes[0])))
    )


class _Bearers:
    """Who can bear each candidate's load, with the candidates in tie-break order.

    No voter can for the unapproved, so a quota admits as few of them as can be. If that is any, a stand-in
    ballot bears their load, and is so heavy that they are never the worst off.
    """

    def __init__(self, contest: Contest[ApprovalProfile]) -> None:
        profile = contest.profile
        seats = contest.seats
        self.contest, self.unapproved = _with_fewest_unapproved(contest)
        self.clones = Clones.among(self.contest)
        self.stand_in = seats * (profile.total + 1) if self.unapproved else 0
        self.total = profile.valid + self.stand_in
        dtype = exact_type(2 * seats * (profile.total + self.stand_in))
        self.counts = np.append(profile.counts.astype(dtype), np.array([self.stand_in], dtype))
        last = np.array([profile.ballots.size], np.uint32)
        self.approvers = [profile.approvers.of(c) if profile.support[c] else last for c in contest.favoured]
        self.approvals = [count or self.stand_in for count in profile.support[contest.favoured].tolist()]

    def sorted_supports(self, committee: Outcome) -> list[Fraction]:
        return [support for _, support in supports([self.approvers[c] for c in committee], self.counts)]


def _with_fewest_unapproved(contest: Contest[ApprovalProfile]) -> tuple[Contest[ApprovalProfile], int]:
    """The contest with a quota for the fewest unapproved winners that is possible, and that number."""
    unapproved = (contest.profile.support == 0).astype(np.int64)
    size = len(contest.favoured)
    if not unapproved.any():
        return contest, 0
    fewest = max(0, contest.seats - size + int(unapproved.sum()))
    while True:
        rows = [*(contest.quotas.rows if contest.quotas else ()), ("", Row(None, unapproved, fewest, fewest))]
        quotas = QuotaSystem(rows, size, contest.seats, contest.deadline)
        if quotas.completes([], np.arange(size)):
            return dataclasses.replace(contest, quotas=quotas), fewest
        fewest += 1


class _LeastSupport(Bottleneck):
    """All winners have a support of t just when districts of t voters can all be filled with approvers."""

    def __init__(self, bearers: _Bearers) -> None:
        self._bearers = bearers
        self._seats = bearers.contest.seats
        self._approved_seats = self._seats - bearers.unapproved
        ceiling = min(Fraction(bearers.total, self._seats), sorted(bearers.approvals)[-self._seats])
        super().__init__(self.goal(ceiling)[0].first_guess(), ceiling, bearers.contest.deadline)

    def level_of(self, committee: Outcome) -> Number:
        return least_support([self._bearers.approvers[member] for member in committee], self._bearers.counts)

    def above(self, level: Number) -> Number:
        """A support is some voters shared among some winners."""
        return min(
            Fraction(math.floor(level * sharers) + 1, sharers) for sharers in range(1, self._seats + 1)
        )

    def goal(self, level: Number) -> tuple[Represented, int]:
        bearers = self._bearers
        districts = Districts(bearers.counts * level.denominator, 1, level.numerator)
        objective = Represented(bearers.contest, bearers.clones, bearers.approvers, districts)
        return objective, self._seats * level.numerator

    def shown(self, level: Number) -> Number:
        return ratio(self._bearers.contest.profile.scale, level) if self._approved_seats else 0


class _Squares(Assignment):
    """A winner with a support of s puts 1/s on s voters, which adds 1/s to the sum of squares."""

    step = 0

    def __init__(self, bearers: _Bearers) -> None:
        self._bearers = bearers
        even = Fraction(bearers.total, bearers.contest.seats)
        weights = bearers.counts.astype(float) / float(even)
        links = linked(bearers.approvers, 0.0, weights, convex=True)
        super().__init__(bearers.contest, bearers.clones, links, 1 / even)

    def shown(self, score: Number) -> Number:
        bearers = self._bearers
        squares = max(Fraction(0), -score - Fraction(bearers.unapproved**2, bearers.stand_in or 1))
        return ratio(squares * bearers.contest.profile.scale, 1)

    def ceiling(self) -> Number:
        alone = sum(Fraction(1, count) for count in sorted(self._bearers.approvals)[-self.seats :])
        return -max(alone, Fraction(self.seats**2, self._bearers.total))

    def _score(self, committee: Outcome) -> Number:
        return -sum(1 / support for support in self._bearers.sorted_supports(committee))
