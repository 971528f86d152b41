"""Many like tasks: in this process while they are quick, and otherwise on an executor."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import TypeVar

from consensus.core.deadline import clock
from consensus.core.progress import Progress, report
from consensus.core.workers import WORTH_SHARING, finished, result_of

Key = TypeVar("Key")
Task = TypeVar("Task")
Done = TypeVar("Done")

_TRIAL = 0.5  # seconds of work here, from which to judge the rest


def each_done(
    work: Callable[[Task], Done],
    keys: Sequence[Key],
    task_of: Callable[[Key], Task],
    executor: Executor | None,
) -> Iterator[tuple[Key, Done]]:
    """Each key with the work on its task, in any order. A task is made only when there is room for it."""
    started = clock.now()
    for number, key in enumerate(keys):
        spent = clock.now() - started
        if executor is not None and spent > _TRIAL and spent * (len(keys) - number) > WORTH_SHARING * number:
            yield from _shared(work, keys, number, task_of, executor)
            return
        if spent > _TRIAL:
            report(Progress(f"Counting, {number / len(keys):.0%} done"))
        ((_, future),) = finished(None, work, [task_of(key)])
        yield key, result_of(future)


def _shared(
    work: Callable[[Task], Done],
    keys: Sequence[Key],
    first: int,
    task_of: Callable[[Key], Task],
    executor: Executor,
) -> Iterator[tuple[Key, Done]]:
    tasks = ((number, task_of(keys[number])) for number in range(first, len(keys)))
    for done, ((number, _), future) in enumerate(
        finished(executor, partial(_on_task, work), tasks), first + 1
    ):
        report(Progress(f"Counting, {done / len(keys):.0%} done"))
        yield keys[number], result_of(future)


def _on_task(work: Callable[[Task], Done], numbered: tuple[int, Task]) -> Done:
    return work(numbered[1])
