"""Splitting a node, and keeping the parts until their turn comes."""

import heapq
import itertools
import math
from typing import NamedTuple

import numpy as np

from consensus.committee.search.node import Node
from consensus.core.numbers import Flags, Floats, Number

_WORTH_SHRINKING = 0.1  # the share of forced candidates at which tightening again beats branching
_LIKELY_IN = 0.3  # electing a candidate shrinks the problem more than dropping one, so it is tried first
_MOST_BYTES = 100_000_000  # of open nodes


class Branch(NamedTuple):
    """The committees of `parent` that hold the `taken` and not the `dropped`. None beats `ceiling`."""

    parent: Node
    taken: Flags
    dropped: Flags
    ceiling: Number

    def node(self) -> Node:
        return self.parent.fixing(self.taken, self.dropped)


def split(node: Node, score: float, ceiling: Number, *, in_order: bool) -> list[Branch]:
    """Branches that hold all of the node's committees that reach `score`, the likeliest last.

    They part on the candidate most in doubt or, if `in_order`, on the first in tie-break order.
    """
    taken, dropped = node.forced(score)
    whole = Branch(node, taken, dropped, ceiling)
    undecided = ~(taken | dropped)
    if undecided.mean() < 1 - _WORTH_SHRINKING or node.seats - taken.sum() in (0, undecided.sum()):
        branches = [whole]
    else:
        pivot = undecided.argmax() if in_order else (_doubt(node) * undecided).argmax()
        branches = _halves(whole, int(node.free[pivot]))
    return [branch for branch in branches if node.allows(branch.taken, branch.dropped)]


def _doubt(node: Node) -> Floats:
    """How far each free candidate's share is from whole, weighted by how much they matter."""
    fraction = np.minimum(node.shares, 1 - node.shares)
    doubt: Floats = (fraction + 1e-3) * (node.objective.support[node.free] + 1)
    return doubt


def _halves(whole: Branch, pivot: int) -> list[Branch]:
    """Clones are elected in order, so the choice is how many of the pivot's, near to what the shares give."""
    node = whole.parent
    is_clone = np.isin(node.free, node.objective.clones(pivot))
    clones = np.flatnonzero(is_clone & ~(whole.taken | whole.dropped))
    fraction, sure = math.modf(min(node.shares[clones].sum(), len(clones) - 1e-9))
    taken = whole.taken.copy()
    taken[clones[: int(sure) + 1]] = True
    dropped = whole.dropped.copy()
    dropped[clones[int(sure) :]] = True
    more = whole._replace(taken=taken)
    fewer = whole._replace(dropped=dropped)
    return [fewer, more] if fraction >= _LIKELY_IN else [more, fewer]


class Frontier:
    """The open branches. The highest ceiling goes first, so that the bound on all of them keeps falling.

    While memory is full, each branch that is taken is searched to its end, depth first.
    """

    def __init__(self) -> None:
        self._heap: list[tuple[Number, int, Branch]] = []
        self._stack: list[Branch] = []
        self._arrivals = itertools.count()
        self._bytes = 0

    def __bool__(self) -> bool:
        return bool(self._heap or self._stack)

    def ceiling(self, least: Number) -> Number:
        """The highest ceiling of any branch, or `least` if that is more."""
        branches = self._stack + [branch for _, _, branch in self._heap[:1]]
        return max([least, *(branch.ceiling for branch in branches)])

    def add(self, branches: list[Branch]) -> None:
        """Among equal ceilings, the last to be added goes first."""
        if self._stack or self._bytes > _MOST_BYTES:
            self._stack += branches
            return
        for branch in branches:
            heapq.heappush(self._heap, (-branch.ceiling, -next(self._arrivals), branch))
            self._bytes += branch.parent.memory

    def pop(self) -> Branch:
        if self._stack:
            return self._stack.pop()
        _, _, branch = heapq.heappop(self._heap)
        self._bytes -= branch.parent.memory
        return branch
