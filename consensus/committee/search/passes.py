"""A second way to prove an optimum: list every committee that reaches a level, for lower and lower levels.

Where ballots have little structure, Lagrangian bounds are weak, and a cheap bound that is tried on millions
of committees does better. A pass that finds nothing proves its level to be a bound. Each costs a few times
the one before, so the last pass is most of the work, as in iterative deepening (after Korf, 1985).
"""

import math
from abc import ABC, abstractmethod
from fractions import Fraction

from consensus.core.numbers import Number
from consensus.core.ties import Outcome

_GROWTH = 4  # of the steps, from one pass to the next
_FIRST_DROPS = 8  # to the gap
_LAST_DROP = Fraction(7, 4)  # usual drops; a level this near to the best score is not worth a pass of its own
_SLICE = 5_000_000  # steps between returns to Python


class Enumeration(ABC):
    """A walk through the committees that skips only those that are unlawful or cannot reach a score."""

    steps: int
    done: bool

    @abstractmethod
    def restart(self) -> None: ...

    @abstractmethod
    def next(self, least: Number, steps: int) -> Outcome | None:
        """The next committee that may score `least`, if one turns up within so many steps.

        `least` may rise between calls, but never fall.
        """


class Passes:
    """No lawful committee scores more than `ceiling`, except those that `advance` has given.

    Scores must be whole numbers.
    """

    def __init__(self, enumeration: Enumeration, best: Number, ceiling: Number) -> None:
        self._enumeration = enumeration
        self.ceiling = ceiling
        self.complete = False  # whether every committee that matches the best has been given
        self._level = ceiling
        self._drop = max(1, (ceiling - best) // _FIRST_DROPS)
        self._steps_before = enumeration.steps
        self._steps_of_last_pass = 0

    @property
    def steps(self) -> int:
        return self._enumeration.steps

    def advance(self, best: Number) -> Outcome | None:
        """Work for a slice, and give any committee that may reach both the level and the score `best`."""
        if not self._enumeration.done:
            return self._enumeration.next(max(self._level, best), _SLICE)
        if self._level <= best:
            self.complete = True
        else:
            self.ceiling = self._level - 1
            self._lower_the_level(best)
            self._enumeration.restart()
        return None

    def _lower_the_level(self, best: Number) -> None:
        steps = self.steps - self._steps_before
        if self._steps_of_last_pass:
            growth = max(steps / self._steps_of_last_pass, 1.01)
            factor = min(2.0, math.log(_GROWTH) / math.log(growth))
            self._drop = max(1, math.floor(self._drop * Fraction(factor)))
        self._steps_before = self.steps
        self._steps_of_last_pass = steps
        if self._level - best <= self._drop * _LAST_DROP:
            self._level = best
        else:
            self._level -= self._drop
