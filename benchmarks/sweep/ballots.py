"""Files of ballots: every rule and axiom that takes them."""

import dataclasses
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

import consensus as cs
from benchmarks.sweep.task import SEATS, TIME_LIMIT, Case, Shape, Task, counting, publishing, seed_from, views
from consensus.request import Entry
from consensus.run.catalog import AXIOMS, RANKING_RULES, RULES
from consensus.study import generate

Draw = Callable[[int, int], cs.Profile]  # from the number of whatever grows, and a seed


def _with_ties(voters: int, seed: int) -> cs.Profile:
    return cs.RankedProfile.from_scores(
        np.random.default_rng(seed).binomial(5, np.linspace(0.3, 0.7, 20), (voters, 20))
    )


def _heavy(ballots: str, voters: int, seed: int) -> cs.Profile:
    profile = generate("euclidean", voters=voters, candidates=30, ballots=ballots, seed=seed)
    draw = Random(seed)
    counts = np.array([draw.getrandbits(70) + 1 for _ in profile.counts], object)
    return dataclasses.replace(profile, counts=counts)


def _of_voters(model: str, candidates: int, **options: object) -> Draw:
    return lambda voters, seed: generate(model, voters=voters, candidates=candidates, seed=seed, **options)


def _wide(ballots: str, size: int, seed: int) -> cs.Profile:
    voters, length = (9, None) if ballots == "ranked" else (30, size // 10)
    return generate("thurstone", voters=voters, candidates=size, ballots=ballots, length=length, seed=seed)


def afresh(function: Callable[..., object], profile: cs.Profile, **options: object) -> object:
    """A copy has none of the indexes that an earlier run has left on the profile."""
    return function(dataclasses.replace(profile), **options)


def by_rule(rule: Entry, profile: cs.Profile, file: Path) -> Task:
    name = rule.example if rule.needs_setting else rule.name
    searches = "hard" in rule.cost
    if rule.name in RANKING_RULES:
        return counting(name, partial(afresh, cs.rank, profile), ["rank", file], searches=searches)
    seats = 1 if rule.one_seat else SEATS
    elect = partial(afresh, cs.elect, profile, seats=seats)
    return counting(name, elect, ["elect", file, "-k", seats], searches=searches)


def _checks(profile: cs.Profile, file: Path) -> Iterator[Task]:
    committee = cs.elect(profile, "k-borda" if profile.kind == "ranked" else "av", seats=SEATS).committee
    check = partial(afresh, cs.check_committee, profile, committee=committee, time_limit=TIME_LIMIT)
    arguments = ["check", file, "--committee", ",".join(committee), "--json", "--time-limit", TIME_LIMIT]
    for axiom in AXIOMS.values():
        if axiom.ballots == profile.kind:
            yield Task(
                f"check {axiom.name}",
                partial(check, axioms=axiom.name),
                [*arguments, "--axiom", axiom.name],
                "hard" in axiom.cost,
            )


def _case(draw: Draw, size: int, random: np.random.Generator, folder: Path) -> Case:
    profile = draw(size, seed_from(random))
    file = folder / ("ballots.toi" if profile.kind == "ranked" else "ballots.cat")
    cs.write(profile, file)
    elect = ["elect", file, "-k", SEATS]
    usual = "stv" if profile.kind == "ranked" else "equal-shares"
    tasks = [
        *(by_rule(rule, profile, file) for rule in RULES.values() if isinstance(profile, rule.needs)),
        counting("stable-lottery", partial(afresh, cs.elect, profile, seats=SEATS), elect, searches=True),
        *_checks(profile, file),
        *views(usual, [*elect, "--rule", usual], folder),
        *publishing(usual, [*elect, "--rule", usual], folder),
        Task("info", None, ["info", file]),
    ]
    if profile.kind == "ranked":
        tasks += views("copeland", ["rank", file, "--rule", "copeland"], folder)
    return Case(partial(cs.read, file), tasks)


def _shape(usual: int, draw: Draw, *, grows_in_pairs: bool = False) -> Shape:
    return Shape(usual, partial(_case, draw), grows_in_pairs)


SHAPES = {
    "ranked, complete": _shape(5_000, _of_voters("thurstone", 20)),
    "ranked, short": _shape(10_000, _of_voters("thurstone", 100, length=5)),
    "ranked, ties": _shape(3_000, _with_ties),
    "ranked, large weights": _shape(500, partial(_heavy, "ranked")),
    "ranked, many candidates": _shape(100, partial(_wide, "ranked"), grows_in_pairs=True),
    "approval, many voters": _shape(10_000, _of_voters("nearby", 100, ballots="approval")),
    "approval, long": _shape(2_000, _of_voters("thurstone", 60, ballots="approval", length=20)),
    "approval, large weights": _shape(500, partial(_heavy, "approval")),
    "approval, many candidates": _shape(500, partial(_wide, "approval")),
}
