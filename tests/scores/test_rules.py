import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import consensus as cs
from consensus import study
from consensus.profile.criteria import Criteria
from consensus.profile.reviews import Battles
from consensus.profile.sheet import ScoreSheet, Scoring
from consensus.profile.weights import exact_weights
from consensus.ranking.games import Games
from consensus.run.catalog import RANKING_RULES
from tests.reference import scores as reference
from tests.scores.sheets import panel, sheets

every_rule = pytest.mark.parametrize("rule", reference.RULES)
fewer = settings(max_examples=30)


def codes(result):
    return [note.code for note in result.notes]


def signed(sheet, signs, **fields):
    plain = ScoreSheet.from_scores(sheet)
    weights = exact_weights(None, len(sheet))
    return ScoreSheet.from_scoring(plain.candidates, plain.scoring, weights, signs=np.array(signs), **fields)


@every_rule
@fewer
@given(sheets)
def test_each_rule_equals_its_definition(rule, sheet):
    result, wanted = cs.rank(ScoreSheet.from_scores(sheet), rule), reference.scores_by(rule, sheet)
    assert dict(result.scores) == pytest.approx(wanted, abs=1e-6)
    falling = [wanted[name] for name in result.ranking]
    assert falling == pytest.approx(sorted(falling, reverse=True), abs=1e-6)
    assert result.tied == any(abs(a - b) < 1e-6 for a, b in itertools.pairwise(falling))


@every_rule
@fewer
@given(sheets, st.data())
def test_a_judges_weight_equals_that_many_copies(rule, sheet, data):
    weights = [data.draw(st.integers(1, 3)) for _ in sheet]
    copies = [scores for scores, weight in zip(sheet, weights, strict=True) for _ in range(weight)]
    weighed = cs.rank(ScoreSheet.from_scores(sheet, weights=weights), rule)
    assert dict(weighed.scores) == pytest.approx(dict(cs.rank(ScoreSheet.from_scores(copies), rule).scores))


@every_rule
@pytest.mark.parametrize("unit", [1e-90, 1e-12, 1e12, 1e90])
def test_the_unit_of_the_scores_changes_no_place_or_tie(rule, unit):
    sheet = [*panel(candidates=12, judges=4, each=2)[1], {"twin": 3, "other twin": 3, "c001": 4}]
    scaled = [{name: score * unit for name, score in scores.items()} for scores in sheet]
    assert (
        cs.rank(ScoreSheet.from_scores(scaled), rule).tiers
        == cs.rank(ScoreSheet.from_scores(sheet), rule).tiers
    )


@every_rule
def test_low_scores_can_be_best(rule):
    sheet = panel(candidates=12, judges=4, each=2)[1]
    negated = [{name: -score for name, score in scores.items()} for scores in sheet]
    high, low = cs.rank(ScoreSheet.from_scores(sheet), rule), cs.rank(signed(negated, [-1] * 4), rule)
    sign = -1 if high.estimate.unit == "score" else 1
    assert low.ranking == high.ranking
    assert {name: sign * score for name, score in low.scores.items()} == pytest.approx(dict(high.scores))


@pytest.mark.parametrize("unranked", ["ignore", "last"])
@fewer
@given(sheets)
def test_bradley_terry_is_the_same_by_matrix_by_pairs_and_by_iteration(
    both_forms, monkeypatch, unranked, sheet
):
    names = reference.names_in(sheet)
    filled = [dict.fromkeys(names, -99) | scores for scores in sheet if scores]
    wanted = reference.scores_by("bradley-terry", sheet if unranked == "ignore" else filled)
    many = ScoreSheet.from_scores(sheet, unranked=unranked)
    monkeypatch.setattr("consensus.ranking.bradley_terry._MOST_INVERTED", 0)
    assert dict(cs.rank(many, "bradley-terry").scores) == pytest.approx(wanted, abs=1e-6)
    assert np.array_equal(Games._from_matrix(many), Games.of(many))


@pytest.mark.parametrize("wins", [1, 10**4, 10**9, 10**90])
def test_a_chain_of_the_unbeaten_has_finite_strengths(wins):
    chain = Battles.from_orders({(n, n + 1): wins for n in range(300)}, unranked="ignore")
    strengths = cs.rank(chain).estimate.values
    assert np.isfinite(strengths).all()
    assert strengths[0] > 0
    assert strengths == pytest.approx(-strengths[::-1], abs=1e-5)


@pytest.mark.parametrize("rule", RANKING_RULES)
def test_the_unrated_come_last_under_every_rule(rule):
    sheet = ScoreSheet.from_scores([[None, 1, 2, None], [None, 2, 3, None]], candidates="ABCD")
    result = cs.rank(sheet, rule, tie_break="D", all_tied=True)
    assert result.rankings == (tuple("CBDA"), tuple("CBAD"))
    assert (result.to_dict()["unrated"], result.to_dict()["reviews"]["A"]) == (["A", "D"], 0)
    assert [cs.rank(sheet, rule, top=top).tied for top in (2, 3)] == [False, True]


@pytest.mark.parametrize("rule", ["kemeny", "borda", "mean"])
def test_parity_does_not_lift_the_unrated(rule):
    sheet = ScoreSheet.from_scores([[4, 3, 2, 1, None]]).with_attributes({"team": "XXYYY"})
    result = cs.rank(sheet, rule, parity=0)
    assert (result.ranking[-1], result.fairness.irp, "parity-of-rated" in codes(result)) == ("4", 0, True)


def test_the_default_follows_the_kind_the_density_and_the_scales():
    half = [{"ABCDEF"[(judge + n) % 6]: 4 + n for n in range(3)} for judge in range(6)]
    sparse = [*half, {"A": 5}]
    scales = [*sparse[1:], {name: 10 * score for name, score in sparse[0].items()}]
    defaults = {
        "kemeny": [ScoreSheet.from_scores(half), ScoreSheet.from_scores([*half, {}], candidates="ABCDEFG")],
        "adjusted-mean": [ScoreSheet.from_scores(sparse), signed(sparse, [-1] * 7)],
        "mean": [ScoreSheet.from_scores(half[:1])],
        "z-mean": [ScoreSheet.from_scores(np.arange(10_001) * np.array([[1], [100]]))],
        "bradley-terry": [
            ScoreSheet.from_scores(scales),
            signed(sparse, [-1] * 7, are_ranks=True),
            signed(sparse, [-1, *[1] * 6]),
            Battles.from_games([("A", "B", 1)]),
        ],
    }
    for rule, inputs in defaults.items():
        for given_input in inputs:
            result = cs.rank(given_input)
            assert (result.rule, "default-rule" in codes(result)) == (rule, True)
    assert cs.rank(cs.RankedProfile.from_scores(sparse)).rule == "kemeny"


@fewer
@given(sheets)
def test_the_linked_groups_and_the_reversed_share(sheet):
    groups = []
    for scores in filter(None, sheet):
        touched = [group for group in groups if group & set(scores)]
        groups = [group for group in groups if group not in touched] + [set(scores).union(*touched)]
    profile = ScoreSheet.from_scores(sheet)
    result, games = cs.rank(profile, "mean"), reference.games(sheet)
    assert sorted(sorted(profile.names(group)) for group in profile.linked_groups) == sorted(
        map(sorted, groups)
    )
    assert ("unconnected" in codes(result)) == (len(groups) > 1)
    place = result.ranking.index
    reversed_games = sum(share == (place(a) > place(b)) for a, b, share in games)
    assert result.reversed_share == Fraction(reversed_games, len(games) or 1)


def test_thin_coverage_is_named():
    sheet = ScoreSheet.from_scores([{"Ash": 1, "Elm": 2, "Fir": 3}, *[{"Ash": 1, "Elm": 2}] * 4])
    texts = {note.code: note.text for note in cs.rank(sheet).notes}
    assert texts["coverage"] == "The usual candidate has 5 scores. These rest on under half that: Fir (1)."


def test_a_sheet_is_compared_by_every_ranking_rule():
    results = study.compare(ScoreSheet.from_scores(panel(candidates=6, judges=3)[1])).results
    assert list(results) == list(RANKING_RULES)


def test_withdrawing_strikes_out_the_scores():
    sheet = panel(candidates=8, judges=4)[1]
    fewer_scores = [{name: score for name, score in scores.items() if name != "c003"} for scores in sheet]
    result = cs.rank(ScoreSheet.from_scores(sheet).without("c003"), "adjusted-mean")
    assert dict(result.scores) == pytest.approx(reference.scores_by("adjusted-mean", fewer_scores))


def test_a_missing_criterion_is_named_and_is_not_zero():
    scoring = Scoring(np.array([0, 0]), np.array([0, 1]), np.array([[6, 9], [8, np.nan]]))
    criteria = Criteria.parse("merit=2,impact")
    sheet = ScoreSheet.from_scoring(["Ash", "Elm"], scoring, exact_weights(None, 1), criteria=criteria)
    assert dict(cs.rank(sheet, "mean").scores) == {"Ash": 7, "Elm": 8}
    assert sheet.notes[0].text.startswith("'impact' is missing from 1 score, of Elm.")
