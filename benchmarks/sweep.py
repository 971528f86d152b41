"""Time every rule, axiom and report on every shape of input, against the cost of reading that input.

The peers and the formats have jobs of their own; this finds the paths that no one has tuned.
"""

import argparse
import contextlib
import dataclasses
import io
import random
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import consensus as cs
from consensus.cli import main as command
from consensus.run.catalog import AXIOMS, RANKING_RULES, RULES
from consensus.study import generate

SEATS, TIME_LIMIT = 8, 2
SCALES = {"small": 0.1, "usual": 1, "tenfold": 10}
_MOST_GROWTH = 20  # from usual to tenfold
_NOTICEABLE = 0.25  # seconds


class Shape(NamedTuple):
    """`draw` takes the number of whatever grows, and a seed."""

    usual: int
    draw: Callable[[int, int], cs.Profile]
    grows_in_pairs: bool = False


def _with_ties(voters: int, seed: int) -> cs.Profile:
    return cs.RankedProfile.from_scores(
        np.random.default_rng(seed).binomial(5, np.linspace(0.3, 0.7, 20), (voters, 20))
    )


def _heavy(ballots: str, voters: int, seed: int) -> cs.Profile:
    profile, draw = (
        generate("euclidean", voters=voters, candidates=30, ballots=ballots, seed=seed),
        random.Random(seed),
    )
    counts = np.array([draw.getrandbits(70) + 1 for _ in profile.counts], object)
    return dataclasses.replace(profile, counts=counts)


def _of_voters(model: str, candidates: int, **options: object) -> Callable[[int, int], cs.Profile]:
    return lambda voters, seed: generate(model, voters=voters, candidates=candidates, seed=seed, **options)


def _wide(ballots: str, size: int, seed: int) -> cs.Profile:
    voters, length = (9, None) if ballots == "ranked" else (30, size // 10)
    return generate("thurstone", voters=voters, candidates=size, ballots=ballots, length=length, seed=seed)


SHAPES = {
    "ranked, complete": Shape(10_000, _of_voters("thurstone", 20)),
    "ranked, short": Shape(10_000, _of_voters("thurstone", 100, length=5)),
    "ranked, ties": Shape(5_000, _with_ties),
    "ranked, large weights": Shape(500, partial(_heavy, "ranked")),
    "ranked, many candidates": Shape(200, partial(_wide, "ranked"), grows_in_pairs=True),
    "approval, many voters": Shape(10_000, _of_voters("nearby", 100, ballots="approval")),
    "approval, long": Shape(2_000, _of_voters("thurstone", 60, ballots="approval", length=20)),
    "approval, large weights": Shape(500, partial(_heavy, "approval")),
    "approval, many candidates": Shape(500, partial(_wide, "approval")),
}


class Task(NamedTuple):
    name: str
    library: Callable[[cs.Profile], object] | None
    arguments: list[str]
    searches: bool = False


def tasks(profile: cs.Profile, folder: Path) -> Iterator[Task]:
    limit, seats = ["--time-limit", str(TIME_LIMIT)], ["-k", str(SEATS)]
    for rule in (rule for rule in RULES.values() if rule.ballots == profile.kind):
        name = rule.example if rule.name == "thiele" else rule.name
        run, start = (
            (cs.rank, ["rank"])
            if rule.name in RANKING_RULES
            else (partial(cs.elect, seats=SEATS), ["elect", *seats])
        )
        yield Task(
            name,
            partial(run, rule=name, time_limit=TIME_LIMIT),
            [*start, "--rule", name, "--json", *limit],
            "hard" in rule.cost,
        )
    quick = "k-borda" if profile.kind == "ranked" else "seq-pav"
    committee = cs.elect(profile, quick, seats=SEATS).committee
    for axiom in (axiom for axiom in AXIOMS.values() if axiom.ballots == profile.kind):
        check = partial(cs.check_committee, committee=committee, axioms=axiom.name, time_limit=TIME_LIMIT)
        yield Task(
            f"check {axiom.name}",
            check,
            ["check", "--committee", ",".join(committee), "--axiom", axiom.name, "--json", *limit],
            "hard" in axiom.cost,
        )
    views = {
        "text": [],
        "csv": ["--csv", str(folder / "out.csv")],
        "html": ["--report", str(folder / "out.html")],
    }
    counts = (
        [["rank", "--rule", "copeland"], ["elect", *seats, "--rule", "stv"]]
        if profile.kind == "ranked"
        else [["elect", *seats, "--rule", "equal-shares"]]
    )
    for view, options in views.items():
        yield from (Task(f"{view} of {count[-1]}", None, [*count, *options]) for count in counts)
    yield Task("info", None, ["info"])


def seconds(work: Callable[[], object]) -> float:
    """Processor time: the best of up to three runs, so that none pays for compiling."""
    times = []
    while (
        len(times) < 3
        and sum(times[1:]) < _NOTICEABLE
        and not (times and TIME_LIMIT * 0.9 < times[0] < TIME_LIMIT * 1.2)
    ):
        start = time.process_time()
        with (
            contextlib.suppress(SystemExit, cs.OutOfTimeError),
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(io.StringIO()),
        ):
            work()
        times.append(time.process_time() - start)
    return min(times)


def sweep(label: str, shape: Shape, seed: int, pattern: str) -> Iterator[tuple[float, bool, str]]:
    """For each task: its worst ratio to reading, whether it misses a target, and its row."""
    times: dict[str, list[tuple[float | None, float]]] = {}
    searches, reading = {}, []
    with tempfile.TemporaryDirectory() as folder:
        for scale in SCALES.values():
            profile = shape.draw(int(shape.usual * scale), seed)
            chosen = [
                task for task in tasks(profile, Path(folder)) if re.search(pattern, f"{label}: {task.name}")
            ]
            if not chosen:
                return
            cs.write(
                profile,
                file := Path(folder, "ballots.toi" if profile.kind == "ranked" else "ballots.cat"),
                overwrite=True,
            )
            reading.append(seconds(partial(cs.read, file)))
            for task in chosen:
                library = task.library and seconds(
                    lambda task=task, profile=profile: task.library(dataclasses.replace(profile))
                )
                print(f"{label}, {scale}: {task.name}".ljust(70), end="\r", file=sys.stderr)
                times.setdefault(task.name, []).append(
                    (library, seconds(partial(command, [*task.arguments, str(file)])))
                )
                searches[task.name] = task.searches
    for name, pairs in times.items():
        (_, usual), (library, tenfold) = pairs[1:]
        growth, allowed = tenfold / usual, _MOST_GROWTH * (10 if shape.grows_in_pairs else 1)
        missed = library > TIME_LIMIT + 1 if searches[name] else tenfold > _NOTICEABLE and growth > allowed
        cells = [
            f"{'–' if ours is None else f'{1e3 * ours:.3g}'} / {1e3 * whole:.3g}" for ours, whole in pairs
        ]
        ratio = 0 if searches[name] else tenfold / reading[-1]
        row = [
            label,
            name,
            *cells,
            f"{growth:.1f}×",
            f"{ratio:.1f}×" if ratio else "search",
            "MISSED" * missed,
        ]
        yield ratio, missed, f"| {' | '.join(row)} |"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sweep", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run only where 'shape: task' matches")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="by default a new one")
    options = parser.parse_args()
    print(f"Seed {options.seed}. Milliseconds through the library / the command, without its start-up.\n")
    print(f"| Input | Task | {' | '.join(SCALES)} | Growth | Of reading | |\n{'|---' * 8}|")
    found = []
    for label, shape in SHAPES.items():
        for gap in sweep(label, shape, options.seed, options.pattern):
            found.append(gap)
            print(gap[2], flush=True)
    print("\nThe widest gaps:\n", *(row for *_, row in sorted(found, reverse=True)[:10]), sep="\n")
    return any(missed for _, missed, _ in found)


if __name__ == "__main__":
    sys.exit(main())
