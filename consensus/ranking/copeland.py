"""Copeland's rule."""

from fractions import Fraction

from consensus.core.numbers import Ints, Number
from consensus.profile import Preferences
from consensus.profile.pairwise import net_wins
from consensus.ranking.tiers import ranking_by_level
from consensus.request import Request, RuleSettings
from consensus.results import Ranking


def copeland(profile: Preferences, request: Request[RuleSettings]) -> Ranking:
    """One point for each rival beaten head to head, and half for each draw.

    >>> cs.copeland(RankedProfile.from_orders([["Ash", "Elm", "Fir"], ["Elm", "Ash", "Fir"]])).tiers
    (('Ash', 'Elm'), ('Fir',))
    """
    half_points = copeland_halves(profile.pair_counts)
    scores = dict(zip(profile.candidates, map(_halved, half_points.tolist()), strict=True))
    return ranking_by_level(profile, request, half_points, scores)


def copeland_halves(pairs: Ints) -> Ints:
    """Twice each candidate's score, from a pairwise matrix or a stack of them."""
    halves: Ints = net_wins(pairs > pairs.swapaxes(-1, -2)) + (pairs.shape[-1] - 1)
    return halves


def _halved(number: int) -> Number:
    return Fraction(number, 2) if number % 2 else number // 2
