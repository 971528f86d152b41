"""Improving one attribute at a time, for many outcomes and starts at once.

With q and the other attributes fixed, each value of an attribute adds a term of its own, so the best set is
plain to see. A step finds that set for each q on a grid, and keeps the best of them.
"""

import math

import numpy as np

from consensus.auditing.scan.likelihood import Likelihood
from consensus.auditing.scan.subgroups import Kept, Space
from consensus.core.numbers import Floats, Ints
from consensus.core.partition import members_of

_SPACING = 1.4  # between neighbouring ln q, which loses at most 3% of a ratio
_MOST_ENTRIES = 2**20  # of the arrays of one batch
_GAIN = 1e-9  # less than this is rounding


class Ascent:
    def __init__(self, space: Space, likelihood: Likelihood, sign: int) -> None:
        self._space = space
        least = 1 / math.sqrt(1 + likelihood.sizes.sum())  # no subgroup can show a smaller ln q
        steps = math.ceil(math.log(likelihood.reach / least, _SPACING))
        self._grid = sign * np.geomspace(least, likelihood.reach, steps)
        self._cumulants = np.stack([likelihood.cumulants(log_q) for log_q in self._grid], axis=1)
        self._cells_by_value = list(map(members_of, space.cells))

    def best(self, observed: Floats, starts: int, rng: np.random.Generator) -> Kept:
        """The best subgroup found for one outcome, which has each cell's positives."""
        scores, kept = self._climbed(observed[None], starts, rng)
        if scores.max() <= _GAIN:
            return self._space.everyone
        return [flags[scores.argmax()] for flags in kept]

    def scores(self, outcomes: Floats, starts: int, rng: np.random.Generator) -> Floats:
        """The best score found for each outcome."""
        width = max(outcomes.shape[1], max(self._space.shape) * len(self._grid))
        batches = np.array_split(
            outcomes, min(len(outcomes), 1 + len(outcomes) * starts * width // _MOST_ENTRIES)
        )
        scores = np.concatenate([self._climbed(batch, starts, rng)[0] for batch in batches])
        best: Floats = scores.reshape(-1, starts).max(axis=1, initial=0)
        return best

    def _climbed(self, outcomes: Floats, starts: int, rng: np.random.Generator) -> tuple[Floats, Kept]:
        """A local optimum for each start of each outcome. A climb ends when no attribute improves it."""
        kept, observed = self._starts(outcomes, starts, rng), np.repeat(outcomes, starts, axis=0)
        attributes = len(kept)
        scores = np.full(len(observed), -np.inf)
        settled = np.zeros(len(observed), np.int64)  # the attributes in a row that are at their best
        attribute = 0
        while len(rows := np.flatnonzero(settled < attributes)):
            others = [flags[rows] for flags in kept]
            terms = self._terms(observed[rows], others, attribute)
            at_best_q = terms[:, np.arange(len(rows)), self._space.most(terms).argmax(axis=1)]
            others[attribute] = self._space.best_set(at_best_q)
            found = (at_best_q.T * others[attribute]).sum(axis=1) - sum(map(self._space.costs, others))
            better = found > scores[rows] + _GAIN * (1 + np.abs(found))
            kept[attribute][rows[better]] = others[attribute][better]
            scores[rows[better]] = found[better]
            settled[rows] = np.where(better, 1, settled[rows] + 1)
            attribute = (attribute + 1) % attributes
        return scores, kept

    def _terms(self, observed: Floats, kept: Kept, attribute: int) -> Floats:
        """Values × climbs × grid: the term of each value's cells, among those that the others keep."""
        inside = self._space.inside(kept, ignoring=attribute)
        terms = np.empty((self._space.shape[attribute], len(observed), len(self._grid)))
        for value, cells in enumerate(self._cells_by_value[attribute]):
            counted = inside.take(cells, axis=1).astype(np.float64)
            positives = np.einsum("ij,ij->i", counted, observed.take(cells, axis=1))
            terms[value] = positives[:, None] * self._grid - counted @ self._cumulants[cells]
        return terms

    def _starts(self, outcomes: Floats, starts: int, rng: np.random.Generator) -> Kept:
        """For each outcome: everyone, its most striking cell, and then subgroups at random."""
        kept = [rng.random((len(outcomes), starts, size)) < 0.5 for size in self._space.shape]
        striking = self._most_striking(outcomes)
        for flags, values in zip(kept, self._space.cells, strict=True):
            flags |= ~flags.any(axis=-1, keepdims=True)
            flags[:, 0] = True
            flags[:, 1] = np.arange(flags.shape[-1]) == values[striking, None]
        return [flags.reshape(-1, flags.shape[-1]) for flags in kept]

    def _most_striking(self, outcomes: Floats) -> Ints:
        best = np.zeros(outcomes.shape)
        for log_q, cumulants in zip(self._grid[::2], self._cumulants.T[::2], strict=True):
            np.maximum(best, outcomes * log_q - cumulants, out=best)
        cells: Ints = best.argmax(axis=1)
        return cells
