"""How the top k depends on the weights of the criteria, of which only the direction matters.

After Asudeh, Jagadish, Miklau and Stoyanovich, and for the margin after Soliman and others.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.numbers import Flags, Floats, Ints
from consensus.core.options import option
from consensus.profile import Input
from consensus.profile.scored import ScoredList

_JUST_AFTER = 1e-10  # of the second criterion's share of the weight; a narrower range of weights is a tie
_HALVINGS = 100


class Contenders(NamedTuple):
    """Those whom some weights might put in the top `k`, in tie-break order. High `points` are best."""

    candidates: Ints
    points: Floats
    k: int

    @classmethod
    def of(cls, points: Floats, k: int, favoured: Ints | None) -> "Contenders":
        """Anyone who is below all of k good all-rounders on every criterion is out."""
        candidates = np.arange(len(points)) if favoured is None else favoured
        centred = points[candidates] - points.mean(axis=0)
        deviations = centred.std(axis=0)
        weakest = (centred / np.where(deviations > 0, deviations, 1)).min(axis=1)
        corner = centred[np.argpartition(-weakest, k - 1)[:k]].min(axis=0)
        stays = (centred >= corner).any(axis=1)
        return cls(candidates[stays], centred[stays], k)

    def totals(self, directions: Floats) -> Floats:
        """By direction and contender. Summed criterion by criterion, so that equal points tie exactly."""
        totals = np.zeros((*directions.shape[:-1], len(self.points)))
        for weights, column in zip(directions.T, self.points.T, strict=True):
            totals += np.multiply.outer(weights, column)
        return totals

    def top(self, direction: Floats) -> Ints:
        """The best k candidates, in order."""
        inside = np.flatnonzero(self.inside(direction))
        return self.candidates[inside[np.argsort(-self.totals(direction)[inside], kind="stable")]]

    def inside(self, directions: Floats) -> Flags:
        """By direction, which contenders are in the top k."""
        totals = self.totals(directions)
        last = np.partition(totals, -self.k, axis=-1)[..., -self.k, None]
        above, level = totals > last, totals == last
        inside: Flags = above | (level & (level.cumsum(axis=-1) <= self.k - above.sum(axis=-1)[..., None]))
        return inside

    def turning_points(self, length: int) -> Floats:
        """With two criteria, the angles at which the first `length` places may change hands, and 0 and π/2.

        Each total is a line in the second criterion's share. This follows whichever line is in that place.
        """
        starts, slopes = self.points[:, 0], self.points[:, 1] - self.points[:, 0]
        shares = [0.0]
        while shares[-1] < 1:
            after = shares[-1] + _JUST_AFTER
            holder = np.argpartition(starts + after * slopes, -length)[-length]
            with np.errstate(divide="ignore", invalid="ignore"):
                crossings = (starts[holder] - starts) / (slopes - slopes[holder])
            shares.append(float(crossings[crossings > after].min(initial=1)))
        angles: Floats = np.arctan2(shares, 1 - np.array(shares))
        return angles

    def margin(self, direction: Floats, chosen: Ints) -> float | None:
        """The least angle from `direction` at which an outsider passes one of the `chosen`, if any does."""
        direction = direction / np.linalg.norm(direction)
        inside, least = np.isin(self.candidates, chosen), np.inf
        members, outsiders = self.points[inside], self.points[~inside]
        for member in members[np.argsort(members @ direction)]:
            leads = member - outsiders
            leads = leads[(leads < 0).any(axis=1)]
            leads /= np.linalg.norm(leads, axis=1, keepdims=True)
            leads = leads[np.arcsin((leads @ direction).clip(0, 1)) < least]  # even with negative weights
            if len(leads):
                least = min(least, angles_between(_levelling(direction, leads), direction).min())
        return None if least == np.inf else float(least)


def with_criteria(profile: Input, user: str) -> ScoredList:
    """The profile, if it is a scored list with several criteria."""
    if not isinstance(profile, ScoredList) or profile.parts is None or profile.parts.shape[1] < 2:
        remedy = f"Give a row for each candidate, and name two columns or more with {option('criteria')}."
        raise InputError(f"{user} needs a scored list with several criteria", remedy)
    return profile


def at_angles(angles: Floats) -> Floats:
    """The directions of two criteria's weights."""
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def at_random(random: np.random.Generator, count: int, criteria: int) -> Floats:
    """Directions with no negative weight, all equally likely."""
    directions: Floats = np.abs(random.standard_normal((count, criteria)))
    return directions


def angles_between(directions: Floats, other: Floats) -> Floats:
    """By the chord, which stays accurate for the smallest angles."""
    units = directions / np.linalg.norm(directions, axis=-1, keepdims=True)
    angles: Floats = 2 * np.arcsin(np.linalg.norm(units - other / np.linalg.norm(other), axis=-1) / 2)
    return angles


def toward(failing: Floats, passing: Floats, passes: Callable[[Floats], bool], within: float) -> Floats:
    """By bisection, a unit direction that passes, and is `within` that angle of one that fails."""
    failing, passing = failing / np.linalg.norm(failing), passing / np.linalg.norm(passing)
    while angles_between(passing, failing) > within:
        middle = (failing + passing) / np.linalg.norm(failing + passing)
        if passes(middle):
            passing = middle
        else:
            failing = middle
    return passing


def _levelling(direction: Floats, leads: Floats) -> Floats:
    """For each lead, the nearest weights that leave none of it: max(0, direction − λ·lead), for some λ."""
    low = np.zeros((len(leads), 1))
    high = 1 / np.abs(np.where(leads < 0, leads, 0)).max(axis=1, keepdims=True) ** 2
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        still_leads = (np.maximum(0, direction - middle * leads) * leads).sum(axis=1, keepdims=True) > 0
        low, high = np.where(still_leads, middle, low), np.where(still_leads, high, middle)
    levelling: Floats = np.maximum(0, direction - high * leads)
    return levelling
