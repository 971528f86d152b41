"""Decisions about people, and a recommender's lists."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import consensus as cs
from benchmarks.sweep.task import Case, Shape, Task, named, table, views


def _decisions(people: int, random: np.random.Generator, folder: Path) -> Case:
    scores = random.uniform(0.01, 0.99, people).round(4)
    file = table(
        folder / "decisions.csv",
        {
            "month": named("Month", random.integers(12, size=people)),
            "sex": random.choice(["F", "M"], people),
            "race": named("Race", random.integers(7, size=people)),
            "score": scores,
            "hired": np.where(scores > 0.6, "yes", "no"),
            "passed": np.where(scores > random.random(people), "yes", "no"),
        },
    )
    audit = partial(cs.audit, file, selected="hired", protect=["sex", "race"])
    start = ["audit", file, "--selected", "hired", "--protect", "sex", "--protect", "race"]
    in_full = partial(audit, outcome="passed", score="score")
    full = [*start, "--outcome", "passed", "--score", "score"]
    tasks = [
        Task("selection", audit, [*start, "--json"]),
        Task("outcomes", in_full, [*full, "--json"]),
        Task("scan", partial(in_full, scan=True), [*full, "--scan", "--json"]),
        Task("equalise", partial(in_full, equalise="odds"), [*full, "--equalise", "odds", "--json"]),
        Task("by month", partial(in_full, by="month"), [*full, "--by", "month", "--json"]),
        *views("outcomes", full, folder),
        *views("months", [*full, "--by", "month"], folder),
    ]
    return Case(partial(pd.read_csv, file), tasks)


def _recommender(users: int, random: np.random.Generator, folder: Path) -> Case:
    items, length = 1000, 10
    whose = named("User", np.repeat(np.arange(users), length))
    shown, history = (
        table(folder / name, {"user": whose, "item": named("Item", random.integers(items, size=len(whose)))})
        for name in ("shown.csv", "history.csv")
    )
    people = table(
        folder / "users.csv",
        {"user": named("User", np.arange(users)), "sex": random.choice(["F", "M"], users)},
    )
    catalogue = table(
        folder / "items.csv",
        {"item": named("Item", np.arange(items)), "genre": named("Genre", random.integers(15, size=items))},
    )
    audit = partial(cs.audit, shown, users=people, history=history, candidates=catalogue)
    start = ["audit", shown, "--users", people, "--history", history, "--candidates", catalogue]
    tasks = [Task("bias", audit, [*start, "--json"]), *views("bias", start, folder)]
    return Case(partial(pd.read_csv, shown), tasks)


SHAPES = {"decisions": Shape(20_000, _decisions), "recommender": Shape(2_000, _recommender)}
