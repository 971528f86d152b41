"""One block of candidates that no majority splits, and how its work is shared between three methods."""

import itertools
from collections.abc import Iterator

import numpy as np

from consensus._numbers import Ints
from consensus.ranking.kemeny.incumbent import Incumbent
from consensus.ranking.kemeny.optima import SMALL, Optima
from consensus.ranking.kemeny.search import Search
from consensus.ranking.kemeny.tree import BranchAndCut

_TINY = 12  # up to this many candidates, trying prefixes beats setting up a relaxation
_HEAD_START = 300_000_000  # steps of branch and cut that settle most blocks before any long search pays
_HOPELESS_GAP = 0.06  # beyond it a proof is out of reach, and a better order is what is left to gain
_SEARCH_SHARE, _HOPELESS_SEARCH_SHARE = 0.3, 15  # steps of search for each step of branch and cut
_STEPS_PER_SECOND = 800_000_000  # a usual pace: it only sizes the long search
_LONGEST_SEARCH = 120  # seconds


class Block:
    def __init__(self, margins: Ints, wanted: int, top: int, time_limit: float | None) -> None:
        self._search, self._size = Search(margins), len(margins)
        self._horizon = int(_STEPS_PER_SECOND * min(_LONGEST_SEARCH, time_limit or _LONGEST_SEARCH))
        self.incumbent = Incumbent(
            margins, self._search.descend(np.argsort(-margins.sum(axis=1), kind="stable"))
        )
        self.optima, self.steps = Optima(self.incumbent, wanted, top), 0
        self._work = self._all_work()

    def advance(self) -> None:
        """Do a short slice of work."""
        next(self._work, None)

    def _all_work(self) -> Iterator[None]:
        incumbent, search, optima = self.incumbent, self._search, self.optima
        while self._size <= _TINY:
            optima.advance()
            yield
        incumbent.offer(search.shake(incumbent.order, self._size // 4))
        yield
        tree = BranchAndCut(incumbent, search)
        bounding, searching, searched = tree.run(), self._searching(), 0.0
        while True:
            gap = (incumbent.cost - incumbent.bound) / incumbent.cost
            hopeless = gap > _HOPELESS_GAP and tree.steps > _HEAD_START
            # Prefixes finish small blocks sooner than branching, and gaps that are too fine for floats.
            if tree.branching and (self._size <= SMALL or gap < 1e-7) and optima.steps < tree.steps:
                optima.advance()
            elif searched < tree.steps and (hopeless or tree.branching):
                before = search.steps
                incumbent.offer(next(searching))
                searched += (search.steps - before) / (_HOPELESS_SEARCH_SHARE if hopeless else _SEARCH_SHARE)
            else:
                next(bounding, None)
                optima.certificate = tree.certificate
            self.steps = tree.steps + search.steps
            yield

    def _searching(self) -> Iterator[Ints]:
        """Short searches first, in case a proof is near, and then ones that suit the time limit."""
        for steps in itertools.chain([self._size**3, 10 * self._size**3], itertools.repeat(self._horizon)):
            for _ in range(8):
                yield self._search.descend(self._search.shake(self.incumbent.order, self._size))
            yield from self._search.breed(self.incumbent.order, min(steps, self._horizon))
