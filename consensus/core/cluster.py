"""A Dask cluster as an Executor that never waits on a silent scheduler for ever."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from typing import Any, TypeVar

from consensus.core.errors import ConsensusError, InputError
from consensus.core.options import option
from consensus.core.version import __version__

Done = TypeVar("Done")

PATIENCE_SECONDS = 30.0  # a scheduler answers in milliseconds, however busy its workers are
_CONNECT_SECONDS = 10
_CLOSE_SECONDS = 2
_SILENT = "the scheduler has stopped answering. Check the cluster, and run this again."


class Cluster(Executor):
    """The workers of the scheduler at `address`. They have `threads` threads in all at the start."""

    def __init__(self, address: str) -> None:
        self._client = _connect(address)
        try:
            versions = self._ask(self._client.run, _version, on_error="return")
            if any(version != __version__ for version in versions.values()):
                raise InputError(f"a worker lacks consensus {__version__}", "Install it on every worker.")
            self.threads: int = sum(self._ask(self._client.nthreads).values())
        except BaseException:
            self.shutdown()
            raise
        self._executor: Executor = self._client.get_executor(pure=False)

    def submit(self, function: Callable[..., Done], /, *args: Any, **kwargs: Any) -> Future[Done]:
        if self._client.status != "running":
            raise ConsensusError(_SILENT)
        return self._executor.submit(function, *args, **kwargs)

    def check(self) -> None:
        """Raise ConsensusError unless the scheduler answers."""
        self._ask(self._client.nthreads)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """The scheduler drops the tasks of a client that leaves."""
        with suppress(TimeoutError):
            self._client.close(timeout=_CLOSE_SECONDS)

    def _ask(self, question: Callable[..., Any], *args: object, **options: object) -> Any:
        if self._client.status != "running":
            raise ConsensusError(_SILENT)
        try:
            return question(*args, **options, callback_timeout=PATIENCE_SECONDS)
        except OSError:  # which takes in TimeoutError
            raise ConsensusError(_SILENT) from None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        remedy = "Install the cluster extra: pip install '.[cluster]' in the clone."
        raise InputError(f"{option('scheduler')} needs Dask", remedy) from None
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        remedy = "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
        raise InputError(f"no Dask scheduler answers at '{address}'", remedy) from None


def _version() -> str:
    return __version__
