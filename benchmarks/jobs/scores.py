"""Score sheets and battles: speed, memory, and how many of the truly best each rule finds."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.job import Job, Side, Work

BATTLES, MODELS, RESAMPLES = 1_000_000, 100, 1000
PEER_RESAMPLES = 10  # of evalica's, whose time is then multiplied
RULES = ["kemeny", "mean", "z-mean", "adjusted-mean", "bradley-terry"]
TOP, PANELS = 12, 40


def battles():
    """A frame as arenas export it, with a tenth of the games drawn."""
    import pandas as pd

    rng = np.random.default_rng(0)
    strengths, names = rng.standard_normal(MODELS), np.array([f"model-{n:03}" for n in range(MODELS)])
    left = rng.integers(0, MODELS, BATTLES)
    right = (left + rng.integers(1, MODELS, BATTLES)) % MODELS
    lost = rng.random(BATTLES) > 1 / (1 + np.exp(strengths[right] - strengths[left]))
    winner = np.array(["left", "right", "tie"])[np.where(rng.random(BATTLES) < 0.1, 2, lost)]
    return pd.DataFrame({"left": names[left], "right": names[right], "winner": winner})


def our_battles(samples: int) -> Work:
    import consensus as cs
    from consensus import study

    frame = battles()

    def work() -> list[str]:
        result = cs.rank(frame)
        if samples:
            assert study.stability(result, samples=samples).samples == samples
        return list(result.ranking[:10])

    return work


def evalica_battles(samples: int) -> Work:
    import evalica

    frame = battles()
    sides = {"left": evalica.Winner.X, "right": evalica.Winner.Y, "tie": evalica.Winner.Draw}
    winners = frame["winner"].map(sides)

    def work() -> list[str]:
        if samples:
            return (
                evalica.bootstrap(
                    evalica.bradley_terry,
                    frame["left"],
                    frame["right"],
                    winners,
                    n_resamples=samples,
                    bootstrap_method="percentile",
                )
                .result.scores.nlargest(10)
                .index.tolist()
            )
        return (
            evalica.bradley_terry(frame["left"], frame["right"], winners).scores.nlargest(10).index.tolist()
        )

    return work


def panel(applicants: int, judges: int, each: int, seed: int = 0) -> tuple[np.ndarray, ...]:
    """True qualities; and the judge, applicant and mark out of ten of each review."""
    rng = np.random.default_rng(seed)
    truth, offsets = rng.normal(5.5, 1.5, applicants), rng.normal(0, 1.5, judges)
    reviewers = np.concatenate([rng.choice(judges, each, replace=False) for _ in range(applicants)])
    reviewed = np.repeat(np.arange(applicants), each)
    marks = np.rint(truth[reviewed] + offsets[reviewers] + rng.standard_normal(len(reviewed))).clip(1, 10)
    return truth, reviewers, reviewed, marks


def _written(applicants: int, judges: int) -> tuple[tempfile.TemporaryDirectory, Path]:
    folder = tempfile.TemporaryDirectory()
    rows = map("j{},a{},{:.0f}\n".format, *panel(applicants, judges, 3)[1:])
    path = Path(folder.name, "reviews.csv")
    path.write_text("reviewer,applicant,score\n" + "".join(rows))
    return folder, path


def reading(applicants: int, judges: int, *, then_rank: bool) -> Work:
    import consensus as cs

    folder, path = _written(applicants, judges)
    return lambda: folder and (cs.rank(path).rule if then_rank else cs.read(path).kind)


def command(*options: str) -> Work:
    folder, path = _written(50_000, 5000)
    words = [sys.executable, "-m", "consensus", "shortlist", str(path), "-k", "500", *options]
    return lambda: folder and subprocess.run(words, check=True, capture_output=True).returncode


def found_by_each(judges: int, each: int) -> Work:
    """The mean over some panels of 120 applicants. Names are in a random order, which breaks ties."""
    import consensus as cs

    def work() -> dict[str, object]:
        found = dict.fromkeys(RULES, 0)
        for seed in range(PANELS):
            truth, reviewers, reviewed, marks = panel(120, judges, each, seed)
            table = np.full((judges, 120), np.nan)
            table[reviewers, reviewed] = marks
            sheet, best = cs.ScoreSheet.from_scores(table), np.argsort(-truth)[:TOP]
            for rule in RULES:
                found[rule] += len(np.intersect1d(cs.rank(sheet, rule, time_limit=1).order[:TOP], best))
        means = {rule: round(count / PANELS, 1) for rule, count in found.items()}
        return means | {"default": cs.rank(sheet, time_limit=0).rule}

    return work


def _is_near_the_best(found: dict) -> bool:
    return found[found["default"]] >= max(found[rule] for rule in RULES) - 0.5


def weights(size: int, criteria: int, rule: str) -> Work:
    import consensus as cs
    from consensus import study

    rng = np.random.default_rng(0)
    group = rng.integers(0, 2, size)
    table = {f"c{n}": rng.normal(60 + 5 * group * (n == 0), 10).round(1) for n in range(criteria)}
    options = {"criteria": list(table), "rule": rule, "protect": "group"}
    if rule == "nearest-weights":
        options["quotas"] = "group=0 >= 40%"
    return lambda: study.stability(cs.shortlist(table | {"group": group}, 100, **options)).weights.stability


JOBS = [
    Job(
        "Bradley–Terry, a million battles, from a frame",
        Side(partial(our_battles, 0)),
        Side(partial(evalica_battles, 0), "evalica"),
        times=2,
        same_answer=True,
    ),
    Job(
        f"The same with {RESAMPLES:,} resamples",
        Side(partial(our_battles, RESAMPLES)),
        Side(partial(evalica_battles, PEER_RESAMPLES), "evalica", f"evalica, {PEER_RESAMPLES} resamples"),
        times=50 * PEER_RESAMPLES / RESAMPLES,
        same_answer=True,
    ),
    *(
        Job(
            f"Reading and adjusted-mean, {applicants:,} applicants and {judges:,} judges",
            Side(partial(reading, applicants, judges, then_rank=True)),
            Side(partial(reading, applicants, judges, then_rank=False), label="reading alone"),
            times=0.5,
        )
        for applicants, judges in [(600, 60), (50_000, 5000)]
    ),
    Job("Shortlist of 500 from 50,000 reviewed applicants, whole command", Side(command), megabytes=500),
    Job(
        "The same with --stability",
        Side(partial(command, "--stability", "--workers", "1"), once=True),
        megabytes=500,
    ),
    *(
        Job(
            f"Top 100 of 100,000 by {rule} over {criteria} criteria, with its stability",
            Side(partial(weights, 100_000, criteria, rule)),
            seconds=5,
        )
        for criteria in (2, 3)
        for rule in ("plain", "nearest-weights")
    ),
    *(
        Job(
            f"Of the true top {TOP} of 120, with {each} reviews each from {judges} judges",
            Side(partial(found_by_each, judges, each), once=True, cap=600),
            accept=("the default within 0.5 of the best", _is_near_the_best),
        )
        for judges, each in [(5, 5), (4, 3), (6, 3), (8, 3), (12, 3), (40, 3), (40, 2)]
    ),
]
