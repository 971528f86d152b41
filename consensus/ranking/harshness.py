"""The mean score with each judge's harshness removed: an additive model, fitted by least squares.

A score is a candidate's quality q plus a judge's offset b. The fit minimises Σ(score − q − b)² + Σb². The
last sum counts as one more score from each judge that was just right, so the answer always exists, and a
judge with few scores is corrected only a little. Each q is the mean of score − b, which leaves a system
in the offsets alone.
"""

from functools import cached_property

import numpy as np

from consensus.core.errors import InputError
from consensus.core.numbers import Floats
from consensus.profile.sheet import ScoreSheet
from consensus.ranking.conjugate import solved
from consensus.ranking.estimates import ranking_by_estimate
from consensus.request import Request, RuleSettings
from consensus.results import Ranking
from consensus.results.estimate import Estimate

_ACCURACY, _ROUGHLY = 1e-14, 1e-4  # of the fit; of a random draw
_MOST_INVERTED = 300  # judges, whose system is inverted once for all the draws
_PROBES = 20  # for the trace of a larger one's inverse, which they give to about one part in a hundred


def adjusted_mean(sheet: ScoreSheet, request: Request[RuleSettings]) -> Ranking:
    """The mean of each candidate's scores, after each judge's harshness is removed.

    Harshness is estimated from the candidates whom judges share.

    >>> sheet = cs.ScoreSheet.from_scores([{"Ash": 9, "Elm": 8}, {"Elm": 3, "Fir": 7}])
    >>> cs.mean(sheet).ranking, cs.adjusted_mean(sheet).ranking
    (('Ash', 'Fir', 'Elm'), ('Fir', 'Ash', 'Elm'))
    """
    return ranking_by_estimate(sheet, request, AdditiveModel(sheet).estimate, sheet.largest)


class AdditiveModel:
    def __init__(self, sheet: ScoreSheet) -> None:
        self._sheet = sheet
        self._judges, self._candidates, _ = sheet.scoring
        self._sizes = np.bincount(self._judges, minlength=len(sheet.signs))
        self._weights: Floats = np.where(self._sizes > 0, sheet.judge_weights, 1.0)
        self._diagonal: Floats = self._weights * (self._sizes + 1)
        self._offsets = solved(self._times, self._diagonal, self._pull(sheet.merits), _ACCURACY)
        self._qualities = sheet.mean_of(sheet.merits - self._offsets[self._judges])

    @property
    def estimate(self) -> Estimate:
        sign, harshness = self._sheet.sign, np.sort(-self._offsets[self._sizes > 0])
        return Estimate(sign * self._qualities, "score", sign, harshness)

    @cached_property
    def noise(self) -> float:
        """The deviation of one score. Its degrees of freedom are the scores less the hat matrix's trace."""
        sheet = self._sheet
        residuals = sheet.merits - self._qualities[self._candidates] - self._offsets[self._judges]
        heads = self._weights if sheet.scale == 1 and not sheet.are_stakes else np.ones(len(self._sizes))
        spare = heads @ self._sizes - np.count_nonzero(sheet.review_counts)
        if not spare:
            problem = "no candidate has two scores, so nothing shows how far the judges differ"
            raise InputError(problem, "Have some of them scored again.")
        freedom = spare - (1 - self._weights * self._variances()).sum()
        return float(np.sqrt(self._weights[self._judges] @ residuals**2 / freedom))

    def drawn(self, random: np.random.Generator) -> Estimate:
        """Qualities from their fitted normal distribution.

        Fitting pure noise gives errors with its covariance: noise² times the normal equations' inverse.
        """
        roots = np.sqrt(self._weights)
        errors = self.noise * random.standard_normal(len(self._judges)) / roots[self._judges]
        pull = self._pull(errors) + self.noise * roots * random.standard_normal(len(roots))
        qualities = self._qualities + self._sheet.mean_of(errors - self._roughly_solved(pull)[self._judges])
        return Estimate(self._sheet.sign * qualities, "score", self._sheet.sign)

    def _pull(self, scores: Floats) -> Floats:
        """By judge, the weighted sum of how far their scores are above their candidates' means."""
        above = scores - self._sheet.mean_of(scores)[self._candidates]
        pull: Floats = self._weights * np.bincount(self._judges, above, len(self._sizes))
        return pull

    def _times(self, offsets: Floats) -> Floats:
        """The matrix of the offsets' system, times a vector."""
        return self._pull(offsets[self._judges]) + self._weights * offsets

    @cached_property
    def _inverse(self) -> Floats | None:
        if len(self._sizes) > _MOST_INVERTED:
            return None
        return np.linalg.inv([self._times(row) for row in np.eye(len(self._sizes))]).astype(float)

    def _roughly_solved(self, target: Floats) -> Floats:
        if self._inverse is None:
            return solved(self._times, self._diagonal, target, _ROUGHLY)
        return self._inverse @ target

    def _variances(self) -> Floats:
        """The diagonal of the inverse or, by Hutchinson's random probes, values with about its sum."""
        if self._inverse is not None:
            return self._inverse.diagonal()
        roots = np.sqrt(self._weights)
        probes = np.random.default_rng(0).choice([-1.0, 1.0], (_PROBES, len(roots)))
        variances: Floats = np.mean([z / roots * self._roughly_solved(z * roots) for z in probes], axis=0)
        return variances
