"""The Lagrangian bound on a Thiele score, with some candidates already in or out.

Put a price y on each ballot. A voter with u winners scores H(u) = (H(u) − y·u) + y·u, so no
committee beats the sum of each voter's best H(u) − y·u and the k highest candidate *takings*, a
candidate's takings being the prices of their approvers. Primal-dual steps on the linear relaxation
find good prices.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from consensus.committee.search import Node
from consensus.committee.thiele.prices import STEPS_PER_BOUND, Voters, improve_prices, shrink, steps_per_pass
from consensus.core.numbers import Flags, Floats, to_integers
from consensus.core.ties import Outcome

if TYPE_CHECKING:
    from consensus.committee.thiele.objective import Satisfaction

_PRICE_GRID = 2**40  # an exact check rounds each price to this part of the least step
_SNAP = 1e-6  # and a price this close to one of the worths becomes that worth


@dataclass
class ThieleNode(Node):
    """`certain` is the takings from voters with one free candidate, and `secured` what `elected` score."""

    objective: "Satisfaction"
    voters: Voters
    certain: Floats
    secured: float

    @classmethod
    def root(cls, objective: "Satisfaction", start: Outcome) -> Self:
        served, worths = objective.served(start), objective.worths
        prices = (worths[served] + worths[np.maximum(served, 1) - 1]) / 2
        origins = np.arange(len(served), dtype=np.uint32)
        return cls(
            **cls._everything(objective, start, 1 + float(objective.support.mean())),
            voters=Voters(
                objective.starts, objective.entries, objective.weights, objective.head_start, prices, origins
            ),
            certain=np.zeros(objective.size),
            secured=0,
        )

    def fixing(self, taken: Flags, dropped: Flags) -> Self:
        stays = ~(taken | dropped)
        voters, certain = Voters(*map(np.zeros_like, self.voters)), self.certain[stays]
        renumbered = np.where(stays, np.cumsum(stays) - 1, -1)
        left, gained = shrink(self.voters, taken, renumbered, self.objective.worths, voters, certain)
        starts, entries, *columns = voters
        return type(self)(
            **self._narrowed(taken, dropped),
            voters=Voters(
                starts[: left + 1], entries[: starts[left]], *(column[:left] for column in columns)
            ),
            certain=certain,
            secured=self.secured + gained + float(self.certain[taken].sum()),
        )

    @property
    def work(self) -> int:
        return STEPS_PER_BOUND * steps_per_pass(self.voters, self.shares)

    def tighten(self) -> None:
        takings, scratch = np.empty(len(self.free)), np.empty((2, len(self.free)))
        left_over = improve_prices(
            self.voters,
            self.quota_rows,
            self.objective.worths,
            self.certain,
            self.seats,
            self.shares,
            takings,
            *scratch,
        )
        bound = self.secured + left_over + float(np.partition(takings, -self.seats)[-self.seats :].sum())
        bound += (
            2 * self.objective.precision * self.objective.size * float(abs(self.quota_rows.subsidies).sum())
        )
        if bound < self.bound:
            self.bound, self.takings = bound, takings

    def exact_bound(self) -> int:
        objective = self.objective
        worths = np.array(objective.exact_worths, object) * _PRICE_GRID
        served = objective.served(self.elected)
        prices = worths[served]
        nearest = np.abs(self.voters.prices[:, None] - objective.worths).argmin(axis=1)
        rounded = [
            round(price * _PRICE_GRID) * objective.exact_worths[0] for price in self.voters.prices.tolist()
        ]
        snapped = np.abs(self.voters.prices - objective.worths[nearest]) < _SNAP
        prices[self.voters.origins] = np.where(snapped, worths[nearest], np.array(rounded, object))

        lengths, counts = np.diff(objective.starts), objective.counts.astype(object)
        reach = np.minimum(objective.served([*self.elected, *self.free]), served + self.seats)
        left_over = sum(
            (counts * np.maximum(worth - prices, 0))[(served <= winners) & (winners < reach)].sum()
            for winners, worth in enumerate(worths)
        )
        takings = np.zeros(objective.size, object)
        np.add.at(takings, objective.entries, np.repeat(counts * prices, lengths))
        quotas, unit = objective.quotas, objective.exact_worths[0]
        subsidies = (
            to_integers(self.quota_rows.subsidies / objective.row_scales * _PRICE_GRID, np.dtype(object))
            * unit
        )
        takings += quotas.weights @ subsidies
        left_over -= subsidies @ (
            np.where(subsidies > 0, quotas.least, quotas.most)
            - quotas.weights[list(self.elected)].sum(axis=0)
        )
        best_takings = sum(sorted(takings[self.free])[-self.seats :])
        return int(objective.score(self.elected) + (left_over + best_takings) // _PRICE_GRID)
