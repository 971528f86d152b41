"""The Lagrangian bound on a Thiele score, with some candidates already in or out.

Give each ballot a dual y. A voter with u winners scores H(u) = (H(u) − y·u) + y·u, so no committee beats
the sum of each voter's best H(u) − y·u and the k highest *profits*, a candidate's profit being the sum of
their approvers' duals. Primal-dual steps on the linear relaxation find good duals.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from consensus.committee.search import Node
from consensus.committee.thiele.duals import STEPS_PER_BOUND, Voters, improve_duals, shrink, steps_per_pass
from consensus.committee.thiele.score import ThieleScore
from consensus.core.numbers import Flags, Floats, Ints, to_integers
from consensus.core.ties import Outcome

_GRID = 2**40  # an exact check rounds each dual to this part of the first worth
_SNAP = 1e-6  # and a dual this close to one of the worths becomes that worth


@dataclass
class ThieleNode(Node):
    """`certain` is the profits from voters with one free candidate, and `secured` what `elected` score."""

    objective: ThieleScore
    voters: Voters
    certain: Floats
    secured: float

    @classmethod
    def root(cls, objective: ThieleScore, start: Outcome) -> Self:
        """Each dual begins halfway between the worths of the ballot's last and next winner in `start`."""
        served = objective.served(start)
        duals = (objective.worths[served] + objective.worths[np.maximum(served, 1) - 1]) / 2
        origins = np.arange(len(served), dtype=np.uint32)
        return cls(
            **cls._root_fields(objective, start, 1 + float(objective.support.mean())),
            voters=Voters(
                objective.starts, objective.entries, objective.weights, objective.head_start, duals, origins
            ),
            certain=np.zeros(objective.size),
            secured=0,
        )

    def fixing(self, taken: Flags, dropped: Flags) -> Self:
        stays = ~(taken | dropped)
        renumbered = np.where(stays, np.cumsum(stays) - 1, -1)
        voters = Voters(*map(np.zeros_like, self.voters))
        certain = self.certain[stays]
        kept, gained = shrink(self.voters, taken, renumbered, self.objective.worths, voters, certain)
        starts, entries, *columns = voters
        return type(self)(
            **self._child_fields(taken, dropped),
            voters=Voters(
                starts[: kept + 1], entries[: starts[kept]], *(column[:kept] for column in columns)
            ),
            certain=certain,
            secured=self.secured + gained + float(self.certain[taken].sum()),
        )

    @property
    def work(self) -> int:
        return STEPS_PER_BOUND * steps_per_pass(self.voters, self.shares)

    @property
    def memory(self) -> int:
        return sum(column.nbytes for column in self.voters) + 40 * len(self.free)

    def tighten(self) -> None:
        objective = self.objective
        profits = np.empty(len(self.free))
        scratch = np.empty((2, len(self.free)))
        constant = improve_duals(
            self.voters,
            self.quota_rows,
            objective.worths,
            self.certain,
            self.seats,
            self.shares,
            profits,
            *scratch,
        )
        quotas_error = 2 * objective.precision * objective.size * float(abs(self.quota_rows.duals).sum())
        self._keep_if_lower(self.secured + constant + self._best_profits(profits) + quotas_error, profits)

    def exact_bound(self) -> int:
        """The same bound in whole numbers, from duals that are rounded to a fine grid."""
        objective = self.objective
        worths = np.array(objective.exact_worths, object) * _GRID
        served = objective.served(self.elected)
        duals = worths[served]  # for the ballots that have been cut out
        duals[self.voters.origins] = self._rounded_duals(worths)

        counts = objective.counts.astype(object)
        reach = np.minimum(objective.served([*self.elected, *self.free]), served + self.seats)
        constant = 0
        for winners, worth in enumerate(worths):
            could_gain = (served <= winners) & (winners < reach)
            constant += (counts[could_gain] * np.maximum(worth - duals[could_gain], 0)).sum()
        profits = np.zeros(objective.size, object)
        np.add.at(profits, objective.entries, np.repeat(counts * duals, np.diff(objective.starts)))

        quotas = objective.quotas
        quota_duals = to_integers(self.quota_rows.duals / objective.row_scales * _GRID, np.dtype(object))
        quota_duals *= objective.exact_worths[0]
        binding = np.where(quota_duals > 0, quotas.least, quotas.most)
        profits += quotas.weights @ quota_duals
        constant -= quota_duals @ (binding - quotas.weights[list(self.elected)].sum(axis=0))

        best_profits = sum(sorted(profits[self.free])[-self.seats :])
        return int(objective.score(self.elected) + (constant + best_profits) // _GRID)

    def _rounded_duals(self, exact_worths: Ints) -> Ints:
        duals = self.voters.duals
        worths = self.objective.worths
        nearest = np.abs(duals[:, None] - worths).argmin(axis=1)
        on_grid = to_integers(duals * _GRID, np.dtype(object)) * self.objective.exact_worths[0]
        return np.where(np.abs(duals - worths[nearest]) < _SNAP, exact_worths[nearest], on_grid)
