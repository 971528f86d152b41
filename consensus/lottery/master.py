"""Column generation (after Dantzig and Wolfe): the best lottery over more outcomes than can be listed.

An outcome has a cost, and an effect on each row. The master program finds the lottery of least expected
cost, over the outcomes that it holds, whose expected effects are within the rows' limits. Its duals put a
price on each row. If no outcome at all is cheaper at those prices than the ones in the lottery, the lottery
is optimal. Otherwise the cheaper ones are added, and the program is solved again from where it stood.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import InfeasibleError
from consensus.core.numbers import Floats, Ints
from consensus.core.warm import Program

Outcome = TypeVar("Outcome")

TOLERANCE = 1e-8  # a smaller saving is rounding error, so keep costs and effects near 1
_NO_CHANCE = 1e-12


@dataclass(frozen=True, eq=False)
class Column(Generic[Outcome]):
    """An outcome, as the master program sees it."""

    outcome: Outcome
    effects: Floats | Ints
    cost: float = 0.0


@dataclass(frozen=True, eq=False)
class Mixture(Generic[Outcome]):
    """The best lottery over the outcomes held so far.

    Attributes:
        outcomes: Those that have a chance.
        chances: Theirs, which add up to 1.
        cost: The expected cost, with that of the extra variables.
        prices: For each row. Positive where it is held at its most, and negative at its least.
        par: What each of the `outcomes` costs at those prices: `cost + prices @ effects`.
    """

    outcomes: list[Outcome]
    chances: Floats
    cost: float
    prices: Floats
    par: float

    def saving(self, column: Column[Outcome]) -> float:
        """How much cheaper than par an outcome is. No lottery saves more than the cheapest outcome does."""
        return self.par - column.cost - float(self.prices @ column.effects)


class Master(Generic[Outcome]):
    """Lotteries whose expected effects are from `least` to `most`. Use infinity for no limit.

    The outcomes that are added first, with any extra variables, must be able to meet the limits.

    >>> squares = [Column(x, np.array([x]), cost=x * x) for x in range(9)]
    >>> master = Master(least=np.array([2.5]), most=np.array([np.inf]), deadline=Deadline(None))
    >>> master.add([squares[8]])
    >>> *_, best = master.improving(lambda mixture: [max(squares, key=mixture.saving)])
    >>> sorted(best.outcomes), best.chances.round(9).tolist()
    ([2, 3], [0.5, 0.5])
    """

    def __init__(self, least: Floats, most: Floats, deadline: Deadline) -> None:
        self._program = Program(np.r_[1.0, least], np.r_[1.0, most])  # the chances add up to 1
        self._deadline = deadline
        self._columns: list[int] = []  # the program's, for each outcome
        self._variables: list[int] = []
        self.outcomes: list[Outcome] = []

    def add(self, columns: Sequence[Column[Outcome]]) -> None:
        """Hold more outcomes."""
        entries = np.c_[np.ones(len(columns)), [column.effects for column in columns]]
        costs = np.array([column.cost for column in columns], float)
        self._columns += self._program.add_columns(costs, entries).tolist()
        self.outcomes += [column.outcome for column in columns]

    def add_variable(self, effects: Floats | Ints, cost: float) -> int:
        """Add a variable of 0 or more that is no outcome, such as a slack, or a level that rows share."""
        self._variables += self._program.add_columns(np.array([cost]), np.r_[0.0, effects][None]).tolist()
        return self._variables[-1]

    def fix(self, variable: int, value: float) -> None:
        self._program.fix(variable, value)

    def add_row(
        self, effects: Floats, of_variables: Sequence[float], least: float = -np.inf, most: float = np.inf
    ) -> None:
        """Add a row, given the effect on it of each of `outcomes`, and of each extra variable."""
        entries = np.zeros(len(self._columns) + len(self._variables))
        entries[self._columns] = effects
        entries[self._variables] = of_variables
        self._program.add_rows(entries[None], np.array([least]), np.array([most]))

    def solve(self) -> Mixture[Outcome]:
        """The best lottery over the outcomes held. It raises `OutOfTimeError` at the deadline."""
        optimum = self._program.solve(self._deadline)
        if optimum is None:
            raise InfeasibleError("no lottery over the outcomes at hand meets the limits.")
        chances = optimum.values[self._columns]
        used = np.flatnonzero(chances > _NO_CHANCE)
        return Mixture(
            [self.outcomes[number] for number in used.tolist()],
            chances[used] / chances[used].sum(),
            optimum.cost,
            optimum.prices[1:],
            -float(optimum.prices[0]),
        )

    def improving(
        self, pricing: Callable[[Mixture[Outcome]], Iterable[Column[Outcome]]]
    ) -> Iterator[Mixture[Outcome]]:
        """Ever better lotteries, until `pricing` offers no outcome that is cheaper than par.

        If `pricing` offers such an outcome whenever there is one, the last lottery is optimal. A caller
        may stop sooner, and keeps the last that it saw if time runs out.
        """
        while True:
            mixture = self.solve()
            yield mixture
            cheaper = [column for column in pricing(mixture) if mixture.saving(column) > TOLERANCE]
            if not cheaper:
                return
            self.add(cheaper)
