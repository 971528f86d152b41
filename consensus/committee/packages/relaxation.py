"""The Lagrangian bound on a package's score, with a dual for each member."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from consensus.committee.search import Node, Objective
from consensus.committee.search.shares import move_shares
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Floats, Ints
from consensus.core.ties import Outcome

_STEPS_PER_BOUND = 12
_TINY = 1e-9
_move_shares = kernel(steps=lambda quotas, seats, shares, *_: 20 * len(shares))(move_shares)


class Relaxed(NamedTuple):
    """With free items x, the score is at most constant + base·x + y·(offsets + rows·x) for any duals y.

    The duals are not negative. They are at most `caps` or, if there are none, they add up to `mass`.
    """

    constant: float
    base: Floats
    rows: Floats
    offsets: Floats
    caps: Floats | None
    mass: float

    def nearest(self, duals: Floats) -> Floats:
        """The allowed duals that are nearest to these."""
        if self.caps is not None:
            return np.clip(duals, 0, self.caps)
        excess = (np.cumsum(-np.sort(-duals)) - self.mass) / np.arange(1, len(duals) + 1)
        return np.maximum(duals - float(excess.max()), 0)


@dataclass
class PackageNode(Node):
    relax: Callable[[Outcome, Ints, int], Relaxed]
    duals: Floats

    @classmethod
    def root(
        cls,
        objective: Objective,
        start: Outcome,
        relax: Callable[[Outcome, Ints, int], Relaxed],
        members: int,
    ) -> Self:
        fields = cls._root_fields(objective, start, dual_scale=1 / objective.seats)
        return cls(**fields, relax=relax, duals=np.full(members, 0.5 / members))

    def fixing(self, taken: Flags, dropped: Flags) -> Self:
        return type(self)(**self._child_fields(taken, dropped), relax=self.relax, duals=self.duals)

    @property
    def work(self) -> int:
        return _STEPS_PER_BOUND * (len(self.free) * (len(self.duals) + 10) + 10_000)

    @property
    def memory(self) -> int:
        return 8 * (len(self.free) + 3) * (len(self.duals) + 5)

    def tighten(self) -> None:
        """Primal-dual steps, whose sizes are 1 over the sums of the rows and of the columns."""
        relaxed, quotas = self._relaxed, self.quota_rows
        scale = 1 / len(self.duals)  # the size of a dual
        dual_step = scale / (relaxed.rows.sum(axis=1).max() + _TINY)
        column_sums = scale * relaxed.rows.sum(axis=0) + quotas.dual_scale * quotas.weights.sum(axis=0)
        share_steps = 1 / (column_sums + scale * 0.01)
        extrapolated, cutoff = self.shares.copy(), 0.0
        for _ in range(_STEPS_PER_BOUND):
            self.duals = relaxed.nearest(
                self.duals - dual_step * (relaxed.offsets + relaxed.rows @ extrapolated)
            )
            profits = relaxed.base + self.duals @ relaxed.rows
            quotas_part, cutoff = _move_shares(
                quotas, self.seats, self.shares, extrapolated, share_steps, profits, cutoff
            )
            constant = relaxed.constant + float(self.duals @ relaxed.offsets) + quotas_part
            quotas_error = self.objective.error * float(abs(quotas.duals).sum())
            self._keep_if_lower(constant + self._best_profits(profits) + quotas_error, profits)

    @cached_property
    def _relaxed(self) -> Relaxed:
        return self.relax(self.elected, self.free, self.seats)
