"""Reading files, from the bytes on disk to a profile."""

import atexit
import csv
import os
import tempfile
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.inputs import noisy_orders
from benchmarks.job import Job, Side, Work

_BLOCK = 20_000  # rows made at a time, so that making a file does not set the peak memory


def saved(suffix: str, lines: Iterator[str]) -> str:
    handle, path = tempfile.mkstemp(suffix)
    atexit.register(os.remove, path)
    with os.fdopen(handle, "w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def cast_vote_record(rows: int) -> str:
    """Six ranks of twenty candidates, with short ballots and a few overvotes: 80 bytes a row."""

    def lines() -> Iterator[str]:
        yield "Cast Vote Record,Precinct," + ",".join(f"rank{rank}" for rank in range(1, 7))
        cells = np.array(
            [*(f"Candidate {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"), "undervote", "overvote"]
        )
        rng = np.random.default_rng(0)
        for first in range(0, rows, _BLOCK):
            choices = noisy_orders(_BLOCK, 20, seed=first)[:, :6]
            choices[np.arange(6) >= rng.integers(1, 7, (_BLOCK, 1))] = 20
            choices[rng.random(choices.shape) < 0.002] = 21
            for row, names in enumerate(cells[choices].tolist(), first):
                yield f"{row},P-{row % 400},{','.join(names)}"

    return saved(".csv", lines())


def long_scores(rows: int) -> str:
    def lines() -> Iterator[str]:
        yield "reviewer,applicant,score"
        scores = np.random.default_rng(0).integers(0, 101, rows) / 10
        yield from (f"R{row // 10},A{row * 7 % 500},{score}" for row, score in enumerate(scores))

    return saved(".csv", lines())


def preflib_file(voters: int = 720_000, candidates: int = 50) -> str:
    """Complete orders: 100 MB."""

    def lines() -> Iterator[str]:
        yield f"# DATA TYPE: soc\n# NUMBER ALTERNATIVES: {candidates}\n# NUMBER VOTERS: {voters}"
        yield from (f"# ALTERNATIVE NAME {number}: c{number}" for number in range(1, candidates + 1))
        for first in range(0, voters, _BLOCK):
            for order in (noisy_orders(_BLOCK, candidates, seed=first) + 1).tolist():
                yield f"1: {','.join(map(str, order))}"

    return saved(".soc", lines())


def ours(make, *, once: bool = False) -> Side:
    def prepare() -> Work:
        import consensus as cs

        path = make()
        return lambda: cs.read(path).voters

    return Side(prepare, once=once)


def bare_pass() -> Work:
    path = cast_vote_record(1_000_000)

    def work() -> int:
        with open(path, newline="", encoding="utf-8") as file:
            return sum(1 for _ in csv.reader(file)) - 1

    return work


def preflibtools() -> Work:
    from preflibtools.instances import OrdinalInstance

    path = preflib_file()
    return lambda: sum(OrdinalInstance(path).multiplicity.values())


def scaling(name: str, make) -> Job:
    tenth = Side(ours(partial(make, 100_000)).prepare, label="a tenth of the rows")
    return Job(f"Read {name}, ten times the rows", ours(partial(make, 1_000_000)), tenth, times=1 / 12)


JOBS = [
    Job(
        "Read a cast vote record, 1M rows",
        ours(partial(cast_vote_record, 1_000_000)),
        Side(bare_pass, label="a bare csv.reader pass"),
        times=1 / 3,
        same_answer=True,
    ),
    Job(
        "Read a cast vote record, 1M rows, in a new process",
        ours(partial(cast_vote_record, 1_000_000), once=True),
        megabytes=300,
    ),
    scaling("a cast vote record", cast_vote_record),
    scaling("a long table", long_scores),
    Job("Read PrefLib, 100 MB", ours(preflib_file), Side(preflibtools, "preflibtools"), 10, same_answer=True),
]
