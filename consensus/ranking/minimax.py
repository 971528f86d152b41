"""The minimax rule of Simpson and Kramer."""

import numpy as np

from consensus.core.ties import TieBreak
from consensus.profile import Input, Preferences
from consensus.profile.points import Points
from consensus.ranking.tiers import ranking_by_level
from consensus.results import Ranking


def minimax(
    profile: Input, *, tie_break: TieBreak = "order", all_tied: bool = False, top: int | None = None
) -> Ranking:
    """A candidate's score is their worst margin against any rival, so the mildest worst defeat wins.

    >>> minimax(RankedProfile.from_orders({(0, 1, 2): 4, (1, 2, 0): 3, (2, 0, 1): 2})).scores
    {'0': -1, '1': -3, '2': -5}
    """
    profile = Preferences.required(profile, "minimax")
    margins = profile.pair_counts - profile.pair_counts.T
    np.fill_diagonal(margins, margins.max())
    worst = Points(margins.min(axis=1), profile.scale)
    return ranking_by_level(
        "minimax", profile, worst.totals, tie_break, all_tied, top, worst.by_name(profile)
    )
