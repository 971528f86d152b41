"""Time limits and Ctrl-C: all that can end a search early."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from consensus.core.errors import InputError
from consensus.core.numbers import Number
from consensus.core.progress import Progress, report

DEFAULT_TIME_LIMIT = 30.0


@dataclass
class _Interrupt:
    searches: int = 0
    requested: bool = False


class _WorkClock:
    """Seconds that leave out compilation, so that a first run gets as far as any other."""

    def __init__(self) -> None:
        self._pauses = 0
        self._paused_at = 0.0
        self._lost = 0.0

    def now(self) -> float:
        return (self._paused_at if self._pauses else time.monotonic()) - self._lost

    def pause(self) -> None:
        self._pauses += 1
        if self._pauses == 1:
            self._paused_at = time.monotonic()

    def resume(self) -> None:
        self._pauses -= 1
        if self._pauses == 0:
            self._lost += time.monotonic() - self._paused_at


clock = _WorkClock()
_interrupt: ContextVar[_Interrupt | None] = ContextVar("interrupt", default=None)


@contextmanager
def interruptible() -> Iterator[None]:
    """Inside this block, Ctrl-C ends a search as its time limit would, with the best outcome so far.

    A second Ctrl-C, or one that comes while nothing is being searched, raises KeyboardInterrupt.

    >>> with cs.interruptible():
    ...     cs.kemeny(RankedProfile.from_orders([["Elm", "Ash"]])).ranking
    ('Elm', 'Ash')
    """
    if threading.current_thread() is not threading.main_thread():  # signals reach no other thread
        yield
        return
    interrupt = _Interrupt()

    def on_ctrl_c(*_: object) -> None:
        if interrupt.requested or not interrupt.searches:
            raise KeyboardInterrupt
        interrupt.requested = True

    token, previous = _interrupt.set(interrupt), signal.signal(signal.SIGINT, on_ctrl_c)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        _interrupt.reset(token)


class Deadline:
    """When a search must stop. As a context, it marks the stretch in which Ctrl-C is a request to stop."""

    def __init__(self, time_limit: float | None, gap: float = 0.0) -> None:
        self.check(time_limit, gap)
        self._end = clock.now() + (math.inf if time_limit is None else time_limit)
        self._gap = gap
        self._interrupt = _interrupt.get() or _Interrupt()

    @staticmethod
    def check(time_limit: float | None, gap: float) -> None:
        if time_limit is not None and not time_limit >= 0:
            raise InputError(f"the time limit is {time_limit}", "Give a number of seconds, 0 or more.")
        if not 0 <= gap < 1:
            raise InputError(f"the gap is {gap:g}", "Give a share below 1, such as 0.005 or 0.5%.")

    def __enter__(self) -> "Deadline":
        self._interrupt.searches += 1
        return self

    def __exit__(self, *_: object) -> None:
        self._interrupt.searches -= 1

    @property
    def seconds_left(self) -> float:
        return 0.0 if self._interrupt.requested else max(0.0, self._end - clock.now())

    def share(self, part: float) -> "Deadline":
        """A deadline for part of the time that is left."""
        return Deadline(self.seconds_left * part, self._gap)

    @property
    def passed(self) -> bool:
        return self.seconds_left == 0

    @property
    def wants_proof(self) -> bool:
        return not (self._gap or self.passed)

    def allows_more(self, task: str, best: Number, bound: Number) -> bool:
        """Report a search's state, and say whether it should go on."""
        report(Progress(task, best, bound))
        return max(best - bound, bound - best) > self._gap * max(best, -best) and not self.passed
