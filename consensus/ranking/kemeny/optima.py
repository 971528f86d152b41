"""A block's best orders, in tie-break order wherever they can be listed."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.ties import Outcome
from consensus.ranking.kemeny.incumbent import Incumbent
from consensus.ranking.kemeny.pace import has_time_for
from consensus.ranking.kemeny.prefixes import Certificate, Prefixes
from consensus.ranking.kemeny.walk import Balance

SMALL = 40  # candidates
_SLICE = 3_000_000  # steps between returns to Python
_STEPS_PER_PAIR = 20  # lets a walk reach its first order, with some detours
# Unless all are wanted, listing gets a fixed amount of work, so that the outcome is the same on any machine.
_SMALL_LISTING_STEPS = 50_000_000
_SHARE_OF_PROOF = 0.1


class Optima:
    """Looks for `wanted` different orders; with `top`, they must differ in who has the first `top` places."""

    def __init__(self, incumbent: Incumbent, wanted: int, top: int, balance: Balance | None = None) -> None:
        self.incumbent = incumbent
        self._wanted = wanted
        self._top = top
        self._size = len(incumbent.order)
        self._balance = balance
        self._found: dict[object, Outcome] = {}
        self._found_cost = incumbent.cost
        self.certificate: Certificate | None = None
        self.steps = 0
        self._exhausted = False

    @property
    def settled(self) -> bool:
        """Whether `orders` misses none that matters."""
        return self._wanted == 1 or self._exhausted

    def advance(self) -> None:
        """Walk on for a slice. Reaching the end also proves the incumbent."""
        incumbent = self.incumbent
        found = self._current()
        most = incumbent.cost - incumbent.unit if len(found) == self._wanted else incumbent.cost
        order = self._prefixes.next(most, min(_SLICE, _STEPS_PER_PAIR * self._size**2 + self.steps))
        self.steps = self._prefixes.steps
        self._exhausted = self._prefixes.done
        if order:
            incumbent.offer(np.array(order, np.uint16))
            self._current().setdefault(self._identity(order), order)
        elif self._exhausted:
            incumbent.prove(incumbent.cost)

    def finish(self, deadline: Deadline, proof_steps: int, *, patient: bool) -> None:
        """Once the incumbent is proven, list for a fixed amount of work or, if `patient`, any amount."""
        extra = _SMALL_LISTING_STEPS if self._size <= SMALL else _STEPS_PER_PAIR * self._size**2
        allowed = np.inf if patient else self.steps + extra + _SHARE_OF_PROOF * proof_steps
        margins = self.incumbent.margins
        while not (self._exhausted or len(self._current()) == self._wanted or self.steps > allowed):
            if deadline.passed or not has_time_for(margins.size, margins.dtype, deadline):
                return
            self.advance()

    def orders(self) -> list[Outcome]:
        """Those listed; where the list is unfinished, also the incumbent and, if proven, its near equals."""
        found = dict(self._current())
        if self._exhausted:
            return list(found.values())
        for order in self._equal_neighbours():
            if len(found) == self._wanted:
                break
            if self.incumbent.admits(np.array(order)):
                found.setdefault(self._identity(order), order)
        return list(found.values())

    @cached_property
    def _prefixes(self) -> Prefixes:
        return Prefixes(self.incumbent.margins, self.certificate, self._top, self._balance)

    def _current(self) -> dict[object, Outcome]:
        if self._found_cost != self.incumbent.cost:
            self._found = {}
            self._found_cost = self.incumbent.cost
        return self._found

    def _identity(self, order: Outcome) -> object:
        return frozenset(order[: self._top]) if self._top else order

    def _equal_neighbours(self) -> Iterator[Outcome]:
        """The incumbent and, once it is proven, the orders that one move makes of it at no cost."""
        order = self.incumbent.order.tolist()
        yield tuple(order)
        if not self.incumbent.proven:
            return
        for source, candidate in enumerate(order):
            passed = np.cumsum(self.incumbent.margins[candidate, self.incumbent.order])
            rises = np.delete(np.r_[0, passed], source) - passed[source]
            for target in np.flatnonzero(rises == 0).tolist():
                if target != source and (not self._top or (source < self._top) != (target < self._top)):
                    others = order[:source] + order[source + 1 :]
                    yield (*others[:target], candidate, *others[target:])
