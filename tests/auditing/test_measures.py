import json
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from scipy.stats import kendalltau

import consensus as cs
from consensus.results.counts import GAPS
from tests.auditing import naive
from tests.auditing.naive import Person, columns, crowds, from_counts

ROLES = {"selected": "selected", "outcome": "outcome", "weight": "weight"}
T = {"A": (40, 10, 10, 40), "B": (10, 5, 10, 75)}


def counted(groups, **options):
    return cs.audit(columns(from_counts(**groups)), protect="sex", **ROLES | options)


def test_the_worked_example():
    audit = counted(T)
    table = audit.tables["sex"]
    assert dict(table.gaps) == {
        "demographic_parity": Fraction(35, 100),
        "equal_opportunity": Fraction(3, 10),
        "equalised_odds": Fraction(3, 10),
        "predictive_parity": Fraction(2, 15),
        "conditional_use_accuracy": Fraction(2, 15),
        "accuracy_equality": Fraction(1, 20),
        "treatment_equality": 1,
    }
    assert (table.impact_ratio, table.four_fifths) == (Fraction(3, 10), False)
    figures = table.differential_fairness, table.mutual_information, audit.generalised_entropy
    assert figures == pytest.approx((1.1811, 0.0727, 0.0917), abs=5e-5)


@settings(max_examples=60)
@given(crowds())
def test_every_figure_is_that_of_the_people_one_by_one(people):
    assume(any(person.sex for person in people) and any(person.region for person in people))
    audit = cs.audit(columns(people), protect=["sex", "region"], score="score", samples=20, **ROLES)
    json.dumps(audit.to_dict(), allow_nan=False)
    everyone = naive.copies(people)
    for table in audit.tables.values():
        groups = naive.grouped(everyone, table.attributes)
        assert list(table.groups) == sorted(groups)
        assert table.unknown == len(everyone) - sum(map(len, groups.values()))
        wanted = {name: naive.rates(members) for name, members in groups.items()}
        for name, group in table.groups.items():
            assert {rate: getattr(group, rate) for rate in wanted[name]} == wanted[name]
            assert all(
                low <= float(getattr(group, rate)) <= high for rate, (low, high) in group.intervals.items()
            )
            _check_scores(
                group.scoring, groups[name], groups[max(sorted(groups), key=lambda g: len(groups[g]))]
            )
        for gap, rates in GAPS.items():
            known = [[each[rate] for each in wanted.values() if each[rate] is not None] for rate in rates]
            is_defined = all(len(values) > 1 for values in known)
            assert table.gaps[gap] == (
                max(max(values) - min(values) for values in known) if is_defined else None
            )
        pairs = [(each["base_rate"], each["tpr"]) for each in wanted.values() if each["tpr"] is not None]
        tau = kendalltau(*np.array(pairs, float).T).statistic if len(pairs) > 1 else math.nan
        assert table.rank_correlation == (None if math.isnan(tau) else pytest.approx(tau))


def _check_scores(scoring, members, largest):
    for balance, outcome in [(scoring.balance_positive, 1), (scoring.balance_negative, 0)]:
        scores = [person.score for person in members if person.outcome == outcome]
        assert balance == (pytest.approx(np.mean(scores)) if scores else None)
    assert scoring.drift == pytest.approx(naive.tenths(members) - naive.tenths(largest))
    at = {
        score: [p.outcome for p in members if p.score == score]
        for score in sorted({p.score for p in members})
    }
    assert list(scoring.calibration) == [
        pytest.approx((len(y), score, np.mean(y))) for score, y in at.items()
    ]


def test_many_scores_are_binned_by_tenths_with_an_edge_in_the_upper_bin():
    people = [Person("F", "north", 0, 0, step / 100) for step in range(101)]
    bins = cs.audit(columns(people), protect="sex", score="score", **ROLES).tables["sex"].groups["F"].scoring
    assert [each.size for each in bins.calibration] == [10] * 9 + [11]


def test_merging_many_scores_changes_no_figure(monkeypatch):
    rng = np.random.default_rng(0)
    scores = np.r_[rng.standard_cauchy(3000).clip(-50, 50), np.arange(-50, 51, 10).repeat(100)]
    table = {name: rng.integers(0, 2, len(scores)) for name in ("sex", "region", "selected", "outcome")}

    def figures():
        audit = cs.audit(table, protect="sex,region", score=scores, **ROLES | {"weight": np.abs(scores)})
        groups = (group.scoring for each in audit.tables.values() for group in each.groups.values())
        return np.concatenate([np.r_[each[:3], np.ravel(each.calibration), each.drift] for each in groups])

    plain = figures()
    monkeypatch.setattr("consensus.auditing.scoring._MANY_SCORES", 0)
    assert figures() == pytest.approx(plain)


@settings(max_examples=40)
@given(crowds(blanks=()))
def test_above_median_is_strict(people):
    audit = cs.audit(columns(people), protect="sex", selected="above-median", score="score", weight="weight")
    everyone = naive.copies(people)
    median = np.median([person.score for person in everyone])
    for name, members in naive.grouped(everyone, ["sex"]).items():
        assert audit.tables["sex"].groups[name].selected == sum(person.score > median for person in members)


def test_the_order_of_the_rows_changes_nothing():
    people = naive.copies(from_counts(**T))
    one, other = (
        cs.audit(columns(each), protect="sex", **ROLES).to_dict() for each in (people, people[::-1])
    )
    assert one == other


def test_a_perfect_classifier_is_fair_to_a_group_with_no_positives():
    table = counted({"A": (5, 0, 0, 5), "B": (3, 0, 0, 9), "C": (0, 0, 0, 4)}).tables["sex"]
    assert (table.groups["C"].tpr, table.gaps["equalised_odds"]) == (None, 0)


@pytest.mark.parametrize(
    ("limit", "holds"),
    [
        ("equal_opportunity <= 0.3", True),  # 0.8 - 0.5 is over 0.3 in floats
        ("equal_opportunity < 0.3", False),
        ("Equalized odds ≤ 29%", False),
        ("impact_ratio >= 0.3", True),
        ("impact_ratio>0.3", False),
        ("generalised_entropy <= 0.09", False),
        ("rank_correlation >= -0.5", True),
    ],
)
def test_limits_are_exact(limit, holds):
    assert counted(T, limits=limit).holds is holds


def test_a_limit_that_cannot_be_checked_is_noted():
    audit = counted({"A": T["A"], "B": (0, 1, 0, 9)}, limits="equal_opportunity <= 0")
    assert (audit.holds, audit.limits[0].holds) == (True, None)
    assert "limit-unchecked" in [note.code for note in audit.notes]


def test_decimal_weights_and_chances_are_exact():
    table = {
        "g": list("AAABB"),
        "s": [1, 1, 0, 1, 0],
        "w": [0.1, 0.7, 1.2, 0.3, 0.3],
        "y": [0.1, 0.3, 0, 1, 0.7],
    }
    found = cs.audit(table, protect="g", selected="s", weight="w", outcome="y").tables["g"]
    assert (found.impact_ratio, found.four_fifths) == (Fraction(4, 5), True)
    assert found.groups["A"].counts.tp == Fraction(22, 100)


@pytest.mark.parametrize(("few", "ratio", "least"), [(3, None, Fraction(3, 5)), (4, 1, Fraction(3, 10))])
def test_small_groups_are_shown_but_left_out_of_the_ratios(few, ratio, least):
    table = counted({"F": (20, 10, 20, 50), "M": (40, 8, 8, 40), "X": (few, 0, 0, 0)}, exclude_under="2%")
    found = table.tables["sex"]
    assert (found.groups["X"].selection_rate, found.groups["X"].impact_ratio) == (1, ratio)
    assert found.impact_ratio == least


def test_where_selection_harms_the_ratios_compare_the_spared():
    groups = counted(T, harmful=True).tables["sex"].groups
    assert (groups["A"].impact_ratio, groups["B"].impact_ratio) == (Fraction(50, 85), 1)


def test_intervals_are_normal_for_large_groups_and_wide_for_tiny_ones():
    table = counted({"A": (800, 300, 200, 800), "B": (250, 100, 300, 900), "C": (0, 0, 1, 2)}).tables["sex"]
    low, high = table.groups["A"].intervals["tpr"]
    assert high - low == pytest.approx(3.92 * math.sqrt(0.8 * 0.2 / 1000), rel=0.1)
    assert table.groups["C"].intervals["selection_rate"].high > 0.5


@pytest.mark.parametrize("rates", [(0.4, 0.4, 0.4), (0.4, 0.3, 0.2)])
def test_intervals_hold_the_true_gap_and_ratio_even_at_parity(rates):
    rng, held = np.random.default_rng(0), []
    for seed in range(100):
        selected = rng.binomial(150, rates).tolist()
        groups = {name: (0, count, 0, 150 - count) for name, count in zip("ABC", selected, strict=True)}
        intervals = counted(groups, outcome=None, samples=200, seed=seed).tables["sex"].intervals
        truths = {"demographic_parity": max(rates) - min(rates), "impact_ratio": min(rates) / max(rates)}
        held.append([intervals[name].low <= truth <= intervals[name].high for name, truth in truths.items()])
    assert np.mean(held, axis=0).min() >= 0.85


def test_the_corrected_variance_is_near_zero_where_only_chance_differs():
    selected = np.random.default_rng(0).binomial(20, 0.5, 200).tolist()
    table = counted({f"g{i}": (0, count, 0, 20 - count) for i, count in enumerate(selected)}).tables["sex"]
    plain, corrected, interval = table.variance["selection_rate"]
    assert plain == pytest.approx(0.25 / 20, rel=0.2)
    assert interval.low <= corrected <= interval.high < plain
    assert corrected < plain / 4


def test_the_trade_off_is_stated_only_where_it_applies():
    def is_noted(people):
        audit = cs.audit(columns(people), protect="sex", score="score", **ROLES)
        return "trade-off" in [note.code for note in audit.notes]

    assert is_noted(from_counts(**T))
    assert not is_noted(from_counts(A=T["A"], B=(25, 25, 25, 25)))
    assert not is_noted([person._replace(score=person.outcome) for person in from_counts(**T)])


def test_each_period_is_the_audit_of_its_rows_alone():
    periods = {"Q2": from_counts(**T), "Q1": from_counts(A=(1, 2, 3, 4), C=(4, 3, 2, 1))}
    table = columns([*periods["Q2"], *periods["Q1"]]) | {"quarter": ["Q2"] * 8 + ["Q1"] * 8}
    series = cs.audit(table, protect="sex", by="quarter", limits="impact_ratio >= 0.4", **ROLES)
    assert {name: audit.holds for name, audit in series.results.items()} == {"Q2": False, "Q1": True}
    assert list(series.results) == ["Q2", "Q1"]
    for name, people in periods.items():
        alone = cs.audit(columns(people), protect="sex", **ROLES).to_dict()
        assert series.to_dict()["results"][name]["tables"] == alone["tables"]
