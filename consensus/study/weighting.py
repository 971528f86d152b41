"""How far a shortlist depends on the weights of its criteria."""

import dataclasses
import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import InputError
from consensus.core.notes import Note
from consensus.core.numbers import Flags, Floats
from consensus.core.options import option
from consensus.profile.criteria import without_noise
from consensus.profile.scored import ScoredList
from consensus.results.shortlist import Shortlist
from consensus.results.studies import Stability, WeightStability
from consensus.run.listing import listed_by, pool_for
from consensus.shortlisting.directions import Contenders, angles_between, at_angles, at_random, toward

_PLAIN_TOPS = ("plain", "nearest-weights")  # the rules whose list is the top k by some weights
_CELLS_AT_A_TIME = 500_000
_ACCURACY = math.radians(0.01)  # of a margin that is found by bisection


class _Shares(NamedTuple):
    """The parts of the directions tried in which each candidate is listed, and in which the list is kept."""

    listed: Floats
    kept: float
    whole: float
    margin: float | None = None


def over_weights(
    result: Shortlist, samples: int, seed: int, seconds: float | None, deadline: Deadline
) -> Stability:
    """Exact for the plain top k by two criteria. Otherwise the directions are sampled."""
    scored = result.profile
    assert isinstance(scored, ScoredList)
    if scored.criteria is None or len(scored.criteria.names) < 2:
        remedy = (
            f"Name several columns with {option('criteria')}. "
            f"If there is a column for each judge, say {option('rank_by', 'adjusted-mean')}."
        )
        raise InputError("one score for each candidate leaves nothing to vary", remedy)
    weights = np.array([*result.weights.nearest.values()] if result.weights else scored.criteria.weights)
    is_plain = result.rule in _PLAIN_TOPS
    is_exact = is_plain and len(weights) == 2
    directions = at_random(np.random.default_rng(seed), samples, len(weights))
    if is_plain:
        favoured = pool_for(scored, result.request, deadline).favoured
        contenders = Contenders.of(scored.sign * scored.parts, len(result.order), favoured)
        widths = np.ones(samples)
        if is_exact:
            cuts = contenders.turning_points(contenders.k)
            directions, widths = at_angles((cuts[:-1] + cuts[1:]) / 2), np.diff(cuts)
        shares = _of_plain_tops(result, contenders, directions, widths, None if is_exact else deadline)
        shares = shares._replace(margin=contenders.margin(weights, result.order))
    else:
        shares = _of_rule(result, _lister(result, scored, seconds), weights, directions, deadline)

    done, notes = 0 if is_exact else round(shares.whole), []
    if 0 < done < samples:
        text = f"It stopped after {done:,} of {samples:,} samples (see {option('time_limit')})."
        notes.append(Note("fewer-samples", text))
    listed = shares.listed.tolist()
    chances = {part: min(Fraction(1), Fraction(part) / Fraction(shares.whole)) for part in set(listed)}
    margin = None if shares.margin is None else math.degrees(shares.margin)
    return Stability(
        profile=scored,
        remarks=tuple(notes),
        outcome=result,
        varied="weights",
        samples=done,
        seed=seed,
        top=len(result.order),
        chosen=result.ranking,
        chances=dict(zip(scored.candidates, map(chances.__getitem__, listed), strict=True)),
        weights=WeightStability(shares.kept / shares.whole, margin, margin_is_exact=is_plain),
    )


def _of_plain_tops(
    result: Shortlist, contenders: Contenders, directions: Floats, widths: Floats, deadline: Deadline | None
) -> _Shares:
    own = np.isin(contenders.candidates, result.order)
    totals, at_a_time = np.zeros(len(own) + 2), 1 + _CELLS_AT_A_TIME // len(own)
    for first in range(0, len(directions), at_a_time):
        inside = contenders.inside(directions[first : first + at_a_time])
        # Summed alike, so that whoever is always listed has exactly the whole.
        flags = np.column_stack([inside, (inside == own).all(axis=1), np.ones(len(inside), np.bool_)])
        totals += (flags * widths[first : first + at_a_time, None]).sum(axis=0)
        if deadline is not None and deadline.passed:
            break
    listed = np.zeros(len(result.all_scores))
    listed[contenders.candidates] = totals[:-2]
    return _Shares(listed, float(totals[-2]), float(totals[-1]))


def _of_rule(
    result: Shortlist,
    lister: Callable[[Floats], Flags],
    weights: Floats,
    directions: Floats,
    deadline: Deadline,
) -> _Shares:
    """The margin is that of the nearest sample with another list, drawn toward the given weights."""
    listed, is_kept = np.zeros(len(result.all_scores)), []
    for direction in directions:
        inside = lister(direction)
        listed += inside
        is_kept.append(inside[result.order].all())
        if deadline.passed:
            break
    changing, margin = directions[: len(is_kept)][~np.array(is_kept)], None
    if len(changing):
        nearest = changing[angles_between(changing, weights).argmin()]
        if not deadline.passed:
            nearest = toward(weights, nearest, lambda each: not lister(each)[result.order].all(), _ACCURACY)
        margin = float(angles_between(nearest, weights))
    return _Shares(listed, float(sum(is_kept)), len(is_kept), margin)


def _lister(result: Shortlist, scored: ScoredList, seconds: float | None) -> Callable[[Floats], Flags]:
    request = result.request.within(seconds)

    def inside(direction: Floats) -> Flags:
        scores = without_noise((scored.parts * direction).sum(axis=1) / direction.sum())
        order, _ = listed_by(dataclasses.replace(scored, scores=scores), request, request.limits.deadline())
        return np.bincount(order, minlength=len(scores)) > 0

    return inside
