"""A score that depends on which voters each winner gets, as the search sees it."""

import functools
import itertools
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from consensus.committee.assignment.duals import (
    STEPS_PER_BOUND,
    Duals,
    Links,
    Scratch,
    improve_duals,
    steps_per_pass,
)
from consensus.committee.clones import Clones
from consensus.committee.contest import Contest
from consensus.committee.search import Node, Objective
from consensus.committee.search.greedy import greedy_order
from consensus.core.deadline import Deadline
from consensus.core.numbers import Flags, Floats, Ints, Number, rounding_error
from consensus.core.ties import Outcome

_REMEMBERED = 10_000  # scores
_DUAL_SHARE = 0.5  # of the points that are at stake on a ballot: the usual size of its dual
_SWAP_TRIES = 12  # in a row that gain nothing, after which polishing ends


def linked(
    supporters: Sequence[Ints],
    points: Sequence[Ints] | float,
    weights: Floats,
    capacity: float | None = None,
    extras: int = 0,
    *,
    convex: bool = False,
    scale: float = 1.0,
) -> Links:
    """`Links` from each candidate's ballots, and their points or the points of every link.

    `scale` is the points that are usually at stake on a ballot.
    """
    starts = np.cumsum([0, *map(len, supporters)])
    ballots = np.concatenate(supporters, dtype=np.uint32, casting="unsafe")
    if isinstance(points, float):
        given = np.full(len(ballots), points)
    else:
        given = np.concatenate(points, dtype=float)
    if capacity is None:
        capacity = 2 * weights.sum() + 1  # which never binds
    return Links(starts, ballots, given, weights, float(capacity), extras, convex, _DUAL_SHARE * scale)


class Assignment(Objective):
    """A subclass gives the `links`, which bound its score, and `_score`, which is exact."""

    def __init__(self, contest: Contest[Any], clones: Clones, links: Links, unit: Number = 1) -> None:
        super().__init__(contest, clones)
        self.links = links
        self.unit = unit
        self.support = np.array([self._appeal(candidate) for candidate in range(self.size)])
        voters = len(links.weights)
        self.precision = rounding_error(len(links.ballots) + voters + self.size + len(self.quotas.rows))
        self.error = 0.0  # a node adds it to its bound, since it grows with the duals
        self.scratch = Scratch(
            assigned=np.ones(len(links.ballots)),
            demand=np.zeros(voters),
            takers=np.zeros(voters),
            step_sizes=np.zeros(self.size),
            extrapolated=np.zeros(self.size),
        )
        self._remembered = functools.lru_cache(_REMEMBERED)(self._score)

    @abstractmethod
    def _score(self, committee: Outcome) -> Number: ...

    def score(self, committee: Outcome) -> Number:
        return self._remembered(committee)

    def root(self, start: Outcome) -> Node:
        links = self.links
        capacity_duals = np.zeros(self.size + 1)
        if links.convex:  # the slope of −1/w, if each had all their voters
            capacity_duals[:-1] = -1 / np.maximum(self.support, 1e-30) ** 2
        dual_scale = links.scale * float(links.weights.sum()) / self.seats + 1e-9
        return _Node(
            **_Node._root_fields(self, start, dual_scale),
            duals=Duals(self._opening_duals(start), capacity_duals),
        )

    def by_greed(self, deadline: Deadline) -> Ints:
        """Each winner uses up an even share of the voters. That suits only ballots without degrees."""
        if self.links.points.max(initial=0) > 1:
            return self.by_appeal()
        unserved = self.links.weights.copy()
        even_share = unserved.sum() / self.seats

        def serve(ballots: Ints) -> None:
            available = unserved[ballots].sum()
            unserved[ballots] *= 1 - even_share / available if available > even_share else 0

        approvers = [self._links_of(candidate)[0] for candidate in range(self.size)]
        return np.array(greedy_order(approvers, unserved, serve, self.seats, deadline))

    def polished(self, committee: Outcome, deadline: Deadline) -> Outcome:
        """Make a likely swap that gains, again and again. A convex score has no points to tell them by."""
        while not (self.links.convex or deadline.passed):
            for swapped in itertools.islice(self._likely_swaps(committee), _SWAP_TRIES):
                if not deadline.passed and self.score(swapped) > self.score(committee):
                    committee = swapped
                    break
            else:
                break
        return committee

    def _links_of(self, candidate: int) -> tuple[Ints, Floats]:
        """A candidate's ballots, and the points that each gives them."""
        own = slice(self.links.starts[candidate], self.links.starts[candidate + 1])
        return self.links.ballots[own], self.links.points[own]

    def _appeal(self, candidate: int) -> float:
        ballots, points = self._links_of(candidate)
        weights = self.links.weights[ballots]
        return float((weights if self.links.convex else weights * points).sum())

    def _best_two(self, committee: Outcome) -> tuple[Floats, Floats]:
        """The points that each ballot gives its best member, and its second best."""
        best, second = np.zeros((2, len(self.links.weights)))
        for ballots, points in map(self._links_of, committee):
            second[ballots] = np.maximum(second[ballots], np.minimum(best[ballots], points))
            best[ballots] = np.maximum(best[ballots], points)
        return best, second

    def _opening_duals(self, committee: Outcome) -> Floats:
        """Halfway between each ballot's best two members, or its best candidate if it has no member."""
        best, second = self._best_two(committee)
        anyone = np.zeros(len(best))
        np.maximum.at(anyone, self.links.ballots, self.links.points)
        return np.where(best > 0, (best + second) / 2, anyone)

    def _likely_swaps(self, committee: Outcome) -> Iterator[Outcome]:
        """Lawful committees one swap away, in order of what they would gain if capacity had no limit."""
        best, second = self._best_two(committee)
        marginal = np.zeros(self.size)
        for candidate in range(self.size):
            ballots, points = self._links_of(candidate)
            otherwise = second if candidate in committee else best
            marginal[candidate] = (self.links.weights[ballots] * (points - otherwise[ballots]).clip(0)).sum()
        ranked = np.argsort(marginal, kind="stable").tolist()
        leavers = [candidate for candidate in ranked if candidate in committee][:_SWAP_TRIES]
        newcomers = [candidate for candidate in reversed(ranked) if candidate not in committee][:_SWAP_TRIES]
        swaps = sorted(itertools.product(leavers, newcomers), key=lambda s: marginal[s[0]] - marginal[s[1]])
        swapped = (tuple(sorted({*committee, newcomer} - {leaver})) for leaver, newcomer in swaps)
        return filter(self.quotas.holds, swapped)


@dataclass
class _Node(Node):
    objective: Assignment
    duals: Duals

    @functools.cached_property
    def _members(self) -> Ints:
        return np.concatenate([self.free, np.array(self.elected, self.free.dtype)])

    @property
    def work(self) -> int:
        return STEPS_PER_BOUND * steps_per_pass(self.objective.links, self._members)

    @property
    def memory(self) -> int:
        return self.duals.ballots.nbytes + 50 * self.objective.size

    def fixing(self, taken: Flags, dropped: Flags) -> Self:
        return type(self)(**self._child_fields(taken, dropped), duals=Duals(*map(np.copy, self.duals)))

    def tighten(self) -> None:
        objective = self.objective
        profits = np.empty(len(self.free))
        constant = improve_duals(
            objective.links,
            self._members,
            self.seats,
            self.quota_rows,
            self.duals,
            self.shares,
            profits,
            objective.scratch,
        )
        bound = constant + self._best_profits(profits)
        # Not a dot product, for which BLAS would start threads that then spin.
        ballots_part = (objective.links.weights * self.duals.ballots).sum()
        magnitude = abs(bound) + ballots_part + abs(profits).max() + abs(self.quota_rows.duals).sum()
        self._keep_if_lower(bound + 4 * objective.precision * objective.size * float(magnitude), profits)
