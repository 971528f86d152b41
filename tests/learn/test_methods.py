"""Each method meets its definition, and lowers the measure that it targets on rows that it has not seen."""

import itertools

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.optimize import approx_fprime, linprog, minimize
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import consensus as cs
from consensus import learn
from consensus.auditing.recommenders import rating_parity
from tests.learn.data import gap, people, ratings, table_t

TRAIN, TEST = people(1), people(2)
PLAIN = LogisticRegression().fit(*TRAIN[:2])


def test_reweighing_table_t():
    y, groups = table_t()
    assert learn.reweigh(y, groups)[[0, 50, 100, 120]] == pytest.approx([0.7, 1.3, 1.75, 0.8125])


def test_resampling_table_t():
    y, groups = table_t()
    rows = learn.resample(y, groups)
    assert np.bincount(2 * (groups[rows] == "B") + y[rows]).tolist() == [65, 35, 65, 35]
    assert set(range(100, 120)) <= set(rows)


def test_massaging_table_t():
    y, groups = table_t()
    changed = np.flatnonzero(learn.massage(y, groups, np.arange(200)) != y)
    assert changed.tolist() == [*range(15), *range(185, 200)]


def test_repair_keeps_each_groups_order_and_its_ties():
    values, groups = [3, 1, 2, 2, 10, 40, 20, 30], list("AAAABBBB")
    assert learn.repair(values, groups).tolist() == pytest.approx([21.5, 5.5, 13.5, 13.5, 5.5, 21.5, 11, 16])
    assert learn.repair(values, groups, amount=0).tolist() == values


def _after_changing_the_data(method):
    features, outcomes, groups = TRAIN
    model, unseen = LogisticRegression(), TEST.features
    if method == "reweigh":
        model.fit(features, outcomes, sample_weight=learn.reweigh(outcomes, groups))
    elif method == "resample":
        rows = learn.resample(outcomes, groups)
        model.fit(features[rows], outcomes[rows])
    elif method == "massage":
        model.fit(features, learn.massage(outcomes, groups, PLAIN.decision_function(features)))
    else:
        repair = learn.Repair()
        model.fit(repair.fit_transform(features, sensitive_features=groups), outcomes)
        unseen = repair.transform(unseen, sensitive_features=TEST.groups)
    return model.predict(unseen)


@pytest.mark.parametrize("method", ["reweigh", "resample", "massage", "repair"])
def test_fairer_data_narrow_the_gap_in_selection(method):
    predicted = _after_changing_the_data(method)
    assert gap(predicted, TEST.groups) < gap(PLAIN.predict(TEST.features), TEST.groups) / 2
    assert np.mean(predicted == TEST.outcomes) > 0.7


@pytest.mark.parametrize("equalise", ["selection", "tpr", "odds"])
@pytest.mark.parametrize("wrapper", [learn.Thresholds, learn.Reduction])
def test_a_mixture_meets_its_parity_and_narrows_it_on_new_rows(wrapper, equalise):
    model = wrapper(equalise=equalise).fit(*TRAIN)

    def chances(rows):
        needs = {"sensitive_features": rows.groups} if wrapper is learn.Thresholds else {}
        return model.predict_proba(rows.features, **needs)[:, 1]

    def worst_gap(selected, rows):
        among = {
            "selection": [True],
            "tpr": [rows.outcomes == 1],
            "odds": [rows.outcomes == y for y in (0, 1)],
        }
        return max(gap(selected, rows.groups, each) for each in among[equalise])

    assert worst_gap(chances(TRAIN), TRAIN) <= 1e-7 + (0 if wrapper is learn.Thresholds else 0.02)
    assert worst_gap(chances(TEST), TEST) < worst_gap(PLAIN.predict(TEST.features), TEST) / 2
    assert np.abs(chances(TEST) - TEST.outcomes).mean() < 0.3


def test_thresholds_are_the_audits_policy():
    model = learn.Thresholds(FrozenEstimator(PLAIN), equalise="odds").fit(*TEST)
    scores = PLAIN.decision_function(TEST.features)
    audit = cs.audit(score=scores, outcome=TEST.outcomes, protect={"g": TEST.groups}, equalise="odds")
    accuracy = model.score(*TEST[:2], sensitive_features=TEST.groups)
    assert 1 - accuracy == pytest.approx(audit.policy.error)


@pytest.mark.parametrize("seed", range(5))
def test_reduction_is_optimal_when_its_estimator_is(seed):
    """A full tree on one feature can give each value any label, and so can a plain linear program."""
    rng = np.random.default_rng(seed)
    values = rng.integers(0, 6, 300)
    outcomes, groups = rng.random(300) < (values + 1) / 7, (rng.random(300) < (values + 1) / 8).astype(int)
    model = learn.Reduction(DecisionTreeClassifier(), epsilon=0.02, tol=0)
    model.fit(values[:, None], outcomes, sensitive_features=groups)
    has = np.eye(6)[values]
    rows = np.array([has[groups == group].mean(axis=0) - has.mean(axis=0) for group in (0, 1)])
    best = linprog((1 - 2 * outcomes) @ has / 300, np.r_[rows, -rows], [0.02] * 4, bounds=(0, 1))
    assert model.error_ == pytest.approx(outcomes.mean() + best.fun, abs=1e-7)
    assert np.abs(model.predict_proba(values[:, None])[:, 1] - outcomes).mean() == pytest.approx(model.error_)


def test_infofair_lowers_the_mutual_information():
    def information(model):
        audit = cs.audit(selected=model.predict(TEST.features), protect={"g": TEST.groups}, samples=0)
        return audit.tables["g"].mutual_information

    fair, plain = (learn.InfoFair(alpha).fit(*TRAIN) for alpha in (10, 0))
    assert plain.coef_ == pytest.approx(PLAIN.coef_, rel=0.02)
    assert information(fair) < information(plain) / 10
    assert fair.score(*TEST[:2]) > 0.7


@pytest.mark.parametrize("parity", ["value", "absolute", "under", "over"])
def test_factorisation_lowers_its_measure_of_rating_parity(parity):
    seen, unseen = ratings(0)

    def measured(alpha):
        errors = learn.FairFactorisation(2, parity=parity, alpha=alpha).fit(*seen).predict(unseen.features)
        errors -= unseen.outcomes
        return getattr(rating_parity(unseen.features[:, 1], (unseen.groups == "B") * 1, errors), parity)

    assert measured(1) < 0.8 * measured(0)


@pytest.mark.parametrize(
    ("module", "model", "rows"),
    [
        ("information", learn.InfoFair(), people(0, 50)),
        *(
            ("factorisation", learn.FairFactorisation(2, parity=parity), next(ratings(0, 24, 5)))
            for parity in ("value", "absolute", "under", "over")
        ),
    ],
)
def test_a_gradient_is_that_of_its_objective(monkeypatch, module, model, rows):
    errors = []

    def compare(objective, start, *_):
        point = np.random.default_rng(0).normal(0, 0.5, len(start))
        errors.append(np.abs(approx_fprime(point, lambda x: objective(x)[0]) - objective(point)[1]).max())
        return point, 1

    monkeypatch.setattr(f"consensus.learn.{module}.minimised", compare)
    model.fit(*rows)
    assert errors[0] < 1e-4


def test_balanced_neighbours_minimise_their_objective():
    rng = np.random.default_rng(0)
    likes, signs = (rng.random((6, 9)) < 0.5) * 1.0, np.array([1, 1, 1, 1, -1, -1])

    def objective(flat):
        weights = flat.reshape(6, 6)
        squares = (
            ((likes - weights @ likes) ** 2).sum() + 2 * flat @ flat + 3 * ((weights @ signs) ** 2).sum()
        )
        return squares / 2 + 0.1 * flat.sum()

    best = minimize(objective, np.zeros(36), bounds=[(0, 0 if on else None) for on in np.eye(6).ravel()])
    model = learn.BalancedNeighbours(l1=0.1, l2=2, balance=3, tol=1e-8).fit(likes, sensitive_features=signs)
    assert model.weights_.toarray().ravel() == pytest.approx(best.x, abs=1e-3)


def test_balanced_neighbours_narrow_the_gap_in_what_is_recommended():
    rng = np.random.default_rng(0)
    groups, kinds = np.repeat(["A", "B"], 40), np.arange(40) % 2
    likes = rng.random((80, 40)) < np.where((groups == "A")[:, None] == kinds, 0.4, 0.15)

    def measured(balance):
        model = learn.BalancedNeighbours(balance=balance).fit(likes, sensitive_features=groups)
        return gap(np.array([kinds[model.recommend(user, 5)].mean() for user in range(80)]), groups)

    assert measured(50) < measured(0) / 2


class _ReadsSex:
    def predict(self, rows):
        return (np.asarray(rows["sex"]) == "M") & (np.asarray(rows["years"]) > 2)


@pytest.mark.parametrize(
    "frame", [pd.DataFrame, pl.DataFrame, lambda c: pd.DataFrame(c).astype({"sex": "category"})]
)
def test_flips_in_a_frame(frame):
    rows = frame({"years": [1, 2, 3, 4], "sex": list("FMFM")})
    flips = learn.flip_test(_ReadsSex(), rows, "sex")
    assert (flips.share, flips.rows.tolist(), list(rows["sex"])) == (0.5, [2, 3], list("FMFM"))


def test_the_lipschitz_test_finds_every_pair(monkeypatch):
    monkeypatch.setattr("consensus.learn.individuals._MEGABYTES", 0.002)
    rng = np.random.default_rng(0)
    chances, features = rng.random(40), rng.random((40, 2))
    excess = {
        (i, j): abs(chances[i] - chances[j]) - np.abs(features[i] - features[j]).sum()
        for i, j in itertools.combinations(range(40), 2)
    }
    wanted = sorted((pair for pair in excess if excess[pair] > 0), key=excess.get, reverse=True)
    found = learn.lipschitz_test(chances, features, metric="manhattan", most=10)
    assert (found.total, list(map(tuple, found.pairs.tolist()))) == (len(wanted), wanted[:10])
