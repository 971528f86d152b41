"""The Lagrangian bound on a Thiele score, with some candidates already in or out.

Put a price y on each ballot. A voter with u winners scores H(u) = (H(u) − y·u) + y·u, so no
committee beats the sum of each voter's best H(u) − y·u and the k highest candidate *takings*, a
candidate's takings being the prices of their approvers. Any prices give a valid bound; primal-dual
steps on the linear relaxation find good ones. A quota adds a *subsidy* of either sign to its group's
takings, less what the least or the most that it allows would draw.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from consensus._jit import kernel
from consensus._numbers import Flags, Floats, Ints, to_integers
from consensus.committee.thiele.objective import Objective
from consensus.ties import Outcome

_STEPS_PER_BOUND = 5
_PRICE_GRID = 2**40  # an exact check rounds each price to this part of the least step
_UNLIKELY = 0.01  # a share
_SNAP = 1e-6  # and a price this close to one of the worths becomes that worth


class _Voters(NamedTuple):
    """The ballots that still approve two or more free candidates, each cut down to those."""

    starts: Ints
    entries: Ints
    weights: Floats
    served: Ints
    prices: Floats
    origins: Ints


class _Quotas(NamedTuple):
    """Over the free candidates, with each row scaled so that its largest weight is 1."""

    weights: Floats
    least: Floats
    most: Floats
    subsidies: Floats
    stiffness: float  # in votes, so that a subsidy moves as fast as the takings do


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
    voters: _Voters
    quotas: _Quotas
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
        voters = _Voters(objective.starts, objective.entries, objective.weights, served * 0, prices, origins)
        law, scales = objective.law, objective.row_scales
        quotas = _Quotas(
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
        voters, certain = _Voters(*map(np.zeros_like, self.voters)), self.certain[stays]
        renumbered = np.where(stays, np.cumsum(stays) - 1, -1)
        left, gained = _shrink(self.voters, taken, renumbered, self.objective.worths, voters, certain)
        starts, entries, *columns = voters
        weights, least, most, subsidies, stiffness = self.quotas
        held = weights @ taken
        return Node(
            self.objective,
            elected=(*self.elected, *self.free[taken].tolist()),
            free=self.free[stays],
            seats=self.seats - int(taken.sum()),
            voters=_Voters(
                starts[: left + 1], entries[: starts[left]], *(column[:left] for column in columns)
            ),
            quotas=_Quotas(weights[:, stays].copy(), least - held, most - held, subsidies.copy(), stiffness),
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
        return _STEPS_PER_BOUND * _steps(self.voters, self.shares)

    def committee(self) -> Outcome:
        """The first in tie-break order, lawful or not."""
        return tuple(sorted([*self.elected, *self.free[: self.seats].tolist()]))

    def tighten(self) -> None:
        """Improve the prices a little, and keep the bound if it is the best so far."""
        takings, scratch = np.empty(len(self.free)), np.empty((2, len(self.free)))
        left_over = _step(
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


def _steps(voters: _Voters, shares: Floats) -> int:
    return 2 * len(voters.entries) + 8 * len(voters.weights) + 12 * len(shares)


@kernel(steps=lambda voters, *_: 2 * len(voters.entries) + 6 * len(voters.weights))
def _shrink(
    voters: _Voters, taken: Flags, renumbered: Ints, worths: Floats, left: _Voters, certain: Floats
) -> tuple[int, float]:
    """Fill `left`, and return how many voters it holds and the score that the `taken` add."""
    kept, filled, gained = 0, 0, 0.0
    for voter in range(len(voters.weights)):
        weight, served, end = voters.weights[voter], voters.served[voter], filled
        for candidate in voters.entries[voters.starts[voter] : voters.starts[voter + 1]]:
            if taken[candidate]:
                gained += weight * worths[served]
                served += 1
            elif renumbered[candidate] >= 0:
                left.entries[end] = renumbered[candidate]
                end += 1
        if end == filled + 1:
            certain[left.entries[filled]] += weight * worths[served]
        elif end > filled and worths[served] > 0:
            left.weights[kept], left.served[kept], left.origins[kept] = weight, served, voters.origins[voter]
            left.prices[kept] = min(voters.prices[voter], worths[served])
            kept += 1
            left.starts[kept] = filled = end
    return kept, gained


@kernel(
    steps=lambda voters, quotas, worths, certain, *_: (
        _STEPS_PER_BOUND * (_steps(voters, certain) + 3 * quotas.weights.size)
    )
)
def _step(
    voters: _Voters,
    quotas: _Quotas,
    worths: Floats,
    certain: Floats,
    seats: int,
    shares: Floats,
    takings: Floats,
    strides: Floats,
    forecast: Floats,
) -> float:
    """Take some Chambolle-Pock steps. Returns the voters' part of the bound that goes with `takings`."""
    starts, entries, weights, served, prices, _ = voters
    for candidate in range(len(shares)):
        strides[candidate], forecast[candidate] = 1e-3 * (1 + certain[candidate]), shares[candidate]
    for voter in range(len(weights)):
        for entry in range(starts[voter], starts[voter + 1]):
            strides[entries[entry]] += weights[voter]
    for candidate in range(len(shares)):
        for row in range(len(quotas.least)):
            strides[candidate] += quotas.stiffness * quotas.weights[row][candidate]
        strides[candidate] = 1 / strides[candidate]

    left_over = cutoff = 0.0
    for _ in range(_STEPS_PER_BOUND):
        left_over = 0.0
        for candidate in range(len(shares)):
            takings[candidate] = certain[candidate]
        for voter in range(len(weights)):
            approved, held = entries[starts[voter] : starts[voter + 1]], 0.0
            for candidate in approved:
                held += forecast[candidate]
            price, surplus = _reprice(prices[voter], held, len(approved), seats, worths, served[voter])
            prices[voter] = price
            left_over += weights[voter] * surplus
            for candidate in approved:
                takings[candidate] += weights[voter] * price
        for row in range(len(quotas.least)):
            left_over -= _subsidise(quotas, row, forecast, takings)
        cutoff = _cutoff(shares, strides, takings, seats, cutoff)
        for candidate in range(len(shares)):
            share = min(1.0, max(0.0, shares[candidate] + strides[candidate] * (takings[candidate] - cutoff)))
            forecast[candidate], shares[candidate] = 2 * share - shares[candidate], share
    return left_over


def _reprice(
    price: float, held: float, approved: int, seats: int, worths: Floats, served: int
) -> tuple[float, float]:
    """Move a price up if the voter wants more winners than they hold, else down; also their best surplus."""
    most, stride = min(approved, seats), 1 / approved
    wanted, worth = 1, worths[served]
    price += stride * (1 - held)
    while wanted < most and price < worths[served + wanted]:
        worth += worths[served + wanted]
        price += stride
        wanted += 1
    price = max(min(price, worths[served + wanted - 1]), worths[served + most - 1])
    return price, worth - price * wanted


def _subsidise(quotas: _Quotas, row: int, forecast: Floats, takings: Floats) -> float:
    """Move a quota's subsidy toward what meets it, add it to the takings, and return what its bound draws."""
    weights, held, members = quotas.weights[row], 0.0, 1.0
    for candidate in range(len(weights)):
        held += weights[candidate] * forecast[candidate]
        members += weights[candidate]
    stride, subsidy = quotas.stiffness / members, quotas.subsidies[row]
    subsidy = max(0.0, subsidy + stride * (quotas.least[row] - held)) + min(
        0.0, subsidy + stride * (quotas.most[row] - held)
    )
    quotas.subsidies[row] = subsidy
    for candidate in range(len(weights)):
        takings[candidate] += subsidy * weights[candidate]
    return float(subsidy * (quotas.least[row] if subsidy > 0 else quotas.most[row]))


def _cutoff(shares: Floats, strides: Floats, takings: Floats, seats: int, cutoff: float) -> float:
    """The level of takings at which the moved shares add up to `seats`: Newton's method, bracketed."""
    low, high = np.inf, -np.inf
    for candidate in range(len(shares)):
        low = min(low, takings[candidate] + (shares[candidate] - 1) / strides[candidate])
        high = max(high, takings[candidate] + shares[candidate] / strides[candidate])
    for _ in range(64):
        excess, slope = -1.0 * seats, 0.0
        for candidate in range(len(shares)):
            share = shares[candidate] + strides[candidate] * (takings[candidate] - cutoff)
            excess += min(1.0, max(0.0, share))
            slope += strides[candidate] if 0 < share < 1 else 0.0
        if abs(excess) < 1e-7:
            break
        low, high = (cutoff, high) if excess > 0 else (low, cutoff)
        guess = cutoff + excess / slope if slope else low
        cutoff = guess if low < guess < high else (low + high) / 2
    return cutoff
