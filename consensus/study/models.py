"""Statistical models of voters, drawn for a whole electorate at once.

Each takes a generator and the two sizes, and gives a row of candidates for each voter, best first.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints

_BLOCK = 2**20  # floats at a time, so that only the orders take memory
_APPROVED_SHARE = 0.25
_NEIGHBOURS = 10


class Drawn(NamedTuple):
    """Voter `v` has the order `orders[v]`. A model may say that they approve its first `approved[v]`."""

    orders: Ints
    approved: Ints | None = None


def impartial(random: Generator, voters: int, size: int) -> Drawn:
    """Every order is as likely as any other."""
    return Drawn(_sorted_by(lambda rows: random.random((rows, size)), voters, size))


def mallows(random: Generator, voters: int, size: int, phi: float) -> Drawn:
    """Each pair that an order reverses from 0, 1, 2, … multiplies its chance by `phi`.

    Each candidate in turn joins at the end, and overtakes a truncated geometric number of the others.
    """
    if phi == 1:
        return impartial(random, voters, size)
    orders, others = np.zeros((voters, size), np.int32), np.arange(size)
    for rows in _blocks(orders) if phi else ():
        overtaken = np.log1p(random.random(rows.shape) * (phi ** (others + 1.0) - 1)) / np.log(phi)
        rows[:] = np.minimum(overtaken, others)
    _insert(orders.reshape(-1), size)
    return Drawn(orders)


def urn(random: Generator, voters: int, size: int, alpha: float) -> Drawn:
    """Pólya's urn: voter `v` is impartial with chance 1/(1 + v·alpha), or else copies an earlier voter."""
    turns = np.arange(voters)
    is_new = random.random(voters) * (1 + turns * alpha) < 1
    source = np.where(is_new, turns, (random.random(voters) * turns).astype(np.int64))
    while not is_new[source].all():
        source = source[source]
    original, new = (np.cumsum(is_new) - 1)[source], int(is_new.sum())
    return Drawn(impartial(random, new, size).orders[original], approval_sizes(random, new, size)[original])


def euclidean(random: Generator, voters: int, size: int, dimensions: int) -> Drawn:
    """Voters and candidates lie at random in a unit cube, and nearer is better."""
    spots = random.random((dimensions, size))
    norms = (spots**2).sum(axis=0)
    return Drawn(_sorted_by(lambda rows: norms - 2 * random.random((rows, dimensions)) @ spots, voters, size))


def party_list(random: Generator, voters: int, size: int, parties: int) -> Drawn:
    """Parties of random popularity. A voter approves one's list, and ranks it in order above the rest."""
    party = np.arange(size) * parties // size
    shares = random.dirichlet(np.ones(parties))

    def keys(rows: int) -> Floats:
        own = party == random.choice(parties, (rows, 1), p=shares)
        return np.where(own, np.arange(size) - size, random.random((rows, size)))

    orders = _sorted_by(keys, voters, size)
    return Drawn(orders, np.bincount(party)[party[orders[:, 0]]])


def thurstone(random: Generator, voters: int, size: int, noise: float) -> Drawn:
    """Each voter sorts the candidates by a shared quality, from 0 to 1, plus normal noise of their own."""
    quality = np.arange(size) / size
    return Drawn(
        _sorted_by(lambda rows: quality + noise * random.standard_normal((rows, size)), voters, size)
    )


def nearby(random: Generator, voters: int, size: int, reach: float) -> Drawn:
    """Voters on a ring list up to ten candidates near them; one side is crowded. It suits many candidates."""
    spots = random.beta(2, 2, (voters, 1)) + reach * random.standard_normal((voters, _NEIGHBOURS))
    picks = np.sort(np.floor(spots * size).astype(np.int64) % size, axis=1)
    repeats = np.diff(picks, prepend=-1) == 0
    first = np.take_along_axis(picks, np.argsort(repeats, axis=1, kind="stable"), axis=1)
    return Drawn(first, _NEIGHBOURS - repeats.sum(axis=1))


def approval_sizes(random: Generator, voters: int, size: int) -> Ints:
    """Where a model does not say: a binomial number, about a quarter of the candidates, and at least one."""
    return np.maximum(1, random.binomial(size, _APPROVED_SHARE, voters))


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
    return np.array_split(orders, -(-orders.size // _BLOCK))


def _sorted_by(keys: Callable[[int], Floats], voters: int, size: int) -> Ints:
    orders = np.empty((voters, size), np.int32)
    for rows in _blocks(orders):
        rows[:] = np.argsort(keys(len(rows)), axis=1)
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
