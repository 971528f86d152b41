"""Fairness of exposure (Singh and Joachims, KDD 2018), as a lottery over rankings.

The best doubly stochastic placement is a mixture of rankings, and needs no more of them than there are
groups. So the simplex method runs over rankings: given a price on each group's exposure, the best ranking
to bring in is a sort by score less price.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus.auditing.merit import Merit, discounts
from consensus.core.errors import InfeasibleError, InputError, OutOfTimeError
from consensus.core.notes import figure, listed
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.core.partition import turns
from consensus.core.progress import Progress, report
from consensus.request.shortlist import Exposure, ShortlistSettings
from consensus.results import Proof
from consensus.results.lottery import ExposureLottery, lots, pick
from consensus.shortlisting.pool import Choice, Pool

_TOLERANCE = 1e-9  # of all the exposure there is
_MOST_GROUPS = 500


class _Mixture(NamedTuple):
    """Rankings as positions in the order of merit. No mixture is better by more than `gap` of the range."""

    rankings: list[Ints]
    chances: Floats
    gap: float


def fair_exposure(pool: Pool, settings: ShortlistSettings) -> Choice:
    """The lottery of best expected DCG that gives each cell the same mean exposure, or the same per score."""
    cells, worth = pool.protected.cells, discounts(pool.k)
    due = _due(pool, settings.exposure, worth)

    def draw(merit: Merit, mixture: _Mixture) -> Ints:
        return merit.order[mixture.rankings[pick(mixture.chances.tolist(), lots(settings.seed))]]

    mixture = _best_mixture(pool, pool.merit, due)
    orders, chances = [pool.merit.order[ranks] for ranks in mixture.rankings], mixture.chances
    expected = chances @ [np.bincount(cells.labels[order], worth, len(due)) for order in orders] / cells.sizes
    utility = float(chances @ [pool.merit.scores[order] @ worth for order in orders])
    lottery = ExposureLottery(
        tuple(pool.profile.names(order.tolist()) for order in orders),
        tuple(chances.tolist()),
        dict(zip(cells.names, expected.tolist(), strict=True)),
    )
    slack = mixture.gap * float(np.ptp(pool.merit.scores) * worth.sum())
    choice = pool.with_rival(
        draw(pool.merit, mixture), lambda merit: draw(merit, _best_mixture(pool, merit, due))
    )
    return choice._replace(
        proof=Proof(Fraction(utility), Fraction(utility + slack), not mixture.gap),
        objective="expected-dcg",
        lottery=lottery,
    )


def _due(pool: Pool, exposure: Exposure, worth: Floats) -> Floats:
    """Each cell's share of all exposure, if some lottery can give it."""
    cells = pool.protected.cells
    if len(cells.names) > _MOST_GROUPS:
        raise InputError(f"there are {len(cells.names):,} groups", f"Protect at most {_MOST_GROUPS}.")
    claims = cells.sizes.astype(float)
    if exposure == "merit":
        pool.require_no_negative_score("exposure by merit")
        claims = np.bincount(cells.labels, pool.merit.scores) if pool.merit.scores.any() else claims
    due: Floats = claims / claims.sum()
    # The best that any groups can get is the first places, and those with the highest claims test that most.
    neediest = np.argsort(-due / cells.sizes, kind="stable")
    owed = due[neediest].cumsum()
    most = worth.cumsum()[np.minimum(cells.sizes[neediest].cumsum(), pool.k) - 1] / worth.sum()
    if (short := owed > most + _TOLERANCE).any():
        last = int(short.argmax())
        groups = tuple(cells.names[group] for group in neediest[: last + 1])
        raise InfeasibleError(
            f"no lottery gives exposure in proportion to merit: {listed(groups)} would need "
            f"{figure(Fraction(100 * owed[last]), 1)}% of it, and the first places would give "
            f"{figure(Fraction(100 * most[last]), 1)}%. "
            f"Lower {option('k')}, or use {option('exposure', 'equal')}.",
            conflict=groups,
        )
    return due


def _best_mixture(pool: Pool, merit: Merit, due: Floats) -> _Mixture:
    groups, labels = len(due), pool.protected.cells.labels[merit.order]
    contenders = np.flatnonzero(turns(labels) < pool.k)
    labels, scores, worth = labels[contenders], merit.scaled[contenders], discounts(pool.k)
    worth /= worth.sum()
    # The first basis is make-believe: each gives one group everything, at a loss that no price can make up.
    exposures, utilities, chances = np.eye(groups), np.full(groups, -2.0 * groups), due.copy()
    rankings: dict[int, Ints] = {}
    report(Progress("Balancing exposure"))
    while True:
        inverse = np.linalg.inv(exposures)
        net = scores - (utilities @ inverse)[labels]
        ranking = np.argsort(-net, kind="stable")[: pool.k]
        gap = float(net[ranking] @ worth)
        if gap <= _TOLERANCE or pool.deadline.passed:
            break
        column = np.bincount(labels[ranking], worth, groups)
        direction = inverse @ column
        steps = np.divide(chances, direction, out=np.full(groups, np.inf), where=direction > _TOLERANCE)
        leaving = int(steps.argmin())
        chances = np.maximum(0, chances - steps[leaving] * direction)
        chances[leaving], exposures[:, leaving] = steps[leaving], column
        utilities[leaving], rankings[leaving] = scores[ranking] @ worth, contenders[ranking]
    real = sorted((slot for slot in rankings if chances[slot] > _TOLERANCE), key=lambda slot: -chances[slot])
    if chances[real].sum() < 1 - 10 * groups * _TOLERANCE:
        raise OutOfTimeError(f"time ran out before exposure was balanced. Raise {option('time_limit')}.")
    return _Mixture(
        [rankings[slot] for slot in real], chances[real] / chances[real].sum(), gap * (gap > _TOLERANCE)
    )
