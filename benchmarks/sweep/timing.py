"""Timing each task of a shape at each scale."""

import contextlib
import io
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import consensus as cs
from benchmarks.sweep.task import TIME_LIMIT, Shape, Task
from consensus.cli import main

SCALES = {"small": 0.1, "usual": 1, "tenfold": 10}
_MOST_GROWTH = 20  # from usual to tenfold
_MOST_OVERRUN = 1  # seconds
_NOTICEABLE = 0.25  # seconds
_REFUSED = 2  # the command's exit code


class Times(NamedTuple):
    """Seconds, where there is such a way to run the task. A `refusal` says why there are none."""

    reading: float
    library: float | None = None
    command: float | None = None
    refusal: str = ""

    @property
    def longest(self) -> float:
        return max(self.library or 0, self.command or 0)


class Row(NamedTuple):
    shape: Shape
    task: Task
    small: Times
    usual: Times
    tenfold: Times

    @property
    def refusal(self) -> str:
        return self.tenfold.refusal or self.usual.refusal or self.small.refusal

    @property
    def growth(self) -> float:
        return self.tenfold.longest / self.usual.longest

    @property
    def of_reading(self) -> float:
        return self.tenfold.longest / self.tenfold.reading

    @property
    def missed(self) -> bool:
        if self.refusal:
            return True
        if self.task.searches:
            return self.tenfold.longest > self.tenfold.reading + TIME_LIMIT + _MOST_OVERRUN
        allowed = 10 * _MOST_GROWTH if self.shape.grows_in_pairs else _MOST_GROWTH
        return self.tenfold.longest > _NOTICEABLE and self.growth > allowed


def rows(label: str, shape: Shape, seed: int, pattern: str) -> Iterator[Row]:
    """A row for each task where "label: task" matches the pattern."""
    tasks: dict[str, Task] = {}
    times: dict[str, list[Times]] = {}
    for scale in SCALES.values():
        with tempfile.TemporaryDirectory() as folder:
            case = shape.case(int(shape.usual * scale), np.random.default_rng(seed), Path(folder))
            tasks = {task.name: task for task in case.tasks if re.search(pattern, f"{label}: {task.name}")}
            if not tasks:
                return
            reading = _seconds(case.read)
            for name, task in tasks.items():
                times.setdefault(name, []).append(_times(task, reading))
    for name, task in tasks.items():
        yield Row(shape, task, *times[name])


def command(arguments: list[object]) -> None:
    """Run the command in this process. If it refuses, its time would measure nothing."""
    errors = io.StringIO()
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(errors):
            main(list(map(str, arguments)))
    except SystemExit as end:
        if end.code == _REFUSED:
            raise cs.InputError(" ".join(errors.getvalue().split()), "") from None


def _times(task: Task, reading: float) -> Times:
    try:
        library = _seconds(task.library) if task.library else None
        whole = _seconds(partial(command, task.arguments)) if task.arguments else None
    except (cs.InputError, cs.InfeasibleError) as error:
        return Times(reading, refusal=" ".join(str(error).split()))
    return Times(reading, library, whole)


def _seconds(work: Callable[[], object]) -> float:
    """Processor time: the better of two runs, so that neither imports nor compiling count.

    A run that ends at the time limit is not repeated, since the next would too.
    """
    started = time.monotonic()
    first = _once(work)
    if TIME_LIMIT <= time.monotonic() - started < 1.5 * TIME_LIMIT:
        return first
    return min(first, _once(work))


def _once(work: Callable[[], object]) -> float:
    start = time.process_time()
    with contextlib.suppress(cs.OutOfTimeError):
        work()
    return time.process_time() - start
