"""Integer programs: PuLP states them and HiGHS solves them. Both are slow to import, so import this late.

Status comes from HiGHS alone, since PuLP 3 reports "Optimal" after a time-out.
"""

from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import highspy
import numpy as np
import pulp

from consensus.budget import Budget
from consensus.errors import OutOfTimeError

_POLL_SECONDS = 0.05


def satisfy(problem: Any, budget: Budget) -> dict[str, int] | None:
    """Whole values, by name, for the variables of a problem without an objective; None if there are none."""
    variables = problem.variables()
    highs = _load(problem, variables)
    highs.HandleUserInterrupt = True
    with ThreadPoolExecutor(1) as pool:  # leaves this thread free for the clock and Ctrl-C
        solving = pool.submit(highs.run)
        try:
            while not (wait([solving], _POLL_SECONDS).done or budget.spent):
                pass
        finally:
            highs.cancelSolve()
    status = highs.getModelStatus()
    if status == highspy.HighsModelStatus.kInfeasible:
        return None
    if status != highspy.HighsModelStatus.kOptimal:
        raise OutOfTimeError(
            "time ran out before the constraints were met or proven impossible. Raise --time-limit."
        )
    return {
        variable.name: round(value)
        for variable, value in zip(variables, highs.getSolution().col_value, strict=True)
    }


def _load(problem: Any, variables: list[Any]) -> Any:
    highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    highs.silent()
    highs.setOptionValue("mip_heuristic_run_feasibility_jump", False)  # its set-up dwarfs a small solve
    size, columns = len(variables), {variable.name: column for column, variable in enumerate(variables)}
    highs.addVars(
        size, [variable.lowBound for variable in variables], [variable.upBound for variable in variables]
    )
    whole = np.array([variable.cat == pulp.LpInteger for variable in variables], np.uint8)
    highs.changeColsIntegrality(size, np.arange(size), whole)
    for row in problem.constraints():
        terms, low, high = list(row.items()), row.getLb(), row.getUb()
        limits = -np.inf if low is None else low, np.inf if high is None else high
        highs.addRow(
            *limits,
            len(terms),
            [columns[variable.name] for variable, _ in terms],
            [factor for _, factor in terms],
        )
    return highs
