"""Branch and bound for a Thiele rule: first prove the best score, then list the committees that reach it."""

import heapq
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from consensus.budget import Budget
from consensus.committee.thiele.objective import Objective
from consensus.committee.thiele.relaxation import Node
from consensus.ties import Outcome, Tied, distinct, take

_STALL = 0.03  # tightening stops once two rounds close less than this share of the gap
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


class Search:
    def __init__(self, objective: Objective, budget: Budget) -> None:
        self._objective, self._budget = objective, budget
        self._nodes = self._steps = 0
        by_approval = np.argsort(-objective.support, kind="stable")
        most_approved = by_approval[: objective.seats]
        lawful = objective.law.completion([], by_approval) if objective.law.rows else most_approved.tolist()
        start = objective.improved(tuple(lawful or ()), budget)
        self.best_score, self._best = objective.score(start), {start}
        # Each open node goes with the bound that it inherits.
        ceiling = objective.at_most(float(objective.support[most_approved].sum()))
        self._open = [(Node.root(objective, start), ceiling)]
        self._level: list[_Level] = []

    def prove(self) -> int:
        """Search until nothing better can exist or the budget ends, and return the bound."""
        in_votes = self._objective.in_votes
        while True:
            bound = max([self.best_score, *(ceiling for _, ceiling in self._open)])
            if not self._open or (
                bound > self.best_score
                and not self._budget.allows_more("Searching", in_votes(self.best_score), in_votes(bound))
            ):
                return bound
            self._expand(*self._open.pop())

    def list_optima(self, all_tied: bool) -> Tied:
        """The best committees, from the first in tie-break order where they can be listed."""
        if self._open:
            return Tied([next(self._objective.variants(min(self._best)))], complete=False)
        allowed = np.inf if all_tied else self._steps * (1 + _LISTING_SHARE) + _LISTING_STEPS
        found = distinct(itertools.chain.from_iterable(map(self._objective.variants, self._optima(allowed))))
        outcomes, complete = take(found, all_tied)
        return Tied(sorted(outcomes, key=self._objective.ranks_of), complete and not self._level)

    def _optima(self, most_steps: float) -> Iterator[Outcome]:
        while self._level and self._steps < most_steps and not self._budget.spent:
            first, node = heapq.heappop(self._level)
            if not node.decided:
                self._tighten(node, self._objective.as_float(self.best_score))
                if self._objective.at_most(node.bound) >= self.best_score:
                    for child in self._split(node, listing=True):
                        self._file(child)
            elif self._offer(first) == self.best_score:
                yield first
        yield from sorted(self._best)

    def _expand(self, node: Node, ceiling: int) -> None:
        objective = self._objective
        if node.decided:
            ceiling = self._offer(node.committee())
        elif ceiling > self.best_score:
            self._tighten(node, objective.as_float(self.best_score + 1))
            ceiling = min(ceiling, objective.at_most(node.bound))
            if ceiling > self.best_score:
                rounded, self._nodes = node.rounded(), self._nodes + 1
                swap = rounded and self._nodes % _NODES_BETWEEN_SWAPS in (1, 2) and rounded not in self._best
                self._offer(objective.improved(rounded, self._budget) if swap else rounded)
            if ceiling > self.best_score and node.bound < objective.as_float(self.best_score) * (1 + _CLOSE):
                ceiling = min(ceiling, node.exact_bound())
        if ceiling > self.best_score:
            self._open += [(child, ceiling) for child in self._split(node, listing=False)]
        elif ceiling == self.best_score:
            self._file(node)

    def _tighten(self, node: Node, target: float) -> None:
        history = [node.bound]
        while len(history) <= _MOST_ROUNDS and node.bound + self._objective.error >= target:
            node.tighten()
            self._steps += node.work + _STEPS_OF_ANY_ROUND
            history.append(node.bound)
            if self._budget.spent or (
                len(history) > 2 and history[-3] - node.bound <= _STALL * abs(node.bound - target)
            ):
                return

    def _split(self, node: Node, *, listing: bool) -> Iterator[Node]:
        """Smaller nodes that hold all of this one's committees that reach the best score; likeliest last."""
        taken, dropped = node.forced(self._objective.as_float(self.best_score))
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

    def _offer(self, committee: Outcome) -> int:
        """Returns the committee's score, or less than any if it is no lawful committee."""
        if not (committee and self._objective.law.holds(committee)):
            return -1
        score = self._objective.score(committee)
        if score > self.best_score:
            self.best_score, self._best, self._level = score, set(), []
        if score == self.best_score:
            self._best.add(committee)
        return score

    def _file(self, node: Node) -> None:
        heapq.heappush(self._level, _Level(node.committee(), node))  # nodes are disjoint, so keys differ
