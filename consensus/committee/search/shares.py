"""The half of a primal-dual step that every relaxation has: moving the shares and the quotas' subsidies."""

from typing import NamedTuple

import numpy as np

from consensus.core.numbers import Floats


class QuotaRows(NamedTuple):
    """Over the free candidates, with each row scaled so that its largest weight is 1."""

    weights: Floats
    least: Floats
    most: Floats
    subsidies: Floats
    stiffness: float  # in votes, so that a subsidy moves as fast as the takings do


def share_stride(quotas: QuotaRows, candidate: int, pull: float) -> float:
    """How far a share moves for its takings, given the `pull` of the voters on it."""
    for row in range(len(quotas.least)):
        pull += quotas.stiffness * quotas.weights[row][candidate]
    return 1 / pull


def move_shares(
    quotas: QuotaRows,
    seats: int,
    shares: Floats,
    forecast: Floats,
    strides: Floats,
    takings: Floats,
    cutoff: float,
) -> tuple[float, float]:
    """Add the subsidies to the takings, and move the shares toward the highest.

    Returns what the quotas' bounds draw, and the cutoff to start from next time.
    """
    drawn = 0.0
    for row in range(len(quotas.least)):
        drawn += _subsidise(quotas, row, forecast, takings)
    cutoff = _cutoff(shares, strides, takings, seats, cutoff)
    for candidate in range(len(shares)):
        share = min(1.0, max(0.0, shares[candidate] + strides[candidate] * (takings[candidate] - cutoff)))
        forecast[candidate], shares[candidate] = 2 * share - shares[candidate], share
    return drawn, cutoff


def _subsidise(quotas: QuotaRows, row: int, forecast: Floats, takings: Floats) -> float:
    """Move a quota's subsidy toward what meets it, add it to the takings, and return what its bound draws."""
    weights, held, members = quotas.weights[row], 0.0, 1.0
    for candidate in range(len(weights)):
        held += weights[candidate] * forecast[candidate]
        members += weights[candidate]
    stride, subsidy = quotas.stiffness / members, quotas.subsidies[row]
    subsidy = max(0.0, subsidy + stride * (quotas.least[row] - held)) + min(
        0.0, subsidy + stride * (quotas.most[row] - held)
    )
    quotas.subsidies[row] = subsidy
    for candidate in range(len(weights)):
        takings[candidate] += subsidy * weights[candidate]
    return float(subsidy * (quotas.least[row] if subsidy > 0 else quotas.most[row]))


def _cutoff(shares: Floats, strides: Floats, takings: Floats, seats: int, cutoff: float) -> float:
    """The level of takings at which the moved shares add up to `seats`: Newton's method, bracketed."""
    low, high = np.inf, -np.inf
    for candidate in range(len(shares)):
        low = min(low, takings[candidate] + (shares[candidate] - 1) / strides[candidate])
        high = max(high, takings[candidate] + shares[candidate] / strides[candidate])
    for _ in range(64):
        excess, slope = -1.0 * seats, 0.0
        for candidate in range(len(shares)):
            share = shares[candidate] + strides[candidate] * (takings[candidate] - cutoff)
            excess += min(1.0, max(0.0, share))
            slope += strides[candidate] if 0 < share < 1 else 0.0
        if abs(excess) < 1e-7:
            break
        low, high = (cutoff, high) if excess > 0 else (low, cutoff)
        guess = cutoff + excess / slope if slope else low
        cutoff = guess if low < guess < high else (low + high) / 2
    return cutoff
