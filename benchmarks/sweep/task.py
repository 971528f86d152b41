"""What the sweep times: a shape of input is written out as a case, which has tasks."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import consensus as cs

SEATS, TIME_LIMIT = 8, 1


class Task(NamedTuple):
    """One job, as a call of the library and as the command's arguments. Either may be None."""

    name: str
    library: Callable[[], object] | None
    arguments: list[object] | None
    searches: bool = False


class Case(NamedTuple):
    """`read` does no more than take the input in."""

    read: Callable[[], object]
    tasks: list[Task]


class Shape(NamedTuple):
    """`case` takes the number of whatever grows, a source of chance, and a folder for its files."""

    usual: int
    case: Callable[[int, np.random.Generator, Path], Case]
    grows_in_pairs: bool = False


def counting(
    rule: str, call: Callable[..., object], arguments: list[object], *, searches: bool = False
) -> Task:
    """A rule under the time limit, with its result as JSON."""
    return Task(
        rule,
        partial(call, rule=rule, time_limit=TIME_LIMIT),
        [*arguments, "--rule", rule, "--json", "--time-limit", TIME_LIMIT],
        searches,
    )


def views(name: str, arguments: list[object], folder: Path) -> Iterator[Task]:
    yield Task(f"text of {name}", None, arguments)
    yield Task(f"csv of {name}", None, [*arguments, "--csv", folder / "out.csv"])
    yield Task(f"html of {name}", None, [*arguments, "--report", folder / "out.html"])


def publishing(name: str, arguments: list[object], folder: Path) -> Iterator[Task]:
    """The second task checks what the first has published, so one name selects both."""
    published = folder / f"published {name}"
    yield Task(f"publish {name}", None, [*arguments, "--publish", published])
    yield Task(f"publish {name}, checked", partial(cs.check_published, published), ["check", published])


def table(path: Path, columns: Mapping[str, object]) -> Path:
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


def named(stem: str, numbers: np.ndarray) -> list[str]:
    return [f"{stem} {number}" for number in numbers.tolist()]


def seed_from(random: np.random.Generator) -> int:
    return int(random.integers(10**6))
