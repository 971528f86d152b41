"""Statistical models of voters, drawn for many electorates at once.

Each takes a generator and the shape elections × voters × candidates, and gives each voter's order.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.random import Generator

from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints

Shape: TypeAlias = tuple[int, int, int]

BLOCK = 2**20  # floats at a time, so that only the orders take memory
_APPROVED_SHARE = 0.25
_NEIGHBOURS = 10


class Drawn(NamedTuple):
    """A voter has the order `orders[e][v]`. A model may say that they approve its first `approved[e][v]`."""

    orders: Ints
    approved: Ints | None = None


def impartial(random: Generator, shape: Shape) -> Drawn:
    """Every order is as likely as any other."""
    return Drawn(_sorted_by(random.random, shape))


def mallows(random: Generator, shape: Shape, phi: float) -> Drawn:
    """Each pair that an order reverses from 0, 1, 2, … multiplies its chance by `phi`.

    Each candidate in turn joins at the end, and overtakes a truncated geometric number of the others.
    """
    if phi == 1:
        return impartial(random, shape)
    orders, others = np.zeros(shape, np.int32), np.arange(shape[2])
    for rows in _blocks(orders) if phi else ():
        overtaken = np.log1p(random.random(rows.shape) * (phi ** (others + 1.0) - 1)) / np.log(phi)
        rows[:] = np.minimum(overtaken, others)
    _insert(orders.reshape(-1), shape[2])
    return Drawn(orders)


def urn(random: Generator, shape: Shape, alpha: float) -> Drawn:
    """Pólya's urn: voter `v` is impartial with chance 1/(1 + v·alpha), or else copies an earlier voter."""
    elections, voters, size = shape
    everyone = np.arange(elections * voters)
    turns = everyone % voters
    is_new = random.random(len(turns)) * (1 + turns * alpha) < 1
    copied = everyone - turns + (random.random(len(turns)) * turns).astype(np.int64)
    source = np.where(is_new, everyone, copied)
    while not is_new[source].all():
        source = source[source]
    original = (np.cumsum(is_new) - 1)[source].reshape(elections, voters)
    new = (1, int(is_new.sum()), size)
    return Drawn(impartial(random, new).orders[0][original], approval_sizes(random, new)[0][original])


def euclidean(random: Generator, shape: Shape, dimensions: int) -> Drawn:
    """Voters and candidates lie at random in a unit cube, and nearer is better."""
    spots = random.random((shape[0], dimensions, shape[2]))
    norms = (spots**2).sum(axis=1, keepdims=True)
    return Drawn(_sorted_by(lambda block: norms - 2 * random.random((*block[:2], dimensions)) @ spots, shape))


def party_list(random: Generator, shape: Shape, parties: int) -> Drawn:
    """Parties of random popularity. A voter approves one's list, and ranks it in order above the rest."""
    elections, _, size = shape
    party = np.arange(size) * parties // size
    thresholds = random.dirichlet(np.ones(parties), (elections, 1)).cumsum(axis=2)[:, :, :-1]

    def keys(block: tuple[int, ...]) -> Floats:
        chosen = (random.random((*block[:2], 1)) >= thresholds).sum(axis=2, keepdims=True)
        return np.where(party == chosen, np.arange(size) - size, random.random(block))

    orders = _sorted_by(keys, shape)
    return Drawn(orders, np.bincount(party)[party[orders[:, :, 0]]])


def thurstone(random: Generator, shape: Shape, noise: float) -> Drawn:
    """Each voter sorts the candidates by a shared quality, from 0 to 1, plus normal noise of their own."""
    quality = np.arange(shape[2]) / shape[2]
    return Drawn(_sorted_by(lambda block: quality + noise * random.standard_normal(block), shape))


def nearby(random: Generator, shape: Shape, reach: float) -> Drawn:
    """Voters on a ring list up to ten candidates near them; one side is crowded. It suits many candidates."""
    *voters, size = shape
    spots = random.beta(2, 2, (*voters, 1)) + reach * random.standard_normal((*voters, _NEIGHBOURS))
    picks = np.sort(np.floor(spots * size).astype(np.int64) % size)
    repeats = np.diff(picks, prepend=-1) == 0
    first = np.take_along_axis(picks, np.argsort(repeats, kind="stable"), axis=2)
    return Drawn(first, _NEIGHBOURS - repeats.sum(axis=2))


def approval_sizes(random: Generator, shape: Shape) -> Ints:
    """Where a model does not say: a binomial number, about a quarter of the candidates, and at least one."""
    return np.maximum(1, random.binomial(shape[2], _APPROVED_SHARE, shape[:2]))


class Model(NamedTuple):
    draw: Callable[..., Drawn]
    parameter: str | None = None
    default: float = 0
    least: float = 0
    most: float = 1e9
    ranks: bool = True


MODELS: Mapping[str, Model] = {
    "impartial": Model(impartial),
    "mallows": Model(mallows, "phi", 0.8, most=1),
    "urn": Model(urn, "alpha", 0.1),
    "euclidean": Model(euclidean, "dimensions", 2, least=1, most=1000),
    "party-list": Model(party_list, "parties", 4, least=1),
    "thurstone": Model(thurstone, "noise", 1.0),
    "nearby": Model(nearby, "reach", 0.05, most=1, ranks=False),
}


def _blocks(orders: Ints) -> list[Ints]:
    """Some of the voters of every election at a time."""
    return np.array_split(orders, -(-orders.size // BLOCK), axis=1)


def _sorted_by(keys: Callable[[tuple[int, ...]], Floats], shape: Shape) -> Ints:
    """`keys` draws a block of the shape that it is given."""
    orders = np.empty(shape, np.int32)
    for rows in _blocks(orders):
        rows[:] = np.argsort(keys(rows.shape))
    return orders


@kernel(steps=lambda cells, _: 2 * len(cells) + int(cells.sum()))
def _insert(cells: Ints, size: int) -> None:
    """Turn each row of `size` cells from how many others each candidate overtakes into the order."""
    for start in range(0, len(cells), size):
        for candidate in range(size):
            end = start + candidate
            place = end - cells[end]
            for cell in range(end, place, -1):
                cells[cell] = cells[cell - 1]
            cells[place] = candidate
