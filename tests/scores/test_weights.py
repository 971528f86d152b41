import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus import report, study
from consensus.shortlisting import diverse

fewer = settings(max_examples=40)


@st.composite
def lists(draw, criteria=2):
    """Small marks, so that ties, twins and three lines through a point are common."""
    points = draw(st.lists(st.tuples(*[st.integers(0, 6)] * criteria), min_size=2, max_size=8))
    weights = draw(st.tuples(*[st.integers(0, 5)] * criteria).filter(any))
    return points, weights, draw(st.integers(1, len(points)))


def shortlisted(points, weights, k, **options):
    columns = dict(zip("xyz", zip(*points, strict=True), strict=False))
    table = columns | {"side": ["AB"[number % 2] for number in range(len(points))]}
    return cs.shortlist(table, k, criteria=dict(zip(columns, weights, strict=True)), **options)


def top(points, weights, k):
    return sorted(
        range(len(points)), key=lambda c: -sum(map(Fraction.__mul__, map(Fraction, weights), points[c]))
    )[:k]


def ranges(points, k):
    """(from, to, the top k) for each range of angles in which no two swap."""
    leads = [(a - c, d - b) for (a, b), (c, d) in itertools.combinations(points, 2)]
    shares = sorted({0, 1, *(Fraction(x, x + y) for x, y in leads if x * y > 0)})
    for low, high in itertools.pairwise(shares):
        middle = Fraction(low + high) / 2
        yield angle((1 - low, low)), angle((1 - high, high)), top(points, (1 - middle, middle), k)


def angle(weights):
    return math.degrees(math.atan2(weights[1], weights[0]))


def turn(weights, some):
    return min((max(low - angle(weights), angle(weights) - high, 0) for low, high, _ in some), default=None)


@fewer
@given(lists())
def test_stability_over_two_weights_is_exact(case):
    points, weights, k = case
    result = shortlisted(*case, rule="plain")
    found, pieces, own = study.stability(result), list(ranges(points, k)), set(top(*case))
    assert set(result.order.tolist()) == own
    shares = [sum(b - a for a, b, chosen in pieces if c in chosen) / 90 for c in range(len(points))]
    assert list(map(float, found.chances.values())) == pytest.approx(shares)
    assert found.weights.stability == pytest.approx(sum(b - a for a, b, c in pieces if set(c) == own) / 90)
    margin = turn(weights, [piece for piece in pieces if set(piece[2]) != own])
    assert found.weights.margin == (None if margin is None else pytest.approx(margin, abs=1e-6))
    assert "Chance" in report.as_text(result, studies=[found])


@pytest.mark.parametrize("seed", range(3))
def test_three_weights_agree_with_a_fine_sample(seed):
    random = np.random.default_rng(seed)
    points, weights = random.uniform(0, 10, (12, 3)), np.array([3.0, 0.2, 1.0])
    result = shortlisted(points.tolist(), weights, 4, rule="plain")
    directions = np.abs(random.standard_normal((200_000, 3)))
    tops = np.sort(np.argsort(-directions @ points.T)[:, :4])
    cosines = directions @ weights / np.linalg.norm(directions, axis=1) / np.linalg.norm(weights)
    angles, is_same = np.degrees(np.arccos(cosines)), (tops == np.sort(result.order)).all(axis=1)
    found = study.stability(result, samples=4000).weights
    assert found.stability == pytest.approx(is_same.mean(), abs=0.03)
    assert 0 <= angles[~is_same].min() - found.margin < 0.5

    held = (tops % 2).sum(axis=1)
    quota = f"side=B >= {held.max()}" if held.max() > (result.order % 2).sum() else f"side=B <= {held.min()}"
    passing = held == int(quota[-1])
    fair = shortlisted(points.tolist(), weights, 4, rule="nearest-weights", quotas=quota)
    assert (fair.status, fair.holds) == ("bounded", True)
    assert 0 < fair.weights.angle < angles[passing].min() + 0.2


@fewer
@given(lists(), st.data())
def test_the_nearest_weights_are_nearest_or_there_are_none(case, data):
    points, weights, k = case
    length = data.draw(st.integers(1, k))
    least = data.draw(st.integers(1, length))

    def is_lawful(order):
        return sum(c % 2 for c in order[:length]) >= least

    options = {"rule": "nearest-weights", "quotas": f"side=B >= {least} in top {length}"}
    wanted = 0 if is_lawful(top(*case)) else turn(weights, [p for p in ranges(points, k) if is_lawful(p[2])])
    if wanted is None:
        with pytest.raises(cs.InfeasibleError):
            shortlisted(*case, **options)
        return
    result = shortlisted(*case, **options)
    typed = [Fraction(str(weight)) for weight in result.weights.nearest.values()]
    assert (result.order.tolist(), result.status) == (top(points, typed, k), "optimal")
    assert is_lawful(result.order.tolist())
    assert result.weights.angle == pytest.approx(wanted, abs=0.01)


def test_sampling_proves_nothing_but_impossible_quotas_are_proven():
    points = [(9, 9, 9), (1, 1, 1), (5, 5, 5)]
    with pytest.raises(cs.OutOfTimeError, match="some may exist"):
        shortlisted(points, (1, 1, 1), 1, rule="nearest-weights", quotas="side=B >= 1")
    with pytest.raises(cs.InfeasibleError):
        shortlisted(points, (1, 1, 1), 2, rule="nearest-weights", quotas="side=B >= 2")


def test_other_rules_are_run_again_under_other_weights():
    result = shortlisted([(4, 1), (0, 0), (3, 3), (0, 1), (1, 4)], (3, 1), 2, quotas="side=B >= 1")
    found = study.stability(result, samples=300)
    assert (result.ranking, found.chances["3"], found.weights.margin_is_exact) == (("0", "3"), 1, False)
    assert found.weights.margin == pytest.approx(angle((2, 1)) - angle((3, 1)), abs=0.02)
    assert found.weights.stability == pytest.approx(angle((2, 1)) / 90, abs=0.08)


@fewer
@given(lists(criteria=3))
def test_the_skyline_is_the_unbeaten(both_forms, case):
    points = case[0]
    beaten = [any(b != a and min(np.subtract(b, a)) >= 0 for b in points) for a in points]
    assert shortlisted(*case, rule="plain").skyline == tuple(str(c) for c, no in enumerate(beaten) if not no)


def least_distance(points, members):
    return min((math.dist(points[a], points[b]) for a, b in itertools.combinations(members, 2)), default=0)


@fewer
@given(lists(criteria=3).filter(lambda case: 1 < case[2] < len(case[0])))
def test_diverse_is_the_best_scored_of_the_most_diverse(case):
    points, weights, k = case
    spreads = {
        members: round(least_distance(points, members), 9)
        for members in itertools.combinations(top(points, weights, len(points)), k)
    }
    best = [list(members) for members, spread in spreads.items() if spread == max(spreads.values())]
    result = shortlisted(*case, rule="diverse")
    assert (result.order.tolist(), result.status, result.tied) == (best[0], "optimal", len(best) > 1)


@fewer
@given(lists().filter(lambda case: 1 < case[2] < len(case[0])))
def test_diverse_has_a_true_bound_when_it_searches_only_some(monkeypatch, case):
    wanted = shortlisted(*case, rule="diverse").utility
    with monkeypatch.context() as patch:
        patch.setattr(diverse, "_MOST_SEARCHED", 3)
        result = shortlisted(*case, rule="diverse")
    assert result.utility - 1e-9 <= wanted <= result.bound + 1e-9


def test_criteria_are_needed_and_gaps_are_named():
    with pytest.raises(cs.InputError, match="several criteria"):
        cs.shortlist([3, 2, 1], 2, rule="diverse")
    with pytest.raises(cs.InputError, match="nothing to vary"):
        study.stability(cs.shortlist([3, 2, 1], 2, rule="plain"))
    table = {"name": ["Ash", "Elm"], "merit": [6, 8], "impact": [9, None]}
    result = cs.shortlist(table, 2, criteria="merit=2,impact")
    assert (result.rule, result.scores.tolist()) == ("plain", [8, 7])
    assert "'impact' is missing from 1 score, of Elm" in report.as_text(result)
    with pytest.raises(cs.InputError, match="'good' is not a number"):
        cs.shortlist(table | {"impact": [9, "good"]}, 2, criteria="merit,impact")
