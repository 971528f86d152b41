"""Branch and bound: first prove the best score, then list the committees that reach it."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from consensus.committee.contest import Contest, Count
from consensus.committee.search.node import Node
from consensus.committee.search.objective import Objective
from consensus.core.deadline import Deadline
from consensus.core.numbers import Number
from consensus.core.ties import Outcome, Tied, distinct, take
from consensus.results import Proof

_STALL = 0.03  # tightening stops once a few rounds close less than this share of the gap
_PATIENCE, _PATIENCE_AT_ROOT = 2, 6  # rounds; the first bound is the one that an early stop reports
_MOST_ROUNDS = 40
_WORTH_SHRINKING = 0.1  # the share of forced candidates at which tightening again beats branching
_NODES_BETWEEN_SWAPS = 64
_LIKELY_IN = 0.3  # electing a candidate shrinks the problem more than dropping one, so it is tried first
_CLOSE = 1e-7  # a bound this near to the best score, as a share, may round to it exactly
# Unless all are wanted, listing ties gets this much work and a share of the proof's, on any machine.
_LISTING_STEPS, _LISTING_SHARE = 30_000_000, 0.25
_STEPS_OF_ANY_ROUND = 2_000


class _Level(NamedTuple):
    """A node that holds nothing better than the best, filed under its first committee."""

    first: Outcome
    node: Node


def optimise(
    objective: Objective,
    contest: Contest[Any],
    shown: Callable[[Number], Number],
    *,
    lower_is_better: bool = False,
) -> Count:
    """The best lawful committees. `shown` turns the objective's score into the one that users know."""
    deadline, search = contest.deadline, Search(objective, contest.deadline, objective.first_guess())
    # What is shown may be only the leading part of the score, so its gap can close before the search ends.
    bound = search.prove(
        lambda *scores: deadline.allows_more("Searching", *map(shown, scores)) or deadline.wants_proof
    )
    proof = Proof(shown(search.best_score), shown(bound), search.finished, lower_is_better)
    return Count(search.list_optima(contest.all_tied), proof)


class Search:
    """Given a `floor`, it only asks whether some committee scores that much."""

    def __init__(
        self, objective: Objective, deadline: Deadline, start: Outcome, floor: int | None = None
    ) -> None:
        self._objective, self._deadline, self._floor = objective, deadline, floor
        self._nodes = self.steps = 0
        start, ceiling = objective.improved(start, deadline), objective.ceiling()
        self.best_score, self._best = objective.score(start), {start}
        barred = objective.quotas.weights[:, objective.quotas.most == 0].sum(axis=1) > 0
        # Each open node goes with the bound that it inherits.
        self._open = [(objective.root(start).fixing(barred & False, barred), ceiling)]
        self._level: list[_Level] = []

    @property
    def best(self) -> Outcome:
        return min(self._best)

    @property
    def finished(self) -> bool:
        return not self._open

    @property
    def all_listed(self) -> bool:
        return not self._level

    def prove(self, goes_on: Callable[[Number, Number], bool]) -> Number:
        """Search until nothing better can exist or `goes_on(best, bound)` says no, and return the bound."""
        while True:
            bound = max([self.best_score, *(ceiling for _, ceiling in self._open)])
            if self.finished or (bound > self._to_beat and not goes_on(self.best_score, bound)):
                return bound
            self._expand(*self._open.pop())

    def list_optima(self, all_tied: bool) -> Tied:
        """The best committees, from the first in tie-break order where they can be listed."""
        if not self.finished:
            return Tied([next(self._objective.variants(self.best))], complete=False)
        allowed = np.inf if all_tied else self.steps * (1 + _LISTING_SHARE) + _LISTING_STEPS
        return self.with_clones(self.optima(allowed), all_tied)

    def with_clones(self, committees: Iterable[Outcome], all_tied: bool) -> Tied:
        found = distinct(itertools.chain.from_iterable(map(self._objective.variants, committees)))
        outcomes, complete = take(found, all_tied)
        return Tied(sorted(outcomes, key=self._objective.ranks_of), complete and self.all_listed)

    def optima(self, most_steps: float, wanted: Callable[[Node], bool] = lambda _: True) -> Iterator[Outcome]:
        """One of each set of clones, at least from the `wanted` nodes."""
        while self._level and self.steps < most_steps and not self._deadline.passed:
            first, node = heapq.heappop(self._level)
            if node.decided:
                if self._offer(first) == self.best_score:
                    yield first
            elif wanted(node):
                self._tighten(node, self._objective.as_float(self.best_score))
                if self._objective.at_most(node.bound) >= self.best_score:
                    for child in self._split(node, listing=True):
                        self._file(child)
        yield from sorted(self._best)

    @property
    def _to_match(self) -> Number:
        return self.best_score if self._floor is None else max(self.best_score, self._floor)

    @property
    def _to_beat(self) -> Number:
        return self.best_score if self._floor is None else max(self.best_score, self._floor - 1)

    def _expand(self, node: Node, ceiling: Number) -> None:
        objective = self._objective
        if node.decided:
            if self._offer(node.committee()) == self._to_match:
                self._file(node)
            return
        if ceiling > self._to_beat:
            self._tighten(node, objective.as_float(self._to_beat + objective.step))
            ceiling = min(ceiling, objective.at_most(node.bound))
            if ceiling > self._to_beat:
                rounded, self._nodes = node.rounded(), self._nodes + 1
                swap = rounded and self._nodes % _NODES_BETWEEN_SWAPS in (1, 2) and rounded not in self._best
                self._offer(objective.improved(rounded, self._deadline) if swap else rounded)
            if ceiling > self._to_beat and node.bound < objective.as_float(self._to_beat) * (1 + _CLOSE):
                ceiling = min(ceiling, node.exact_bound())
        if ceiling > self._to_beat:
            self._open += [(child, ceiling) for child in self._split(node, listing=False)]
        elif ceiling == self._to_match:
            self._file(node)

    def _tighten(self, node: Node, target: float) -> None:
        history, patience = [node.bound], _PATIENCE if self._nodes or self._level else _PATIENCE_AT_ROOT
        while len(history) <= _MOST_ROUNDS and node.bound + self._objective.error >= target:
            node.tighten()
            self.steps += node.work + _STEPS_OF_ANY_ROUND
            history.append(node.bound)
            if self._deadline.passed or (
                len(history) > patience
                and history[-1 - patience] - node.bound <= _STALL * abs(node.bound - target)
            ):
                return

    def _split(self, node: Node, *, listing: bool) -> Iterator[Node]:
        """Smaller nodes that hold all of this one's committees that reach the best score; likeliest last."""
        taken, dropped = node.forced(self._objective.as_float(self._to_match))
        undecided = ~(taken | dropped)
        seats = node.seats - taken.sum()
        if undecided.mean() < 1 - _WORTH_SHRINKING or seats in (0, undecided.sum()):
            if node.allows(taken, dropped):
                yield node.fixing(taken, dropped)
            return
        doubt = (np.minimum(node.shares, 1 - node.shares) + 1e-3) * (self._objective.support[node.free] + 1)
        pivot = (undecided if listing else doubt * undecided).argmax()
        # Clones are elected in order, so choose how many, near to what the shares give them.
        clones = np.flatnonzero(np.isin(node.free, self._objective.clones(node.free[pivot])) & undecided)
        share, before = math.modf(min(node.shares[clones].sum(), len(clones) - 1e-9))
        more, fewer = taken.copy(), dropped.copy()
        more[clones[: int(before) + 1]] = fewer[clones[int(before) :]] = True
        children = [(taken, fewer), (more, dropped)]
        for ins, outs in children if share >= _LIKELY_IN else reversed(children):
            if node.allows(ins, outs):
                yield node.fixing(ins, outs)

    def _offer(self, committee: Outcome) -> Number | None:
        """Returns the committee's score, if it is a lawful committee."""
        if not (committee and self._objective.quotas.holds(committee)):
            return None
        score = self._objective.score(committee)
        if score > self.best_score:
            self.best_score, self._best, self._level = score, set(), []
        if score == self.best_score:
            self._best.add(committee)
        return score

    def _file(self, node: Node) -> None:
        heapq.heappush(self._level, _Level(node.committee(), node))  # nodes are disjoint, so keys differ
