"""A set of committees with a Lagrangian bound on their score.

Given a dual for each ballot, a committee scores at most a constant plus its members' *profits*, so the k
highest profits give a bound. A quota adds its own dual, of either sign, to its group's profits. Any duals
give a valid bound; `tighten` looks for good ones. The relaxation is that of facility location, after
Cornuéjols, Fisher and Nemhauser (1977).
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from consensus.committee.search.score import Score
from consensus.committee.search.shares import QuotaRows
from consensus.core.numbers import Flags, Floats, Ints, Number
from consensus.core.ties import Outcome

_UNLIKELY = 0.01  # a share


@dataclass
class Node(ABC):
    """The committees that hold all of `elected` and `seats` of the `free` candidates.

    `shares` is a fractional such committee.
    """

    objective: Score
    elected: Outcome
    free: Ints
    seats: int
    quota_rows: QuotaRows
    shares: Floats
    profits: Floats
    bound: float  # from the duals that gave `profits`

    @property
    @abstractmethod
    def work(self) -> int:
        """The steps that one `tighten` takes."""

    @property
    @abstractmethod
    def memory(self) -> int:
        """About how many bytes the node holds."""

    @abstractmethod
    def tighten(self) -> None:
        """Improve the duals a little, and keep the best bound so far."""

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
        if not taken.sum() <= self.seats <= (~dropped).sum():
            return False
        quotas = self.objective.quotas
        if not quotas.rows:
            return True
        elected = [*self.elected, *self.free[taken].tolist()]
        return not quotas.plainly_rules_out(elected, self.free[~(taken | dropped)])

    def rounded(self) -> Outcome:
        """A lawful committee near to the shares, or an empty one if none turns up."""
        quotas = self.objective.quotas
        preferred = self.free[np.argsort(-self.shares, kind="stable")]
        nearest = tuple(sorted([*self.elected, *preferred[: self.seats].tolist()]))
        if quotas.holds(nearest):
            return nearest
        likely = preferred[: np.count_nonzero(self.shares > _UNLIKELY)]
        return tuple(quotas.completion(self.elected, likely, quickly=True) or ())

    def forced(self, score: float) -> tuple[Flags, Flags]:
        """Whom every committee that reaches `score` holds, and whom none does: fixing by reduced costs."""
        first_out, last_in = np.sort(self.profits)[-self.seats - 1 :][:2]
        slack = self.bound - score + 2 * self.objective.error
        return self.profits - first_out > slack, last_in - self.profits > slack

    def _best_profits(self, profits: Floats) -> float:
        """The most that the free seats can add to a bound."""
        return float(np.partition(profits, -self.seats)[-self.seats :].sum())

    def _keep_if_lower(self, bound: float, profits: Floats) -> None:
        if bound < self.bound:
            self.bound = bound
            self.profits = profits

    @staticmethod
    def _root_fields(objective: Score, start: Outcome, dual_scale: float) -> dict[str, Any]:
        """The fields that all roots have. Their shares begin at the committee `start`."""
        quotas = objective.quotas
        scales = objective.row_scales
        rows = QuotaRows(
            weights=(quotas.weights / scales).T.copy(),
            least=quotas.least / scales,
            most=quotas.most / scales,
            duals=np.zeros(len(scales)),
            dual_scale=dual_scale,
        )
        shares = np.zeros(objective.size)
        shares[list(start)] = 1
        return {
            "objective": objective,
            "elected": (),
            "free": np.arange(objective.size),
            "seats": objective.seats,
            "quota_rows": rows,
            "shares": shares,
            "profits": shares,
            "bound": np.inf,
        }

    def _child_fields(self, taken: Flags, dropped: Flags) -> dict[str, Any]:
        """The fields that all results of `fixing` have."""
        stays = ~(taken | dropped)
        weights, least, most, duals, dual_scale = self.quota_rows
        held = weights @ taken
        rows = QuotaRows(weights[:, stays].copy(), least - held, most - held, duals.copy(), dual_scale)
        return {
            "objective": self.objective,
            "elected": (*self.elected, *self.free[taken].tolist()),
            "free": self.free[stays],
            "seats": self.seats - int(taken.sum()),
            "quota_rows": rows,
            "shares": self.shares[stays],
            "profits": self.profits[stays],
            "bound": np.inf,
        }
