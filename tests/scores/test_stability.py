import numpy as np
import pytest

import consensus as cs
from consensus import report, study
from consensus.ranking import harshness
from consensus.study.recounts import Tails
from tests.reference import scores as reference
from tests.scores.sheets import panel


@pytest.mark.parametrize("most_inverted", [300, 0], ids=["inverted", "by iteration"])
def test_the_model_draws_from_its_fitted_distribution(monkeypatch, most_inverted):
    monkeypatch.setattr(harshness, "_MOST_INVERTED", most_inverted)
    sheet = panel(candidates=12, judges=6)[1]
    (design, scores), inverse = (
        reference.additive_design(sheet),
        np.linalg.inv(reference.normal_equations(sheet)),
    )
    hat = design @ inverse @ design.T
    variance = ((scores - hat @ scores) ** 2).sum() / (len(scores) - hat.trace())
    model, random = harshness.AdditiveModel(cs.ScoreSheet.from_scores(sheet)), np.random.default_rng(0)
    assert model.noise**2 == pytest.approx(variance, rel=1e-9 if most_inverted else 0.02)
    draws = np.array([model.drawn(random).values for _ in range(3000)])
    assert draws.mean(axis=0) == pytest.approx(model.estimate.values, abs=0.06)
    assert np.cov(draws.T) == pytest.approx(variance * inverse[:12, :12], abs=0.06 * variance)


def test_the_intervals_hold_the_true_places():
    held = []
    for seed in range(5):
        truth, sheet = panel(seed)
        intervals = study.stability(cs.rank(cs.ScoreSheet.from_scores(sheet)), samples=200).intervals
        by_truth = sorted(truth, key=truth.get, reverse=True)
        held += [intervals[name][0] <= place <= intervals[name][1] for place, name in enumerate(by_truth, 1)]
    assert 0.88 < np.mean(held) < 1


@pytest.mark.parametrize("rows", [1, 2, 39, 41, 333, 1000])
def test_the_tails_give_the_quantiles_of_all_the_rows(rows):
    values, tails = np.random.default_rng(rows).normal(size=(rows, 3)), Tails(1000)
    for row in values:
        tails.add(row)
    lows, highs = (
        np.quantile(values, 0.025, 0, method="lower"),
        np.quantile(values, 0.975, 0, method="higher"),
    )
    assert list(tails.intervals()) == list(zip(lows, highs, strict=True))


@pytest.mark.parametrize("rule", [*reference.RULES, "kemeny"])
@pytest.mark.parametrize("each", [2, 4], ids=["sparse", "dense"])
def test_every_rule_keeps_its_constraints_and_the_unrated_in_every_sample(rule, each):
    names = [*panel(candidates=8)[0], "unseen"]
    sheet = cs.ScoreSheet.from_scores(panel(candidates=8, judges=5, each=each)[1], candidates=names)
    sheet = sheet.with_attributes({"team": "XXXXXXYYY"})
    fair = cs.rank(sheet, rule, parity=0.2)
    outcomes = [
        cs.elect(sheet, rule, seats=3, quotas="team=Y >= 2"),
        cs.shortlist(sheet, 3, rank_by=rule, quotas="team=Y >= 2"),
    ]
    assert study.stability(fair, samples=4).intervals["unseen"] == (9, 9)
    for outcome in outcomes:
        found = study.stability(outcome, samples=4)
        assert [found.chances[name] for name in names[-3:]] == [1, 1, 0]
        assert report.as_text(outcome, studies=[found])


def test_a_sparse_sheet_drops_no_candidate():
    sheet = [*panel(candidates=12, judges=9, each=2)[1], {"star": 99, "c000": 1}]
    found = study.stability(cs.mean(cs.ScoreSheet.from_scores(sheet)), samples=30, top=1)
    assert (found.varied, found.chances["star"]) == ("judge-weights", 1)


def test_more_games_give_a_narrower_range():
    def width(games):
        battles = cs.Battles.from_orders({("A", "B"): 3 * games, ("B", "A"): games}, unranked="ignore")
        low, high = study.stability(cs.rank(battles), samples=200).score_intervals["A"]
        assert low < np.log(3) / 2 < high
        return high - low

    assert width(100) / width(10_000) == pytest.approx(10, rel=0.25)


def test_one_score_each_shows_no_doubt_and_says_so():
    with pytest.raises(cs.InputError, match="no candidate has two scores"):
        study.stability(cs.adjusted_mean(cs.ScoreSheet.from_scores([{"A": 1, "B": 2}, {"C": 3}])))
