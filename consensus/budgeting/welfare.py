"""The set of projects with the greatest welfare.

A search finds how much welfare there can be. The projects then take turns, by votes, cost and the tie-break,
and each is funded if some best set holds it along with those before it.
"""

import itertools
import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Protocol

from consensus.budgeting.greedy import fund_by_votes
from consensus.budgeting.knapsack import Frontier, frontiers
from consensus.budgeting.vote import Allocation, Spending, Vote
from consensus.core.errors import InfeasibleError, OutOfTimeError
from consensus.core.notes import quoted
from consensus.core.numbers import ratio
from consensus.core.ties import Choose, Tied
from consensus.results import Proof
from consensus.results.funding import Reason

if TYPE_CHECKING:
    from consensus.budgeting.program import Found, Program


def max_welfare(vote: Vote) -> tuple[Allocation, Tied]:
    """The greatest sum of votes × cost within the budget, or of votes alone with the utility "approval"."""
    worths = list(vote.support.votes)
    if vote.settings.utility == "cost":
        worths = [votes * vote.money(cost) for votes, cost in zip(worths, vote.costs, strict=True)]
    scale = math.lcm(*(worth.denominator for worth in worths))
    values = [int(worth * scale) for worth in worths]
    order = sorted(vote.running, key=vote.priority.item)

    def allocation(funded: Sequence[int], bound: int | None = None, *, finished: bool = True) -> Allocation:
        value = sum(values[project] for project in funded)
        proof = Proof(ratio(value, scale), ratio(value if bound is None else bound, scale), finished)
        return Allocation(
            funded, lambda: dict.fromkeys(set(order) - set(funded), Reason("less-welfare")), proof
        )

    def by_turns(optima: _Optima, steps: int) -> tuple[Allocation, Tied]:
        return vote.in_turn(lambda choose: allocation(_take_turns(vote, order, optima, choose)), steps)

    if not order:
        if vote.limits.floors:
            problem = f"no project is in the running, so none meets {quoted(vote.limits.floors)}. Relax it."
            raise InfeasibleError(problem, conflict=tuple(vote.limits.floors))
        return allocation([]), Tied([()], complete=True)
    if not vote.limits:
        in_order = [vote.costs[p] for p in order], [values[p] for p in order]
        lists = frontiers(*in_order, vote.budget, vote.deadline.share(0.5))
        if lists is not None:
            return by_turns(_Listed(vote, values, lists), 0)

    from consensus.budgeting.program import Program

    start = Spending(vote)
    fund_by_votes(vote, start, lambda options, state: options[0])
    program = Program(vote, values)
    best = program.best_of_all(start.funded)
    if best.value == best.bound:
        try:
            return by_turns(_Solved(program, best), 1000)
        except OutOfTimeError:
            pass
    funded = [project for project in order if project in best.projects]
    return allocation(funded, best.bound, finished=False), Tied([tuple(sorted(funded))], complete=False)


class _Optima(Protocol):
    def hold(self, funded: Sequence[int], refused: Sequence[int], *more: int) -> bool:
        """Whether some best set has the `funded` and `more`, whose turn is next, but not the `refused`."""


def _take_turns(vote: Vote, order: list[int], optima: _Optima, choose: Choose) -> list[int]:
    funded: list[int] = []
    refused: list[int] = []
    can_add = partial(optima.hold, funded, refused)

    def state() -> frozenset[int]:
        return frozenset(funded)

    for _, equals in itertools.groupby(order, vote.priority.item):
        tied = list(equals)
        while options := list(filter(can_add, tied)):
            if len(options) > 1 and not can_add(*options):
                options = [choose(options, state)]
            funded += options
            tied = [project for project in tied if project not in options]
        refused += tied
    return funded


class _Listed:
    """The best sets of a plain knapsack. Tied projects are alike, so only their number counts."""

    def __init__(self, vote: Vote, values: Sequence[int], lists: Sequence[Frontier]) -> None:
        self._vote = vote
        self._values = values
        self._lists = lists

    def hold(self, funded: Sequence[int], refused: Sequence[int], *more: int) -> bool:
        held, budget = [*funded, *more], self._vote.budget
        rest = self._lists[len(held) + len(refused)].best(budget - self._vote.cost(held))
        return rest is not None and rest + sum(self._values[p] for p in held) == self._lists[0].best(budget)


class _Solved:
    """The best sets under caps and quotas. Most often there is one, and a second search shows that."""

    def __init__(self, program: "Program", best: "Found") -> None:
        self._program = program
        self._value = best.value
        self._known = [best.projects]
        self._answers: dict[tuple[frozenset[int], frozenset[int]], bool] = {}
        self._are_all_known = not self._is_best(program.best(unlike=self._known))

    def hold(self, funded: Sequence[int], refused: Sequence[int], *more: int) -> bool:
        held, lacked = frozenset([*funded, *more]), frozenset(refused)
        if any(held <= known and lacked.isdisjoint(known) for known in self._known):
            return True
        if not self._are_all_known and (held, lacked) not in self._answers:
            self._answers[held, lacked] = self._is_best(self._program.best(held, lacked))
        return self._answers.get((held, lacked), False)

    def _is_best(self, found: "Found | None") -> bool:
        if found is None or found.bound < self._value:
            return False
        if found.value < self._value:
            raise OutOfTimeError("time ran out among the sets with the greatest welfare.")
        self._known.append(found.projects)
        return True
