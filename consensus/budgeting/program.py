"""The greatest welfare under caps and quotas, as an integer program. It is slow to import."""

import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import pulp

from consensus.budgeting.vote import Vote
from consensus.core import solver
from consensus.groups.system import minimal, unmet

_LARGEST = 2**48  # HiGHS takes no larger coefficient, and floats hold whole sums of a few dozen such
_ROUNDING = 1e-9  # of a bound, where the values were too large for that


class Found(NamedTuple):
    """A set that is exactly lawful, its value, and a value that no set in the search can beat."""

    projects: frozenset[int]
    value: int
    bound: int


class Program:
    """Searches among the sets of projects in the running. Project `p` is worth `values[p]`."""

    def __init__(self, vote: Vote, values: Sequence[int]) -> None:
        self._vote = vote
        self._values = values

    def best_of_all(self, start: Collection[int]) -> Found:
        """`start` is a good set, which may miss a floor."""
        texts = self._vote.limits.system.texts
        found = self._search(texts, self._values, start=start)
        if found is not None:
            return found
        nothing = [0] * len(self._values)
        conflict = tuple(minimal(texts, lambda some: self._search(some, nothing) is None))
        raise unmet("no set of projects within the budget meets", conflict)

    def best(
        self,
        holding: Collection[int] = (),
        lacking: Collection[int] = (),
        unlike: Sequence[frozenset[int]] = (),
    ) -> Found | None:
        """The best set that holds some projects, lacks others, and is none of the sets `unlike`."""
        return self._search(self._vote.limits.system.texts, self._values, holding, lacking, unlike)

    def _search(
        self,
        limits: Collection[str],
        values: Sequence[int],
        holding: Collection[int] = (),
        lacking: Collection[int] = (),
        unlike: Sequence[frozenset[int]] = (),
        start: Collection[int] | None = None,
    ) -> Found | None:
        vote, system = self._vote, self._vote.limits.system
        rows = [number for number, (text, _) in enumerate(system.rows) if text in limits]
        problem = pulp.LpProblem("welfare", pulp.LpMaximize)
        chosen = {
            p: problem.add_variable(f"p{p}", int(p in holding), int(p not in lacking), pulp.LpInteger)
            for p in vote.running
        }
        unit = _unit(chosen, values)
        problem += _total(chosen, values, unit)
        _keep_within(problem, chosen, vote.costs, 0, vote.budget)
        for row in rows:
            weights = system.weights[:, row].tolist()
            _keep_within(problem, chosen, weights, int(system.least[row]), int(system.most[row]))
        guess = None if start is None else {f"p{project}": 1.0 for project in start}
        excluded = list(unlike)
        while True:
            for projects in excluded:
                problem += pulp.lpSum(1 - x if p in projects else x for p, x in chosen.items()) >= 1
            solution = solver.optimise(problem, vote.deadline, guess)
            if solution is None:
                return None
            projects = frozenset(p for p, x in chosen.items() if solution.values[x.name] > 0.5)
            if vote.cost(list(projects)) <= vote.budget and not system.broken_by(projects)[rows].any():
                break
            excluded = [projects]  # it passed only within the solver's tolerance
        value = sum(values[project] for project in projects)
        if solution.proven and not any(values[project] % unit for project in chosen):
            return Found(projects, value, value)
        everything = sum(max(0, values[project]) for project in chosen)
        bound = math.ceil(min(solution.bound * unit * (1 + _ROUNDING), everything))
        return Found(projects, value, max(value + 1, bound))


def _keep_within(problem: Any, chosen: dict[int, Any], amounts: Sequence[int], least: int, most: int) -> None:
    unit = _unit(chosen, amounts)
    total = _total(chosen, amounts, unit)
    if least:
        problem += total >= least / unit
    problem += total <= most / unit


def _unit(chosen: dict[int, Any], amounts: Sequence[int]) -> int:
    """What to divide some amounts by for the solver. They stay whole unless they would be too large."""
    own = [abs(amounts[project]) for project in chosen]
    return max(1, math.gcd(*own), max(own) // _LARGEST)


def _total(chosen: dict[int, Any], amounts: Sequence[int], unit: int) -> Any:
    return pulp.LpAffineExpression([(variable, amounts[p] / unit) for p, variable in chosen.items()])
