"""Priceability, of Peters and Skowron: could voters with equal budgets have bought just this committee?

A linear program finds the highest price that every winner can be paid while no loser's approvers keep more
than 1. Only the losers who get in the way are in it. Floats propose, and a check with room for their
rounding confirms; where it cannot, the program is solved again in whole numbers.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from consensus.axioms.audit import ApprovalAudit, Watch
from consensus.axioms.simplex import maximise_first
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.numbers import Floats, Ints, rounding_error
from consensus.profile import Profile
from consensus.results import Verdict

_TINY = 1500  # cells of a program that whole numbers solve sooner than HiGHS loads
_NEW_LOSERS = 4
_LEVELLING_ROUNDS = 30
_MARGIN = 1e-8  # added to the solver's duals, to cover its tolerance


def check_priceability(
    profile: Profile, committee: Iterable[object], *, time_limit: float | None = DEFAULT_TIME_LIMIT
) -> Verdict:
    """It fails if no equal budget lets approvers pay 1 for each winner, and leaves no loser's approvers more.

    If fewer than k candidates are approved, it fails only if one of them is left out.

    Args:
        profile: Approval ballots.
        committee: The winners' names.
        time_limit: Seconds, after which `holds` is None. None sets no limit.

    >>> votes = ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 3})
    >>> check_priceability(votes, ["Ash", "Fir"]).holds, check_priceability(votes, ["Ash", "Elm"]).holds
    (True, False)
    """
    audit = ApprovalAudit(profile, committee, "priceability")
    approved = audit.profile.support > 0
    losers = np.flatnonzero(approved & ~audit.elected)
    if not len(losers):
        return audit.verdict(True)
    unpaid = np.flatnonzero(audit.elected & ~approved).tolist()
    if unpaid:
        passed_over = [int(losers[audit.profile.support[losers].argmax()])]
        text = (
            f"No one would pay for {audit.named(unpaid)}, and someone would for {audit.named(passed_over)}."
        )
        return audit.fails(1, passed_over, np.flatnonzero(audit.approved_among(passed_over)), text)
    with Deadline(time_limit) as deadline:
        try:
            richer = _losers_left_too_much(audit, losers, deadline)
        except OutOfTimeError:
            return audit.verdict(None)
    if not richer:
        return audit.verdict(True)
    whom = f"{'at least one of ' if len(richer) > 1 else ''}{audit.named(richer)}"
    text = f"Any equal budget that pays for the winners leaves over a seat's price to approvers of {whom}."
    return audit.fails(1, richer, np.flatnonzero(audit.approved_among(richer)), text)


def _losers_left_too_much(audit: ApprovalAudit, losers: Ints, deadline: Deadline) -> list[int]:
    """Losers of whom some always keep too much; none if the committee is priceable."""
    profile = audit.profile
    watch = Watch(deadline)
    ballots = profile.ballots
    weights = profile.counts.astype(float)
    kept = profile.support.astype(float)
    watched = list[int]()
    doubtful = losers
    while len(doubtful):
        richest = doubtful[np.argsort(-kept[doubtful], kind="stable")]
        watched += richest[: max(_NEW_LOSERS, len(watched) // 2)].tolist()
        program = _Program(audit, watched)
        outcome = program.by_levelling()
        if outcome is None and program.cells > _TINY:
            outcome = program.in_floats(deadline)
        left, culprits = outcome or program.exactly(watch)
        if left is None:
            return [watched[index] for index in culprits]
        kept = np.bincount(
            ballots.entries, np.repeat(weights * left[program.bloc_of], ballots.lengths), len(kept)
        )
        doubtful = np.setdiff1d(losers[kept[losers] > 1 - program.doubt], watched)
    return []


class _Outcome(NamedTuple):
    """At most what one voter of each bloc keeps, or else the watched losers who cannot all be held to 1."""

    left: Floats | None
    culprits: list[int]


class _Program:
    """The variables are the price, the budget, and what each bloc pays each winner that it approves.

    Rows, in order: each bloc's budget; each watched loser; each winner gets no more than the price, and no
    less; and the price is at most 2.
    """

    def __init__(self, audit: ApprovalAudit, watched: list[int]) -> None:
        approves, self._weights, self.bloc_of = audit.blocs([*audit.winners, *watched])
        self._seats = len(audit.winners)
        self._total = audit.profile.total
        self._shares = self._weights.astype(float) * (self._seats / self._total)  # the weights, in seats
        self._wants = approves[:, self._seats :]
        self._payers, self._paid = np.nonzero(approves[:, : self._seats])
        self._limits = [0] * len(approves) + [1] * len(watched) + [0] * 2 * self._seats + [2]
        self.cells = len(self._limits) * (len(self._payers) + 2)
        self._precision = rounding_error(len(self.bloc_of) + len(self._payers))
        self.doubt = 1000 * self._precision

    def exactly(self, watch: Watch) -> _Outcome:
        watch.spend(self.cells // 100)
        rows = np.zeros((len(self._limits), len(self._payers) + 2), object)
        row_numbers, columns, factors = self._terms(self._weights.astype(object))
        rows[row_numbers, columns] = factors
        (price, money, *payments), duals = maximise_first(rows, self._limits, watch)
        if price < 1:
            return _Outcome(None, [i for i in range(self._wants.shape[1]) if duals[len(self._weights) + i]])
        spent = np.zeros(len(self._weights), object)
        np.add.at(spent, self._payers, np.array(payments, object))
        weights = self._weights.astype(object)
        left = (money * weights - spent) / (price * weights)
        return _Outcome(left.astype(float), [])

    def by_levelling(self) -> _Outcome | None:
        """A first try, which most priceable committees pass: make the voters' spending as even as can be."""
        payments = self._shares[self._payers]
        for _ in range(_LEVELLING_ROUNDS):
            payments = payments / np.bincount(self._paid, payments)[self._paid]
            payments *= self._shares[self._payers] / np.bincount(self._payers, payments)[self._payers]
        return self._confirm_payments(payments)

    def in_floats(self, deadline: Deadline) -> _Outcome | None:
        import pulp

        from consensus.core.solver import optimise

        problem = pulp.LpProblem("prices", pulp.LpMaximize)
        variables = [problem.add_variable(f"x{column}", 0) for column in range(len(self._payers) + 2)]
        terms: list[list[object]] = [[] for _ in self._limits]
        for row, column, factor in zip(*(part.tolist() for part in self._terms(self._shares)), strict=True):
            terms[row].append(factor * variables[column])
        problem += 1 * variables[0]
        for row, limit in zip(terms, self._limits, strict=True):
            problem += pulp.lpSum(row) <= limit
        solution = optimise(problem, deadline)
        if solution is None:
            return None
        price, _, *payments = (max(0.0, solution.values[variable.name]) for variable in variables)
        if price > 1:
            return self._confirm_payments(np.array(payments))
        return self._confirm_obstacle(np.array(solution.prices[len(self._shares) : -1]))

    def _confirm_payments(self, payments: Floats) -> _Outcome | None:
        """Scale each winner's payments to 1, take the least budget that covers them, and see what is left."""
        weights = self._shares
        scaled = payments / np.bincount(self._paid, payments)[self._paid]
        spent = np.bincount(self._payers, scaled, len(weights)) / weights
        left = spent.max() * (1 + self._precision) - spent
        if ((weights * left) @ self._wants > 1 - self.doubt).any():
            return None
        return _Outcome(left * (self._seats / self._total), [])

    def _confirm_obstacle(self, duals: Floats) -> _Outcome | None:
        """Weigh the losers, and give money a value with each winner and with each bloc.

        If no bloc's money is valued above what keeping or spending it is, and the budgets' total value is not
        negative, then the losers' weighted leftovers are at least minus the winners' values.
        """
        weights = self._shares
        watched = self._wants.shape[1]
        blame = np.maximum(0, duals[:watched])
        (over, under) = duals[watched:].reshape(2, -1)
        blame += _MARGIN * (blame > 0)
        by_winner = over - under + _MARGIN
        by_bloc = self._wants @ blame
        np.minimum.at(by_bloc, self._payers, by_winner[self._paid])
        solvent = weights @ by_bloc > self._precision * (weights @ abs(by_bloc) + weights.sum() * blame.sum())
        if not solvent or -by_winner.sum() <= blame.sum() + self.doubt * abs(by_winner).sum():
            return None
        return _Outcome(None, np.flatnonzero(blame).tolist())

    def _terms(self, weights: Ints) -> tuple[Ints, Ints, Ints]:
        """The program's rows, columns and factors."""
        blocs, watched = self._wants.shape
        payments = np.arange(2, len(self._payers) + 2)
        seats = np.arange(self._seats)
        wanting, losers = np.nonzero(self._wants[self._payers])
        at_most = blocs + watched
        at_least = blocs + watched + self._seats
        parts: list[tuple[Ints, Ints | int, Ints | int]] = [
            (np.arange(blocs), 1, -weights),
            (self._payers, payments, 1),
            (blocs + np.arange(watched), 1, weights @ self._wants),
            (blocs + losers, payments[wanting], -1),
            (at_most + seats, 0, -1),
            (at_most + self._paid, payments, 1),
            (at_least + seats, 0, 1),
            (at_least + self._paid, payments, -1),
            (np.array([at_least + self._seats]), 0, 1),
        ]
        rows, columns, factors = map(
            np.concatenate, zip(*(np.broadcast_arrays(*part) for part in parts), strict=True)
        )
        return rows, columns, factors
