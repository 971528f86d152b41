"""The fairest lottery over lawful panels: LEXIMIN, after Flanigan, Gölz, Gupta, Hennig and Procaccia.

It raises the least chance of selection as far as it goes, fixes those who can have no more, and repeats.

1. That is first done over fractional counts, which no lottery can beat. Panels that average to the result
   prove it optimal, and nearly always exist.
2. Otherwise each level is raised by column generation. It stops at the fractional bound if it gets there, and
   else when an integer program finds no panel that would help.
"""

import dataclasses
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.numbers import Flags, Floats, Ints
from consensus.core.progress import Progress, report
from consensus.lottery.averaging import Mix, averaging_to
from consensus.lottery.master import TOLERANCE, Column, Master, Mixture
from consensus.lottery.panels import Panels

_PRICED = 1e-7  # a smaller price is rounding error
_REACHED = 1e-9  # of a chance
_MOST_STARTS = 12
_PULLS = (1.0, 3.0, 9.0)  # how many seats a high price moves a type's count by, in a quick search


class Fairest(NamedTuple):
    """The lottery, which is optimal if the search `finished`.

    No lottery has a least chance above `bound`. The types `on_no_panel` are proven to be so.
    """

    mix: Mix
    bound: float
    on_no_panel: Flags
    finished: bool


class _Level(NamedTuple):
    """How far the least chance of the free types rose, and those of them who can have no more."""

    rise: float
    stuck: Flags


def leximin(lawful: Panels, deadline: Deadline) -> Fairest | None:
    """None if no panel is lawful. `lawful.high` has the size of each type."""
    report(Progress("Finding the fairest lottery"))
    mean = _Fractional(lawful, deadline).leximin()
    if mean is None:
        return None
    bound = float((mean / np.maximum(lawful.high, 1)).min())
    mix, is_exact = averaging_to(mean, lawful, deadline)
    best = Fairest(mix, bound, lawful.around(mean).high == 0, is_exact)
    if is_exact:
        return best
    try:
        panels = _covering(lawful, mix.panels, deadline)
    except OutOfTimeError:
        if not len(mix.panels):
            raise
        return best
    if not len(panels):
        return None
    unseated = panels.sum(axis=0) == 0
    if (unseated & ~best.on_no_panel).any():  # only fractions of them fit, so start again without them
        with suppress(OutOfTimeError):
            return leximin(dataclasses.replace(lawful, high=np.where(unseated, 0, lawful.high)), deadline)
        return Fairest(_evenly(panels), 0.0, unseated, finished=False)
    generation = _Generation(lawful, panels, deadline)
    with suppress(OutOfTimeError):
        return best._replace(mix=generation.leximin(), finished=True)
    return best._replace(mix=_fairer(generation.mix, _evenly(panels), lawful.high))


def _covering(lawful: Panels, panels: Ints, deadline: Deadline) -> Ints:
    """The panels, and more, until every type that is on any lawful panel is on one of them."""
    while (missing := (panels.sum(axis=0) == 0) & (lawful.high > 0)).any():
        counts = lawful.cheaper(-1.0 * missing, -0.5, deadline)
        if counts is None:
            break
        panels = np.r_[panels, counts[None]]
    return panels


def _evenly(panels: Ints) -> Mix:
    return Mix(panels, np.full(len(panels), 1 / len(panels)))


def _fairer(one: Mix, other: Mix, sizes: Ints) -> Mix:
    def chances(mix: Mix) -> list[float]:
        return sorted(np.repeat(mix.mean / np.maximum(sizes, 1), sizes).round(9).tolist())

    return max(one, other, key=chances)


class _Fractional:
    """Leximin over fractional counts. A type's chance is at least the sum of the rises while it was free."""

    def __init__(self, lawful: Panels, deadline: Deadline) -> None:
        self._sizes, self._deadline = lawful.high, deadline
        self._program = lawful.program(whole=False)
        self._first_row = 1 + len(lawful.least)
        types = len(lawful.high)
        self._program.add_rows(np.eye(types, dtype=np.int8), np.zeros(types), np.full(types, np.inf))
        self._variable = 0
        self._counts = np.zeros(types)

    def leximin(self) -> Floats | None:
        """The counts, or None if even fractions cannot meet the quotas."""
        free = self._sizes > 0
        while free.any():
            level = self.highest(free)
            if level is None:
                assert (free == (self._sizes > 0)).all(), "the solver lost the counts that it had found"
                return None
            self.settle(level.rise)
            free &= ~level.stuck
        return self._counts

    def highest(self, free: Flags) -> _Level | None:
        entries = np.r_[np.zeros(self._first_row), -self._sizes * free]
        self._variable = self._program.add_columns(np.array([-1.0]), entries[None]).item()
        optimum = self._program.solve(self._deadline)
        if optimum is None:
            return None
        self._counts = optimum.values[: len(free)]
        return _Level(optimum.values[self._variable], _stuck(optimum.prices[self._first_row :], free))

    def settle(self, rise: float) -> None:
        """Fix the rise that was last asked for."""
        self._program.fix(self._variable, rise)


class _Generation:
    """Leximin over panels. `mix` is the last lottery that it came to."""

    def __init__(self, lawful: Panels, panels: Ints, deadline: Deadline) -> None:
        self._lawful, self._deadline = lawful, deadline
        types = len(lawful.high)
        self._master: Master[Ints] = Master(np.zeros(types), np.full(types, np.inf), deadline)
        self._master.add([Column(counts, counts) for counts in panels])
        self._fractional = _Fractional(lawful, deadline)
        self._reached = 0.0
        self.mix = _evenly(panels)

    def leximin(self) -> Mix:
        free = self._lawful.high > 0
        while free.any():
            free &= ~self._raise(free).stuck
        return self.mix

    def _raise(self, free: Flags) -> _Level:
        variable = self._master.add_variable(-self._lawful.high * free, cost=-1.0)
        ceiling = self._fractional.highest(free)
        for mixture in self._master.improving(self._helpful):
            self.mix = Mix(np.array(mixture.outcomes), mixture.chances)
            level = _Level(-mixture.cost - self._reached, _stuck(mixture.prices, free))
            if ceiling is not None and level.rise > ceiling.rise - _REACHED:
                level = _Level(min(level.rise, ceiling.rise), ceiling.stuck)
                break
        self._master.fix(variable, level.rise)
        self._fractional.settle(level.rise)
        self._reached += level.rise
        return level

    def _helpful(self, mixture: Mixture[Ints]) -> list[Column[Ints]]:
        """Panels that are cheaper than par: from quick searches, or failing those from the solver."""
        pull = -mixture.prices / np.abs(mixture.prices).max()
        for starts in ([self.mix.mean], self.mix.panels[-_MOST_STARTS:]):
            guesses = (self._lawful.near(start + strength * pull) for start in starts for strength in _PULLS)
            columns = [Column(counts, counts) for counts in guesses if counts is not None]
            if any(mixture.saving(column) > TOLERANCE for column in columns):
                return columns
        counts = self._lawful.cheaper(mixture.prices, mixture.par - TOLERANCE, self._deadline)
        return [] if counts is None else [Column(counts, counts)]


def _stuck(prices: Floats, free: Flags) -> Flags:
    """A type whose row has a price is at the level in every optimum. At least one has."""
    paid = -prices * free
    stuck: Flags = paid >= min(_PRICED, paid.max())
    return stuck
