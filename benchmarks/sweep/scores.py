"""Judges' scores, battles, and lists with one score for each candidate."""

from functools import partial
from pathlib import Path

import numpy as np

import consensus as cs
from benchmarks.sweep.ballots import by_rule
from benchmarks.sweep.task import SEATS, Case, Shape, Task, counting, named, publishing, table, views
from consensus.run.catalog import RULES, SHORTLIST_RULES

_QUOTA = "gender=F >= 50%"
_SAMPLES = ["--stability", "--samples", 100, "--workers", 1]
_REVIEWS = 4  # of each applicant
_SHEET_RULES = [rule for rule in RULES.values() if rule.needs is cs.ScoreSheet]


def _genders(size: int, random: np.random.Generator) -> np.ndarray:
    return random.permutation(np.resize(["F", "M", "M"], size))


def _reviews(applicants: int, random: np.random.Generator, folder: Path) -> Case:
    judges = applicants // 5
    whose = np.repeat(np.arange(applicants), _REVIEWS)
    who = np.concatenate([random.choice(judges, _REVIEWS, replace=False) for _ in range(applicants)])
    merit = random.normal(5, 1.5, applicants)[whose] + random.normal(size=judges)[who]
    scores = random.normal(merit).round().clip(0, 10).astype(int)
    file = table(
        folder / "reviews.csv",
        {"reviewer": named("Judge", who), "applicant": named("Applicant", whose), "score": scores},
    )
    people = table(
        folder / "people.csv",
        {"name": named("Applicant", np.arange(applicants)), "gender": _genders(applicants, random)},
    )
    sheet = cs.read(file)
    shortlist = ["shortlist", file, "-k", SEATS, "--candidates", people, "--quota", _QUOTA]
    tasks = [
        *(by_rule(rule, sheet, file) for rule in _SHEET_RULES if "fill" not in rule.settings),
        *views("rank", ["rank", file], folder),
        Task("stability of rank", None, ["rank", file, *_SAMPLES]),
        Task(
            "shortlist",
            partial(cs.shortlist, file, SEATS, candidates=people, quotas=_QUOTA),
            [*shortlist, "--json"],
        ),
        *views("shortlist", shortlist, folder),
        *publishing("shortlist", shortlist, folder),
        Task("stability of shortlist", None, [*shortlist, *_SAMPLES]),
        Task("info", None, ["info", file]),
    ]
    return Case(partial(cs.read, file), tasks)


def _battles(games: int, random: np.random.Generator, folder: Path) -> Case:
    models = 60
    first = random.integers(models, size=games)
    second = (first + random.integers(1, models, games)) % models
    lead = random.logistic((first - second) / models)
    winners = np.select([lead > 0.2, lead < -0.2], ["model_a", "model_b"], "tie")
    file = table(
        folder / "battles.csv",
        {"model_a": named("Model", first), "model_b": named("Model", second), "winner": winners},
    )
    tasks = [
        by_rule(RULES["bradley-terry"], cs.read(file), file),
        *views("rank", ["rank", file], folder),
        *publishing("rank", ["rank", file], folder),
        Task("stability", None, ["rank", file, *_SAMPLES]),
    ]
    return Case(partial(cs.read, file), tasks)


def _group(items: int, random: np.random.Generator, folder: Path) -> Case:
    who, what = np.indices((12, items)).reshape(2, -1)
    file = table(
        folder / "films.csv",
        {
            "member": named("Member", who),
            "film": named("Film", what),
            "score": random.integers(1, 11, len(who)),
        },
    )
    sheet = cs.read(file)
    tasks = [
        *(by_rule(rule, sheet, file) for rule in _SHEET_RULES),
        *views("sequential", ["elect", file, "-k", SEATS, "--rule", "sequential"], folder),
    ]
    return Case(partial(cs.read, file), tasks)


def _scored_list(applicants: int, random: np.random.Generator, folder: Path) -> Case:
    genders = _genders(applicants, random)
    file = table(
        folder / "applicants.csv",
        {
            "name": named("Applicant", np.arange(applicants)),
            "gender": genders,
            "written": random.normal(50 + 3 * (genders == "M"), 8).round(2),
            "interview": random.normal(50 + 10 * (genders == "F"), 8).round(2),
        },
    )
    length = 20
    shortlist = partial(cs.shortlist, file, length, criteria="written,interview")
    start = ["shortlist", file, "-k", length, "--criteria", "written,interview"]
    with_quota = [*start, "--quota", _QUOTA]
    tasks = [*views("quotas", with_quota, folder), *publishing("quotas", with_quota, folder)]
    for rule in SHORTLIST_RULES.values():
        searches = "hard" in rule.cost
        if rule.takes_quotas:
            tasks.append(
                counting(rule.name, partial(shortlist, quotas=_QUOTA), with_quota, searches=searches)
            )
        elif rule.name == "fair-star":
            target = "gender=F: 50%"
            tasks.append(
                counting(rule.name, partial(shortlist, targets=target), [*start, "--target", target])
            )
        elif rule.name != "amortised":  # which needs a series of lists
            tasks.append(counting(rule.name, shortlist, start, searches=searches))
    return Case(partial(shortlist, rule="plain"), tasks)


SHAPES = {
    "reviews": Shape(500, _reviews),
    "battles": Shape(20_000, _battles),
    "a group's scores": Shape(300, _group),
    "scored list": Shape(5_000, _scored_list),
}
