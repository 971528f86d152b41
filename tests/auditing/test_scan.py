import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus.auditing.scan.ascent import Ascent
from tests.auditing import naive
from tests.auditing.naive import columns, crowds


def scanned(table, **options):
    protect = [name for name in table if name not in ("selected", "outcome", "score", "weight")]
    return cs.audit(table, outcome="outcome", protect=protect, scan=True, **{"score": "score"} | options).scan


def planted(seed, shift, size=4000, shape=(2, 4, 5)):
    """The true odds are e^shift times the predicted, where a is 1 and b is 0 or 1."""
    rng = np.random.default_rng(seed)
    table = {name: rng.integers(0, values, size) for name, values in zip("abcdef", shape, strict=False)}
    log_odds = rng.normal(size=size)
    true = log_odds + shift * (table["a"] == 1) * (table["b"] < 2)
    return table | {"score": 1 / (1 + np.exp(-log_odds)), "outcome": rng.logistic(size=size) < true}


def test_the_worked_example():
    found = scanned({"g": ["A"] * 10, "score": [0.5] * 10, "outcome": [1] * 8 + [0] * 2})
    assert (found.underpredicted.q, found.underpredicted.score) == pytest.approx((4, 1.9274), abs=1e-4)
    assert found.overpredicted[:7] == ({}, 10, 8, 5, 1, 0, 1)


@settings(max_examples=40)
@given(crowds(blanks=()), st.sampled_from([0, 0.5, 2]), st.booleans())
def test_the_subgroup_is_the_best_of_all(people, penalty, is_led):
    with pytest.MonkeyPatch.context() as patch:
        if not is_led:  # the proof must find it alone
            patch.setattr(Ascent, "best", lambda self, *_: self._space.everyone)
        scan = scanned(columns(people), weight="weight", penalty=penalty, samples=0)
    everyone = naive.copies(people)
    for found, sign in [(scan.underpredicted, 1), (scan.overpredicted, -1)]:
        every = naive.subgroups(everyone, ["sex", "region"])
        best = max(naive.scan_score(everyone, subgroup, sign, penalty) for subgroup in every)
        assert (found.score, found.status) == (pytest.approx(best, abs=1e-6), "optimal")
        assert naive.scan_score(everyone, found.subgroup, sign, penalty) == pytest.approx(best, abs=1e-6)


def test_where_all_are_positive_q_is_infinite():
    scan = scanned({"g": list("AAAABBBB"), "outcome": [1, 1, 1, 1, 0, 0, 0, 0]}, score=None)
    assert (scan.underpredicted.q, scan.overpredicted.q) == (None, 0)
    assert scan.underpredicted.score == pytest.approx(4 * np.log(2) - 0.5)


@pytest.mark.parametrize(("shape", "status"), [((2, 4, 5), "optimal"), ((2, 4, 12, 12, 6), "searched")])
def test_a_planted_subgroup_is_found(shape, status):
    found = scanned(planted(0, 1, shape=shape), samples=19, penalty=2).underpredicted
    assert (found.subgroup, found.status, found.p_value) == ({"a": ("1",), "b": ("0", "1")}, status, 0.05)


@pytest.mark.parametrize("seed", range(5))
def test_the_search_alone_comes_near_the_proven_best(seed, monkeypatch):
    table = planted(seed, 0, shape=(3, 4, 5))
    best = scanned(table, samples=0).overpredicted.score
    monkeypatch.setattr("consensus.auditing.scan.enumeration._MOST_SUMS", 0)
    assert 0.9 * best <= scanned(table, samples=0).overpredicted.score <= best + 1e-9


def test_right_scores_are_seldom_called_wrong():
    scans = [scanned(planted(seed, 0, 300, (2, 3)), samples=39, seed=seed) for seed in range(50)]
    p_values = np.array([[each.underpredicted.p_value, each.overpredicted.p_value] for each in scans])
    assert np.mean(p_values <= 0.1) <= 0.16
    assert 0.15 <= np.mean(p_values <= 0.25) <= 0.35
