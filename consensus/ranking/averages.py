"""Rules that average each candidate's scores, as they are or after rescaling each judge's."""

import numpy as np

from consensus.core.numbers import Floats, Ints, exact_type
from consensus.profile.sheet import ScoreSheet
from consensus.ranking.estimates import ranking_by_estimate
from consensus.request import Request, RuleSettings
from consensus.results import Ranking
from consensus.results.estimate import Estimate


def mean(sheet: ScoreSheet, request: Request[RuleSettings]) -> Ranking:
    """The mean of each candidate's scores. A gap is left out, and is never a 0.

    >>> cs.mean(cs.ScoreSheet.from_scores([{"Ash": 6, "Elm": 9}, {"Ash": 9}])).scores
    {'Ash': 7.5, 'Elm': 9.0}
    """
    estimate = Estimate(sheet.mean_of(sheet.sign * sheet.merits), "score", sheet.sign)
    return ranking_by_estimate(sheet, request, estimate, sheet.largest)


def median(sheet: ScoreSheet, request: Request[RuleSettings]) -> Ranking:
    """The middle one of each candidate's scores, or the mean of the middle two.

    >>> cs.median(cs.ScoreSheet.from_scores([[1, 5], [8, 6], [9, None]], candidates=["Ash", "Elm"])).scores
    {'Ash': 8.0, 'Elm': 5.5}
    """
    judges, candidates, _ = sheet.scoring
    order = np.lexsort((sheet.merits, candidates))
    merits = sheet.merits[order]
    dtype = exact_type(2 * sheet.total * len(sheet.candidates))
    passed = 2 * np.cumsum(sheet.judge_counts.astype(dtype)[judges[order]])  # doubled, to keep halves whole
    totals = sheet.review_counts.astype(dtype)
    rated = np.flatnonzero(totals)
    middles = (2 * np.cumsum(totals) - totals)[rated]
    lower, upper = np.searchsorted(passed, middles, "left"), np.searchsorted(passed, middles, "right")
    medians = np.full(len(totals), np.nan)
    medians[rated] = (merits[lower] + merits[upper]) / 2
    estimate = Estimate(sheet.sign * medians, "score", sheet.sign)
    return ranking_by_estimate(sheet, request, estimate, sheet.largest)


def z_mean(sheet: ScoreSheet, request: Request[RuleSettings]) -> Ranking:
    """The mean after each judge's scores are standardised. A judge whose scores are all equal gives 0s.

    >>> cs.z_mean(cs.ScoreSheet.from_scores([{"Ash": 1, "Elm": 2}, {"Ash": 50, "Fir": 10}])).scores
    {'Ash': 0.0, 'Elm': 1.0, 'Fir': -1.0}
    """
    judges = sheet.scoring.judges
    shares = stretched(judges, sheet.merits)  # which standardise alike, and whose squares cannot underflow
    sizes = np.bincount(judges)[judges]
    centred = shares - np.bincount(judges, shares)[judges] / sizes
    deviations = np.sqrt(np.bincount(judges, centred**2)[judges] / sizes)
    standard = np.divide(centred, deviations, out=np.zeros(len(judges)), where=deviations > 0)
    return ranking_by_estimate(sheet, request, Estimate(sheet.mean_of(standard), "points"))


def combsum(sheet: ScoreSheet, request: Request[RuleSettings]) -> Ranking:
    """The sum of scores, after each judge's are stretched to run from 0 to 1 (after Fox and Shaw).

    >>> cs.combsum(cs.ScoreSheet.from_scores([{"Ash": 1, "Elm": 3, "Fir": 2}, {"Fir": 40}])).scores
    {'Ash': 0.0, 'Elm': 1.0, 'Fir': 1.5}
    """
    return _combined(sheet, request, power=1)


def combmnz(sheet: ScoreSheet, request: Request[RuleSettings]) -> Ranking:
    """CombSUM, times the number of judges who list the candidate (after Fox and Shaw).

    >>> cs.combmnz(cs.ScoreSheet.from_scores([{"Ash": 1, "Elm": 3, "Fir": 2}, {"Fir": 40}])).scores
    {'Ash': 0.0, 'Elm': 1.0, 'Fir': 3.0}
    """
    return _combined(sheet, request, power=2)


def stretched(judges: Ints, merits: Floats) -> Floats:
    """Each judge's scores, running from 0 to 1; or all 1, if they are equal."""
    size = int(judges.max(initial=-1)) + 1
    lowest, highest = np.full(size, np.inf), np.full(size, -np.inf)
    np.minimum.at(lowest, judges, merits)
    np.maximum.at(highest, judges, merits)
    spans = highest[judges] - lowest[judges]
    shares: Floats = np.divide(merits - lowest[judges], spans, out=np.ones(len(judges)), where=spans > 0)
    return shares


def _combined(sheet: ScoreSheet, request: Request[RuleSettings], power: int) -> Ranking:
    """The mean stretched score, times a power of the judges' weight."""
    factors = sheet.review_weights**power
    totals = sheet.mean_of(stretched(sheet.scoring.judges, sheet.merits)) * factors
    return ranking_by_estimate(sheet, request, Estimate(totals, "points"), float(factors.max()))
