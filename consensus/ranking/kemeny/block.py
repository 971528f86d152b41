"""One block of candidates that no majority splits: its best order, its bound, and the work between them."""

import itertools
import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from consensus._numbers import Ints
from consensus.budget import Budget
from consensus.ranking.kemeny.insertion import Insertions
from consensus.ranking.kemeny.prefixes import Prefixes
from consensus.ranking.kemeny.triangles import FREE, Certificate, Relaxation, Snapshot
from consensus.ties import Outcome

TINY = 12
SMALL = 40
SLICE = 3_000_000
WINDOW = 50
LISTING = 20_000_000
TEMP = 1.0
HARD = 0.01
V = False


class Block:
    def __init__(self, margins: Ints, wanted: int, top: int) -> None:
        self._margins, self._wanted, self._top, self._size = margins, wanted, top, len(margins)
        self._unit = int(np.gcd.reduce(margins[margins > 0], initial=0)) or 1
        self._search = Insertions(margins)
        self._order = self._search.descend(np.argsort(-margins.sum(axis=1), kind="stable"))
        self.cost, self.bound, self.steps = self._cost_of(self._order), 0, 0
        self._certificate: Certificate | None = None
        self._listed: list[Outcome] = []
        self._work = self._all_work()

    @property
    def proven(self) -> bool:
        return self.bound >= self.cost

    @property
    def settled(self) -> bool:
        return self._wanted == 1 or self._prefixes.done

    def advance(self) -> None:
        self.steps += next(self._work, 0)

    def list_optima(self, budget: Budget, *, patient: bool) -> None:
        allowed = LISTING if self._size <= SMALL else 20 * self._size**2 + self.steps // 8
        allowed += self._prefixes.steps
        while not self._prefixes.done and len(self._listed) < self._wanted:
            if budget.spent or (self._prefixes.steps > allowed and not patient):
                return
            self._walk(min(SLICE, 20 * self._size**2 + self._prefixes.steps))

    def optima(self) -> list[Outcome]:
        if len(self._listed) == self._wanted or (self._listed and self._prefixes.done):
            return self._listed
        distinct: dict[object, Outcome] = {}
        for order in itertools.chain(self._listed, self._equal_neighbours()):
            distinct.setdefault(frozenset(order[: self._top]) or order, order)
            if len(distinct) == self._wanted:
                break
        return list(distinct.values())

    def _equal_neighbours(self) -> Iterator[Outcome]:
        order = self._order.tolist()
        yield tuple(order)
        for source, candidate in enumerate(order):
            rises = np.cumsum(self._margins[candidate, self._order])
            rises = np.delete(np.r_[0, rises], source) - rises[source]
            for target in np.flatnonzero(rises == 0).tolist():
                if target != source and (not self._top or (source < self._top) != (target < self._top)):
                    others = order[:source] + order[source + 1 :]
                    yield (*others[:target], candidate, *others[target:])

    @cached_property
    def _prefixes(self) -> Prefixes:
        return Prefixes(self._margins, self._certificate, self._top)

    def _cost_of(self, order: Ints) -> int:
        position = np.argsort(order).astype(np.uint16)
        return int((self._margins * ((position[:, None] > position) & (self._margins > 0))).sum())

    def _offer(self, order: Ints, cost: int | None = None) -> None:
        cost = self._cost_of(order) if cost is None else cost
        if cost < self.cost:
            self._order, self.cost, self._listed = order, cost, []

    def _prove(self, bound: int) -> None:
        self.bound = max(self.bound, min(bound, self.cost))

    def _certified(self, certificate: Certificate) -> int:
        return -(-certificate.scaled_bound // (certificate.scale * self._unit)) * self._unit

    def _all_work(self) -> Iterator[int]:
        if self._size <= TINY:
            yield from self._walking()
            return
        steps = {"bound": 0.0, "search": 0.0}
        tasks = {"bound": self._bounding(), "search": self._searching()}
        while True:
            name = min(steps, key=steps.__getitem__)
            taken = next(tasks[name], 0)
            hard = self.steps > 3e8 and self.cost - self.bound > HARD * self.cost
            steps[name] += taken * (1 if name == "bound" else 0.05 if hard else 2)
            yield taken

    def _walk(self, steps: int) -> None:
        most = self.cost - self._unit if len(self._listed) == self._wanted else self.cost
        if found := self._prefixes.next(most, steps):
            order, cost = found
            self._offer(np.array(order, np.uint16), cost)
            self._listed.append(order)
        elif self._prefixes.done:
            self._prove(self.cost)

    def _walking(self) -> Iterator[int]:
        while True:
            before = self._prefixes.steps
            self._walk(min(SLICE, 20 * self._size**2 + before))
            yield self._prefixes.steps - before

    def _searching(self) -> Iterator[int]:
        size = self._size
        order, steps = self._search.wander(self._order.copy(), size // 4, WINDOW, 0.0)
        self._offer(self._search.descend(order))
        yield steps
        for doubling in itertools.count():
            for window in (WINDOW, size):
                window = min(window, size)
                total = (size * WINDOW**2 << doubling) // window**2
                kicks = max(1, min(total // 8, SLICE // window**2))
                order = self._order.copy()
                for done in range(0, total, kicks):
                    best, steps = self._search.wander(order, kicks, window, TEMP * (1 - done / total))
                    self._offer(self._search.descend(best))
                    yield steps + 4 * size**2

    def _bounding(self) -> Iterator[int]:
        next(self._searching())
        relaxation = Relaxation(self._margins, self._order, self.cost)
        history = [-math.inf]
        for round_ in itertools.count():
            bound, steps = relaxation.tighten(min(2 + round_, 10))
            history.append(max(bound, history[-1]))
            if bound <= self.cost - self._unit:
                order = self._search.descend(relaxation.rounded())
                if round_ > 4:
                    order, _ = self._search.wander(order, 10, WINDOW, 0.0)
                self._offer(order)
            if V and round_ & (round_ - 1) == 0:
                print(round_, bound, self.cost, len(relaxation._prices), relaxation._used)
            stalled = round_ > 40 and history[-1] - history[-25] < 0.03 * abs(
                self.cost - self._unit - history[-1]
            )
            if bound > self.cost - self._unit or round_ % 4 == 0 or stalled:
                certificate = relaxation.certify()
                if self._certificate is None or certificate.scaled_bound > self._certificate.scaled_bound:
                    self._certificate = certificate
                self._prove(self._certified(certificate))
            yield steps + 4 * self._size**2
            if stalled:
                break
        if V:
            print("stalled", round_, history[-1], self.cost)
        walking = self._walking()
        for steps in self._branching(relaxation):
            yield steps
            while (self._size <= SMALL or self.cost - self.bound < 1e-7 * self.cost) and steps > 0:
                steps -= (taken := next(walking))
                yield taken

    def _branching(self, relaxation: Relaxation) -> Iterator[int]:
        stack: list[tuple[dict[int, int], Snapshot, int]] = [({}, relaxation.snapshot(), self.bound)]
        self.nodes = 0
        while stack:
            self._prove(min(floor for _, _, floor in stack))
            fixings, snapshot, floor = stack.pop()
            self.nodes += 1
            relaxation.restore(snapshot)
            relaxation.fixed[list(fixings)] = list(fixings.values())
            history = []
            while floor < self.cost:
                bound, steps = relaxation.tighten(10)
                yield steps + 20_000
                history.append(max([bound, *history[-1:]]))
                gap = self.cost - self._unit - history[-1]
                if gap < 0 or (len(history) > 3 and history[-1] - history[-3] < 0.15 * gap):
                    floor = max(floor, self._certified(relaxation.certify()))
                    break
            if floor < self.cost:
                self._offer(self._search.descend(relaxation.rounded()))
                flips, costs = relaxation.flips, relaxation.costs
                doubt = (np.minimum(flips, 1 - flips) + 1e-9) * (abs(costs) + 0.5)
                doubt[[0, *fixings]] = -1
                pair, snapshot = int(doubt.argmax()), relaxation.snapshot()
                likely = round(flips[pair])
                branches = [{pair: 1 - likely}, {pair: likely}] if pair else [{}]
                stack += [(fixings | branch, snapshot, floor) for branch in branches]
            relaxation.fixed[list(fixings)] = FREE
        self._prove(self.cost)
