"""The plurality ranking."""

from consensus.profile import RankedProfile
from consensus.profile.points import first_places
from consensus.ranking.tiers import ranking_by_level
from consensus.request import Request, RuleSettings
from consensus.results import Ranking


def plurality(profile: RankedProfile, request: Request[RuleSettings]) -> Ranking:
    """One point for each first place. Equal first choices share it.

    >>> cs.plurality(RankedProfile.from_orders([["Elm", "Ash"], [{"Ash", "Elm"}]])).scores
    {'Ash': Fraction(1, 2), 'Elm': Fraction(3, 2)}
    """
    points = first_places(profile)
    return ranking_by_level(profile, request, points.totals, points.by_name(profile))
