"""FA*IR (Zehlike and others): no prefix has implausibly few of a group."""

import math

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import InputError, OutOfTimeError
from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.request.shortlist import ShortlistSettings
from consensus.results.shortlist import BinomialTest
from consensus.shortlisting.bounds import Bounds
from consensus.shortlisting.pool import Choice, Pool
from consensus.shortlisting.quotas import best_within
from consensus.shortlisting.targets import resolved

_AS_GOOD = 1e-12  # probabilities that agree this closely are equal but for rounding
_PRECISION = 1e-9  # of the adjusted significance, relative
_NEGLIGIBLE = 1e-22
_SLICE = 8192  # prefixes


def fair_star(pool: Pool, settings: ShortlistSettings) -> Choice:
    """The best list that passes all k binomial tests for the one group in `targets`."""
    bounds, test, share = binomial_bounds(pool, settings)
    shares = {bounds.groups[0]: share}
    return best_within(pool, [bounds], by_place=True)._replace(fair_star=test, shares=shares)


def binomial_bounds(pool: Pool, settings: ShortlistSettings) -> tuple[Bounds, BinomialTest, float]:
    """What each prefix needs to pass its test, that test, and the group's target share."""
    given, alpha = settings.named_targets, settings.alpha
    if len(given) != 1:
        raise InputError(
            "fair-star protects one group", f"Name it once, as in {option('targets', 'gender=F: 40%')}."
        )
    name, members, share = resolved(given[0], pool.profile)
    if not (0 < alpha < 1 and 0 < share < 1):
        problem = f"the significance is {alpha:g} and the share {float(share):g}"
        raise InputError(problem, "Give both between 0 and 1.")
    adjusted, failing = adjusted_significance(pool.k, float(share), alpha, pool.deadline)
    least, lengths = minimums(pool.k, float(share), adjusted), np.arange(1, pool.k + 1)
    bounds = Bounds(given[0].text, [name], (~members).astype(np.int64), lengths, least)
    test = BinomialTest(name, alpha, adjusted, failing, tuple(least.tolist()))
    return bounds, test, float(share)


def minimums(places: int, share: float, alpha: float) -> Ints:
    """For each prefix, the alpha-quantile of the binomial distribution.

    >>> minimums(10, 0.3, 0.1).tolist()
    [0, 0, 0, 0, 0, 0, 1, 1, 1, 1]
    """
    least = np.empty(places, np.int64)
    _follow_quantile(least, share, alpha * (1 - _AS_GOOD))
    return least


def adjusted_significance(places: int, share: float, alpha: float, deadline: Deadline) -> tuple[float, float]:
    """The highest level that fails a fair draw with chance at most alpha, and that chance."""
    safe, unsafe = alpha / places, alpha  # Bonferroni's level is always safe
    known: dict[int, float] = {}  # tables only grow with the level, so their sums tell them apart

    def failing(level: float) -> float:
        least = minimums(places, share, level)
        if (key := int(least.sum())) not in known:
            known[key] = fail_probability(least, share, deadline)
        return known[key]

    def is_safe(level: float) -> bool:
        return failing(level) <= alpha * (1 + _AS_GOOD)

    if is_safe(alpha):
        safe = alpha
    while unsafe > safe * (1 + _PRECISION):
        middle = math.sqrt(safe) * math.sqrt(unsafe)
        safe, unsafe = (middle, unsafe) if is_safe(middle) else (safe, middle)
    return safe, failing(safe)


def fail_probability(least: Ints, share: float, deadline: Deadline) -> float:
    """The chance that a list with each place drawn at `share` falls short in some prefix."""
    chances, failed, counts = np.zeros((2, len(least) + 2)), 0.0, np.zeros(2, np.int64)
    chances[0, 1] = 1
    for first in range(0, len(least), _SLICE):
        if first and deadline.passed:
            raise OutOfTimeError(
                f"time ran out while the significance was being adjusted. Raise {option('time_limit')}."
            )
        failed += _draw(least[first : first + _SLICE], share, chances, counts)
    return failed


@kernel(steps=lambda least, *_: 4 * len(least))
def _follow_quantile(least: Ints, share: float, alpha: float) -> None:
    """Keep the chances of `count`, and of fewer, among the draws so far."""
    count, exactly, fewer = 0, 1.0, 0.0
    for draws in range(1, len(least) + 1):
        fewer -= exactly * (1 - share) * count / (draws - count)
        exactly *= (1 - share) * draws / (draws - count)
        if fewer + exactly < alpha:
            fewer += exactly
            exactly *= share / (1 - share) * (draws - count) / (count + 1)
            count += 1
        least[draws - 1] = count


@kernel(steps=lambda least, _, chances, __: 4 * len(least) * math.isqrt(len(chances[0])))
def _draw(least: Ints, share: float, chances: Floats, counts: Ints) -> float:
    """The chance of first failing in these prefixes.

    `chances[0][c + 1]` is that of holding c and not having failed, for c from `counts[0]` to `counts[1]`.
    The rows take turns, which lets the loop vectorise; an even number of prefixes ends in the first.
    """
    low, high, failed = counts[0], counts[1], 0.0
    for prefix, needed in enumerate(least):
        old, new = chances[prefix % 2][low : high + 3], chances[1 - prefix % 2][low + 1 : high + 3]
        old[0] = old[len(old) - 1] = 0.0
        for count in range(len(new)):
            new[count] = old[count] * share + old[count + 1] * (1 - share)
        high += 1 if new[len(new) - 1] > _NEGLIGIBLE or low == high else 0
        if low < needed:
            failed += new[0]
            low += 1
    counts[0], counts[1] = low, high
    return failed
