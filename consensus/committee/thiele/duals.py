"""The loops of the Thiele relaxation: cutting the ballots down, and improving their duals."""

from typing import NamedTuple

from consensus.committee.search.shares import QuotaRows, move_shares, share_step_size
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Floats, Ints

STEPS_PER_BOUND = 5


class Voters(NamedTuple):
    """The ballots that still approve two or more free candidates, each cut down to those."""

    starts: Ints
    entries: Ints
    weights: Floats
    served: Ints  # how many of the elected each approves
    duals: Floats
    origins: Ints  # each one's number in the profile


def steps_per_pass(voters: Voters, shares: Floats) -> int:
    return 2 * len(voters.entries) + 8 * len(voters.weights) + 12 * len(shares)


@kernel(steps=lambda voters, *_: 2 * len(voters.entries) + 6 * len(voters.weights))
def shrink(
    voters: Voters, taken: Flags, renumbered: Ints, worths: Floats, left: Voters, certain: Floats
) -> tuple[int, float]:
    """Write to `left` the ballots as they are once the `taken` are elected and some others are dropped.

    `renumbered` has the new number of each candidate who stays free, and −1 for the rest. A ballot with one
    free candidate left goes to their `certain` profit instead, and one with nothing to gain is left out.
    Returns how many ballots `left` holds, and the score that the `taken` add.
    """
    kept = 0
    filled = 0
    gained = 0.0
    for voter in range(len(voters.weights)):
        weight = voters.weights[voter]
        served = voters.served[voter]
        end = filled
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
            left.weights[kept] = weight
            left.served[kept] = served
            left.origins[kept] = voters.origins[voter]
            left.duals[kept] = min(voters.duals[voter], worths[served])
            kept += 1
            left.starts[kept] = end
            filled = end
    return kept, gained


@kernel(
    steps=lambda voters, quotas, worths, certain, *_: (
        STEPS_PER_BOUND * (steps_per_pass(voters, certain) + 3 * quotas.weights.size)
    )
)
def improve_duals(
    voters: Voters,
    quotas: QuotaRows,
    worths: Floats,
    certain: Floats,
    seats: int,
    shares: Floats,
    profits: Floats,
    step_sizes: Floats,
    extrapolated: Floats,
) -> float:
    """Take some primal-dual steps, which move `shares` and the duals of `voters` and `quotas`.

    Fills `profits`, and returns the constant that goes with them: no committee adds more to the score than
    that constant and its members' profits. `step_sizes` and `extrapolated` are scratch space.
    """
    starts, entries, weights, served, duals, _ = voters
    for candidate in range(len(shares)):
        step_sizes[candidate] = 1e-3 * (1 + certain[candidate])
        extrapolated[candidate] = shares[candidate]
    for voter in range(len(weights)):
        for entry in range(starts[voter], starts[voter + 1]):
            step_sizes[entries[entry]] += weights[voter]
    for candidate in range(len(shares)):
        step_sizes[candidate] = share_step_size(quotas, candidate, step_sizes[candidate])

    constant = 0.0
    cutoff = 0.0
    for _ in range(STEPS_PER_BOUND):
        constant = 0.0
        for candidate in range(len(shares)):
            profits[candidate] = certain[candidate]
        for voter in range(len(weights)):
            approved = entries[starts[voter] : starts[voter + 1]]
            held = 0.0
            for candidate in approved:
                held += extrapolated[candidate]
            dual, surplus = _moved_dual(duals[voter], held, len(approved), seats, worths, served[voter])
            duals[voter] = dual
            constant += weights[voter] * surplus
            for candidate in approved:
                profits[candidate] += weights[voter] * dual
        quotas_part, cutoff = move_shares(quotas, seats, shares, extrapolated, step_sizes, profits, cutoff)
        constant += quotas_part
    return constant


def _moved_dual(
    dual: float, held: float, approved: int, seats: int, worths: Floats, served: int
) -> tuple[float, float]:
    """Raise a ballot's dual y if it wants more winners than the shares that it has `held`, else lower it.

    Also returns the ballot's surplus: the most that u more winners are worth, less y·u.
    """
    most = min(approved, seats)
    step_size = 1 / approved
    wanted = 1
    worth = worths[served]
    dual += step_size * (1 - held)
    while wanted < most and dual < worths[served + wanted]:
        worth += worths[served + wanted]
        dual += step_size
        wanted += 1
    dual = max(min(dual, worths[served + wanted - 1]), worths[served + most - 1])
    return dual, worth - dual * wanted
