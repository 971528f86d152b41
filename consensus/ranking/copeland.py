"""Copeland's rule."""

from consensus._numbers import ratio
from consensus.profile import Profile, RankedProfile
from consensus.ranking.tiers import ranking_by_level
from consensus.results import Ranking
from consensus.ties import TieBreak


def copeland(
    profile: Profile, *, tie_break: TieBreak = "order", all_tied: bool = False, top: int | None = None
) -> Ranking:
    """One point for each rival beaten head to head, and half for each draw.

    >>> copeland(RankedProfile.from_orders([["Ash", "Elm", "Fir"], ["Elm", "Ash", "Fir"]])).tiers
    (('Ash', 'Elm'), ('Fir',))
    """
    profile = RankedProfile.required(profile, "copeland")
    beats = profile.pair_counts > profile.pair_counts.T
    half_points = beats.sum(axis=1) - beats.sum(axis=0) + len(beats) - 1
    scores = {
        name: ratio(half, 2) for name, half in zip(profile.candidates, half_points.tolist(), strict=True)
    }
    return ranking_by_level("copeland", profile, half_points, tie_break, all_tied, top, scores)
