"""From a float for each candidate to a ranking, in which near-equal estimates are a tie."""

import dataclasses

import numpy as np

from consensus.core.numbers import Floats, Ints
from consensus.profile import Preferences
from consensus.ranking.tiers import ranking_by_level
from consensus.request import Request, RuleSettings
from consensus.results import Deferred, Ranking
from consensus.results.estimate import Estimate

TIED_WITHIN = 1e-9
_USUAL_SIZES = (1.0, 1000.0)  # of scores; outside them, what counts as a tie is in proportion


def ranking_by_estimate(
    profile: Preferences, request: Request[RuleSettings], estimate: Estimate, size: float = 1.0
) -> Ranking:
    """The best estimate first, and last those who have none. `size` is that of the numbers behind them."""
    tolerance = TIED_WITHIN * size / float(np.clip(size, *_USUAL_SIZES))
    levels, merits = _levelled(estimate.merits, tolerance)
    estimate = dataclasses.replace(estimate, values=estimate.sign * merits + 0.0)  # never -0.0
    ranking = ranking_by_level(profile, request, levels)
    scores = Deferred(lambda: estimate.by_name(profile.candidates))
    return dataclasses.replace(ranking, scores=scores, estimate=estimate)


def _levelled(merits: Floats, tolerance: float) -> tuple[Ints, Floats]:
    """A level for each, and the one value that stands for it. Neighbours within `tolerance` share one."""
    known = np.flatnonzero(~np.isnan(merits))
    rising = known[np.argsort(merits[known])]
    opens = np.diff(merits[rising], prepend=-np.inf) > tolerance
    levels = np.zeros(len(merits), np.int64)
    levels[rising] = np.cumsum(opens)
    return levels, np.r_[np.nan, merits[rising[opens]]][levels]
