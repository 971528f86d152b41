"""Branch and bound: first prove the best score, then list the committees that reach it.

Where the objective has an enumeration, its `Passes` take turns with the tree, and either may end the proof.
"""

import heapq
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from consensus.committee.contest import Contest, Count
from consensus.committee.search.branching import Branch, Frontier, split
from consensus.committee.search.node import Node
from consensus.committee.search.objective import GUESSING_SHARE, Objective
from consensus.committee.search.passes import Passes
from consensus.core.deadline import Deadline
from consensus.core.numbers import Number
from consensus.core.ties import Outcome, Tied, distinct, take
from consensus.results import Proof

# Tightening stops once the latest few rounds close less than a share of the gap.
_STALL = 0.03
_PATIENCE = 2  # rounds
_PATIENCE_IN_A_LONG_SEARCH = 4
_LONG_SEARCH = 16  # nodes
_PATIENCE_AT_ROOT = 6  # more, since the first bound is the one that an early stop reports
_MOST_ROUNDS = 40
_NODES_BETWEEN_SWAPS = 64
_ROUNDS_BETWEEN_POLISHES = 300
_CLOSE = 1e-7  # a bound this near to the best score, as a share, may round to it exactly
# Unless all are wanted, listing ties gets this much work and a share of the proof's, on any machine.
_LISTING_STEPS = 30_000_000
_LISTING_SHARE = 0.25
_STEPS_OF_ANY_ROUND = 2_000
_STEPS_OF_ANY_NODE = 200_000
_STEPS_OF_ANY_OFFER = 50_000
_HEAD_START = 100_000_000  # steps of branch and bound, which settle most real elections
_LEADERS_SHARE = 7  # steps for the method with the better bound, for each step of the other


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
    deadline = contest.deadline
    search = Search(objective, deadline, objective.first_guess())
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
        self._objective = objective
        self._deadline = deadline
        self._floor = floor
        self._nodes = 0
        self.steps = 0
        self._next_polish = _HEAD_START
        start = objective.improved(start, deadline.share(GUESSING_SHARE))
        self.best_score = objective.score(start)
        self._best = {start}
        self._level: list[_Level] = []

        nobody = np.zeros(objective.size, np.bool_)
        barred = objective.quotas.weights[:, objective.quotas.most == 0].sum(axis=1) > 0
        self._open = Frontier()
        self._open.add([Branch(objective.root(start), nobody, barred, objective.ceiling())])
        self._passes: Passes | None = None
        self._owed = -_HEAD_START / _LEADERS_SHARE - objective.enumeration_steps  # steps, to the passes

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
            by_tree = self._open.ceiling(self.best_score)
            bound = by_tree
            if self._passes is not None:
                bound = max(self.best_score, min(bound, self._passes.ceiling))
            if self.finished or (by_tree > self._to_beat and not goes_on(self.best_score, bound)):
                return bound
            before = self._effort
            if self._owed > 0 and by_tree > self._to_beat:
                self._enumerate(by_tree)
                self._owed -= self._effort - before
            else:
                self._expand(self._open.pop())
                passes_share = _LEADERS_SHARE if bound < by_tree else 1 / _LEADERS_SHARE
                self._owed += (self._effort - before) * passes_share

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
                    for branch in self._split(node, self.best_score, in_order=True):
                        self._file(branch.node())
        yield from sorted(self._best)

    @property
    def _to_match(self) -> Number:
        return self.best_score if self._floor is None else max(self.best_score, self._floor)

    @property
    def _to_beat(self) -> Number:
        return self.best_score if self._floor is None else max(self.best_score, self._floor - 1)

    @property
    def _effort(self) -> int:
        """The steps so far, with what each node costs in Python."""
        return self.steps + _STEPS_OF_ANY_NODE * self._nodes

    def _enumerate(self, ceiling: Number) -> None:
        """Give the passes a turn. Once they are complete, `_best` holds every optimum."""
        if self._passes is None:
            self._passes = Passes(self._objective.enumeration(), self._to_match, ceiling)
        before = self._passes.steps
        if committee := self._passes.advance(self._to_match):
            self._offer(committee)
        self.steps += self._passes.steps - before + _STEPS_OF_ANY_OFFER
        if self._passes.complete:
            self._open = Frontier()
            self._level = []

    def _expand(self, branch: Branch) -> None:
        if branch.ceiling < self._to_match:
            return
        node = branch.node()
        if node.decided:
            if self._offer(node.committee()) == self._to_match:
                self._file(node)
            return
        ceiling = self._lowered(branch.ceiling, node)
        if ceiling > self._to_beat:
            self._open.add(self._split(node, ceiling, in_order=False))
        elif ceiling == self._to_match:
            self._file(node)

    def _lowered(self, ceiling: Number, node: Node) -> Number:
        """A node's ceiling after each remedy in turn, until it is no more than the score to beat."""
        objective = self._objective
        if ceiling > self._to_beat:
            self._tighten(node, objective.as_float(self._to_beat + objective.step))
            ceiling = min(ceiling, objective.at_most(node.bound))
        if ceiling > self._to_beat:
            self._nodes += 1
            self._offer_rounded(node)
        if ceiling > self._to_beat and node.bound < objective.as_float(self._to_beat) * (1 + _CLOSE):
            ceiling = min(ceiling, node.exact_bound())
        return ceiling

    def _offer_rounded(self, node: Node) -> None:
        committee = node.rounded()
        if committee and committee not in self._best and self._nodes % _NODES_BETWEEN_SWAPS in (1, 2):
            committee = self._objective.improved(committee, self._deadline.share(GUESSING_SHARE))
        if committee and self.steps > self._next_polish:
            committee = self._objective.polished(committee, self._deadline.share(GUESSING_SHARE))
            self._next_polish = self.steps + _ROUNDS_BETWEEN_POLISHES * node.work
        self._offer(committee)

    def _tighten(self, node: Node, target: float) -> None:
        """Lower the node's bound until it is below `target`, or stalls."""
        patience = _PATIENCE if self._nodes < _LONG_SEARCH else _PATIENCE_IN_A_LONG_SEARCH
        if not (self._nodes or self._level):
            patience = _PATIENCE_AT_ROOT
        history = [node.bound]
        while len(history) <= _MOST_ROUNDS and node.bound + self._objective.error >= target:
            node.tighten()
            self.steps += node.work + _STEPS_OF_ANY_ROUND
            history.append(node.bound)
            if self._deadline.passed:
                return
            if len(history) > patience:
                progress = history[-1 - patience] - node.bound
                if progress <= _STALL * abs(node.bound - target):
                    return

    def _split(self, node: Node, ceiling: Number, *, in_order: bool) -> list[Branch]:
        return split(node, self._objective.as_float(self._to_match), ceiling, in_order=in_order)

    def _offer(self, committee: Outcome) -> Number | None:
        """Returns the committee's score, if it is a lawful committee."""
        if not (committee and self._objective.quotas.holds(committee)):
            return None
        score = self._objective.score(committee)
        if score > self.best_score:
            self.best_score = score
            self._best = set()
            self._level = []
        if score == self.best_score:
            self._best.add(committee)
        return score

    def _file(self, node: Node) -> None:
        heapq.heappush(self._level, _Level(node.committee(), node))  # nodes are disjoint, so keys differ
