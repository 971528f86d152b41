"""Parties' totals, and pools of volunteers."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import consensus as cs
from benchmarks.sweep.task import TIME_LIMIT, Case, Shape, Task, counting, named, publishing, table, views
from consensus.run.catalog import APPORTIONMENT_RULES

_PANEL = 30
_FEATURES = {"sex": 2, "age": 5, "area": 5, "schooling": 3}


def _parties(parties: int, random: np.random.Generator, folder: Path) -> Case:
    file = table(
        folder / "parties.csv",
        {"party": named("Party", np.arange(parties)), "votes": random.integers(1000, 10**7, parties)},
    )
    apportion = partial(cs.apportion, file, seats=20 * parties)
    start = ["apportion", file, "-k", 20 * parties]
    tasks = [counting(rule, apportion, start) for rule in APPORTIONMENT_RULES if rule != "biproportional"]
    tasks += [*views("apportion", start, folder), *publishing("apportion", start, folder)]
    return Case(partial(pd.read_csv, file), tasks)


def _districts(districts: int, random: np.random.Generator, folder: Path) -> Case:
    where, party = np.indices((districts, 15)).reshape(2, -1)
    file = table(
        folder / "districts.csv",
        {
            "district": named("District", where),
            "district_seats": random.integers(4, 20, districts)[where],
            "party": named("Party", party),
            "votes": random.integers(100, 10**5, len(party)),
        },
    )
    start = ["apportion", file, "--rule", "biproportional"]
    tasks = [
        counting("biproportional", partial(cs.apportion, file), ["apportion", file]),
        *views("biproportional", start, folder),
        *publishing("biproportional", start, folder),
    ]
    return Case(partial(pd.read_csv, file), tasks)


def _pool(volunteers: int, random: np.random.Generator, folder: Path) -> Case:
    columns = {"id": named("Volunteer", np.arange(volunteers))}
    quotas = []
    for category, count in _FEATURES.items():
        shares = random.dirichlet(np.full(count, 20))
        columns[category] = named(category, random.choice(count, volunteers, p=shares))
        due = _PANEL // count
        quotas += [(category, feature, due - 1, due + 1) for feature in named(category, np.arange(count))]
    file = table(folder / "pool.csv", columns)
    bounds = folder / "quotas.csv"
    pd.DataFrame(quotas, columns=["category", "feature", "min", "max"]).to_csv(bounds, index=False)
    draw = partial(cs.draw, file, seats=_PANEL, quota_table=bounds, seed=1, time_limit=TIME_LIMIT)
    start = ["draw", file, "-k", _PANEL, "--quotas", bounds, "--seed", 1, "--time-limit", TIME_LIMIT]
    tasks = [
        Task("draw", draw, [*start, "--json"]),
        *views("draw", start, folder),
        *publishing("draw", start, folder),
    ]
    return Case(partial(pd.read_csv, file), [task._replace(searches=True) for task in tasks])


SHAPES = {"parties": Shape(300, _parties), "districts": Shape(50, _districts), "pool": Shape(1_000, _pool)}
