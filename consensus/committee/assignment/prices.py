"""The loop of the relaxation: primal-dual steps on the voters' prices.

Put a price on each ballot, and a *rent* on each winner's room. A winner buys the voters whose points
exceed price and rent, and their takings are that profit and the rent of all the room. No committee
beats its takings plus all the prices.
"""

from typing import NamedTuple

from consensus.committee.search.shares import QuotaRows, move_shares, share_stride
from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints

STEPS_PER_BOUND = 10
_PRICE_STRIDE, _BUYING_STRIDE = 0.25, 2.0  # a product much over 1/2 makes the steps swing


class Market(NamedTuple):
    """Candidate `c` gets `points` from the `ballots` between `starts[c]` and `starts[c + 1]`.

    A winner has `room` for so much weight, and `extras` of them for one more. With `curved`, there is no
    limit, and a winner instead scores minus 1 over the weight bought. `scale` is a usual price.
    """

    starts: Ints
    ballots: Ints
    points: Floats
    weights: Floats
    room: float
    extras: int
    curved: bool
    scale: float


class Prices(NamedTuple):
    voters: Floats
    rents: Floats  # by candidate, and last the price of a place for an extra voter


class Scratch(NamedTuple):
    bought: Floats  # the part of each link's ballot that its candidate would buy; kept from node to node
    demand: Floats  # these two by ballot
    buyers: Floats
    gains: Floats  # and these by candidate
    strides: Floats
    forecast: Floats


def steps_per_pass(market: Market, members: Ints) -> int:
    return 4 * len(market.weights) + (20 + 4 * len(market.ballots) // (len(market.starts) - 1)) * len(members)


@kernel(steps=lambda market, members, *_: STEPS_PER_BOUND * 3 * steps_per_pass(market, members))
def improve_prices(
    market: Market,
    members: Ints,
    seats: int,
    quotas: QuotaRows,
    prices: Prices,
    shares: Floats,
    takings: Floats,
    scratch: Scratch,
) -> float:
    """Returns the part of the bound that goes with `takings`. `members` has the free candidates first."""
    free, forecast = len(shares), scratch.forecast
    for index in range(len(members)):
        forecast[index] = shares[index] if index < free else 1.0
    rest = cutoff = 0.0
    for step in range(STEPS_PER_BOUND):
        rest = _reprice(
            market, prices.voters, scratch, _PRICE_STRIDE if step else 0.0
        )  # no demand is known at first
        rest, crowding = rest + market.extras * prices.rents[-1], -1.0 * market.extras
        for index in range(len(members)):
            gain, bought = _buy(market, members[index], forecast[index], prices, scratch)
            crowding += forecast[index] if prices.rents[members[index]] > prices.rents[-1] else 0.0
            if index < free:
                takings[index] = gain
                scratch.strides[index] = share_stride(
                    quotas, index, market.scale * bought + 1e-3 * quotas.stiffness
                )
            else:
                rest += gain
        if market.extras:
            prices.rents[-1] = max(0.0, prices.rents[-1] + 0.1 * market.scale * crowding / len(members))
        drawn, cutoff = move_shares(quotas, seats, shares, forecast, scratch.strides, takings, cutoff)
        rest -= drawn
    return rest


def _reprice(market: Market, prices: Floats, scratch: Scratch, stride: float) -> float:
    """Raise the price of a ballot that is wanted more than once, else lower it. Returns all the prices."""
    total = 0.0
    for ballot in range(len(prices)):
        rise = stride * market.scale * (scratch.demand[ballot] - 1) / max(1.0, scratch.buyers[ballot])
        prices[ballot] = max(0.0, prices[ballot] + rise)
        scratch.demand[ballot] = scratch.buyers[ballot] = 0.0
        total += market.weights[ballot] * prices[ballot]
    return total


def _buy(
    market: Market, candidate: int, share: float, prices: Prices, scratch: Scratch
) -> tuple[float, float]:
    """Move what a candidate buys and their rent. Returns their takings and the weight that they touch."""
    starts, ballots, points, weights, room, extras, curved, scale = market
    rent, stride = prices.rents[candidate], _BUYING_STRIDE / scale
    gain = wanted = touched = 0.0
    for link in range(starts[candidate], starts[candidate + 1]):
        ballot, before = ballots[link], scratch.bought[link]
        profit = points[link] - prices.voters[ballot] - rent
        if profit > 0 or before > 0:
            scratch.bought[link] = now = min(1.0, max(0.0, before + stride * profit))
            scratch.demand[ballot] += share * (2 * now - before)
            scratch.buyers[ballot] += 1
            gain += weights[ballot] * max(0.0, profit)
            wanted += weights[ballot] * (2 * now - before)
            touched += weights[ballot]
    if curved:
        room = (-rent) ** -0.5
        prices.rents[candidate] = min(
            rent / 2, rent + (wanted - room) / (touched / _PRICE_STRIDE / scale + room**3 / 2)
        )
        return gain - 2 / room, touched
    if extras and rent > prices.rents[-1]:
        room, gain = room + 1, gain - prices.rents[-1]
    prices.rents[candidate] = max(
        0.0, rent + _PRICE_STRIDE * scale * (wanted - room) / max(touched, room, 1e-9)
    )
    return gain + rent * room, touched
