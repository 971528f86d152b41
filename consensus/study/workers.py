"""Where tasks run: in this process, on all the cores, or on a Dask cluster. Each is an Executor."""

import contextvars
import gc
import itertools
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from typing import TYPE_CHECKING, Any, TypeVar

from consensus.core.errors import ConsensusError, InputError
from consensus.core.version import __version__

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Task = TypeVar("Task")
Done = TypeVar("Done")

WORTH_SHARING = 2.0  # seconds of work, below which workers would take longer to start
_QUEUED = 3  # tasks in hand for each worker: none waits for the next, and memory stays flat
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # each worker loads numba anew, which the default of 700 slows
_CONNECT_SECONDS = 10


def workers(count: int | None = None, *, scheduler: str | None = None) -> Executor:
    """An executor to use in a `with` block: `count` processes (by default, one a core), or a Dask cluster.

    Processes start afresh, so a script that uses them needs `if __name__ == "__main__":`.
    """
    if scheduler is not None:
        if count is not None:
            raise InputError("a cluster has its own workers", "Give --workers or --scheduler, not both.")
        return _Cluster(scheduler)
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
    executor, waiting = executor or _Inline(), iter(tasks)
    room = getattr(executor, "room", _QUEUED * _cores())
    running: dict[Future[Done], Task] = {}
    suspects: list[Task] = []
    while True:
        for task in itertools.islice(waiting, 0 if suspects else room - len(running)):
            running[executor.submit(function, task)] = task
        if running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                if future.cancelled():
                    raise ConsensusError("the workers were lost. Check the cluster, and run this again.")
                if isinstance(future.exception(), BrokenExecutor):
                    suspects.append(running.pop(future))
                else:
                    yield running.pop(future), future
        elif suspects:
            future = executor.submit(function, task := suspects.pop())
            wait([future])
            yield task, future
        else:
            return


def shares_work(executor: Executor | None) -> bool:
    return executor is not None and not isinstance(executor, _Inline)


def result_of(future: Future[Done]) -> Done:
    """For work that needs every one of its tasks."""
    try:
        return future.result()
    except BrokenExecutor:
        raise ConsensusError("a worker died, perhaps out of memory. Try fewer --workers.") from None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Inline(Executor):
    room = 1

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
        self.room, self._count = _QUEUED * count, count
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
        self._pool = ProcessPoolExecutor(self._count, context, _start_worker, self._lifeline[:1])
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


class _Cluster(Executor):
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            remedy = "Install the cluster extra: pip install '.[cluster]' in the clone."
            raise InputError("--scheduler needs Dask", remedy) from None
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            remedy = "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
            raise InputError(f"there is no Dask scheduler at '{address}'", remedy) from None
        if any(version != __version__ for version in self._client.run(_version, on_error="return").values()):
            self._client.close()
            raise InputError(f"a worker lacks consensus {__version__}", "Install it on every worker.")
        self.room = _QUEUED * max(sum(self._client.nthreads().values()), _cores())
        self._executor: Executor = self._client.get_executor(pure=False)

    def submit(self, function: Callable[..., Done], /, *args: Any, **kwargs: Any) -> Future[Done]:
        if self._client.status != "running":
            raise ConsensusError("the scheduler was lost. Check the cluster, and run this again.")
        return self._executor.submit(function, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """The scheduler drops the tasks of a client that leaves."""
        self._client.close()


def _version() -> str:
    return __version__
