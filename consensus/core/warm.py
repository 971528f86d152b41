"""A program that is stated in arrays and stays loaded in HiGHS, so that each solve starts from the last.

highspy is slow to import, so import this late.
"""

from typing import Any, NamedTuple

import highspy
import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import ConsensusError, OutOfTimeError
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option

_STATUS = highspy.HighsModelStatus
_SETTINGS = {
    "mip_rel_gap": 0.0,  # the defaults call near ties optimal
    "mip_abs_gap": 0.0,
    "mip_heuristic_run_feasibility_jump": False,  # its set-up dwarfs a small solve
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
}


class Optimum(NamedTuple):
    """In floats, to be checked by the caller.

    `prices` are a linear program's duals: what one more unit in a row costs. They are positive where the
    row is held at its most, and negative where it is held at its least.
    """

    values: Floats
    cost: float
    prices: Floats


class Program:
    """Minimise `costs @ x`, where each x and each row of `matrix @ x` is within its limits.

    It starts with rows and no columns. Use infinity for no limit.

    >>> program = Program(least=np.array([3.0]), most=np.array([np.inf]))
    >>> columns = program.add_columns(np.array([1.0, 3.0]), np.array([[1.0], [2.0]]), high=1)
    >>> program.solve(Deadline(None)).values.tolist()
    [1.0, 1.0]
    """

    def __init__(self, least: Floats | Ints, most: Floats | Ints) -> None:
        self._highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        self._highs.silent()
        for name, value in _SETTINGS.items():
            self._highs.setOptionValue(name, value)
        self._is_whole = False
        self.add_rows(np.zeros((len(least), 0)), least, most)

    def add_columns(
        self,
        costs: Floats,
        entries: Floats | Ints,
        low: Floats | Ints | float = 0.0,
        high: Floats | Ints | float = np.inf,
        *,
        whole: bool = False,
    ) -> Ints:
        """Add a column for each line of `entries`, and return their numbers."""
        count = len(costs)
        numbers: Ints = self._highs.getNumCol() + np.arange(count, dtype=np.int32)
        limits = np.full(count, low, float), np.full(count, high, float)
        self._highs.addCols(count, costs, *limits, *_sparse(entries))
        if whole:
            self._highs.changeColsIntegrality(count, numbers, np.ones(count, np.uint8))
            self._is_whole = True
        return numbers

    def add_rows(self, entries: Floats | Ints, least: Floats | Ints, most: Floats | Ints) -> None:
        """Add a row for each line of `entries`."""
        self._highs.addRows(len(least), least.astype(float), most.astype(float), *_sparse(entries))

    def set_costs(self, costs: Floats) -> None:
        self._highs.changeColsCost(len(costs), np.arange(len(costs), dtype=np.int32), costs)

    def fix(self, column: int, value: float) -> None:
        self._highs.changeColBounds(column, value, value)

    def solve(self, deadline: Deadline, below: float | None = None) -> Optimum | None:
        """A proven optimum, or None if the limits cannot be met.

        Given `below`, an integer program settles for any values that cost less. If there are none, it gives
        None or values that cost more.
        """
        self._highs.setOptionValue("objective_target", -np.inf if below is None else below)
        self._highs.setOptionValue("objective_bound", np.inf if below is None else below)
        status = self._run(deadline)
        if status not in (_STATUS.kOptimal, _STATUS.kTimeLimit) and not self._is_whole:
            self._highs.clearSolver()  # a worn basis can fail where a fresh start does not
            status = self._run(deadline)
        if status == _STATUS.kInfeasible:
            return None
        if status in (_STATUS.kTimeLimit, _STATUS.kInterrupt):
            raise OutOfTimeError(f"time ran out before there was an outcome. Raise {option('time_limit')}.")
        if status not in (_STATUS.kOptimal, _STATUS.kObjectiveTarget):
            raise ConsensusError(f"the solver gave up: {self._highs.modelStatusToString(status)}.")
        found = self._highs.getSolution()
        return Optimum(np.array(found.col_value), self._highs.getObjectiveValue(), -np.array(found.row_dual))

    def _run(self, deadline: Deadline) -> Any:
        # A linear program's clock runs on from solve to solve, and an integer program's starts again.
        spent = 0.0 if self._is_whole else self._highs.getRunTime()
        self._highs.setOptionValue("time_limit", spent + deadline.seconds_left)
        if self._is_whole:  # it can take long, so let Ctrl-C end it
            self._highs.cbMipInterrupt.clear()
            self._highs.cbMipInterrupt.subscribe(lambda event: event.interrupt(deadline.passed))
        self._highs.run()
        return self._highs.getModelStatus()


def _sparse(entries: Floats | Ints) -> tuple[int, Ints, Ints, Floats]:
    """Lines of numbers as HiGHS takes them: how many are not 0, where each line starts, and those."""
    lines, places = np.nonzero(entries)
    starts = np.searchsorted(lines, np.arange(len(entries)))
    return len(places), starts.astype(np.int32), places.astype(np.int32), entries[lines, places].astype(float)
