"""The plurality ranking."""

from consensus.core.ties import TieBreak
from consensus.profile import Input, RankedProfile
from consensus.profile.points import first_places
from consensus.ranking.tiers import ranking_by_level
from consensus.results import Ranking


def plurality(
    profile: Input, *, tie_break: TieBreak = "order", all_tied: bool = False, top: int | None = None
) -> Ranking:
    """One point for each first place. Equal first choices share it.

    >>> plurality(RankedProfile.from_orders([["Elm", "Ash"], [{"Ash", "Elm"}]])).scores
    {'Ash': Fraction(1, 2), 'Elm': Fraction(3, 2)}
    """
    profile = RankedProfile.required(profile, "plurality")
    points = first_places(profile)
    return ranking_by_level(
        "plurality", profile, points.totals, tie_break, all_tied, top, points.by_name(profile)
    )
