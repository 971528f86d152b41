"""The Lagrangian bound on a Thiele score, with some candidates already in or out.

Put a price y on each ballot. A voter with u winners scores H(u) = (H(u) − y·u) + y·u, so no
committee beats the sum of each voter's best H(u) − y·u and the k highest candidate *takings*, a
candidate's takings being the prices of their approvers. Any prices give a valid bound; primal-dual
steps on the linear relaxation find good ones. A quota adds a *subsidy* of either sign to its group's
takings, less what the least or the most that it allows would draw.
"""

from dataclasses import dataclass

import numpy as np

from consensus._numbers import Flags, Floats, Ints, to_integers
from consensus.committee.thiele.objective import Objective
from consensus.committee.thiele.prices import (
    STEPS_PER_BOUND,
    Quotas,
    Voters,
    improve_prices,
    shrink,
    steps_per_pass,
)
from consensus.ties import Outcome

_PRICE_GRID = 2**40  # an exact check rounds each price to this part of the least step
_UNLIKELY = 0.01  # a share
_SNAP = 1e-6  # and a price this close to one of the worths becomes that worth


@dataclass
class Node:
    """The committees that hold all of `elected` and `seats` of the `free` candidates.

    `shares` is a fractional such committee. `certain` is the takings from voters with only one free
    candidate, and `secured` what `elected` score by themselves.
    """

    objective: Objective
    elected: Outcome
    free: Ints
    seats: int
    voters: Voters
    quotas: Quotas
    shares: Floats
    certain: Floats
    secured: float
    takings: Floats
    bound: float  # from the prices that gave `takings`

    @classmethod
    def root(cls, objective: Objective, start: Outcome) -> "Node":
        """Every committee, with prices that suit the committee `start`."""
        served, worths, size = objective.served(start), objective.worths, objective.size
        prices = (worths[served] + worths[np.maximum(served, 1) - 1]) / 2
        origins = np.arange(len(served), dtype=np.uint32)
        voters = Voters(objective.starts, objective.entries, objective.weights, served * 0, prices, origins)
        law, scales = objective.law, objective.row_scales
        quotas = Quotas(
            (law.weights / scales).T,
            law.least / scales,
            law.most / scales,
            0.0 * scales,
            1 + float(objective.support.mean()),
        )
        shares = np.zeros(size)
        shares[list(start)] = 1
        everything = cls(
            objective,
            (),
            np.arange(size),
            objective.seats,
            voters,
            quotas,
            shares,
            shares * 0,
            0,
            shares,
            np.inf,
        )
        return everything.fixing(np.zeros(size, np.bool_), np.zeros(size, np.bool_))

    def fixing(self, taken: Flags, dropped: Flags) -> "Node":
        """The smaller problem that is left when some free candidates are in and some are out."""
        stays = ~(taken | dropped)
        voters, certain = Voters(*map(np.zeros_like, self.voters)), self.certain[stays]
        renumbered = np.where(stays, np.cumsum(stays) - 1, -1)
        left, gained = shrink(self.voters, taken, renumbered, self.objective.worths, voters, certain)
        starts, entries, *columns = voters
        weights, least, most, subsidies, stiffness = self.quotas
        held = weights @ taken
        return Node(
            self.objective,
            elected=(*self.elected, *self.free[taken].tolist()),
            free=self.free[stays],
            seats=self.seats - int(taken.sum()),
            voters=Voters(
                starts[: left + 1], entries[: starts[left]], *(column[:left] for column in columns)
            ),
            quotas=Quotas(weights[:, stays].copy(), least - held, most - held, subsidies.copy(), stiffness),
            shares=self.shares[stays],
            certain=certain,
            secured=self.secured + gained + float(self.certain[taken].sum()),
            takings=self.takings[stays],
            bound=np.inf,
        )

    def allows(self, taken: Flags, dropped: Flags) -> bool:
        """Whether `fixing` these may leave a lawful committee."""
        law, elected = self.objective.law, [*self.elected, *self.free[taken].tolist()]
        fits = taken.sum() <= self.seats <= (~dropped).sum()
        return bool(fits and not (law.rows and law.plainly_rules_out(elected, self.free[~(taken | dropped)])))

    def rounded(self) -> Outcome:
        """A lawful committee near to the shares, or an empty one if none turns up."""
        law, preferred = self.objective.law, self.free[np.argsort(-self.shares, kind="stable")]
        nearest = tuple(sorted([*self.elected, *preferred[: self.seats].tolist()]))
        if law.holds(nearest):
            return nearest
        likely = preferred[: np.count_nonzero(self.shares > _UNLIKELY)]
        return tuple(law.completion(self.elected, likely, quickly=True) or ())

    @property
    def decided(self) -> bool:
        return self.seats in (0, len(self.free))

    @property
    def work(self) -> int:
        """The steps that one `tighten` takes."""
        return STEPS_PER_BOUND * steps_per_pass(self.voters, self.shares)

    def committee(self) -> Outcome:
        """The first in tie-break order, lawful or not."""
        return tuple(sorted([*self.elected, *self.free[: self.seats].tolist()]))

    def tighten(self) -> None:
        """Improve the prices a little, and keep the bound if it is the best so far."""
        takings, scratch = np.empty(len(self.free)), np.empty((2, len(self.free)))
        left_over = improve_prices(
            self.voters,
            self.quotas,
            self.objective.worths,
            self.certain,
            self.seats,
            self.shares,
            takings,
            *scratch,
        )
        bound = self.secured + left_over + float(np.partition(takings, -self.seats)[-self.seats :].sum())
        bound += 2 * self.objective.precision * self.objective.size * float(abs(self.quotas.subsidies).sum())
        if bound < self.bound:
            self.bound, self.takings = bound, takings

    def forced(self, score: float) -> tuple[Flags, Flags]:
        """Whom every committee that reaches `score` holds, and whom none does."""
        first_out, last_in = np.sort(self.takings)[-self.seats - 1 :][:2]
        slack = self.bound - score + 2 * self.objective.error
        return self.takings - first_out > slack, last_in - self.takings > slack

    def exact_bound(self) -> int:
        """The bound in whole numbers, for when floats cannot tell a tie from a narrow win."""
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
        law, unit = objective.law, objective.exact_worths[0]
        subsidies = (
            to_integers(self.quotas.subsidies / objective.row_scales * _PRICE_GRID, np.dtype(object)) * unit
        )
        takings += law.weights @ subsidies
        left_over -= subsidies @ (
            np.where(subsidies > 0, law.least, law.most) - law.weights[list(self.elected)].sum(axis=0)
        )
        best_takings = sum(sorted(takings[self.free])[-self.seats :])
        return int(objective.score(self.elected) + (left_over + best_takings) // _PRICE_GRID)
