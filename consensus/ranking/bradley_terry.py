"""Strengths of greatest likelihood (after Bradley and Terry), by Newton's method."""

import math

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints
from consensus.profile import RankedProfile
from consensus.ranking.conjugate import solved
from consensus.ranking.estimates import ranking_by_estimate
from consensus.ranking.games import Games
from consensus.request import Request, RuleSettings
from consensus.results import Ranking
from consensus.results.estimate import Estimate

_MOST_PLAYED = 1e9  # by one pair; beside more, a float cannot hold the draws with the fixed opponent
_MOST_INVERTED = 200  # candidates
_LAST_STEP = 1e-6  # Newton's method squares the error, so what is left is far below a tie


def bradley_terry(profile: RankedProfile, request: Request[RuleSettings]) -> Ranking:
    """The strengths s that best explain the games, where a beats b with chance 1/(1 + e^(s_b − s_a)).

    Each pair that a voter compares is a game, and equal ranks are half a win each. Everyone also has one
    draw with a fixed opponent of strength 0, so even the unbeaten have a finite strength.

    >>> games = RankedProfile.from_orders({("Ash", "Elm"): 9, ("Elm", "Ash"): 1})
    >>> {name: round(strength, 2) for name, strength in cs.bradley_terry(games).scores.items()}
    {'Ash': 0.98, 'Elm': -0.98}
    """
    estimate = Estimate(strengths_of(Games.of(profile), len(profile.candidates)), "strength")
    return ranking_by_estimate(profile, request, estimate)


def strengths_of(games: Games, size: int) -> Floats:
    """A step that changes some pair's odds by δ is cut to log(1 + δ), which always gains (after Bach)."""
    first, second, played, won = games
    shrink = _MOST_PLAYED / max(_MOST_PLAYED, played.max(initial=0))
    played, won = played * shrink, won * shrink
    strengths, gaps = np.zeros(size), np.zeros(len(first))
    while True:
        wins, losses = _chance(gaps), _chance(-gaps)
        surprises, versus_fixed = won * losses - (played - won) * wins, _chance(strengths)
        gradient = 0.5 - versus_fixed
        gradient += np.bincount(first, surprises, size) - np.bincount(second, surprises, size)
        step = _newton_step(games, played * wins * losses, versus_fixed * _chance(-strengths), gradient)
        changes = step[first] - step[second]
        longest = max(np.abs(changes).max(initial=0), np.abs(step).max())
        if longest < _LAST_STEP:
            return strengths + step
        strengths += step * (math.log1p(longest) / longest)
        gaps = strengths[first] - strengths[second]


def _chance(gaps: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-gaps.clip(-700, 700)))
    return chances


def _newton_step(games: Games, links: Floats, anchors: Floats, gradient: Floats) -> Floats:
    """The Hessian is the Laplacian of the pairs, with the weights `links`, plus the diagonal `anchors`."""
    first, second, size = games.first, games.second, len(anchors)
    diagonal = anchors + np.bincount(first, links, size) + np.bincount(second, links, size)
    if size <= _MOST_INVERTED:
        upper = np.bincount(first * size + second, links, size * size).reshape(size, size)
        hessian = np.diag(diagonal) - upper - upper.T
        return np.linalg.solve(hessian, gradient).astype(float, copy=False)

    def times(vector: Floats) -> Floats:
        product = anchors * vector
        _add_flows(first, second, links, vector, product)
        return product

    # Far from the answer, a rough direction does as well as an exact one.
    accuracy = float(np.clip(np.abs(gradient / diagonal).max(), 1e-7, 0.03))
    return solved(times, diagonal, gradient, accuracy)


@kernel(steps=lambda first, *_: 4 * len(first))
def _add_flows(first: Ints, second: Ints, links: Floats, vector: Floats, product: Floats) -> None:
    """Add to `product` the Laplacian of the pairs, with the weights `links`, times `vector`."""
    for pair in range(len(links)):
        flow = links[pair] * (vector[first[pair]] - vector[second[pair]])
        product[first[pair]] += flow
        product[second[pair]] -= flow
