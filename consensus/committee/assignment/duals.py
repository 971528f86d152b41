"""The loop of the assignment relaxation: primal-dual steps on the duals of ballots and of capacities.

Each ballot has a dual for being assigned at most once, and each candidate one for their capacity. A winner
takes the voters whose points exceed both duals. Their *profit* is that excess, plus their own dual times
their capacity. No committee beats its members' profits plus all the ballots' duals. This is the relaxation
of capacitated facility location, after Geoffrion and McBride (1978).
"""

from typing import NamedTuple

from consensus.committee.search.shares import QuotaRows, move_shares, share_step_size
from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints

STEPS_PER_BOUND = 10
# If the product of these two is much over 1/2, the steps swing.
_DUAL_STEP_SIZE = 0.25
_ASSIGNMENT_STEP_SIZE = 2.0
_EXTRA_STEP_SIZE = 0.1


class Links(NamedTuple):
    """Candidate `c` gets `points` from the `ballots` between `starts[c]` and `starts[c + 1]`.

    A winner has `capacity` for so much weight, and `extras` of them for one more. If `convex`, there is no
    limit, and a winner instead scores minus 1 over the weight assigned. `scale` is a usual size of a dual.
    """

    starts: Ints
    ballots: Ints
    points: Floats
    weights: Floats
    capacity: float
    extras: int
    convex: bool
    scale: float


class Duals(NamedTuple):
    ballots: Floats
    capacities: Floats  # by candidate, and last the dual of the limit on extras


class Scratch(NamedTuple):
    assigned: Floats  # the part of each link's ballot that its candidate would take; kept from node to node
    demand: Floats  # by ballot: the sum of those parts, each times its candidate's share
    takers: Floats  # by ballot: how many candidates take some of it
    step_sizes: Floats  # these two by candidate
    extrapolated: Floats


def steps_per_pass(links: Links, members: Ints) -> int:
    links_each = len(links.ballots) // (len(links.starts) - 1)
    return 4 * len(links.weights) + (20 + 4 * links_each) * len(members)


@kernel(steps=lambda links, members, *_: STEPS_PER_BOUND * 3 * steps_per_pass(links, members))
def improve_duals(
    links: Links,
    members: Ints,
    seats: int,
    quotas: QuotaRows,
    duals: Duals,
    shares: Floats,
    profits: Floats,
    scratch: Scratch,
) -> float:
    """Take some primal-dual steps, which move `shares`, `duals` and the duals of `quotas`.

    `members` has the free candidates, who compete for `seats`, and then the elected. Fills `profits`, and
    returns the constant that goes with them: no committee beats it plus its free members' profits.
    """
    free = len(shares)
    extrapolated = scratch.extrapolated
    for index in range(len(members)):
        extrapolated[index] = shares[index] if index < free else 1.0
    constant = 0.0
    cutoff = 0.0
    for step in range(STEPS_PER_BOUND):
        step_size = _DUAL_STEP_SIZE if step else 0.0  # no demand is known at first
        constant = _move_ballot_duals(links, duals.ballots, scratch, step_size)
        constant += links.extras * duals.capacities[-1]
        extras_wanted = 0.0
        for index in range(len(members)):
            profit, touched = _assign(links, members[index], extrapolated[index], duals, scratch)
            if duals.capacities[members[index]] > duals.capacities[-1]:
                extras_wanted += extrapolated[index]
            if index < free:
                profits[index] = profit
                column_sum = links.scale * touched + 1e-3 * quotas.dual_scale
                scratch.step_sizes[index] = share_step_size(quotas, index, column_sum)
            else:
                constant += profit
        if links.extras:
            rise = _EXTRA_STEP_SIZE * links.scale * (extras_wanted - links.extras) / len(members)
            duals.capacities[-1] = max(0.0, duals.capacities[-1] + rise)
        quotas_part, cutoff = move_shares(
            quotas, seats, shares, extrapolated, scratch.step_sizes, profits, cutoff
        )
        constant += quotas_part
    return constant


def _move_ballot_duals(links: Links, duals: Floats, scratch: Scratch, step_size: float) -> float:
    """Raise the dual of a ballot that is wanted more than once, else lower it. Returns their weighted sum."""
    total = 0.0
    for ballot in range(len(duals)):
        rise = step_size * links.scale * (scratch.demand[ballot] - 1) / max(1.0, scratch.takers[ballot])
        duals[ballot] = max(0.0, duals[ballot] + rise)
        total += links.weights[ballot] * duals[ballot]
        scratch.demand[ballot] = 0.0
        scratch.takers[ballot] = 0.0
    return total


def _assign(
    links: Links, candidate: int, share: float, duals: Duals, scratch: Scratch
) -> tuple[float, float]:
    """Move what a candidate takes, and their dual. Returns their profit and the weight that they touch."""
    starts, ballots, points, weights, capacity, extras, convex, scale = links
    dual = duals.capacities[candidate]
    step_size = _ASSIGNMENT_STEP_SIZE / scale
    profit = 0.0
    wanted = 0.0
    touched = 0.0
    for link in range(starts[candidate], starts[candidate + 1]):
        ballot = ballots[link]
        before = scratch.assigned[link]
        excess = points[link] - duals.ballots[ballot] - dual
        now = min(1.0, max(0.0, before + step_size * excess))
        active = 1.0 if now + before > 0 else 0.0  # a number, since a jump here would be hard to predict
        scratch.assigned[link] = now
        scratch.demand[ballot] += share * (2 * now - before)
        scratch.takers[ballot] += active
        profit += weights[ballot] * max(0.0, excess)
        wanted += weights[ballot] * (2 * now - before)
        touched += weights[ballot] * active
    if convex:
        best_weight = (-dual) ** -0.5  # the w at which dual·w − 1/w is highest, namely −2/w
        rise = (wanted - best_weight) / (touched / _DUAL_STEP_SIZE / scale + best_weight**3 / 2)
        duals.capacities[candidate] = min(dual / 2, dual + rise)
        return profit - 2 / best_weight, touched
    if extras and dual > duals.capacities[-1]:
        capacity += 1
        profit -= duals.capacities[-1]
    rise = _DUAL_STEP_SIZE * scale * (wanted - capacity) / max(touched, capacity, 1e-9)
    duals.capacities[candidate] = max(0.0, dual + rise)
    return profit + dual * capacity, touched
