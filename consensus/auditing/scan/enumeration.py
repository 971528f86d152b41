"""The best of all subgroups, by branch and bound on q.

At a fixed q, every set of values of all attributes but the widest is tried, and the widest one's best set
follows. Each cell's term is concave in ln q, so it lies under its tangent. The best sum of tangents is
convex, so over an interval it is greatest at an end. That bounds the interval; one that might still hold a
better subgroup is split.
"""

import math
from functools import cached_property

import numpy as np

from consensus.auditing.scan.likelihood import Likelihood
from consensus.auditing.scan.subgroups import Kept, Space
from consensus.core.numbers import Flags, Floats

_MOST_SUMS = 1_000_000  # at one q
_PRECISION = 1e-9  # of the score, and for each thousand people, since the sums are rounded


class Enumeration:
    def __init__(self, space: Space, likelihood: Likelihood, sign: int) -> None:
        self._space, self._likelihood, self._sign = space, likelihood, sign
        self._widest = int(np.argmax(space.shape))
        self._others = [attribute for attribute in range(len(space.shape)) if attribute != self._widest]

    @property
    def is_cheap(self) -> bool:
        shape = self._space.shape
        return shape[self._widest] * math.prod(2 ** shape[each] - 1 for each in self._others) <= _MOST_SUMS

    def best(self, start: Kept) -> Kept:
        """`start`, unless a subgroup scores more."""
        likelihood, best, record = self._likelihood, start, self._score(start)
        rounding = _PRECISION * (1 + likelihood.sizes.sum() / 1000)
        intervals = [(0.0, self._sign * likelihood.reach)]
        while intervals:
            near, far = intervals.pop()
            log_q = (near + far) / 2
            terms, slopes = likelihood.tangents(log_q)
            rise = slopes * (far - log_q)
            to_beat = record * (1 + _PRECISION) + rounding
            if max(self._at(terms + rise)[0], self._at(terms - rise)[0]) <= to_beat:
                continue
            score, kept = self._at(terms)
            if score > to_beat:
                best, record = kept, max(score, self._score(kept))
            intervals += [(log_q, far), (near, log_q)]
        return best

    def _score(self, kept: Kept) -> float:
        ratio, _ = self._likelihood.only(self._space.inside(kept)).peak(self._sign)
        return ratio - self._space.cost(kept)

    def _at(self, terms: Floats) -> tuple[float, Kept]:
        """The best score when each cell has this term, and the subgroup that has it."""
        space = self._space
        sums = np.zeros(space.shape)
        sums[tuple(space.cells)] = terms
        sums = np.moveaxis(sums, self._widest, 0)
        for sets in self._sets:  # each turns the next axis of values into a last axis of sets
            sums = np.tensordot(sums, sets, axes=(1, 1))
        scores = space.most(sums) - self._costs
        chosen = np.unravel_index(scores.argmax(), np.shape(scores))
        kept = [sets[number] for sets, number in zip(self._sets, chosen, strict=True)]
        kept.insert(self._widest, space.best_set(np.moveaxis(sums, 0, -1)[chosen]))
        return float(scores[chosen]), kept

    @cached_property
    def _sets(self) -> list[Flags]:
        """For each attribute but the widest, every set of values that is not empty, the whole one first."""
        sizes = [self._space.shape[attribute] for attribute in self._others]
        return [(np.arange(2**size - 1, 0, -1)[:, None] >> np.arange(size)) % 2 == 1 for size in sizes]

    @cached_property
    def _costs(self) -> Floats:
        costs = np.zeros(())
        for sets in self._sets:
            costs = np.add.outer(costs, self._space.costs(sets))
        return costs
