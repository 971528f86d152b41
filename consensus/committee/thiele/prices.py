"""The loops of the relaxation: cutting the ballots down, and improving their prices."""

from typing import NamedTuple

from consensus.committee.search.shares import QuotaRows, move_shares, share_stride
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Floats, Ints

STEPS_PER_BOUND = 5


class Voters(NamedTuple):
    """The ballots that still approve two or more free candidates, each cut down to those."""

    starts: Ints
    entries: Ints
    weights: Floats
    served: Ints
    prices: Floats
    origins: Ints


def steps_per_pass(voters: Voters, shares: Floats) -> int:
    return 2 * len(voters.entries) + 8 * len(voters.weights) + 12 * len(shares)


@kernel(steps=lambda voters, *_: 2 * len(voters.entries) + 6 * len(voters.weights))
def shrink(
    voters: Voters, taken: Flags, renumbered: Ints, worths: Floats, left: Voters, certain: Floats
) -> tuple[int, float]:
    """Fill `left`, and return how many voters it holds and the score that the `taken` add."""
    kept, filled, gained = 0, 0, 0.0
    for voter in range(len(voters.weights)):
        weight, served, end = voters.weights[voter], voters.served[voter], filled
        for candidate in voters.entries[voters.starts[voter] : voters.starts[voter + 1]]:
            if taken[candidate]:
                gained += weight * worths[served]
                served += 1
            elif renumbered[candidate] >= 0:
                left.entries[end] = renumbered[candidate]
                end += 1
        if end == filled + 1:
            certain[left.entries[filled]] += weight * worths[served]
        elif end > filled and worths[served] > 0:
            left.weights[kept], left.served[kept], left.origins[kept] = weight, served, voters.origins[voter]
            left.prices[kept] = min(voters.prices[voter], worths[served])
            kept += 1
            left.starts[kept] = filled = end
    return kept, gained


@kernel(
    steps=lambda voters, quotas, worths, certain, *_: (
        STEPS_PER_BOUND * (steps_per_pass(voters, certain) + 3 * quotas.weights.size)
    )
)
def improve_prices(
    voters: Voters,
    quotas: QuotaRows,
    worths: Floats,
    certain: Floats,
    seats: int,
    shares: Floats,
    takings: Floats,
    strides: Floats,
    forecast: Floats,
) -> float:
    """Take some Chambolle-Pock steps. Returns the voters' part of the bound that goes with `takings`."""
    starts, entries, weights, served, prices, _ = voters
    for candidate in range(len(shares)):
        strides[candidate], forecast[candidate] = 1e-3 * (1 + certain[candidate]), shares[candidate]
    for voter in range(len(weights)):
        for entry in range(starts[voter], starts[voter + 1]):
            strides[entries[entry]] += weights[voter]
    for candidate in range(len(shares)):
        strides[candidate] = share_stride(quotas, candidate, strides[candidate])

    left_over = cutoff = 0.0
    for _ in range(STEPS_PER_BOUND):
        left_over = 0.0
        for candidate in range(len(shares)):
            takings[candidate] = certain[candidate]
        for voter in range(len(weights)):
            approved, held = entries[starts[voter] : starts[voter + 1]], 0.0
            for candidate in approved:
                held += forecast[candidate]
            price, surplus = _reprice(prices[voter], held, len(approved), seats, worths, served[voter])
            prices[voter] = price
            left_over += weights[voter] * surplus
            for candidate in approved:
                takings[candidate] += weights[voter] * price
        drawn, cutoff = move_shares(quotas, seats, shares, forecast, strides, takings, cutoff)
        left_over -= drawn
    return left_over


def _reprice(
    price: float, held: float, approved: int, seats: int, worths: Floats, served: int
) -> tuple[float, float]:
    """Move a price up if the voter wants more winners than they hold, else down; also their best surplus."""
    most, stride = min(approved, seats), 1 / approved
    wanted, worth = 1, worths[served]
    price += stride * (1 - held)
    while wanted < most and price < worths[served + wanted]:
        worth += worths[served + wanted]
        price += stride
        wanted += 1
    price = max(min(price, worths[served + wanted - 1]), worths[served + most - 1])
    return price, worth - price * wanted
