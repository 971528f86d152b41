import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.job import Job, Side, Work, corpus

PROTECTED = ["sex", "race"]
SCANNED = ["sex", "race", "age", "priors", "charge"]
EPSILON = 0.01


def decisions(size: int, seed: int = 0):
    """A frame of people whose scores, all different, favour some groups."""
    import pandas as pd

    rng = np.random.default_rng(seed)
    sex, race = rng.integers(0, 2, size, np.int8), rng.integers(0, 5, size, np.int8)
    log_odds = rng.standard_normal(size) + 0.3 * sex - 0.1 * race
    columns = {
        "sex": pd.Series(["Female", "Male"]).take(sex).array,
        "race": pd.Series(["Asian", "Black", "Hispanic", "Other", "White"]).take(race).array,
        "score": 1 / (1 + np.exp(-log_odds)),
        "selected": (log_odds > 0.3).astype(np.int8),
        "outcome": (rng.logistic(size=size) < log_odds).astype(np.int8),
    }
    return pd.DataFrame(columns, copy=False)


def our_audit(size: int, **options: object) -> Work:
    import consensus as cs

    frame = decisions(size)

    def work() -> float:
        audit = cs.audit(frame, selected="selected", outcome="outcome", protect=PROTECTED, **options)
        return round(audit.to_dict()["tables"]["race"]["gaps"]["equal_opportunity"], 9)

    return work


def fairlearn_audit(size: int) -> Work:
    from fairlearn import metrics

    frame = decisions(size)
    rates = ("selection_rate", "true_positive_rate", "false_positive_rate")

    def work() -> float:
        found = metrics.MetricFrame(
            metrics={rate: getattr(metrics, rate) for rate in rates},
            y_true=frame["outcome"],
            y_pred=frame["selected"],
            sensitive_features=frame[PROTECTED],
        )
        return float(found.difference()["true_positive_rate"])

    return work


def aequitas_audit(size: int) -> Work:
    from aequitas.group import Group

    frame = (
        decisions(size).drop(columns="score").rename(columns={"selected": "score", "outcome": "label_value"})
    )
    frame = frame.astype(dict.fromkeys(PROTECTED, object))

    def work() -> float:
        rates = Group().get_crosstabs(frame)[0].query("attribute_name == 'race'")["tpr"]
        return round(float(rates.max() - rates.min()), 9)

    return work


def _compas(size: int):
    import pandas as pd

    frame = pd.read_csv(corpus("decisions/compas.csv"))
    return (
        frame if size == len(frame) else frame.sample(size, replace=True, random_state=0, ignore_index=True)
    )


def our_scan(size: int) -> Work:
    import consensus as cs

    frame, roles = _compas(size), {"outcome": "reoffended", "score": "expected", "protect": SCANNED}

    def work() -> list[float]:
        scan = cs.audit(frame, scan=True, **roles).scan
        return [round(found.score, 1) for found in (scan.overpredicted, scan.underpredicted)]

    return work


def aif360_scan(size: int) -> Work:
    from aif360.detectors import bias_scan

    frame = _compas(size)
    columns = frame[SCANNED], frame["reoffended"], frame["expected"]
    scan = partial(bias_scan, *columns, favorable_value=1, penalty=0.5)
    return lambda: [round(scan(overpredicted=over)[1], 1) for over in (True, False)]


def our_thresholds(size: int) -> Work:
    import consensus as cs

    frame, roles = decisions(size), {"outcome": "outcome", "score": "score", "protect": "race"}
    return lambda: round(cs.audit(frame, equalise="odds", **roles).policy.error, 3)


def fairlearn_thresholds(size: int) -> Work:
    from fairlearn.postprocessing import ThresholdOptimizer
    from sklearn.base import BaseEstimator

    class Scores(BaseEstimator):
        def fit(self, rows, outcomes):
            self.is_fitted_ = True
            return self

        def predict(self, rows):
            return np.asarray(rows)[:, 0]

    frame = decisions(size)

    def work() -> None:
        model = ThresholdOptimizer(estimator=Scores(), constraints="equalized_odds", predict_method="predict")
        model.fit(frame[["score"]], frame["outcome"], sensitive_features=frame["race"])

    return work


def _training():
    """50,000 rows of 12 features, of which some stand in for the group."""
    rng = np.random.default_rng(0)
    groups = rng.integers(0, 3, 50_000)
    features = rng.standard_normal((50_000, 12)) + np.outer(groups, rng.normal(0, 0.4, 12))
    outcomes = features @ rng.normal(0, 0.6, 12) + 0.5 * groups > rng.logistic(size=50_000)
    return features, outcomes.astype(int), groups


def _error_and_excess(chances: np.ndarray, outcomes: np.ndarray, groups: np.ndarray) -> list[float]:
    rates = np.bincount(groups, chances) / np.bincount(groups)
    return [
        round(float(x), 4) for x in (np.abs(chances - outcomes).mean(), np.abs(rates - chances.mean()).max())
    ]


def our_reduction() -> Work:
    from consensus.learn import Reduction

    features, outcomes, groups = _training()

    def work() -> list[float]:
        model = Reduction(epsilon=EPSILON).fit(features, outcomes, sensitive_features=groups)
        return _error_and_excess(model.predict_proba(features)[:, 1], outcomes, groups)

    return work


def fairlearn_reduction() -> Work:
    from fairlearn.reductions import DemographicParity, ExponentiatedGradient
    from sklearn.linear_model import LogisticRegression

    features, outcomes, groups = _training()

    def work() -> list[float]:
        model = ExponentiatedGradient(LogisticRegression(), DemographicParity(difference_bound=EPSILON))
        model.fit(features, outcomes, sensitive_features=groups)
        chances = sum(model.weights_[i] * each.predict(features) for i, each in model.predictors_.items())
        return _error_and_excess(chances, outcomes, groups)

    return work


def command(millions: int) -> Work:
    """The file is written in parts, so that the peak of memory is the command's."""
    folder = tempfile.TemporaryDirectory()
    rows = decisions(10**5).round(4)
    text = rows.to_csv(index=False, header=False)
    with Path(folder.name, "people.csv").open("w") as file:
        file.writelines([",".join(rows.columns) + "\n", *[text] * (10 * millions)])
    words = "audit people.csv --selected selected --outcome outcome --score score --protect sex,race --json"
    run = partial(subprocess.run, capture_output=True, check=True)
    return lambda: run([sys.executable, "-m", "consensus", *words.split()], cwd=folder.name).returncode


JOBS = [
    Job(
        "Audit with intervals, 1,000,000 rows",
        Side(partial(our_audit, 10**6)),
        Side(partial(fairlearn_audit, 10**6), peer="fairlearn", label="fairlearn, without intervals"),
        times=30,
    ),
    Job(
        "The same, against aequitas",
        Side(partial(our_audit, 10**6)),
        Side(partial(aequitas_audit, 10**6), peer="aequitas", label="aequitas, without intervals"),
        times=1,
        same_answer=True,
    ),
    Job("Audit with intervals and scores, 1,000,000 rows", Side(partial(our_audit, 10**6, score="score"))),
    Job(
        "Audit with a scan and its p-values, 1,000,000 rows",
        Side(partial(our_audit, 10**6, score="score", scan=True)),
    ),
    *(
        Job(
            f"Subgroup scan both ways, with 1,000 draws, COMPAS at {size:,} rows",
            Side(partial(our_scan, size)),
            Side(partial(aif360_scan, size), peer="AIF360", label="AIF360, with no draws", cap=300),
            times=times,
            same_answer=True,
        )
        for size, times in [(7214, None), (10**6, 100)]
    ),
    Job(
        "Thresholds for equalised odds, 1,000,000 rows",
        Side(partial(our_thresholds, 10**6)),
        Side(partial(fairlearn_thresholds, 10**6), peer="fairlearn"),
        times=10,
    ),
    Job(
        "Reduction, 50,000 × 12",
        Side(our_reduction),
        Side(fairlearn_reduction, peer="fairlearn"),
        times=1,
        accept=("[error, worst gap] within ε", lambda found: found[1] <= EPSILON),
    ),
    Job(
        "Audit with scores, 10,000,000 rows of a frame",
        Side(partial(our_audit, 10**7, score="score"), once=True),
        megabytes=1000,
    ),
    Job("Whole audit command, 1,000,000 rows of CSV", Side(partial(command, 1), once=True)),
    Job("Whole audit command, 10,000,000 rows of CSV", Side(partial(command, 10), once=True), megabytes=1000),
]
