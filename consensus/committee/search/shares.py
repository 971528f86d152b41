"""The half of a primal-dual step that every relaxation has: moving the shares and the quotas' duals.

The steps are those of the primal-dual hybrid gradient method with diagonal preconditioning, after
Chambolle and Pock (2011). These functions are parts of kernels, and keep to the rules in `core.jit`.
"""

from typing import NamedTuple

import numpy as np

from consensus.core.numbers import Floats

_MOST_NEWTON_STEPS = 64
_SEATS_TOLERANCE = 1e-7


class QuotaRows(NamedTuple):
    """The quotas over the free candidates, with each row scaled so that its largest weight is 1.

    A row's dual is positive while its `least` binds, and negative while its `most` does.
    """

    weights: Floats
    least: Floats
    most: Floats
    duals: Floats
    dual_scale: float  # in votes, so that a quota's dual moves as fast as the profits do


def share_step_size(quotas: QuotaRows, candidate: int, column_sum: float) -> float:
    """1 over the sum of the candidate's column. `column_sum` is the voters' part of that sum."""
    for row in range(len(quotas.least)):
        column_sum += quotas.dual_scale * quotas.weights[row][candidate]
    return 1 / column_sum


def move_shares(
    quotas: QuotaRows,
    seats: int,
    shares: Floats,
    extrapolated: Floats,
    step_sizes: Floats,
    profits: Floats,
    cutoff: float,
) -> tuple[float, float]:
    """Move the quotas' duals and add them to `profits`, then move the shares toward the highest profits.

    The shares stay between 0 and 1 and add up to `seats`. `extrapolated` becomes twice the new shares less
    the old. Returns the quotas' part of the bound, and the `cutoff` to start from next time.
    """
    quotas_part = 0.0
    for row in range(len(quotas.least)):
        dual = _move_quota_dual(quotas, row, extrapolated)
        weights = quotas.weights[row]
        for candidate in range(len(weights)):
            profits[candidate] += dual * weights[candidate]
        quotas_part -= dual * (quotas.least[row] if dual > 0 else quotas.most[row])
    cutoff = _cutoff(shares, step_sizes, profits, seats, cutoff)
    for candidate in range(len(shares)):
        share = min(1.0, max(0.0, shares[candidate] + step_sizes[candidate] * (profits[candidate] - cutoff)))
        extrapolated[candidate] = 2 * share - shares[candidate]
        shares[candidate] = share
    return quotas_part, cutoff


def _move_quota_dual(quotas: QuotaRows, row: int, extrapolated: Floats) -> float:
    """Raise a quota's dual if its group holds too few seats, and lower it if too many. Returns the dual."""
    weights = quotas.weights[row]
    held = 0.0
    row_sum = 1.0
    for candidate in range(len(weights)):
        held += weights[candidate] * extrapolated[candidate]
        row_sum += weights[candidate]
    step_size = quotas.dual_scale / row_sum
    for_least = max(0.0, quotas.duals[row] + step_size * (quotas.least[row] - held))
    for_most = min(0.0, quotas.duals[row] + step_size * (quotas.most[row] - held))
    dual: float = for_least + for_most
    quotas.duals[row] = dual
    return dual


def _cutoff(shares: Floats, step_sizes: Floats, profits: Floats, seats: int, cutoff: float) -> float:
    """The profit at which the moved shares add up to `seats`, by Newton's method within a bracket."""
    low = np.inf
    high = -np.inf
    for candidate in range(len(shares)):
        low = min(low, profits[candidate] + (shares[candidate] - 1) / step_sizes[candidate])
        high = max(high, profits[candidate] + shares[candidate] / step_sizes[candidate])
    for _ in range(_MOST_NEWTON_STEPS):
        excess = -1.0 * seats
        slope = 0.0
        for candidate in range(len(shares)):
            share = shares[candidate] + step_sizes[candidate] * (profits[candidate] - cutoff)
            excess += min(1.0, max(0.0, share))
            if 0 < share < 1:
                slope += step_sizes[candidate]
        if abs(excess) < _SEATS_TOLERANCE:
            break
        if excess > 0:
            low = cutoff
        else:
            high = cutoff
        guess = cutoff + excess / slope if slope else low
        cutoff = guess if low < guess < high else (low + high) / 2
    return cutoff
