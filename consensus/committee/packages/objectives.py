"""The scores of a package, for the one branch and bound. Each depends only on each member's total."""

import math
from abc import abstractmethod
from fractions import Fraction
from typing import Any

import numpy as np

from consensus.committee.clones import Clones
from consensus.committee.contest import Contest
from consensus.committee.packages.relaxation import PackageNode, Relaxed
from consensus.committee.search import Node, Objective
from consensus.core.deadline import Deadline
from consensus.core.numbers import Flags, Floats, Ints, rounding_error
from consensus.core.ties import Outcome
from consensus.profile.members import Members

_NUDGE = 1e-9  # tells apart swaps that leave the score as it is


class _Package(Objective):
    """`gains[v][c]` is what item `c` adds to member `v`'s total, and `weights` add up to 1."""

    def __init__(self, contest: Contest[Any], exact: Ints, gains: Floats, counts: Ints) -> None:
        codes = np.unique(exact, return_inverse=True)[1].reshape(exact.shape)
        super().__init__(contest, Clones(contest, codes.sum(axis=0), lambda item: codes[:, item]))
        self._exact, self._counts = exact[:, contest.favoured], counts
        self._gains = gains[:, contest.favoured]
        self._weights: Floats = (counts / counts.sum()).astype(float)
        self.support = self._weights @ self._gains
        self.error = rounding_error(len(counts) + self.size) * self.seats

    def root(self, start: Outcome) -> Node:
        return PackageNode.root(self, start, self._relaxed, len(self._counts))

    def improved(self, committee: Outcome, deadline: Deadline) -> Outcome:
        """Floats propose the best swap for each item in turn, and exact scores decide."""
        score, tried = self.score(committee), 0
        while tried < self.seats and not deadline.passed:
            staying = [item for item in committee if item != committee[tried]]
            values = self._values(self._gains[:, staying].sum(axis=1, keepdims=True) + self._gains)
            values[staying] = -np.inf
            values[~self.quotas.last_members(staying)] = -np.inf
            swapped = tuple(sorted([*staying, int(values.argmax())]))
            tried += 1
            if self.score(swapped) > score:
                committee, score, tried = swapped, self.score(swapped), 0
        return committee

    @abstractmethod
    def _values(self, totals: Floats) -> Floats:
        """For each column of members' totals, about the score, with smaller steps to guide the swaps."""

    @abstractmethod
    def _relaxed(self, elected: Outcome, free: Ints, seats: int) -> Relaxed: ...


class Welfare(_Package):
    """λ·mean + (1 − λ)·least of the members' satisfactions. The least is at most any mixture of them."""

    def __init__(self, contest: Contest[Any], members: Members, mean_weight: Fraction) -> None:
        scores = members.scores.copy()
        scores[~scores.any(axis=1)] = 1  # whom nothing pleases is always satisfied
        bests = members._replace(scores=scores).best_totals(contest.seats)
        super().__init__(contest, scores, (scores / bests[:, None]).astype(float), members.counts)
        self._mean_weight, self._total = mean_weight, int(members.counts.sum())
        whole = math.lcm(*bests.tolist())
        self._factors = np.array([whole // best for best in bests.tolist()], object)
        self.unit = whole * self._total * mean_weight.denominator

    def score(self, committee: Outcome) -> int:
        satisfactions = self._exact[:, committee].sum(axis=1).astype(object) * self._factors
        for_mean, parts = self._mean_weight.as_integer_ratio()
        total = satisfactions @ self._counts.astype(object)
        return int(for_mean * total + (parts - for_mean) * self._total * satisfactions.min())

    def ceiling(self) -> int:
        return int(self.unit)

    def _values(self, totals: Floats) -> Floats:
        share = float(self._mean_weight)
        values: Floats = (share + _NUDGE) * (self._weights @ totals) + (1 - share) * totals.min(axis=0)
        return values

    def _relaxed(self, elected: Outcome, free: Ints, seats: int) -> Relaxed:
        share = float(self._mean_weight)
        had = self._gains[:, elected].sum(axis=1)
        constant = share * float(self._weights @ had)
        return Relaxed(constant, share * self.support[free], self._gains[:, free], had, None, 1 - share)


class Served(_Package):
    """The weight of the members who like `needed` items. One who still needs n counts 1/n for each."""

    def __init__(self, contest: Contest[Any], likes: Flags, counts: Ints, needed: int) -> None:
        super().__init__(contest, likes, likes.astype(float), counts)
        self._needed = needed
        self.unit = int(counts.sum())

    def score(self, committee: Outcome) -> int:
        return int(self._counts[self._exact[:, committee].sum(axis=1) >= self._needed].sum())

    def ceiling(self) -> int:
        return self.score(tuple(range(self.size)))

    def _values(self, totals: Floats) -> Floats:
        values: Floats = self._weights @ (
            (totals >= self._needed) + _NUDGE * np.minimum(totals, self._needed)
        )
        return values

    def _relaxed(self, elected: Outcome, free: Ints, seats: int) -> Relaxed:
        needs = self._needed - self._gains[:, elected].sum(axis=1)
        likes = self._gains[:, free]
        can_be_served = needs <= np.minimum(seats, likes.sum(axis=1))
        at_stake = np.where(can_be_served & (needs > 0), self._weights, 0)
        rows = likes * (at_stake > 0)[:, None] / np.maximum(needs, 1)[:, None]
        constant = float(self._weights[can_be_served].sum())
        return Relaxed(constant, np.zeros(len(free)), rows, np.full(len(needs), -1.0), at_stake, 0.0)
