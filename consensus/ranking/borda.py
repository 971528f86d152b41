"""The Borda count."""

from consensus.profile import RankedProfile
from consensus.profile.points import borda_points
from consensus.ranking.tiers import ranking_by_level
from consensus.request import Request, RuleSettings
from consensus.results import Ranking


def borda(profile: RankedProfile, request: Request[RuleSettings]) -> Ranking:
    """One point for each candidate ranked below, and half for each one tied or not compared.

    It builds no pairwise matrix, so it takes any number of candidates.

    >>> cs.borda(RankedProfile.from_orders([["Ash", "Elm", "Fir"], ["Elm", "Fir", "Ash"]])).scores
    {'Ash': 2, 'Elm': 3, 'Fir': 1}
    """
    points = borda_points(profile)
    return ranking_by_level(profile, request, points.totals, points.by_name(profile))
