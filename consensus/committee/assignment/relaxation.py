"""A score that depends on which voters each winner gets, as the search sees it."""

import functools
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from consensus.committee.assignment.prices import (
    STEPS_PER_BOUND,
    Market,
    Prices,
    Scratch,
    improve_prices,
    steps_per_pass,
)
from consensus.committee.clones import Clones
from consensus.committee.contest import Contest
from consensus.committee.search import Node, Objective
from consensus.core.deadline import Deadline
from consensus.core.numbers import Flags, Floats, Ints, Number, rounding_error
from consensus.core.ties import Outcome

_REMEMBERED = 10_000  # scores


def market(
    supporters: Sequence[Ints],
    points: Sequence[Ints] | float,
    weights: Floats,
    room: float | None = None,
    extras: int = 0,
    *,
    curved: bool = False,
    scale: float = 1.0,
) -> Market:
    starts, ballots = (
        np.cumsum([0, *map(len, supporters)]),
        np.concatenate(supporters, dtype=np.uint32, casting="unsafe"),
    )
    given = (
        np.full(len(ballots), points) if isinstance(points, float) else np.concatenate(points, dtype=float)
    )
    return Market(
        starts,
        ballots,
        given,
        weights,
        float(2 * weights.sum() + 1 if room is None else room),
        extras,
        curved,
        scale,
    )


class Assignment(Objective):
    def __init__(self, contest: Contest[Any], clones: Clones, market: Market, unit: Number = 1) -> None:
        super().__init__(contest, clones)
        self.market, self.unit = market, unit
        owners = np.repeat(np.arange(self.size), np.diff(market.starts))
        appeal = market.weights[market.ballots] * (1 if market.curved else market.points)
        self.support = np.bincount(owners, appeal, self.size).astype(float)
        self.precision = rounding_error(
            len(market.ballots) + len(market.weights) + self.size + len(self.quotas.rows)
        )
        self.error = 0.0  # a node adds it to its bound, since it grows with the prices
        self.scratch = Scratch._make(
            [np.ones(len(market.ballots)), *np.zeros((2, len(market.weights))), *np.zeros((3, self.size))]
        )
        self._remembered = functools.lru_cache(_REMEMBERED)(self._score)

    @abstractmethod
    def _score(self, committee: Outcome) -> Number: ...

    def score(self, committee: Outcome) -> Number:
        return self._remembered(committee)

    def root(self, start: Outcome) -> Node:
        market = self.market
        rents = -1 / np.maximum(self.support, 1e-30) ** 2 if market.curved else np.zeros(self.size)
        common = _Node._everything(
            self, start, market.scale * float(market.weights.sum()) / self.seats + 1e-9
        )
        return _Node(**common, prices=Prices(_opening_prices(market, start), np.append(rents, 0)))

    def improved(self, committee: Outcome, deadline: Deadline) -> Outcome:
        return committee


def _opening_prices(market: Market, committee: Outcome) -> Floats:
    """Halfway between each ballot's best two members, or its best candidate if it has no member."""
    best, second, anyone = np.zeros((3, len(market.weights)))
    np.maximum.at(anyone, market.ballots, market.points)
    for member in committee:
        links = slice(market.starts[member], market.starts[member + 1])
        ballots, points = market.ballots[links], market.points[links]
        second[ballots] = np.maximum(second[ballots], np.minimum(best[ballots], points))
        best[ballots] = np.maximum(best[ballots], points)
    return np.where(best > 0, (best + second) / 2, anyone)


@dataclass
class _Node(Node):
    objective: Assignment
    prices: Prices

    @functools.cached_property
    def _members(self) -> Ints:
        return np.concatenate([self.free, np.array(self.elected, self.free.dtype)])

    @property
    def work(self) -> int:
        return STEPS_PER_BOUND * steps_per_pass(self.objective.market, self._members)

    def fixing(self, taken: Flags, dropped: Flags) -> Self:
        return type(self)(**self._narrowed(taken, dropped), prices=Prices(*map(np.copy, self.prices)))

    def tighten(self) -> None:
        objective, takings, market = self.objective, np.empty(len(self.free)), self.objective.market
        rest = improve_prices(
            market,
            self._members,
            self.seats,
            self.quota_rows,
            self.prices,
            self.shares,
            takings,
            objective.scratch,
        )
        bound = rest + float(np.partition(takings, -self.seats)[-self.seats :].sum())
        size = (
            abs(bound)
            + market.weights @ self.prices.voters
            + abs(takings).max()
            + abs(self.quota_rows.subsidies).sum()
        )
        bound += 4 * objective.precision * objective.size * float(size)
        if bound < self.bound:
            self.bound, self.takings = bound, takings
