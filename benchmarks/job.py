"""What a benchmark is: one side or two, and a target."""

import dataclasses
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

Work = Callable[[], Any]
T = TypeVar("T")


class NoCorpusError(Exception):
    """A job needs real elections, and none were given."""


@dataclass(frozen=True)
class Side:
    """`prepare` builds the input, off the clock, and returns the work to time, which gives an answer."""

    prepare: Callable[[], Work]
    peer: str | None = None  # runs in the peers' environment
    label: str = ""
    once: bool = False  # too long to repeat, so `prepare` does any warming up
    cap: float = 120  # seconds, after which the side counts as slower than that


@dataclass(frozen=True)
class Job:
    """Each field after `against` is a target. With `times` 0.1, ours may take ten times as long."""

    name: str
    ours: Side
    against: Side | None = None
    times: float | None = None
    seconds: float | None = None
    megabytes: float | None = None
    same_answer: bool = False
    accept: tuple[str, Callable[[Any], bool]] | None = None  # shows the answer, and judges it


def corpus(path: str) -> Path:
    file = Path(os.environ.get("CONSENSUS_CORPUS", "corpus"), path)
    if not file.exists():
        raise NoCorpusError(path)
    return file


def fresh(profile: T) -> T:
    """A profile without what it has cached, so that every run pays for its own matrix and indexes."""
    return dataclasses.replace(profile)
