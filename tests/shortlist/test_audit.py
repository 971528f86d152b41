from fractions import Fraction
from statistics import mean

import numpy as np
import pytest
from hypothesis import given, strategies as st

import consensus as cs
from consensus.run.shortlists import check_shortlist
from tests.shortlist import naive
from tests.shortlist.pools import cases


@given(cases(most=14, places=14), st.data())
def test_every_measure_follows_its_definition(case, data):
    scores, size = case.scores, len(case.scores)
    order = data.draw(st.permutations(range(size)))[: data.draw(st.integers(case.k, size))]
    result = check_shortlist(scores, np.array(order), attributes=case.attributes, k=case.k, attention=0.3)
    audit, selected = result.fairness.audit, order[: case.k]
    merit = naive.by_merit(scores, list(dict.fromkeys([*order, *range(size)])))
    ideal = naive.dcg(scores, merit[: len(order)])
    assert audit.ndcg == pytest.approx(naive.dcg(scores, order) / ideal if ideal else 1)
    assert audit.utility_lost == sum(scores[c] for c in merit[: case.k]) - sum(scores[c] for c in selected)

    for groups, found in zip([*case.attributes.values(), case.cells], audit.treatments.values(), strict=True):
        members = {group: [c for c in range(size) if groups[c] == group] for group in groups}
        rates = {g: Fraction(len(set(cs_) & set(selected)), len(cs_)) for g, cs_ in members.items()}
        places = {g: [order.index(c) for c in cs_ if c in order] for g, cs_ in members.items()}
        attention = {g: sum(30 * 0.7**place for place in places[g]) / len(members[g]) for g in members}
        expected = {
            "selection_rate": rates,
            "impact_ratio": min(rates.values()) / max(rates.values()),
            "skew": {group: rate * size / case.k for group, rate in rates.items()},
            "ndkl": naive.ndkl(groups, order),
            "exposure": {g: sum(map(naive.discount, places[g])) / len(members[g]) for g in members},
            "attention": attention,
            "attention_ratio": min(attention.values()) / max(attention.values()),
            "rank_change": {
                g: mean([abs(merit.index(order[p]) - p) for p in places[g]] or [0]) for g in members
            },
            "igf_ratio": {g: naive.igf_ratio(scores, members[g], selected) for g in members},
            "igf_aggregated": {g: naive.igf_aggregated(scores, members[g], selected) for g in members},
        }
        for measure, value in expected.items():
            assert getattr(found, measure) == pytest.approx(value, abs=1e-12), measure


def test_an_intersection_that_the_attributes_hide():
    attributes = {"gender": list("FMFMFMFM"), "region": list("NSNSSNSN")}
    audit = check_shortlist(range(8, 0, -1), np.arange(4), attributes=attributes).fairness.audit
    assert [treatment.four_fifths for treatment in audit.treatments.values()] == [True, True, False]
    assert audit.hidden["selection_rate"] == "F & S"
    even = check_shortlist(range(8, 0, -1), np.array([0, 1, 4, 5]), attributes=attributes).fairness.audit
    assert "selection_rate" not in even.hidden


def test_four_fifths_is_met_exactly_on_the_line():
    groups = {"a": ["x"] * 15 + ["y"] * 15}
    result = check_shortlist(range(30), np.r_[0:4, 15:20], attributes=groups)
    assert result.fairness.audit.cells.four_fifths


def test_negative_scores_have_no_ratios():
    audit = check_shortlist([0.3, -0.1, 0.2], ["0", "1"], attributes={"a": list("xxy")}).fairness.audit
    assert (audit.ndcg, audit.cells.igf_ratio, audit.utility_lost) == (None, None, 0.3)


def test_a_ranking_is_audited_against_the_ballots_by_borda_points():
    profile = cs.RankedProfile.from_orders([list("ABCD")]).with_attributes({"a": list("xxyy")})
    audit = cs.check_ranking(profile, list("ACBD")).fairness.audit
    assert (audit.top, audit.utility_lost, audit.cells.rank_change) == (2, 1, {"x": 0.5, "y": 0.5})
    assert cs.check_ranking(profile, list("ACBD"), k=1, parity=1).fairness.audit.cells.selected == {
        "x": 1,
        "y": 0,
    }
    assert cs.borda(profile).ranking == tuple("ABCD")
    assert cs.rank(profile, "borda").to_dict()["fairness"]["skew"] == {"a": {"x": 2, "y": 0}}


@pytest.mark.parametrize("ranking", [[], ["0", "0"], ["7"], np.array([0, 0]), np.array([-1]), np.array([3])])
def test_a_list_that_is_no_ranking(ranking):
    with pytest.raises(cs.InputError):
        check_shortlist([3, 2, 1], ranking)
