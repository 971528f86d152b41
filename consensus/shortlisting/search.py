"""The best list under quotas that overlap.

A beam search gives a first list. The linear program gives a bound, and prices that say how much of it each
count would give up. Integer programs then take ever wider regions, until all outside gives up too much.
"""

from fractions import Fraction

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.numbers import Ints
from consensus.shortlisting.beam import beam_search
from consensus.shortlisting.contenders import Contenders, Region
from consensus.shortlisting.program import Optimum, solve

_RADIUS = 3  # the optimum is seldom further than this from the beam's list
_WIDENING = 8
_TOLERANCE = 1e-10  # of the range of the scores: values this close are equal
_WHOLE = 1e-6  # the solver's own tolerance


class Search:
    """`best` is the best lawful list so far, and no list is worth more than `bound`."""

    def __init__(self, contenders: Contenders, deadline: Deadline, best: Ints | None = None) -> None:
        self._contenders, self._deadline, points = contenders, deadline, contenders.points
        self._tolerance = _TOLERANCE * np.ptp(points) + 16 * np.spacing(np.abs(points).max() * contenders.k)
        self._relaxed: Optimum | None = None
        self.best, self.bound = best, contenders.value(np.arange(contenders.k) if best is None else best)

    @property
    def gap(self) -> float:
        gap = self.bound - self._value
        return gap if gap > self._tolerance else 0.0

    @property
    def _value(self) -> float:
        return -np.inf if self.best is None else self._contenders.value(self.best)

    def run(self, *, any_list: bool = False) -> Ints | None:
        """None if it is proven that no list is lawful."""
        # Otherwise the program is tiny, and sooner solved.
        if len(self._contenders.lengths) > 1 or any(each.scale > 1 for each in self._contenders.bounds):
            self.best = beam_search(self._contenders, self._deadline)
        try:
            if self._goes_on(any_list) and (relaxed := self._relax()):
                self._close(relaxed, any_list)
        except OutOfTimeError:
            if self.best is None:
                raise
        return self.best

    def equal_to(self, listed: Ints) -> tuple[Ints | None, bool]:
        """Another list that is as good as a best one, and whether it is certain that there is none."""
        contenders, enough = self._contenders, self._value - self._tolerance
        try:
            relaxed = self._relaxed or self._relax()
            assert relaxed, "a lawful list is known"
            region = contenders.within(
                relaxed.bound - enough, relaxed.prices, contenders.counts(listed), 2 * _RADIUS
            )
            found = solve(contenders, region, self._deadline, whole=True, another=True)
        except OutOfTimeError:
            return None, False
        if found is None or found.bound < enough:
            return None, True
        other = contenders.listed(_rounded(found))
        return other if contenders.value(other) >= enough and (other != listed).any() else None, False

    def _goes_on(self, any_list: bool) -> bool:
        if self.best is None:
            return True
        return (
            not any_list
            and self.gap > 0
            and self._deadline.allows_more("Searching", Fraction(self._value), Fraction(self.bound))
        )

    def _relax(self) -> Optimum | None:
        """Solve the linear program, each time around its last optimum, until that stays near."""
        contenders = self._contenders
        centre = contenders.counts(np.arange(contenders.k) if self.best is None else self.best)
        region = Region(centre, _RADIUS, np.zeros_like(centre), contenders.ceilings)
        while found := solve(contenders, region, self._deadline, whole=False):
            self._relaxed, self.bound = found, min(self.bound, found.bound)
            self._offer(found)
            if not self.gap or np.abs(found.counts - region.centre).max() <= region.radius:
                break
            region = region._replace(centre=_rounded(found), radius=region.radius + 1 + region.radius // 2)
        return found

    def _close(self, relaxed: Optimum, any_list: bool) -> None:
        contenders, centre, radius = self._contenders, _rounded(relaxed), 2 * _RADIUS
        regret = (float(np.ptp(contenders.points)) or 1) / len(contenders.points)
        while self._goes_on(any_list):
            regret = min(regret, relaxed.bound - self._value)
            region = contenders.within(regret + self._tolerance, relaxed.prices, centre, radius)
            is_all = not region.low.any() and (region.high == contenders.ceilings).all()
            if found := solve(contenders, region, self._deadline, whole=True):
                self._offer(found)
                centre, radius = _rounded(found), 2 * radius
            elif is_all:
                return
            outside = -np.inf if is_all else relaxed.bound - regret
            self.bound = min(self.bound, max(outside, found.bound if found else -np.inf))
            regret *= _WIDENING

    def _offer(self, found: Optimum) -> None:
        if np.abs(found.counts - _rounded(found)).max() <= _WHOLE:
            listed = self._contenders.listed(_rounded(found))
            if self._contenders.value(listed) > self._value and self._contenders.is_lawful(listed):
                self.best = listed


def _rounded(found: Optimum) -> Ints:
    counts: Ints = np.rint(found.counts).astype(np.int64)
    return counts
