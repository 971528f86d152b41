"""Many small problems in one input: queries, users, wards, and arrays of elections."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import consensus as cs
from benchmarks.sweep.task import Case, Shape, Task, named, seed_from, table, views
from consensus import batch
from consensus.study import generate

_ALONE = ["--workers", 1]  # processor time counts only this process
_QUOTA = "seller=small >= 2"


def _runs(queries: int, random: np.random.Generator, folder: Path) -> Case:
    files = [folder / f"system{number}.run" for number in range(3)]
    for file in files:
        lines = [
            f"q{query} Q0 d{query}-{document} {rank} {1 / rank:.4f} {file.stem}"
            for query in range(queries)
            for rank, document in enumerate(random.permutation(200)[:100].tolist(), 1)
        ]
        file.write_text("\n".join(lines))
    tasks = [
        Task(
            rule,
            partial(cs.rank, files, rule, by="query"),
            ["rank", *files, "--rule", rule, "--out", folder / f"{rule}.run", "--force", *_ALONE],
        )
        for rule in ("rrf", "combmnz", "borda")
    ]
    tasks.append(Task("json of rrf", None, ["rank", *files, "--json", *_ALONE]))
    tasks += views("rrf", ["rank", *files, *_ALONE], folder)
    return Case(lambda: [pd.read_csv(file, sep=" ") for file in files], tasks)


def _feed(users: int, random: np.random.Generator, folder: Path) -> Case:
    scores = random.random((users, 40)).round(4)
    sellers = np.resize(["small", "large", "large", "large"], scores.shape[1])
    who, what = np.indices(scores.shape).reshape(2, -1)
    file = table(
        folder / "feed.csv",
        {
            "user": named("User", who),
            "item": named("Item", what),
            "seller": sellers[what],
            "score": scores.ravel(),
        },
    )
    shortlist = partial(cs.shortlist, file, 5, by="user")
    start = ["shortlist", file, "--by", "user", "-k", 5, *_ALONE]
    tasks = [
        Task("quotas", partial(shortlist, quotas=_QUOTA), [*start, "--quota", _QUOTA, "--json"]),
        *(
            Task(rule, partial(shortlist, rule=rule), [*start, "--rule", rule, "--json"])
            for rule in ("detconstsort", "calibrated", "amortised")
        ),
        *views("quotas", [*start, "--quota", _QUOTA], folder),
        Task(
            "batch", partial(batch.shortlist, scores, 5, attributes={"seller": sellers}, quotas=_QUOTA), None
        ),
    ]
    return Case(partial(pd.read_csv, file), tasks)


def _wards(wards: int, random: np.random.Generator, folder: Path) -> Case:
    ranks = random.random((100 * wards, 6)).argsort() + 1
    columns = {f"Board [{name}]": column for name, column in zip("ABCDEF", ranks.T, strict=True)}
    file = table(folder / "wards.csv", {"ward": named("Ward", np.arange(len(ranks)) // 100), **columns})
    by_ward = [file, "--by", "ward", "--json", *_ALONE]
    tasks = [
        Task("stv", partial(cs.elect, file, "stv", seats=3, by="ward"), ["elect", *by_ward, "-k", 3]),
        Task("kemeny", partial(cs.rank, file, "kemeny", by="ward"), ["rank", *by_ward]),
    ]
    return Case(partial(cs.read, file, ignore="ward"), tasks)


def _arrays(count: int, random: np.random.Generator, folder: Path) -> Case:
    draw = partial(generate, "euclidean", voters=15, candidates=7, count=count, seed=seed_from(random))
    marks, orders = draw(ballots="approval"), draw()
    committees = batch.elect(marks, "av", seats=3).committees
    calls = {
        **{
            rule: partial(batch.rank, orders, rule) for rule in ("borda", "schulze", "ranked-pairs", "kemeny")
        },
        **{rule: partial(batch.elect, orders, rule, seats=3) for rule in ("k-borda", "stv")},
        **{
            rule: partial(batch.elect, marks, rule, seats=3)
            for rule in ("pav", "seq-phragmen", "equal-shares")
        },
        **{
            f"check {axiom}": partial(batch.check, marks, committees, axiom)
            for axiom in ("jr", "ejr", "core")
        },
    }
    return Case(draw, [Task(name, call, None) for name, call in calls.items()])


SHAPES = {
    "search runs": Shape(50, _runs),
    "feed": Shape(300, _feed),
    "wards": Shape(20, _wards),
    "arrays of elections": Shape(200, _arrays),
}
