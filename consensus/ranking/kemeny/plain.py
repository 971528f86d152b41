"""A block without side constraints, where any order will do and local search finds the good ones."""

import itertools
from collections.abc import Iterator

import numpy as np

from consensus.core.numbers import Ints
from consensus.ranking.kemeny.block import Block
from consensus.ranking.kemeny.incumbent import Incumbent
from consensus.ranking.kemeny.ladders import Ladders
from consensus.ranking.kemeny.optima import Optima
from consensus.ranking.kemeny.search import Search
from consensus.ranking.kemeny.tree import BranchAndCut

_TINY = 12
_STEPS_PER_SECOND = 800_000_000  # a usual pace: it only sizes the long search
_LONGEST_SEARCH = 120  # seconds
_ROUGH_ROUNDS = 5  # the first orders from the relaxation are not worth shaking


class PlainTree(BranchAndCut):
    def __init__(self, incumbent: Incumbent, search: Search) -> None:
        super().__init__(incumbent, search)
        self._search = search

    def _add_cuts(self) -> None:
        self._relaxation.families.append(Ladders(self._pairs, self._triangles))

    def _near(self, order: Ints) -> Iterator[Ints]:
        order = self._search.descend(order)
        yield self._search.shake(order, len(order) // 10) if self._rounds > _ROUGH_ROUNDS else order


class PlainBlock(Block):
    def __init__(self, margins: Ints, wanted: int, top: int, time_limit: float | None) -> None:
        self._search = Search(margins)
        self._size = len(margins)
        self._horizon = int(_STEPS_PER_SECOND * min(_LONGEST_SEARCH, time_limit or _LONGEST_SEARCH))
        by_borda = np.argsort(-margins.sum(axis=1), kind="stable")
        optima = Optima(Incumbent(margins, self._search.descend(by_borda)), wanted, top)
        super().__init__(optima, self._search, tiny=self._size <= _TINY)

    def _tree(self) -> BranchAndCut:
        self.incumbent.offer(self._search.shake(self.incumbent.order, self._size // 4))
        return PlainTree(self.incumbent, self._search)

    def _searching(self) -> Iterator[Ints]:
        """Short searches first, in case a proof is near, and then ones that suit the time limit."""
        for steps in itertools.chain([self._size**3, 10 * self._size**3], itertools.repeat(self._horizon)):
            for _ in range(8):
                yield self._search.descend(self._search.shake(self.incumbent.order, self._size))
            yield from self._search.breed(self.incumbent.order, min(steps, self._horizon))
