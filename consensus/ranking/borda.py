"""The Borda count."""

from consensus.core.ties import TieBreak
from consensus.profile import Input, RankedProfile
from consensus.profile.points import borda_points
from consensus.ranking.tiers import ranking_by_level
from consensus.results import Ranking


def borda(
    profile: Input, *, tie_break: TieBreak = "order", all_tied: bool = False, top: int | None = None
) -> Ranking:
    """One point for each candidate ranked below, and half for each one tied or not compared.

    It builds no pairwise matrix, so it takes any number of candidates.

    >>> borda(RankedProfile.from_orders([["Ash", "Elm", "Fir"], ["Elm", "Fir", "Ash"]])).scores
    {'Ash': 2, 'Elm': 3, 'Fir': 1}
    """
    profile = RankedProfile.required(profile, "borda")
    points = borda_points(profile)
    return ranking_by_level(
        "borda", profile, points.totals, tie_break, all_tied, top, points.by_name(profile)
    )
