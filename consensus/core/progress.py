"""How long work tells a watcher what it is doing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from consensus.core.maybe import MaybeNone
from consensus.core.numbers import Number


class Progress(NamedTuple):
    """What the library is doing and, in a search, how far it has come."""

    task: str
    best: Number | MaybeNone = None
    bound: Number | MaybeNone = None


_watcher: ContextVar[Callable[[Progress], object] | None] = ContextVar("watcher", default=None)


@contextmanager
def watch(callback: Callable[[Progress], object]) -> Iterator[None]:
    """Inside this block, long work reports its progress.

    Args:
        callback: What to call with each `Progress`.

    >>> seen = []
    >>> with cs.watch(seen.append):
    ...     cs.kemeny(RankedProfile.from_orders([["Elm", "Ash"]])).ranking
    ('Elm', 'Ash')
    """
    token = _watcher.set(callback)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(progress: Progress) -> None:
    """Tell the watcher, if there is one."""
    if callback := _watcher.get():
        callback(progress)
