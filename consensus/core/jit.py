"""Kernels: loops written once, interpreted while the work is small and compiled once it is large.

Importing numba costs more than a whole small election, so a kernel runs as plain Python until the
steps taken would have paid for the import. The plain form sees each array as a memoryview (a
matrix as a list of them), whose items are Python numbers. So, to mean the same in both forms, a kernel

- allocates nothing, loops over single items, and indexes a matrix as `matrix[row][column]`;
- calls only plain functions that keep to the same rules, and that return an array only inside a tuple.

Arrays of Python integers, which hold weights too large for int64, always take the plain form.
"""

import functools
import gc
import sys
import types
from collections.abc import Callable
from contextlib import suppress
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

# Without its runtime, numba counts no references to arrays, which would take most of a short loop's time.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_CALLEE_OPTIONS = {"no_cpython_wrapper": True, "forceinline": True}

_callees: dict[tuple[str, ...], Any] = {}


class Kernel(Generic[Arguments, Returned]):
    """A function that chooses, call by call, between its plain and its compiled form."""

    interpreted_steps: ClassVar[int] = 0

    def __init__(self, body: Callable[Arguments, Returned], steps: Callable[..., int]) -> None:
        functools.update_wrapper(self, body)
        self.body = body
        self._steps = steps
        self._steps_taken = 0

    def __call__(self, *args: Arguments.args, **_: Arguments.kwargs) -> Returned:
        if not self._worth_compiling(args) or _holds_objects(args):
            return self._plain(*map(_as_plain, args))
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
        return _plain_callee(self.body)

    @functools.cached_property
    def _compiled(self) -> Callable[..., Returned]:
        compiled: Callable[..., Returned] = _njit(_with_callees(self.body, _compiled_callee))
        with suppress(RuntimeError, OSError):  # there is nowhere to write the cache, or no source file
            _keep_on_disk(compiled, self.body)
        return compiled


def kernel(
    steps: Callable[..., int],
) -> Callable[[Callable[Arguments, Returned]], Kernel[Arguments, Returned]]:
    """Make a function a kernel. `steps` takes its arguments and estimates the work of one call."""
    return lambda body: Kernel(body, steps)


def _with_callees(body: Callable[..., Returned], wrap: Callable[[Any], Any]) -> Callable[..., Returned]:
    """A copy of `body` that calls what `wrap` makes of each function."""
    scope = dict(body.__globals__)
    for name in body.__code__.co_names:
        callee = scope[name].body if isinstance(scope.get(name), Kernel) else scope.get(name)
        if isinstance(callee, types.FunctionType):
            scope[name] = wrap(callee)
    return types.FunctionType(body.__code__, scope)


def _plain_callee(function: Callable[..., Returned]) -> Callable[..., Returned]:
    return _with_callees(function, _plain_callee)


def _compiled_callee(function: Callable[..., Any]) -> Any:
    """The form that kernels call. All share it, so that it is compiled once for each set of types."""
    from consensus.core.kernel_cache import ingredients

    key = tuple(ingredients(function))
    if key not in _callees:
        callee = _njit(_with_callees(function, _compiled_callee), **_CALLEE_OPTIONS)
        typed = callee.get_call_template
        # numba would compile it again for each constant argument, as in f(x, 1) and f(x, -1).
        unliteral = _numba().types.unliteral
        callee.get_call_template = lambda args, kwargs: typed(tuple(map(unliteral, args)), kwargs)
        _callees[key] = callee
    return _callees[key]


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
    return _numba().njit(function, **_OPTIONS, **options)


def _keep_on_disk(dispatcher: Any, body: Callable[..., Any]) -> None:
    """numba chooses the folder and packs the machine code. The files are ours, since its own can go stale."""
    from numba.core.serialize import dumps

    from consensus.core.kernel_cache import KernelFiles

    compiler = repr((_numba().__version__, _OPTIONS, _CALLEE_OPTIONS))
    dispatcher.enable_caching()
    cache = dispatcher._cache
    cache._cache_file = KernelFiles(cache.cache_path, body, compiler, dumps)


class _Overhead:
    """numba's own work, which may nest. It is kept off the clock, and no garbage is collected during it.

    numba makes millions of objects that live on, and looking them over would add a fifth to its time.
    """

    def __init__(self) -> None:
        self._was_collecting: list[bool] = []

    def begin(self) -> None:
        clock.pause()
        self._was_collecting.append(gc.isenabled())
        gc.disable()

    def end(self) -> None:
        if self._was_collecting.pop():
            gc.enable()
        clock.resume()


@functools.cache
def _numba() -> Any:
    """numba, set up to keep its own time off the clock and to say when it compiles."""
    overhead = _Overhead()
    overhead.begin()
    try:
        import numba
        from numba.core import event
    finally:
        overhead.end()

    def listen(kind: str, on_start: Callable[[], None], on_end: Callable[[], None]) -> None:
        methods = {"on_start": lambda *_: on_start(), "on_end": lambda *_: on_end()}
        event.register(kind, type("Listener", (event.Listener,), methods)())

    listen("numba:compiler_lock", overhead.begin, overhead.end)
    listen("numba:compile", lambda: report(Progress("Compiling, once")), lambda: None)
    return numba
