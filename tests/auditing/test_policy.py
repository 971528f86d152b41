import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.spatial import ConvexHull

import consensus as cs
from consensus.auditing.policy import EQUALISED, Corners
from consensus.auditing.spread import Spread
from tests.auditing import naive
from tests.auditing.naive import columns, crowds

ROLES = {"score": "score", "outcome": "outcome", "weight": "weight", "protect": "sex", "samples": 0}
LENDING = {
    "sex": list("AAABBB"),
    "score": [700, 600, 500] * 2,
    "outcome": [0.9, 0.7, 0.4] * 2,
    "weight": [20, 30, 50, 240, 30, 30],
}


def lending(equalise, **options):
    options = {"utility": (1, -4), "change": "75,-150", "range": (0, 1000)} | options
    return cs.audit(LENDING, equalise=equalise, **ROLES, **options).policy


@pytest.mark.parametrize(
    ("equalise", "rates", "changes", "harmed"),
    [
        ("none", [0.2, 0.8], [10.5, 42], [False, False]),
        ("selection", [0.5, 0.5], [12.75, 26.25], [False, True]),
    ],
)
def test_the_worked_example(equalise, rates, changes, harmed):
    groups = lending(equalise).groups.values()
    assert [group.selection_rate for group in groups] == pytest.approx(rates)
    assert [group.impact.mean_change for group in groups] == pytest.approx(changes)
    assert [(group.impact.verdict, group.impact.relative_harm) for group in groups] == [
        ("improvement", each) for each in harmed
    ]


def test_new_scores_are_clipped_to_the_scores_own_range():
    assert [each.impact.verdict for each in lending("none", range=None).groups.values()] == ["stagnation"] * 2


def test_the_curve_gives_the_change_at_each_selection_rate():
    curve = lending("none").groups["A"].impact.curve
    assert [curve[0], curve[20], curve[50], curve[100]] == pytest.approx([0, 10.5, 12.75, -17.25])


def test_rounds_move_the_selected_to_the_nearest_listed_score():
    """At 600, the selected expect 660, so they move to 700, where more of them succeed."""
    first, second = lending("none", utility=(1, -1), change=(150, -150), rounds=2).rounds
    assert first.groups["A"] == second.groups["A"] == pytest.approx((0.5, 600))
    assert (first.utility, second.utility) == pytest.approx((0.58, 0.64))


@settings(max_examples=80)
@given(crowds(blanks=()), st.sampled_from(list(EQUALISED)), st.sampled_from([(1, -1), (1, -3), (5, -1)]))
def test_no_mixture_of_cut_offs_does_better(people, equalise, utility):
    options = ROLES | {"protect": ["sex", "region"]}
    policy = cs.audit(columns(people), equalise=equalise, utility=utility, **options).policy
    groups = naive.grouped(naive.copies(people), ["sex", "region"])
    best = naive.best_utility(groups, EQUALISED[equalise], *utility)
    earned = sum(
        chance * utility[1 - person.outcome]
        for name, group in policy.groups.items()
        for threshold, chance in zip(group.thresholds, group.chances, strict=True)
        for person in groups[name]
        if person.score >= threshold
    )
    assert (policy.utility, earned / sum(map(len, groups.values()))) == pytest.approx((best, best), abs=1e-7)
    for rate in EQUALISED[equalise]:
        values = [
            getattr(group, rate) for group in policy.groups.values() if getattr(group, rate) is not None
        ]
        assert max(values, default=0) - min(values, default=0) < 1e-7


def test_of_equally_good_policies_the_one_that_selects_fewest_is_given():
    table = {"sex": list("AAA"), "score": [1, 2, 3], "outcome": [0.5, 0.5, 0.9], "weight": [1, 1, 1]}
    assert cs.audit(table, equalise="none", **ROLES).policy.groups["A"].thresholds == (3,)


@pytest.mark.parametrize("equalise", list(EQUALISED))
def test_zooming_in_finds_the_best_of_many_corners(equalise, monkeypatch):
    rng = np.random.default_rng(0)
    groups = rng.integers(0, 3, 1500)
    chances = rng.beta(1 + groups, 2)

    def error(at_a_time):
        monkeypatch.setattr("consensus.auditing.policy._AT_A_TIME", at_a_time)
        return cs.audit(score=chances, outcome=chances, protect={"g": groups}, equalise=equalise).policy.error

    assert error(4) == pytest.approx(error(1500), abs=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_the_corners_are_those_of_the_hull(seed):
    rng = np.random.default_rng(seed)
    scores = rng.random(5000)
    spread = Spread.of(scores, np.ones(5000), rng.random(5000) < scores)
    points = np.cumsum(np.c_[spread.people, spread.positives][::-1], axis=0)
    hull = ConvexHull([*points, (0, 0), (5000, 0)]).vertices
    corners = Corners.of(spread)
    assert (corners.tp + corners.fp).tolist() == sorted(points[hull[hull < 5000], 0])
