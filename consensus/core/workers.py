"""Where tasks run: in this process, on all the cores, or on a Dask cluster. Each is an Executor."""

import contextvars
import gc
import itertools
import os
import signal
import sys
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from typing import TYPE_CHECKING, Any, TypeVar

from consensus.core.cluster import Cluster
from consensus.core.errors import ConsensusError, InputError
from consensus.core.options import as_flags, in_command, option

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Task = TypeVar("Task")
Done = TypeVar("Done")

WORTH_SHARING = 2.0  # seconds of work, below which workers would take longer to start
_QUEUED = 3  # tasks in hand for each worker: none waits for the next, and memory stays flat
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # each worker loads numba anew, which the default of 700 slows
_SECONDS_BETWEEN_CHECKS = 2


def workers(count: int | None = None, *, scheduler: str | None = None) -> Executor:
    """An executor to use in a `with` block: `count` processes (by default, one a core), or a Dask cluster.

    Processes start afresh, so a script that uses them needs `if __name__ == "__main__":`.

    Args:
        count: How many processes. With 1, tasks run in the calling process.
        scheduler: The address of a Dask scheduler, whose workers are used instead.

    >>> with workers(1) as executor:
    ...     executor.submit(sum, [1, 2]).result()
    3
    """
    if scheduler is not None:
        if count is not None:
            remedy = f"Give {option('workers')} or {option('scheduler')}, not both."
            raise InputError("a cluster has its own workers", remedy)
        return Cluster(scheduler)
    if count is not None and count < 1:
        raise InputError(f"there are {count} workers", "Give 1 or more.")
    count = count or _cores()
    return _Inline() if count == 1 else _Processes(count)


def finished(
    executor: Executor | None, function: Callable[[Task], Done], tasks: Iterable[Task]
) -> Iterator[tuple[Task, Future[Done]]]:
    """Each task with its future, as it ends. Tasks are taken up only as there is room for them.

    A process that dies takes all the tasks in hand with it, so each of those is tried again alone.
    """
    executor = executor or _Inline()
    waiting = iter(tasks)
    running: dict[Future[Done], Task] = {}
    suspects: list[Task] = []
    while True:
        if not suspects:
            for task in itertools.islice(waiting, _room(executor) - len(running)):
                running[executor.submit(_run, function, task, in_command())] = task
        if running:
            for future in _first_to_end(executor, running):
                if _lost_its_worker(future):
                    suspects.append(running.pop(future))
                else:
                    yield running.pop(future), future
        elif suspects:
            task = suspects.pop()
            (future,) = _first_to_end(executor, [executor.submit(_run, function, task, in_command())])
            yield task, future
        else:
            return


def shares_work(executor: Executor | None) -> bool:
    return executor is not None and not isinstance(executor, _Inline)


def result_of(future: Future[Done]) -> Done:
    """For work that needs every one of its tasks."""
    if _lost_its_worker(future):
        raise ConsensusError("a worker died, perhaps out of memory. Try fewer workers on each machine.")
    return future.result()


def _run(function: Callable[[Task], Done], task: Task, for_command: bool) -> Done:
    """Run a task so that its messages spell options as its caller's do."""
    with as_flags(for_command):
        return function(task)


def _room(executor: Executor) -> int:
    """How many tasks to have in hand."""
    if isinstance(executor, _Inline):
        return 1
    if isinstance(executor, _Processes):
        return _QUEUED * executor.count
    if isinstance(executor, Cluster):
        return _QUEUED * max(executor.threads, _cores())  # more workers may join
    return _QUEUED * _cores()


def _first_to_end(executor: Executor, futures: Collection[Future[Done]]) -> set[Future[Done]]:
    """Wait until some of the futures end, for as long as a cluster's scheduler answers."""
    while True:
        ended = wait(futures, _SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED).done
        if any(future.cancelled() for future in ended):
            raise ConsensusError("the workers were lost. Check the cluster, and run this again.")
        if ended:
            return ended
        if isinstance(executor, Cluster):
            executor.check()


def _lost_its_worker(future: Future[Done]) -> bool:
    dask = sys.modules.get("distributed")  # the caller's own executor may be Dask's
    error = future.exception()
    return isinstance(error, BrokenExecutor) or (dask is not None and isinstance(error, dask.KilledWorker))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Inline(Executor):
    def submit(self, function: Callable[..., Done], /, *args: Any, **kwargs: Any) -> Future[Done]:
        future = Future[Done]()
        try:
            # As in a worker, the task sees no watcher, and Ctrl-C does not cut its search short.
            future.set_result(contextvars.Context().run(function, *args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


class _Processes(Executor):
    """A pool that starts with its first task, outlives a crash, and never outlives this process."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool: Executor | None = None

    def submit(self, function: Callable[..., Done], /, *args: Any, **kwargs: Any) -> Future[Done]:
        try:
            return (self._pool or self._start()).submit(function, *args, **kwargs)
        except BrokenExecutor:
            self.shutdown()
            return self._start().submit(function, *args, **kwargs)

    def _start(self) -> Executor:
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        context = multiprocessing.get_context("spawn")  # a fork would inherit other threads' locks
        self._lifeline = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(self.count, context, _start_worker, self._lifeline[:1])
        return self._pool

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Tasks that are still running are abandoned."""
        if self._pool is not None:
            for end in self._lifeline:
                end.close()
            self._pool.shutdown(wait)
            self._pool = None


def _start_worker(lifeline: "Connection") -> None:
    """Leave Ctrl-C to the parent, and end when its end of the pipe closes, even if it was killed."""

    def end_with_parent() -> None:
        try:
            lifeline.poll(None)
        finally:
            os._exit(0)

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
