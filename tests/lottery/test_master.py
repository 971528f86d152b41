import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.optimize import linprog

from consensus.core.deadline import Deadline
from consensus.core.errors import InfeasibleError, OutOfTimeError
from consensus.lottery.master import Column, Master


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_generated_columns_reach_the_optimum_over_all_columns(seed):
    rng = np.random.default_rng(seed)
    effects, costs = rng.normal(size=(60, 4)), rng.random(60)
    effects[0], costs[0] = 0, 2
    columns = [Column(number, effects[number], costs[number]) for number in range(60)]
    master = Master(np.full(4, -0.1), np.full(4, 0.05), Deadline(None))
    master.add(columns[:1])
    *_, best = master.improving(lambda mixture: [max(columns, key=mixture.saving)])
    whole = linprog(costs, np.r_[effects.T, -effects.T], [0.05] * 4 + [0.1] * 4, np.ones((1, 60)), [1])
    assert best.cost == pytest.approx(whole.fun)
    assert best.chances @ costs[best.outcomes] == pytest.approx(whole.fun)
    assert [best.saving(columns[number]) for number in best.outcomes] == pytest.approx(
        [0] * len(best.chances)
    )


def test_rows_and_variables_can_be_added_later():
    master = Master(np.empty(0), np.empty(0), Deadline(None))
    master.add([Column("heads", np.empty(0)), Column("tails", np.empty(0))])
    level = master.add_variable(np.empty(0), cost=1)
    master.add_row(np.array([3, 0]), [-1], most=0)
    master.add_row(np.array([0, 1]), [-1], most=0)
    assert master.solve().chances == pytest.approx([0.25, 0.75])
    master.fix(level, 0.5)
    with pytest.raises(InfeasibleError):
        master.solve()


def test_a_passed_deadline_ends_a_solve():
    master = Master(np.zeros(40), np.zeros(40), Deadline(0))
    master.add([Column(0, effects, 1) for effects in np.random.default_rng(0).normal(size=(200, 40))])
    with pytest.raises(OutOfTimeError):
        master.solve()
