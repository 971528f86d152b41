"""Scores that go by the worst off. They have plateaus, so each level becomes a search with a smooth score."""

from abc import ABC, abstractmethod
from fractions import Fraction

from consensus.committee.contest import Count
from consensus.committee.search.objective import Objective
from consensus.committee.search.tree import Search
from consensus.core.deadline import Deadline
from consensus.core.numbers import Number
from consensus.core.ties import Outcome, Tied
from consensus.results import Proof

_QUICK_STEPS = 30_000_000
_HALVINGS = 6


class Bottleneck(ABC):
    """Raises `level`, which the committee `best` reaches, and lowers `ceiling` until they meet."""

    def __init__(self, start: Outcome, ceiling: Number, deadline: Deadline) -> None:
        self.best = start
        self.level = self.level_of(start)
        self.ceiling = ceiling
        self._deadline = deadline
        self._objective: Objective | None = None  # of the latest search

    @abstractmethod
    def level_of(self, committee: Outcome) -> Number: ...

    @abstractmethod
    def above(self, level: Number) -> Number:
        """The next level that a committee could have."""

    @abstractmethod
    def goal(self, level: Number) -> tuple[Objective, int]:
        """An objective with its full score, which just those committees get that reach the level."""

    @abstractmethod
    def shown(self, level: Number) -> Number:
        """The score that users know, in which lower is better."""

    def climb(self) -> Search | None:
        """Returns a search whose optima are the best committees, or None if the level is not proven."""
        narrowed = False
        while self.level < self.ceiling and self._goes_on():
            level = self.level
            if self._refutes(self.above(level), patient=narrowed):
                self.ceiling = level
            elif self.level == level and not narrowed:
                self._narrow()
                narrowed = True
        if self.level < self.ceiling:
            return None
        search = self._search(self.level)
        search.prove(lambda *_: True)
        return search

    def count(self, all_tied: bool) -> Count:
        return self.count_from(self.climb(), all_tied)

    def count_from(self, search: Search | None, all_tied: bool) -> Count:
        """The outcome, given what `climb` returned."""
        if search is not None:
            return Count(search.list_optima(all_tied), self.proof())
        objective = self._objective or self.goal(self.level)[0]
        return Count(Tied([next(objective.variants(self.best))], complete=False), self.proof())

    def proof(self) -> Proof:
        return Proof(self.shown(self.level), self.shown(self.ceiling), lower_is_better=True)

    def _narrow(self) -> None:
        """Before a long search, get a useful bound from the levels that are easy to refute."""
        low = self.level
        high = self.ceiling
        for _ in range(_HALVINGS):
            middle = self.above(Fraction(max(low, self.level) + high, 2))
            if middle >= high or not self._goes_on():
                return
            if self._refutes(middle, patient=False):
                self.ceiling = middle
                high = middle
            else:
                low = middle

    def _refutes(self, level: Number, *, patient: bool) -> bool:
        """Whether it is shown that no committee reaches the level. Any better one that turns up is kept."""
        search = self._search(level)
        search.prove(lambda *_: (patient or search.steps < _QUICK_STEPS) and self._goes_on())
        reached = self.level if search.best == self.best else self.level_of(search.best)
        if reached > self.level:
            self.best = search.best
            self.level = reached
        return search.finished and reached < level

    def _search(self, level: Number) -> Search:
        self._objective, full = self.goal(level)
        return Search(self._objective, self._deadline, self.best, floor=full)

    def _goes_on(self) -> bool:
        return self._deadline.allows_more("Searching", self.shown(self.level), self.shown(self.ceiling))
