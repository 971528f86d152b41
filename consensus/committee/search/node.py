"""A set of committees with a Lagrangian bound on their score.

Given prices, a committee scores at most a constant plus its members' *takings*, so the k highest takings
give a bound. A quota adds a *subsidy* of either sign to its group's takings, less what the least or the
most that it allows would draw. Any prices give a valid bound; `tighten` looks for good ones.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from consensus.committee.search.objective import Objective
from consensus.committee.search.shares import QuotaRows
from consensus.core.numbers import Flags, Floats, Ints, Number
from consensus.core.ties import Outcome

_UNLIKELY = 0.01  # a share


@dataclass
class Node(ABC):
    """The committees that hold all of `elected` and `seats` of the `free` candidates.

    `shares` is a fractional such committee.
    """

    objective: Objective
    elected: Outcome
    free: Ints
    seats: int
    quota_rows: QuotaRows
    shares: Floats
    takings: Floats
    bound: float  # from the prices that gave `takings`

    @property
    @abstractmethod
    def work(self) -> int:
        """The steps that one `tighten` takes."""

    @abstractmethod
    def tighten(self) -> None:
        """Improve the prices a little, and keep the best bound so far."""

    @abstractmethod
    def fixing(self, taken: Flags, dropped: Flags) -> Self:
        """The smaller problem that is left when some free candidates are in and some are out."""

    def exact_bound(self) -> Number:
        """For when floats cannot tell a tie from a narrow win."""
        return self.objective.at_most(self.bound)

    @property
    def decided(self) -> bool:
        return self.seats in (0, len(self.free))

    def committee(self) -> Outcome:
        """The first in tie-break order, lawful or not."""
        return tuple(sorted([*self.elected, *self.free[: self.seats].tolist()]))

    def allows(self, taken: Flags, dropped: Flags) -> bool:
        """Whether `fixing` these may leave a lawful committee."""
        quotas, elected = self.objective.quotas, [*self.elected, *self.free[taken].tolist()]
        fits = taken.sum() <= self.seats <= (~dropped).sum()
        return bool(
            fits and not (quotas.rows and quotas.plainly_rules_out(elected, self.free[~(taken | dropped)]))
        )

    def rounded(self) -> Outcome:
        """A lawful committee near to the shares, or an empty one if none turns up."""
        quotas, preferred = self.objective.quotas, self.free[np.argsort(-self.shares, kind="stable")]
        nearest = tuple(sorted([*self.elected, *preferred[: self.seats].tolist()]))
        if quotas.holds(nearest):
            return nearest
        likely = preferred[: np.count_nonzero(self.shares > _UNLIKELY)]
        return tuple(quotas.completion(self.elected, likely, quickly=True) or ())

    def forced(self, score: float) -> tuple[Flags, Flags]:
        """Whom every committee that reaches `score` holds, and whom none does."""
        first_out, last_in = np.sort(self.takings)[-self.seats - 1 :][:2]
        slack = self.bound - score + 2 * self.objective.error
        return self.takings - first_out > slack, last_in - self.takings > slack

    @staticmethod
    def _everything(objective: Objective, start: Outcome, stiffness: float) -> dict[str, Any]:
        """The common fields of a root."""
        quotas, scales, shares = objective.quotas, objective.row_scales, np.zeros(objective.size)
        shares[list(start)] = 1
        rows = QuotaRows(
            (quotas.weights / scales).T, quotas.least / scales, quotas.most / scales, 0.0 * scales, stiffness
        )
        return {
            "objective": objective,
            "elected": (),
            "free": np.arange(objective.size),
            "seats": objective.seats,
            "quota_rows": rows,
            "shares": shares,
            "takings": shares,
            "bound": np.inf,
        }

    def _narrowed(self, taken: Flags, dropped: Flags) -> dict[str, Any]:
        """The common fields of `fixing`."""
        stays, (weights, least, most, subsidies, stiffness) = ~(taken | dropped), self.quota_rows
        held = weights @ taken
        return {
            "objective": self.objective,
            "elected": (*self.elected, *self.free[taken].tolist()),
            "free": self.free[stays],
            "seats": self.seats - int(taken.sum()),
            "quota_rows": QuotaRows(
                weights[:, stays].copy(), least - held, most - held, subsidies.copy(), stiffness
            ),
            "shares": self.shares[stays],
            "takings": self.takings[stays],
            "bound": np.inf,
        }
