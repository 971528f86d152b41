import itertools

import numpy as np
import pytest

import consensus as cs
from consensus import study
from consensus.study.long_run.inheriting import Society

MOVES = {"stays": (0.5, 0.9), "becomes": (0.1, 0.4)}


def test_qualification_follows_the_worked_example():
    people = study.Population(qualified=0.3, if_qualified=[0.2, 0.8], if_not=[0.8, 0.2], **MOVES)
    first, *_, last = study.qualification({"all": people}).groups["all"]
    assert first == pytest.approx((0.38, 0.8, 0.2, 0.358))
    assert last.qualified == pytest.approx(0.4706, abs=1e-4)


def test_equal_odds_close_a_gap_that_the_free_policy_keeps():
    """With the same moves and the same error rates, both groups tend to one share."""
    signal = {"if_qualified": [0.3, 0.7], "if_not": [0.7, 0.3], "stays": (0.5, 0.95), "becomes": (0.1, 0.5)}
    groups = {
        "A": study.Population(qualified=0.6, size=4, **signal),
        "B": study.Population(qualified=0.1, **signal),
    }
    free, equal = (study.qualification(groups, equalise=each, rounds=30) for each in ("none", "odds"))
    assert free.gaps[-1] > 0.3
    assert equal.gaps[-1] < 1e-6
    assert len(equal.to_frame()) == 60


def test_admission_without_grades_follows_the_worked_example():
    model = study.admission({"A": (0, 1), "B": (-1, 1)}, cutoff=1, cost=0.5, grade_noise=None, abilities=[1])
    assert [each.admitted_ability for each in model.groups.values()] == pytest.approx(
        [0.916, 0.319], abs=1e-3
    )
    assert (model.hiring_gaps, model.grade_gap) == ([0.5], None)


def test_the_grade_needed_agrees_with_a_simulation():
    model = study.admission({"A": (0, 1), "B": (-1, 2)}, cutoff=1, cost=1, exam_noise=0.7, grade_noise=1.3)
    rng = np.random.default_rng(0)
    for (mean, deviation), group in zip([(0, 1), (-1, 2)], model.groups.values(), strict=True):
        ability = rng.normal(mean, deviation, 10**6)
        admitted = ability[ability + rng.normal(0, 0.7, 10**6) >= 1]
        grades = admitted + rng.normal(0, 1.3, len(admitted))
        assert len(admitted) / 10**6 == pytest.approx(group.admitted, abs=0.002)
        assert admitted[np.abs(grades - group.grade_needed) < 0.1].mean() == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("cost", [-30, 0, 30])
def test_the_lower_group_needs_a_higher_grade(cost):
    model = study.admission({"A": (0, 1), "B": (-1, 1)}, cutoff=1, cost=cost)
    assert model.groups["B"].grade_needed > model.groups["A"].grade_needed
    assert model.grade_gap == pytest.approx(1)


def test_one_generation_follows_the_worked_example():
    successes, following = Society(0.2, 0.6, 0.4).outcome(np.array(0.5), np.array([0, 0.1]))
    assert successes.tolist() == pytest.approx([0.176, 0.148])
    assert following.tolist() == pytest.approx([0.5, 0.446])


def test_patience_gives_places_to_the_disadvantaged_and_no_plan_does_better():
    society = {"disadvantaged": 0.8, "places": 0.2, "ability": 0.6, "advantage": 0.4}
    model = study.generations(**society, discount=0.8, rounds=100)
    assert model.path[0].places > model.path[0].myopic_places
    assert sum(0.8**i * each.successes for i, each in enumerate(model.path)) == pytest.approx(
        model.value, 1e-4
    )
    for plan in itertools.product([0, 100, 200], repeat=4):
        share, total = np.array(0.8), 0
        for i, choice in enumerate([*plan, *[0] * 40]):
            rules = Society(0.2, 0.6, 0.4)
            successes, share = rules.outcome(share, rules.choices(share)[choice])
            total += 0.8**i * successes
        assert total <= model.value + 1e-6


@pytest.mark.parametrize(
    "call",
    [
        lambda: study.Population(qualified=1.2, if_qualified=[1], if_not=[1], **MOVES),
        lambda: study.Population(qualified=0.2, if_qualified=[0.5, 0.4], if_not=[0.5, 0.5], **MOVES),
        lambda: study.qualification({}),
        lambda: study.admission({"A": (0, 0)}, cutoff=1, cost=0),
        lambda: study.admission({"A": (0, 1)}, cutoff={"B": 1}, cost=0),
        lambda: study.generations(disadvantaged=0.5, places=0.2, ability=0.7, advantage=0.4, discount=0.5),
        lambda: study.generations(disadvantaged=0.5, places=0.2, ability=0.6, advantage=0.4, discount=1),
    ],
)
def test_impossible_parameters_are_refused(call):
    with pytest.raises(cs.InputError):
        call()
