"""The weights nearest to those given whose plain top k meets the quotas.

After Asudeh, Jagadish, Stoyanovich and Das.
"""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from consensus.auditing.merit import Merit
from consensus.core.errors import InfeasibleError, InputError, OutOfTimeError
from consensus.core.notes import quoted
from consensus.core.numbers import Floats
from consensus.core.options import option
from consensus.request.shortlist import ShortlistSettings
from consensus.results.lottery import lots
from consensus.results.shortlist import Reweighting
from consensus.shortlisting.bounds import Bounds, bounds_of, lawful
from consensus.shortlisting.directions import (
    Contenders,
    angles_between,
    at_angles,
    at_random,
    toward,
    with_criteria,
)
from consensus.shortlisting.pool import Choice, Pool
from consensus.shortlisting.quotas import best_within

Passes: TypeAlias = Callable[[Floats], bool]

_INSIDE = math.radians(0.004)  # how far past a boundary, which is a tie; rounding may move it as far again
_SAMPLES, _ROUNDS, _SAMPLES_A_ROUND = 4000, 30, 100
_MOST_DIGITS = 12


def nearest_weights(pool: Pool, settings: ShortlistSettings) -> Choice:
    """With two criteria every range of weights is tried, nearest first. With more, they are sampled."""
    scored = with_criteria(pool.profile, "nearest-weights")
    if not pool.quotas:
        remedy = f"Give one such as {option('quotas', 'gender=F >= 40%')}."
        raise InputError("there is no quota to meet", remedy)
    bounds, notes = bounds_of(pool, settings)
    given = np.array(scored.criteria.weights)
    contenders = Contenders.of(scored.sign * scored.parts, pool.k, pool.favoured)

    def passes(direction: Floats) -> bool:
        if pool.deadline.passed:
            raise OutOfTimeError(f"time ran out before weights were found. Raise {option('time_limit')}.")
        return lawful(bounds, contenders.top(direction))

    weights, is_proven = given, True
    if not lawful(bounds, pool.merit.order[: pool.k]):
        is_proven = len(given) == 2
        if is_proven:
            found = _by_sweep(contenders, given, bounds, passes)
        else:
            found = _by_sampling(given, passes, np.random.default_rng(lots(settings.seed).getrandbits(64)))
        if found is None:
            raise _failure(pool, bounds, is_proven)
        weights = _shortened(found * given.sum() / found.sum(), contenders)

    scores = scored.criteria._replace(weights=tuple(weights.tolist())).combined(scored.parts)
    merit = pool.merit if weights is given else Merit.of(scored.sign * scores, pool.favoured)
    order = merit.order[: pool.k]
    if not lawful(bounds, order):
        raise _failure(pool, bounds, is_proven=False)
    rival = merit.with_ties_reversed().order[: pool.k]
    nearest = dict(zip(scored.criteria.names, weights.tolist(), strict=True))
    return Choice(
        order,
        None if np.array_equal(rival, order) else rival,
        finished=is_proven,
        quotas=tuple(group for each in bounds for group in each.report(order)),
        weights=Reweighting(nearest, math.degrees(angles_between(weights, given))),
        scores=scores,
        notes=notes,
    )


def _by_sweep(
    contenders: Contenders, given: Floats, bounds: Sequence[Bounds], passes: Passes
) -> Floats | None:
    lengths = {length for each in bounds for length in each.lengths.tolist()}
    cuts = np.unique(np.concatenate([contenders.turning_points(length) for length in lengths]))
    lows, highs, own = cuts[:-1], cuts[1:], math.atan2(given[1], given[0])
    insets = np.minimum(_INSIDE, (highs - lows) / 2)
    nearest_first = np.argsort(np.abs(np.clip(own, lows, highs) - own), kind="stable")
    return next(filter(passes, at_angles(np.clip(own, lows + insets, highs - insets)[nearest_first])), None)


def _by_sampling(given: Floats, passes: Passes, random: np.random.Generator) -> Floats | None:
    """The nearest sample that passes, drawn toward `given`; then the same in ever smaller caps around it."""
    given = given / np.linalg.norm(given)

    def nearest_of(directions: Floats, within: float) -> Floats | None:
        angles = angles_between(directions, given)
        nearer = directions[np.argsort(angles)[: np.count_nonzero(angles < within)]]
        found = next(filter(passes, nearer), None)
        return None if found is None else toward(given, found, passes, _INSIDE)

    best = nearest_of(np.r_[np.eye(len(given)), at_random(random, _SAMPLES, len(given))], math.pi)
    if best is None:
        return None
    for shrink in np.geomspace(1, 0.003, _ROUNDS):
        angle = float(angles_between(best, given))
        near = np.abs(best + shrink * angle * random.standard_normal((_SAMPLES_A_ROUND, len(given))))
        try:
            better = nearest_of(near, angle)
        except OutOfTimeError:
            break
        best = best if better is None else better
    return best


def _shortened(weights: Floats, contenders: Contenders) -> Floats:
    """With as few digits as give the same list and no new tie, so that they can be typed."""
    order = contenders.top(weights)

    def ties(each: Floats) -> int:
        totals = np.sort(contenders.totals(each))[-contenders.k - 1 :]
        return int(np.count_nonzero(np.diff(totals) <= 1e-9 * np.abs(totals).max()))

    for digits in range(2, _MOST_DIGITS):
        short = np.round(weights, digits - math.ceil(math.log10(weights.max())))
        is_near = angles_between(short, weights) <= _INSIDE
        if is_near and ties(short) <= ties(weights) and np.array_equal(contenders.top(short), order):
            return short
    return weights


def _failure(pool: Pool, bounds: Sequence[Bounds], is_proven: bool) -> Exception:
    best_within(pool, bounds, by_place=False)  # which refuses quotas that no list at all can meet
    texts = tuple(each.quota for each in bounds)
    remedy = f"{option('rule', 'quotas')} meets them by passing some candidates over."
    if is_proven:
        problem = f"under no weights does the top {pool.k:,} meet {quoted(texts)}"
        return InfeasibleError(f"{problem}. {remedy}", conflict=texts)
    problem = f"no weights were found whose top {pool.k:,} meets {quoted(texts)}, though some may exist"
    return OutOfTimeError(f"{problem}. {remedy}")
