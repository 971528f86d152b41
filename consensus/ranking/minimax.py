"""The minimax rule of Simpson and Kramer."""

import numpy as np

from consensus.core.numbers import Ints
from consensus.profile import Preferences
from consensus.profile.points import Points
from consensus.ranking.tiers import ranking_by_level
from consensus.request import Request, RuleSettings
from consensus.results import Ranking


def minimax(profile: Preferences, request: Request[RuleSettings]) -> Ranking:
    """A candidate's score is their worst margin against any rival, so the mildest worst defeat wins.

    >>> cs.minimax(RankedProfile.from_orders({(0, 1, 2): 4, (1, 2, 0): 3, (2, 0, 1): 2})).scores
    {'0': -1, '1': -3, '2': -5}
    """
    worst = Points(worst_margins(profile.pair_counts), profile.scale)
    return ranking_by_level(profile, request, worst.totals, worst.by_name(profile))


def worst_margins(pairs: Ints) -> Ints:
    """Each candidate's, from a pairwise matrix or a stack of them."""
    margins = pairs - pairs.swapaxes(-1, -2)
    everyone = np.arange(pairs.shape[-1])
    margins[..., everyone, everyone] = margins.max()  # no one is their own rival
    worst: Ints = margins.min(axis=-1)
    return worst
