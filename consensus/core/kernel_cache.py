"""Where compiled kernels are kept between runs, so that no damaged or outdated machine code is ever loaded.

numba's own files are unpickled before they are checked, and notice a change only in the kernel's own
source file. Here each specialisation has one file, which starts with a checksum of its contents and of all
that went into compiling it. A file whose checksum differs is not unpickled, but compiled again and replaced.
"""

import dis
import hashlib
import os
import pickle
import sys
import types
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

_CHECKSUM_BYTES = 32


class KernelFiles:
    """The files of one kernel. It stands in for numba's `IndexDataCacheFile`, whose methods it has.

    Args:
        folder: Where numba would keep its own files.
        body: The kernel as plain Python.
        compiler: The versions and options that it is compiled with.
        dumps: Pickles a compiled function.
    """

    def __init__(
        self, folder: str, body: Callable[..., Any], compiler: str, dumps: Callable[[Any], bytes]
    ) -> None:
        self._folder = Path(folder)
        self._name = f"{Path(body.__code__.co_filename).stem}.{body.__name__}"
        self._source = "\n".join([compiler, np.__version__, sys.version, *ingredients(body)]).encode()
        self._dumps = dumps

    def load(self, key: tuple[Any, ...]) -> Any:
        """The compiled function for numba's `key`, or None if it must be compiled."""
        try:
            stored = self._path(key).read_bytes()
        except OSError:
            return None
        checksum, pickled = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != self._checksum(pickled):
            return None
        stored_key, compiled = pickle.loads(pickled)
        return compiled if stored_key == key else None

    def save(self, key: tuple[Any, ...], compiled: Any) -> None:
        """Keep a compiled function, if the disk allows it. Other processes see all of the file or none."""
        path = self._path(key)
        pickled = self._dumps((key, compiled))
        draft = path.with_suffix(f".{os.getpid()}.tmp")
        with suppress(OSError):
            try:
                draft.write_bytes(self._checksum(pickled) + pickled)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def _path(self, key: tuple[Any, ...]) -> Path:
        signature, processor, *_ = key
        variant = repr((list(map(_layout, signature)), processor, sys.implementation.cache_tag))
        return self._folder / f"{self._name}-{hashlib.sha256(variant.encode()).hexdigest()[:12]}.nbc"

    def _checksum(self, pickled: bytes) -> bytes:
        return hashlib.sha256(self._source + pickled).digest()


def _layout(numba_type: Any) -> object:
    """An argument's type. Machine code finds a named tuple's fields by position, so their order counts."""
    if not hasattr(numba_type, "instance_class"):
        return str(numba_type)
    return repr(numba_type.instance_class), numba_type.fields, list(map(_layout, numba_type.types))


def ingredients(function: Any) -> Iterator[str]:
    """All that numba builds into a function: its bytecode, and the functions and constants that it names."""
    yield f"{function.__module__}.{function.__name__}"
    yield from _code_ingredients(function.__code__, function.__globals__)


def _code_ingredients(code: types.CodeType, scope: dict[str, Any]) -> Iterator[str]:
    yield repr((code.co_code, code.co_names, code.co_argcount))
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _code_ingredients(constant, scope)
        else:
            yield repr(constant)
    named = None
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            named = scope.get(step.argval)
            callee = getattr(named, "body", named)  # a kernel may call another
            if isinstance(callee, types.FunctionType):
                yield from ingredients(callee)
            else:
                yield _constant(named)
        elif step.opname == "LOAD_ATTR" and isinstance(named, types.ModuleType | type):  # as in `limits.MOST`
            named = getattr(named, step.argval, None)
            yield _constant(named)
        elif step.opname != "EXTENDED_ARG":
            named = None


def _constant(value: object) -> str:
    """A value in full, without the addresses that differ from run to run."""
    if isinstance(value, np.ndarray):
        return repr((value.dtype, value.tolist()))
    fields = getattr(value, "_fields", None)
    if isinstance(value, tuple):
        return repr((fields, list(map(_constant, value))))
    if isinstance(value, type):
        return repr((fields, value))
    return getattr(value, "__name__", None) or repr(value)
