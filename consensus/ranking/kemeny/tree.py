"""Branch and cut: raise the relaxation's bound until it meets the best order, and split where it stalls."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from consensus.ranking.kemeny.incumbent import Incumbent
from consensus.ranking.kemeny.ladders import Ladders
from consensus.ranking.kemeny.pairs import FREE, Pairs
from consensus.ranking.kemeny.prefixes import Certificate
from consensus.ranking.kemeny.relaxation import Proof, Relaxation, Snapshot
from consensus.ranking.kemeny.search import Search
from consensus.ranking.kemeny.triangles import Triangles

_MOST_CENTRES = 10  # in a round; the first rounds take fewer, since their rows soon change
_STEPS_OF_ANY_ROUND = 200_000
_ROUNDING_SHARE = 0.6  # of the relaxation's steps, for turning its flips into orders


class _Patience(NamedTuple):
    """A bound has stalled when the latest rounds closed less than `share` of the gap that is left.

    Those are at least `rounds`, and a third of all so far, since large problems converge in fits and starts.
    """

    rounds: int
    share: float

    def has_run_out(self, best: list[float], gap: float) -> bool:
        latest = max(self.rounds, len(best) // 3)
        return len(best) > latest + 1 and best[-1] - best[-1 - latest] <= self.share * abs(gap)


_BEFORE_CUTS, _BEFORE_BRANCHING, _IN_A_NODE = _Patience(4, 0.3), _Patience(18, 0.05), _Patience(2, 0.15)


class _Node(NamedTuple):
    fixed: dict[int, int]
    start: Snapshot
    floor: int


class BranchAndCut:
    def __init__(self, incumbent: Incumbent, search: Search) -> None:
        self._incumbent, self._search, self._start = incumbent, search, incumbent.order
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
                cycles, prices = self._triangles.cycles(proof.price_scale, proof.dtype)
                self.certificate = Certificate(proof.scaled_bound, proof.scale, self._start[cycles], prices)
            yield
        self._relaxation.families.append(Ladders(self._pairs, self._triangles))
        for _ in self._tighten(_BEFORE_BRANCHING, at_root=True):
            yield
        self.branching = True
        yield from self._branch()

    def _branch(self) -> Iterator[None]:
        incumbent, pairs = self._incumbent, self._pairs
        stack = [_Node({}, self._relaxation.snapshot(), incumbent.bound)]
        while stack:
            incumbent.prove(min(node.floor for node in stack))
            fixed, start, floor = stack.pop()
            self._relaxation.restore(start)
            pairs.fixed[list(fixed)] = list(fixed.values())
            for proof in self._tighten(_IN_A_NODE, at_root=False) if floor < incumbent.cost else ():
                floor = max(floor, self._floor(proof)) if proof else floor
                yield
            if floor < incumbent.cost:
                self._offer_rounded()
                start = self._relaxation.snapshot()
                stack += [_Node(fixed | branch, start, floor) for branch in self._branches()]
            pairs.fixed[list(fixed)] = FREE
        incumbent.prove(incumbent.cost)

    def _branches(self) -> list[dict[int, int]]:
        """Both values of the free pair whose doubt matters most, the likelier last."""
        flips, costs, free = self._pairs.flips, self._pairs.costs, self._pairs.fixed == FREE
        if not free.any():
            return [{}]
        pair = int(((np.minimum(flips, 1 - flips) + 1e-9) * (abs(costs) + 0.5) * free).argmax())
        likely = round(flips[pair])
        return [{pair: 1 - likely}, {pair: likely}]

    def _tighten(self, patience: _Patience, *, at_root: bool) -> Iterator[Proof | None]:
        """Go on until the bound is enough or stalls, giving each round's exact proof, if one is due."""
        incumbent, best = self._incumbent, list[float]()
        for round_ in itertools.count():
            self._rounds += 1
            bound = self._relaxation.tighten(min(1 + self._rounds, _MOST_CENTRES))
            best.append(max([bound, *best[-1:]]))
            if (
                bound <= incumbent.cost - incumbent.unit
                and self._rounding_steps < _ROUNDING_SHARE * self.steps
            ):
                self._offer_rounded()
            stalled = patience.has_run_out(best, incumbent.cost - incumbent.unit - best[-1])
            due = stalled or bound > incumbent.cost - incumbent.unit or (at_root and round_ % 4 == 3)
            proof = self._relaxation.certify() if due else None
            if proof and at_root:
                incumbent.prove(self._floor(proof))
            yield proof
            if stalled or (proof and self._floor(proof) >= incumbent.cost):
                return

    def _floor(self, proof: Proof) -> int:
        unit = self._incumbent.unit
        return -(-proof.scaled_bound // (proof.scale * unit)) * unit

    def _offer_rounded(self) -> None:
        search, before = self._search, self._search.steps
        order = search.descend(self._start[np.argsort(self._pairs.positions(), kind="stable")])
        self._incumbent.offer(
            search.shake(order, len(order) // 10) if self._rounds > _MOST_CENTRES // 2 else order
        )
        self._rounding_steps += search.steps - before
