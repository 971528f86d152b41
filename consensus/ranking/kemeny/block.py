"""A set of candidates to put in order, and how the work on it is shared between three methods."""

import heapq
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.numbers import Ints, Number, exact_type
from consensus.profile import Preferences
from consensus.ranking.kemeny.optima import SMALL, Optima
from consensus.ranking.kemeny.pace import has_time_for
from consensus.ranking.kemeny.tree import BranchAndCut, Heuristic

_HEAD_START = 300_000_000  # steps of branch and cut that settle most blocks before any long search pays
_HOPELESS_GAP = 0.06  # beyond it a proof is out of reach, and a better order is what is left to gain
# Steps of local search for each step of branch and cut.
_SEARCH_SHARE = 0.15
_HOPELESS_SEARCH_SHARE = 15
_TOO_FINE = 1e-7  # a gap that floats cannot close


class Block(ABC):
    def __init__(self, optima: Optima, heuristic: Heuristic, *, tiny: bool) -> None:
        """For a `tiny` block, trying prefixes beats setting up a relaxation."""
        self.optima = optima
        self.incumbent = optima.incumbent
        self.steps = 0
        self._heuristic = heuristic
        self._tiny = tiny
        self._work = self._all_work()

    def advance(self) -> None:
        """Do a short slice of work."""
        if self._tiny:
            self.optima.advance()
        else:
            next(self._work)

    @abstractmethod
    def _tree(self) -> BranchAndCut: ...

    @abstractmethod
    def _searching(self) -> Iterator[Ints | None]:
        """Endless slices of search, each with any order that is worth offering."""

    def _all_work(self) -> Iterator[None]:
        """Endless slices of branch and cut, local search and the walk, each in turn as it falls behind."""
        incumbent = self.incumbent
        heuristic = self._heuristic
        optima = self.optima
        tree = self._tree()
        bounding = tree.run()
        searching = self._searching()
        searched = 0.0
        while True:
            gap = (incumbent.cost - incumbent.bound) / max(1, incumbent.cost)
            hopeless = gap > _HOPELESS_GAP and tree.steps > _HEAD_START
            walk_may_prove = len(incumbent.order) <= SMALL or gap < _TOO_FINE
            if tree.branching and walk_may_prove and optima.steps < tree.steps:
                optima.advance()
            elif searched < tree.steps and (hopeless or tree.branching):
                before = heuristic.steps
                order = next(searching)
                if order is not None:
                    incumbent.offer(order)
                share = _HOPELESS_SEARCH_SHARE if hopeless else _SEARCH_SHARE
                searched += (heuristic.steps - before) / share
            else:
                next(bounding, None)
                optima.certificate = tree.certificate
            self.steps = tree.steps + heuristic.steps
            yield


def margins_of(profile: Preferences) -> tuple[int, Ints]:
    """The disagreement that no order avoids, and the margins, which an order pays where it reverses them."""
    pairs = profile.pair_counts.astype(margin_type(profile), copy=False)
    return int(np.add.reduce(np.minimum(pairs, pairs.T), None)) // 2, pairs - pairs.T


def margin_type(profile: Preferences) -> np.dtype[Any]:
    return exact_type(profile.total * len(profile.candidates) ** 2)


def solve(
    blocks: Collection[Block], profile: Preferences, unavoidable: int, deadline: Deadline, *, patient: bool
) -> tuple[Number, bool]:
    """Work until all are proven or time is up. Returns the bound on disagreement, and which it was."""
    cost = unavoidable + sum(block.incumbent.cost for block in blocks)
    bound = unavoidable + sum(block.incumbent.bound for block in blocks)
    unproven = [(0, number, block) for number, block in enumerate(blocks) if not block.incumbent.proven]
    while unproven:
        _, number, block = heapq.heappop(unproven)  # the one that has had the fewest steps
        incumbent = block.incumbent
        margins = block.incumbent.margins
        goes_on = deadline.allows_more("Searching", profile.votes(cost), profile.votes(bound))
        if not (goes_on and has_time_for(margins.size, margins.dtype, deadline)):
            return profile.votes(bound), False
        cost -= incumbent.cost
        bound -= incumbent.bound
        block.advance()
        cost += incumbent.cost
        bound += incumbent.bound
        if not incumbent.proven:
            heapq.heappush(unproven, (block.steps, number, block))
    for block in blocks:
        block.optima.finish(deadline, block.steps, patient=patient)
    return profile.votes(bound), True
