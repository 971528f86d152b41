"""Panels that average to given fractional counts, found without a solver.

Each panel is rounded from the counts plus all that the earlier panels fell short by (herding, after Welling),
so the shortfall stays small however many there are. A small change to their equal chances then removes it.
That usually succeeds once there are somewhat more panels than types, if any lottery has this mean.
"""

import itertools
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.numbers import Floats, Ints
from consensus.lottery.panels import Panels

_GRID = 2**24  # the counts are rounded to it, so that a solver's last digits do not change the panels
_EXACT = 1e-8  # seats
_RIDGE = 1e-9
_PANELS_PER_TYPE = (1.3, 0.5, 0.7, 1.0)  # that are added before each attempt
_FEWEST_PANELS = 5
_MOST_FAILURES = 10  # in a row
_MOST_NEWTON_STEPS = 15


class Mix(NamedTuple):
    """Panels, one to a line, and their chances."""

    panels: Ints
    chances: Floats

    @property
    def mean(self) -> Floats:
        return self.chances @ self.panels


def averaging_to(mean: Floats, lawful: Panels, deadline: Deadline) -> tuple[Mix, bool]:
    """Panels, of which there may be none, and whether they average to the `mean` or only come near it."""
    lawful = lawful.around(mean)
    herd = _herd(np.rint(mean * _GRID) / _GRID, lawful, deadline)
    open_types = np.count_nonzero(lawful.low < lawful.high)
    found: Counter[bytes] = Counter()
    mix = Mix(np.empty((0, len(mean)), np.int64), np.empty(0))
    for share in _PANELS_PER_TYPE:
        more = list(itertools.islice(herd, _FEWEST_PANELS + int(share * open_types)))
        if not more:
            break
        found.update(counts.tobytes() for counts in more)
        panels = np.frombuffer(b"".join(found), np.int64).reshape(-1, len(mean))
        mix = Mix(panels, np.array(list(found.values())) / found.total())
        chances = _balanced(panels - mean, mix.chances, deadline)
        if chances is not None:
            return Mix(panels, chances), True
    return mix, False


def _herd(mean: Floats, lawful: Panels, deadline: Deadline) -> Iterator[Ints]:
    shortfall = np.zeros(len(mean))
    failures = 0
    while failures < _MOST_FAILURES:
        counts = lawful.near(mean + shortfall)
        if counts is None:
            failures += 1
            shortfall = shortfall * 0.75 + mean / 8  # ask for less, and for something else
        else:
            failures = 0
            shortfall += mean - counts
            yield counts
        if deadline.passed:
            return


def _balanced(offsets: Floats, chances: Floats, deadline: Deadline) -> Floats | None:
    """Chances near these under which the `offsets` cancel, by Newton's method on the relative entropy."""
    for _ in range(_MOST_NEWTON_STEPS):
        miss = chances @ offsets
        if np.abs(miss).max() < _EXACT:
            return chances
        if deadline.passed:
            break
        scaled = offsets * np.sqrt(chances)[:, None]
        step = -offsets @ np.linalg.solve(scaled.T @ scaled + _RIDGE * np.eye(len(miss)), miss)
        if chances @ step < -0.95:  # it would take all the chance away
            break
        # A step that leaves every chance positive ends the miss at once. Any other is damped.
        factors = 1 + step if step.min() > -0.9 else np.exp(step / max(1, step.max()))
        chances = chances * factors / (chances @ factors)
    return None
