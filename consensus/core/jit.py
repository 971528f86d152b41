"""Kernels: loops written once, interpreted while the work is small and compiled once it is large.

Importing numba costs more than a whole small election, so a kernel runs as plain Python until the
steps taken would have paid for the import. The plain form sees each array as a memoryview (a
matrix as a list of them), whose items are Python numbers. So, to mean the same in both forms, a kernel

- allocates nothing, loops over single items, and indexes a matrix as `matrix[row][column]`;
- calls only plain functions that keep to the same rules.

Arrays of Python integers, which hold weights too large for int64, always take the plain form.
"""

import functools
import sys
import types
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar

import numpy as np

from consensus.core.deadline import clock
from consensus.core.progress import Progress, report

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

# A step is one pass through an inner loop: about 0.1 microseconds, interpreted.
IMPORT_STEPS = 3_000_000  # what importing numba and loading a first kernel costs
LOAD_STEPS = 50_000  # what each further kernel costs to load from the cache
_CALL_STEPS = 100  # what it costs to view the arguments of a plain call


class Kernel(Generic[Arguments, Returned]):
    """A function that chooses, call by call, between its plain and its compiled form."""

    interpreted_steps: ClassVar[int] = 0

    def __init__(self, body: Callable[Arguments, Returned], steps: Callable[..., int]) -> None:
        functools.update_wrapper(self, body)
        self.body, self._steps, self._steps_taken = body, steps, 0

    def __call__(self, *args: Arguments.args, **_: Arguments.kwargs) -> Returned:
        if not self._worth_compiling(args) or _holds_objects(args):
            return self._plain(*map(_as_plain, args))
        try:
            return self._compiled(*args)
        except OSError:  # the cache could not be read or saved, as on a full disk, and the kernel has not run
            self._compiled = self._compile(cache=False)
            return self._compiled(*args)

    def _worth_compiling(self, args: tuple[object, ...]) -> bool:
        if "_compiled" in self.__dict__:
            return True
        steps = self._steps(*args) + _CALL_STEPS
        self._steps_taken += steps
        Kernel.interpreted_steps += steps
        imported = "numba" in sys.modules or Kernel.interpreted_steps >= IMPORT_STEPS
        return imported and self._steps_taken >= LOAD_STEPS

    @functools.cached_property
    def _plain(self) -> Callable[..., Returned]:
        return _with_callees(self.body, lambda function: function, set())

    @functools.cached_property
    def _compiled(self) -> Callable[..., Returned]:
        try:
            return self._compile(cache=True)
        except (RuntimeError, OSError):  # there is nowhere to write the cache, or no source to check it by
            return self._compile(cache=False)

    def _compile(self, *, cache: bool) -> Callable[..., Returned]:
        inlined = functools.partial(_njit, no_cpython_wrapper=True, forceinline=True)
        files: set[str] = set()
        body = _with_callees(self.body, inlined, files)
        # numba's cache goes by name, and notices changes only in the body's own file.
        for file in sorted(files - {self.body.__code__.co_filename}) if cache else ():
            body.__qualname__ += f"_{zlib.crc32(Path(file).read_bytes()):x}"
        compiled: Callable[..., Returned] = _njit(body, cache=cache)
        return compiled


def kernel(
    steps: Callable[..., int],
) -> Callable[[Callable[Arguments, Returned]], Kernel[Arguments, Returned]]:
    """Make a function a kernel. `steps` takes its arguments and estimates the work of one call."""
    return lambda body: Kernel(body, steps)


def _with_callees(
    body: Callable[..., Returned], wrap: Callable[[Any], Any], files: set[str]
) -> Callable[..., Returned]:
    """A copy of `body` that calls the wrapped form of each function. Their files are added to `files`."""
    scope = dict(body.__globals__)
    for name in body.__code__.co_names:
        callee = scope[name].body if isinstance(scope.get(name), Kernel) else scope.get(name)
        if isinstance(callee, types.FunctionType):
            files.add(callee.__code__.co_filename)
            scope[name] = wrap(_with_callees(callee, wrap, files))
    return types.FunctionType(body.__code__, scope)


def _holds_objects(values: tuple[object, ...]) -> bool:
    for value in values:
        if isinstance(value, np.ndarray):
            if value.dtype.hasobject:
                return True
        elif isinstance(value, tuple) and _holds_objects(value):
            return True
    return False


def _as_plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return type(value)(*map(_as_plain, value))
    if not isinstance(value, np.ndarray) or value.dtype.hasobject:
        return value
    return value.data if value.ndim == 1 else [row.data for row in value]


def _njit(function: Callable[..., Any], **options: bool) -> Any:
    return _numba().njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)


@functools.cache
def _numba() -> Any:
    """numba, set up to keep its own time off the clock and to say when it compiles."""
    clock.pause()
    try:
        import numba
        from numba.core import event
    finally:
        clock.resume()

    def listen(kind: str, on_start: Callable[[], None], on_end: Callable[[], None]) -> None:
        methods = {"on_start": lambda *_: on_start(), "on_end": lambda *_: on_end()}
        event.register(kind, type("Listener", (event.Listener,), methods)())

    listen("numba:compiler_lock", clock.pause, clock.resume)
    listen("numba:compile", lambda: report(Progress("Compiling, once")), lambda: None)
    return numba
