"""Seats by party, and seats by lot."""

import csv
import math
from functools import partial

import numpy as np

from benchmarks.inputs import LODZ, MEATH
from benchmarks.job import Job, Side, Work, corpus, fresh

PANELS = {60: 10, 300: 30, 1000: 60, 2000: 110}  # seats, by the size of the pool


def _rows(path: str) -> list[dict[str, str]]:
    return list(csv.DictReader(corpus(path).read_text("utf-8").splitlines()))


def _states() -> dict[str, int]:
    return {row["state"]: int(row["population"]) for row in _rows("seats/us-house-2020.csv")}


def house(rule: str, seats: int) -> Work:
    import consensus as cs

    states = _states()
    return lambda: list(cs.apportion(states, rule, seats=seats).seats_by_party.values())


def house_by_apportionment(rule: str, seats: int) -> Work:
    from apportionment.methods import compute

    states = _states()
    return lambda: list(map(int, compute(rule, list(states.values()), seats, parties=list(states))))


def house_by_votelib(seats: int) -> Work:
    from votelib.evaluate.proportional import HighestAverages

    states, method = _states(), HighestAverages("sainte_lague")
    return lambda: list(map(method.evaluate(states, seats).get, states))


def _districts() -> tuple[dict[str, dict[str, int]], dict[str, int]]:
    """Zurich's votes for the parties that qualify, and its districts' seats."""
    votes, seats = {}, {}
    for row in _rows("seats/zurich-2019.csv"):
        votes.setdefault(row["district"], {})[row["party"]] = int(row["votes"])
        seats[row["district"]] = int(row["district_seats"])
    large = {party for row in votes.values() for party in row if 20 * row[party] >= sum(row.values())}
    return {name: {party: row.get(party, 0) for party in sorted(large)} for name, row in votes.items()}, seats


def _zurich():
    import consensus as cs

    return cs.apportion(corpus("seats/zurich-2019.csv"), "biproportional", district_hurdle="5%")


def districts() -> Work:
    import consensus as cs

    votes, (names, _) = _zurich().profile, _districts()

    def work() -> list[list[int]]:
        table = cs.apportion(votes, "biproportional", district_hurdle="5%").seats_by_district
        return [[table[name][party] for party in row] for name, row in names.items()]

    return work


def districts_by_votelib() -> Work:
    from fractions import Fraction

    from votelib.evaluate.proportional import BiproportionalEvaluator

    votes, seats = _districts()
    voters = {
        name: {party: Fraction(v, seats[name]) for party, v in row.items()} for name, row in votes.items()
    }

    def work() -> list[list[int]]:
        table = BiproportionalEvaluator("sainte_lague").evaluate(voters, seats)
        return [[table[name].get(party, 0) for party in row] for name, row in votes.items()]

    return work


def _least(result) -> float | None:
    return round(result.least_chance, 4) if result.status == "optimal" else None


def panel(size: int) -> Work:
    import consensus as cs

    pool, quotas = corpus(f"panels/pool-{size}.csv"), corpus(f"panels/quotas-{size}.csv")
    return lambda: _least(cs.draw(pool, seats=PANELS[size], quota_table=quotas, seed=1, time_limit=None))


def panel_by_sortition(size: int) -> Work:
    from sortition_algorithms.committee_generation.leximin import find_distribution_leximin
    from sortition_algorithms.features import read_in_features
    from sortition_algorithms.people import read_in_people
    from sortition_algorithms.settings import Settings

    pool, quotas = _rows(f"panels/pool-{size}.csv"), _rows(f"panels/quotas-{size}.csv")
    quotas = [
        {"feature": q["category"], "value": q["feature"], "min": q["min"], "max": q["max"]} for q in quotas
    ]
    features = read_in_features(list(quotas[0]), quotas, PANELS[size])[0]
    people = read_in_people(list(pool[0]), pool, features, Settings("id", []))[0]

    def work() -> float:
        panels, chances, _ = find_distribution_leximin(features, people, PANELS[size], [])
        pairs = list(zip(panels, chances, strict=True))
        return round(min(sum(chance for ids, chance in pairs if row["id"] in ids) for row in pool), 4)

    return work


def varied_panel(size: int, seats: int, values: tuple[int, ...]) -> Work:
    """A skewed pool in which nearly everyone is of a type of their own, with quotas one seat wide."""
    import pandas as pd

    import consensus as cs

    rng, pool, quotas = np.random.default_rng(1), {"id": range(size)}, []
    for number, count in enumerate(values):
        shares = rng.dirichlet(np.full(count, 3.0))
        odds = shares * np.exp(0.6 * rng.normal(size=count))
        pool[f"a{number}"] = rng.choice(count, size, p=odds / odds.sum())
        for value, share in enumerate(shares):
            quotas.append(
                cs.Quota({f"a{number}": value}, math.floor(share * seats), math.ceil(share * seats))
            )
    frame = pd.DataFrame(pool)
    return lambda: _least(cs.draw(frame, seats=seats, quotas=quotas, time_limit=None))


def stable(path: str, seats: int) -> Work:
    import consensus as cs

    votes = cs.read(corpus(path))
    return lambda: cs.stable_lottery(fresh(votes), seats=seats).stable_up_to == seats


PROVEN = ("a proven least chance", lambda least: least is not None)
JOBS = [
    Job(
        "Apportion the US House, Sainte-Laguë",
        Side(partial(house, "sainte-lague", 435)),
        Side(partial(house_by_apportionment, "saintelague", 435), "apportionment"),
        times=10,
        same_answer=True,
    ),
    Job(
        "Apportion the US House, Sainte-Laguë, beside votelib",
        Side(partial(house, "sainte-lague", 435)),
        Side(partial(house_by_votelib, 435), "votelib"),
        times=10,
        same_answer=True,
    ),
    *(
        Job(
            f"Apportion a million seats, {rule}",
            Side(partial(house, rule, 10**6)),
            Side(partial(house, rule, 100), label="a hundred seats"),
            times=0.8,  # no slower, within the noise of so short a run
        )
        for rule in ("huntington-hill", "hamilton")
    ),
    Job(
        "Apportion Zurich, biproportional",
        Side(districts),
        Side(districts_by_votelib, "votelib"),
        times=10,
        same_answer=True,
    ),
    *(
        Job(
            f"Panel by lot, a pool of {size}",
            Side(partial(panel, size)),
            Side(partial(panel_by_sortition, size), "sortition-algorithms", once=True, cap=60),
            times=10,
            seconds=2,
            megabytes=1000,
            accept=PROVEN,
        )
        for size in (60, 300)
    ),
    *(
        Job(
            f"Panel by lot, a pool of {size:,}",
            Side(partial(panel, size)),
            seconds=limit,
            megabytes=1000,
            accept=PROVEN,
        )
        for size, limit in [(1000, 10), (2000, 60)]
    ),
    Job(
        "Panel by lot, 1,700 in seven categories",
        Side(partial(varied_panel, 1700, 110, (2, 5, 4, 3, 12, 2, 5)), once=True),
        seconds=30,
        megabytes=1000,
        accept=PROVEN,
    ),
    *(
        Job(
            f"Stable lottery, {name}, {seats} seats",
            Side(partial(stable, path, seats)),
            seconds=10,
            accept=("stable", bool),
        )
        for name, path, seats in [("Meath", MEATH, 5), ("Łódź", LODZ, 20)]
    ),
]
