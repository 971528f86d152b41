"""Branch and cut: raise the relaxation's bound until it meets the best order, and split where it stalls."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np

from consensus.core.numbers import Ints
from consensus.ranking.kemeny.incumbent import Incumbent
from consensus.ranking.kemeny.pairs import FREE, Pairs
from consensus.ranking.kemeny.prefixes import Certificate
from consensus.ranking.kemeny.relaxation import Proof, Relaxation, Snapshot
from consensus.ranking.kemeny.triangles import Triangles

_MOST_CENTRES = 10  # in a round; the first rounds take fewer, since their rows soon change
_STEPS_OF_ANY_ROUND = 200_000
_SLICE = 10_000_000  # steps of a round between returns to the caller
_MOST_STORED = 50_000_000  # pairs and rows in open nodes; past that the search goes depth first
# Shares of the relaxation's steps, for turning its flips into orders.
_ROOT_ROUNDING = 0.6
_NODE_ROUNDING = 0.1


class _Patience(NamedTuple):
    """A bound has stalled when the latest rounds closed less than `share` of the gap that is left.

    Those are at least `rounds`, and a third of all so far, since large problems converge in fits and starts.
    """

    rounds: int
    share: float

    def has_run_out(self, best: list[float], gap: float) -> bool:
        latest = max(self.rounds, len(best) // 3)
        return len(best) > latest + 1 and best[-1] - best[-1 - latest] <= self.share * abs(gap)


_BEFORE_CUTS = _Patience(4, 0.3)
_BEFORE_BRANCHING = _Patience(18, 0.05)
_IN_A_NODE = _Patience(2, 0.05)


class Heuristic(Protocol):
    steps: int


class Branch(NamedTuple):
    """Flips that are fixed, by slot, and any `region` to which a subclass confines the orders."""

    fixed: dict[int, int]
    region: Any = None


class _Node(NamedTuple):
    branch: Branch
    start: Snapshot
    floor: int  # a lower bound on the cost of the branch's orders
    estimate: int  # the parent's own bound, before it is rounded up to a floor


class BranchAndCut:
    """A subclass adds a heuristic, through `_near`, and may add rows and ways to branch."""

    def __init__(self, incumbent: Incumbent, heuristic: Heuristic) -> None:
        self._incumbent = incumbent
        self._heuristic = heuristic
        self._start = incumbent.order
        self._pairs = Pairs(incumbent.margins[np.ix_(self._start, self._start)])
        self._triangles = Triangles(self._pairs)
        self._relaxation = Relaxation(self._pairs, incumbent.cost, [self._triangles])
        self._rounds = self._rounding_steps = 0
        self.certificate: Certificate | None = None
        self.branching = False

    @property
    def steps(self) -> int:
        return self._relaxation.steps + self._rounds * _STEPS_OF_ANY_ROUND

    def run(self) -> Iterator[None]:
        """Work in short slices until the incumbent is proven."""
        for proof in self._tighten(_BEFORE_CUTS, at_root=True):
            if proof and (self.certificate is None or proof.scaled_bound > self.certificate.scaled_bound):
                self.certificate = self._certificate(proof)
            yield
        self._add_cuts()
        for _ in self._tighten(_BEFORE_BRANCHING, at_root=True):
            yield
        self.branching = True
        self._rounding_steps = 0
        yield from self._branch()

    def _near(self, order: Ints) -> Iterator[Ints | None]:
        """Slices of search near the order that the flips suggest, each with any order worth offering."""
        yield order

    def _add_cuts(self) -> None:
        """Add the rows that are worth their cost only once the triangles have stalled."""

    def _enter(self, region: Any) -> None:
        """Confine the relaxation to a branch's region."""

    def _certificate(self, proof: Proof) -> Certificate:
        cycles, duals = self._triangles.cycles(proof.dual_scale, proof.dtype)
        return Certificate(proof.scaled_bound, proof.scale, self._start[cycles], duals)

    def _branch(self) -> Iterator[None]:
        """Take the node of lowest bound first, so that the bound on all keeps rising."""
        incumbent = self._incumbent
        pairs = self._pairs
        nodes = [_Node(Branch({}), self._relaxation.snapshot(), incumbent.bound, 0)]
        while True:
            nodes = [node for node in nodes if node.floor < incumbent.cost]
            if not nodes:
                break
            incumbent.prove(min(node.floor for node in nodes))
            turn = len(nodes) - 1  # depth first, once memory is short
            if 4 * pairs.used * len(nodes) < _MOST_STORED:
                turn = min(reversed(range(len(nodes))), key=lambda index: nodes[index].estimate)
            (fixed, region), start, floor, estimate = nodes.pop(turn)
            self._relaxation.restore(start)
            self._enter(region)
            pairs.fixed[list(fixed)] = list(fixed.values())
            for proof in self._tighten(_IN_A_NODE, at_root=False):
                if proof:
                    floor = max(floor, self._floor(proof))
                    estimate = proof.scaled_bound
                yield
            if floor < incumbent.cost:
                start = self._relaxation.snapshot()
                branches = (Branch(fixed | more, part or region) for more, part in self._branches())
                nodes += [_Node(branch, start, floor, estimate) for branch in branches]
            pairs.fixed[list(fixed)] = FREE
        incumbent.prove(incumbent.cost)

    def _branches(self) -> list[Branch]:
        """Both values of the free pair whose doubt matters most, the likelier last."""
        flips = self._pairs.flips
        costs = self._pairs.costs
        free = self._pairs.fixed == FREE
        doubt = np.minimum(flips, 1 - flips) + 1e-9
        pair = int((doubt * (abs(costs) + 0.5) * free).argmax())
        if not free[pair] or abs(flips[pair] - 0.5) > 0.49:  # the flips may well be an order
            self._incumbent.offer(self._rounded())
        if not free[pair]:
            return [Branch({})]
        likely = round(flips[pair])
        return [Branch({pair: 1 - likely}), Branch({pair: likely})]

    def _tighten(self, patience: _Patience, *, at_root: bool) -> Iterator[Proof | None]:
        """Go on until the bound is enough or stalls, giving each round's exact proof, if one is due."""
        incumbent = self._incumbent
        best = list[float]()
        rounding_share = _ROOT_ROUNDING if at_root else _NODE_ROUNDING
        for round_ in itertools.count():
            self._rounds += 1
            yield from self._in_slices(self._relaxation.tighten(min(1 + self._rounds, _MOST_CENTRES)))
            bound = self._relaxation.bound
            best.append(max([bound, *best[-1:]]))
            has_gap = bound <= incumbent.cost - incumbent.unit
            if has_gap and self._rounding_steps < rounding_share * self.steps:
                yield from self._in_slices(self._offer_rounded())
            stalled = patience.has_run_out(best, incumbent.cost - incumbent.unit - best[-1])
            due = stalled or bound > incumbent.cost - incumbent.unit or (at_root and round_ % 4 == 3)
            proof = self._relaxation.certify() if due else None
            if proof and at_root:
                incumbent.prove(self._floor(proof))
            yield proof
            if stalled or (proof and self._floor(proof) >= incumbent.cost):
                return

    def _floor(self, proof: Proof) -> int:
        """The bound, rounded up to a cost that an order can have."""
        unit = self._incumbent.unit
        return -(-proof.scaled_bound // (proof.scale * unit)) * unit

    def _rounded(self) -> Ints:
        order: Ints = self._start[np.argsort(self._pairs.positions(), kind="stable")]
        return order

    def _offer_rounded(self) -> Iterator[None]:
        before = self._heuristic.steps
        for order in self._near(self._rounded()):
            if order is not None:
                self._incumbent.offer(order)
            self._rounding_steps += self._heuristic.steps - before
            yield
            before = self._heuristic.steps

    def _in_slices(self, work: Iterator[None]) -> Iterator[None]:
        """Pause only where much has been done since the last pause."""
        paused = self.steps + self._heuristic.steps
        for _ in work:
            if self.steps + self._heuristic.steps > paused + _SLICE:
                yield
                paused = self.steps + self._heuristic.steps
