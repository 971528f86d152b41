"""Integer programs: PuLP states them and HiGHS solves them. Both are slow to import, so import this late.

Status comes from HiGHS alone, since PuLP 3 reports "Optimal" after a time-out.
"""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, NamedTuple

import highspy
import numpy as np
import pulp

from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.options import option

_POLL_SECONDS = 0.05


class Solution(NamedTuple):
    """In floats, to be checked by the caller. `prices` are a linear program's duals, row by row."""

    values: dict[str, float]
    bound: float
    proven: bool
    prices: list[float]


def satisfy(problem: Any, deadline: Deadline) -> dict[str, int] | None:
    """Whole values, by name, for the variables of a problem without an objective; None if there are none."""
    solution = optimise(problem, deadline)
    return solution and {name: round(value) for name, value in solution.values.items()}


def optimise(problem: Any, deadline: Deadline, start: Mapping[str, float] | None = None) -> Solution | None:
    """The best values found by the deadline, or None if there are none. `start` is a feasible guess."""
    variables = problem.variables()
    highs = _load(problem, variables)
    whole = any(variable.cat == pulp.LpInteger for variable in variables)
    if start is not None:
        guess = np.array([start.get(variable.name, 0.0) for variable in variables], float)
        highs.setSolution(len(guess), np.arange(len(guess), dtype=np.int32), guess)
    _run(highs, deadline)
    status = highs.getModelStatus()
    info = highs.getInfo()
    found = highs.getSolution()
    if status == highspy.HighsModelStatus.kInfeasible:
        return None
    proven = status == highspy.HighsModelStatus.kOptimal
    if not (proven or (whole and info.primal_solution_status == highspy.kSolutionStatusFeasible)):
        raise OutOfTimeError(
            "time ran out before the constraints were met or proven impossible. "
            f"Raise {option('time_limit')}."
        )
    values = {variable.name: value for variable, value in zip(variables, found.col_value, strict=True)}
    bound = info.mip_dual_bound if whole else info.objective_function_value
    return Solution(values, bound, proven, found.row_dual)


def _run(highs: Any, deadline: Deadline) -> None:
    highs.HandleUserInterrupt = True
    highs.setOptionValue("time_limit", deadline.seconds_left + _POLL_SECONDS)  # some phases hear no interrupt
    with ThreadPoolExecutor(1) as pool:  # leaves this thread free for the clock and Ctrl-C
        solving = pool.submit(highs.run)
        try:
            while not (wait([solving], _POLL_SECONDS).done or deadline.passed):
                pass
        finally:
            highs.cancelSolve()


def _load(problem: Any, variables: list[Any]) -> Any:
    highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    highs.silent()
    highs.setOptionValue("mip_heuristic_run_feasibility_jump", False)  # its set-up dwarfs a small solve
    highs.setOptionValue("mip_rel_gap", 0.0)  # the default calls near ties optimal
    size = len(variables)
    columns = {variable.name: column for column, variable in enumerate(variables)}
    lows = [-np.inf if variable.lowBound is None else variable.lowBound for variable in variables]
    tops = [np.inf if variable.upBound is None else variable.upBound for variable in variables]
    highs.addVars(size, lows, tops)
    if problem.objective is not None:
        for variable, factor in problem.objective.items():
            highs.changeColCost(columns[variable.name], factor)
        highs.changeObjectiveOffset(problem.objective.constant)
        highs.changeObjectiveSense(highspy.ObjSense(problem.sense))
    whole = np.array([variable.cat == pulp.LpInteger for variable in variables], np.uint8)
    highs.changeColsIntegrality(size, np.arange(size), whole)
    for row in problem.constraints():
        terms = list(row.items())
        highs.addRow(
            -np.inf if row.getLb() is None else row.getLb(),
            np.inf if row.getUb() is None else row.getUb(),
            len(terms),
            [columns[variable.name] for variable, _ in terms],
            [factor for _, factor in terms],
        )
    return highs
