import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.job import Job, Side, Work

SHARES = {0: 0.5, 1: 0.25, 2: 0.25}  # whole in binary, so that the peer's floats give the true minimums
OVERLAPPING = ["gender=0 >= 45%", "region >= 30%"]


def biased(size: int) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Scores that favour the high-numbered groups of two attributes."""
    rng = np.random.default_rng(0)
    attributes = {"gender": rng.integers(0, 2, size), "region": rng.integers(0, 3, size)}
    return 60 + 10 * rng.standard_normal(size) + 8 * attributes["gender"] + 4 * attributes[
        "region"
    ], attributes


def _checksum(order: np.ndarray) -> int:
    return int(np.arange(1, len(order) + 1) @ order)


def our_detconstsort(size: int, k: int) -> Work:
    from consensus.run.shortlists import shortlist

    scores, attributes = biased(size)
    options = {
        "attributes": {"region": attributes["region"]},
        "targets": {f"region={g}": s for g, s in SHARES.items()},
    }
    return lambda: _checksum(shortlist(scores, k, **options).order)


def aif360_detconstsort(size: int, k: int) -> Work:
    import pandas as pd
    from aif360.algorithms.postprocessing.deterministic_reranking import DeterministicReranking
    from aif360.datasets import RegressionDataset

    scores, attributes = biased(size)
    frame = pd.DataFrame(
        {"region": attributes["region"] / 2, "score": scores}
    )  # it scales every column to 0..1
    dataset = RegressionDataset(frame, "score", ["region"], [[1.0]])
    items = {score: item for item, score in enumerate(dataset.labels.ravel().tolist())}

    def work() -> int:
        ranker = DeterministicReranking([{"region": 0.0}, {"region": 0.5}], [{"region": 1.0}])
        ranked = ranker.fit_predict(dataset, k, list(SHARES.values()), "Constrained")
        return _checksum(np.array([items[score] for score in ranked.labels.ravel().tolist()]))

    return work


def our_ndkl(size: int) -> Work:
    from consensus.auditing.exposure import ndkl

    scores, attributes = biased(size)
    order, groups = np.argsort(-scores), attributes["region"]
    return lambda: round(ndkl(groups[order], np.bincount(groups) / size), 4)


def fairranktune_ndkl(size: int) -> Work:
    import pandas as pd
    from FairRankTune import NDKL

    scores, attributes = biased(size)
    ranking, groups = pd.DataFrame(np.argsort(-scores)), dict(enumerate(attributes["region"].tolist()))
    return lambda: round(float(NDKL(ranking, groups)), 4)


def audit(size: int) -> Work:
    from consensus.run.shortlists import check_shortlist

    scores, attributes = biased(size)
    order = np.argsort(4 * attributes["gender"] - scores)
    return lambda: check_shortlist(scores, order, attributes=attributes).fairness.to_dict()["ndcg"]


def proven(size: int, k: int, **options: object) -> Work:
    from consensus.run.shortlists import shortlist

    scores, attributes = biased(size)
    chances = np.clip(np.random.default_rng(1).normal(0.7 - 0.5 * attributes["gender"], 0.2), 0, 1).round(4)
    options |= {"attributes": attributes, "probabilities": {"likely": chances}}
    return lambda: shortlist(scores, k, **options).status


def command(size: int, k: int) -> Work:
    folder = tempfile.TemporaryDirectory()
    scores, attributes = biased(size)
    rows = map("a{},{:.3f},g{},r{}\n".format, range(size), scores, *attributes.values())
    Path(folder.name, "scores.csv").write_text("name,score,gender,region\n" + "".join(rows))
    words = [sys.executable, "-m", "consensus", "shortlist", "scores.csv", "-k", str(k), "--json"]
    return lambda: subprocess.run(words, cwd=folder.name, capture_output=True, check=True).returncode


_PROVEN = {
    "Quotas on the top 1,000 of 100,000, overlapping": partial(proven, 10**5, 1000, quotas=OVERLAPPING),
    "Quotas on every prefix, 10,000 of 100,000": partial(
        proven, 10**5, 10**4, quotas=OVERLAPPING[0], every_prefix=True
    ),
    "Quotas on every prefix, 100 of 100,000, overlapping": partial(
        proven, 10**5, 100, quotas=OVERLAPPING, every_prefix=True, rounding="outward"
    ),
    "Expected counts, 100 of 100,000": partial(proven, 10**5, 100, quotas="likely >= 50%"),
    "FA*IR, 10,000 of 100,000": partial(proven, 10**5, 10**4, rule="fair-star", targets="gender=0: 45%"),
    "Leximin, 100 of 100,000": partial(proven, 10**5, 100, rule="leximin", quotas=OVERLAPPING),
    "Exposure lottery, 1,000 of 100,000": partial(proven, 10**5, 1000, rule="exposure"),
}

JOBS = [
    *(
        Job(
            f"DetConstSort and its audit, {k:,} of 100,000",
            Side(partial(our_detconstsort, 10**5, k)),
            Side(partial(aif360_detconstsort, 10**5, k), peer="AIF360"),
            times=times,
            same_answer=True,
        )
        for k, times in [(50_000, 50), (10_000, None)]
    ),
    Job(
        "NDKL, 100,000",
        Side(partial(our_ndkl, 10**5)),
        Side(partial(fairranktune_ndkl, 10**5), peer="FairRankTune"),
        times=200,
        same_answer=True,
    ),
    Job("Whole audit, 1,000,000", Side(partial(audit, 10**6)), seconds=2, megabytes=500),
    *(Job(name, Side(work), accept=("status", "optimal".__eq__)) for name, work in _PROVEN.items()),
    Job("Whole command, 1,000 of 100,000 from CSV", Side(partial(command, 10**5, 1000))),
]
