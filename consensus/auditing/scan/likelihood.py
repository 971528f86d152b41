"""Each cell's log-likelihood ratio, if the true odds are q times the predicted ones.

With t = ln q, a cell's term is observed·t − K(t), where K(t) = Σ ln(1 − p + q·p) over its people. K is
convex, and does not depend on the outcomes, so all the draws share it.
"""

import math
from collections.abc import Sequence

import numpy as np

from consensus.auditing.spread import Spread
from consensus.core.numbers import Flags, Floats

_BIN = 0.2  # in log odds. Merging such a bin at its mean changes its variance by under 0.1%
_CERTAIN = 30  # log odds at which a chance is 0 or 1 to within 1e-13
_MOST_LOG_Q = 700  # beyond this, q is not a float
_MOST_STEPS = 100


class Likelihood:
    """Some cells, whose scores are chances strictly between 0 and 1."""

    def __init__(self, spreads: Sequence[Spread]) -> None:
        self._spreads = spreads
        self._chances = np.concatenate([spread.scores for spread in spreads])
        self._people = np.concatenate([spread.people for spread in spreads])
        self._starts = np.cumsum([0, *(len(spread.scores) for spread in spreads[:-1])])
        self._others, self._predicted = 1 - self._chances, self._people * self._chances
        self.predicted = np.add.reduceat(self._predicted, self._starts)
        self.sizes = np.add.reduceat(self._people, self._starts)
        self.observed = np.array([spread.positives.sum() for spread in spreads])

    def only(self, cells: Flags) -> "Likelihood":
        return Likelihood([self._spreads[cell] for cell in np.flatnonzero(cells).tolist()])

    def coarsened(self) -> "Likelihood":
        """With near chances merged, for the search and the draws. No reported figure comes from it."""
        return Likelihood([each.binned(np.floor(_log_odds(each.scores) / _BIN)) for each in self._spreads])

    @property
    def reach(self) -> float:
        """A size of ln q beyond which no term can rise further."""
        extremes = np.array([self._chances.min(), self._chances.max()])
        return min(_MOST_LOG_Q, _CERTAIN + float(np.abs(_log_odds(extremes)).max()))

    def cumulants(self, log_q: float) -> Floats:
        """K, by cell."""
        return self._by_cell(np.log(self._scales(log_q)))

    def tangents(self, log_q: float) -> tuple[Floats, Floats]:
        """Each cell's term, and its slope: the observed less those who are expected at this q."""
        scales = self._scales(log_q)
        expected = math.exp(log_q) * np.add.reduceat(self._predicted / scales, self._starts)
        cumulants = self._by_cell(np.log(scales, out=scales))
        return self.observed * log_q - cumulants, self.observed - expected

    def peak(self, sign: int) -> tuple[float, float]:
        """The greatest ratio of all the cells together over the ln q of this sign, and that ln q."""
        observed = float(self.observed.sum())
        if sign * (observed - self.predicted.sum()) <= 0:
            return 0.0, 0.0
        if observed == (self.sizes.sum() if sign > 0 else 0):
            surprises = np.log(self._chances) if sign > 0 else np.log1p(-self._chances)
            return -float(self._by_cell(surprises).sum()), sign * math.inf
        log_q = self._solved(observed, *sorted((0.0, sign * self.reach)))
        return observed * log_q - float(self.cumulants(log_q).sum()), log_q

    def drawn(self, samples: int, rng: np.random.Generator) -> Floats:
        """Samples × cells: the positives, drawn from the scores. A part of a person counts in proportion."""
        draws = np.empty((samples, len(self._spreads)))
        for cell, (chances, people, _) in enumerate(self._spreads):
            trials = np.ceil(people).astype(np.int64)
            successes = rng.binomial(trials[:, None], chances[:, None], (len(trials), samples))
            draws[:, cell] = (successes * (people / trials)[:, None]).sum(axis=0)
        return draws

    def _solved(self, observed: float, low: float, high: float) -> float:
        """The ln q at which so many are expected: Newton's steps, and bisection where one overshoots."""
        log_q = 0.0
        for _ in range(_MOST_STEPS):
            chances = math.exp(log_q) * self._chances / self._scales(log_q)
            excess = float(self._by_cell(chances).sum()) - observed
            slope = float(self._by_cell(chances * (1 - chances)).sum())
            if abs(excess) <= 1e-12 * slope or high - low <= 1e-12:
                break
            low, high = (low, log_q) if excess > 0 else (log_q, high)
            guess = log_q - excess / slope if slope else math.nan
            log_q = guess if low < guess < high else (low + high) / 2
        return log_q

    def _scales(self, log_q: float) -> Floats:
        scales = math.exp(log_q) * self._chances
        scales += self._others
        return scales

    def _by_cell(self, values: Floats) -> Floats:
        return np.add.reduceat(self._people * values, self._starts)


def _log_odds(chances: Floats) -> Floats:
    log_odds: Floats = np.log(chances / (1 - chances))
    return log_odds
