"""Counting many samples, here or on an executor. Each has its own seed, so where makes no difference."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from consensus.core.deadline import Deadline
from consensus.core.errors import InfeasibleError, OutOfTimeError
from consensus.core.notes import Note, counted
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.core.progress import Progress, report
from consensus.core.workers import WORTH_SHARING, finished, result_of

_BATCH_SECONDS = 0.2  # long beside the cost of sending a task, and short beside a time limit
_TAIL = 0.025  # on each side of an interval


class Recount(NamedTuple):
    """One sample's winners, or None if it had no outcome; and from a ranking, each one's place and score."""

    winners: Ints | None
    places: Ints | None = None
    scores: NDArray[np.float64] | None = None
    proven: bool = True
    possible: bool = True


Job: TypeAlias = Callable[[int, int], Recount]  # of the seed and the sample's number


class Tails:
    """The lowest and highest of many rows of values, column by column: all that their intervals need."""

    def __init__(self, most_rows: int) -> None:
        self._kept, self._seen = int(_TAIL * most_rows) + 1, 0
        self._rows: list[Ints] = []

    def __bool__(self) -> bool:
        return self._seen > 0

    def add(self, row: Ints) -> None:
        self._rows.append(row)
        self._seen += 1
        if len(self._rows) >= 4 * self._kept:
            rising = self._rising()
            self._rows = list(np.r_[rising[: self._kept], rising[-self._kept :]])

    def intervals(self) -> Iterator[tuple[float, float]]:
        """The middle 95% of each column."""
        rising, outside = self._rising(), int(_TAIL * (self._seen - 1))
        return zip(rising[outside].tolist(), rising[-1 - outside].tolist(), strict=True)

    def _rising(self) -> Ints:
        columns = np.column_stack(self._rows)
        columns.sort()
        return columns.T


class Tally:
    """What the recounts came to. `done` of those `asked` for had an outcome."""

    def __init__(self, candidates: int, asked: int) -> None:
        self.wins = np.zeros(candidates, np.int64)
        self.places, self.scores = Tails(asked), Tails(asked)
        self.asked = asked
        self.done = self._impossible = self._unproven = 0

    def add(self, recount: Recount) -> None:
        self._impossible += not recount.possible
        if recount.winners is None:
            return
        self.done += 1
        self._unproven += not recount.proven
        self.wins[recount.winners] += 1
        if recount.places is not None:
            self.places.add(recount.places)
        if recount.scores is not None:
            self.scores.add(recount.scores)

    def check(self) -> None:
        if self._impossible and not self.done:
            raise InfeasibleError("in no sample did any outcome meet the constraints.")
        if not self.done:
            raise OutOfTimeError(f"time ran out before any recount was done. Raise {option('time_limit')}.")

    def notes(self) -> Iterator[Note]:
        if self._impossible:
            text = f"In {counted(self._impossible, 'sample')}, left out here, no outcome met the constraints."
            yield Note("samples-impossible", text)
        if self.done + self._impossible < self.asked:
            text = f"It stopped after {self.done:,} of {self.asked:,} samples (see {option('time_limit')})."
            yield Note("fewer-samples", text)
        if self._unproven:
            text = f"In {counted(self._unproven, 'sample')}, the search stopped short of a proof."
            yield Note("samples-bounded", text)


class _Batch(NamedTuple):
    job: Job
    seed: int
    samples: range
    seconds: float | None = None


def recounts(
    job: Job, seed: int, samples: int, executor: Executor | None, deadline: Deadline
) -> Iterator[Recount]:
    """A first recount shows how to share out the rest."""
    started = time.perf_counter()
    yield from _recount(_Batch(job, seed, range(1)))
    seconds, rest, done = time.perf_counter() - started, range(1, samples), 1
    size = max(1, int(_BATCH_SECONDS / max(seconds, 1e-4)))
    batches = (
        _Batch(job, seed, rest[start : start + size], deadline.seconds_left)
        for start in range(0, len(rest), size)
    )
    for _, future in finished(executor if seconds * len(rest) > WORTH_SHARING else None, _recount, batches):
        batch = result_of(future)
        yield from batch
        done += len(batch)
        report(Progress(f"Recounted {done:,} of {samples:,} samples"))
        if deadline.passed:
            break


def _recount(batch: _Batch) -> list[Recount]:
    """A batch was sized by the first sample. If these prove far slower, it ends at the time limit."""
    deadline, found = Deadline(batch.seconds), list[Recount]()
    for number in batch.samples:
        if found and deadline.passed:
            break
        try:
            found.append(batch.job(batch.seed, number))
        except OutOfTimeError:
            found.append(Recount(None))
        except InfeasibleError:  # whether the quotas allow an axiom, say, depends on the ballots
            found.append(Recount(None, possible=False))
    return found
