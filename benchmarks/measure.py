"""Time one side of one job, in a process of its own, and print the result as JSON."""

import contextlib
import importlib
import json
import resource
import sys
import time
from collections.abc import Callable

from benchmarks.job import NoCorpusError, Side

_WARM_SECONDS, _TIMED_SECONDS = 1.0, 1.0
_SLOW = 3.0  # a peer's first run of this length stands, since warming up would change little


def cpu_seconds() -> float:
    """What this process and its finished children have used, which other programs' load hardly changes."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_time(side: Side, clock: Callable[[], float]) -> tuple[float, object]:
    work = side.prepare()
    print("ready", flush=True)

    def timed() -> tuple[float, object]:
        start = clock()
        with contextlib.redirect_stdout(sys.stderr):
            answer = work()
        return clock() - start, answer

    def repeat_for(seconds: float) -> list[tuple[float, object]]:
        runs = [timed()]
        while sum(taken for taken, _ in runs) < seconds and len(runs) < 500:
            runs.append(timed())
        return runs

    first = timed()
    if side.once or (side.peer and first[0] > _SLOW):
        return first
    repeat_for(_WARM_SECONDS)
    return min(repeat_for(_TIMED_SECONDS), key=lambda run: run[0])


def main(module: str, index: str, which: str, clock: str) -> None:
    side = getattr(importlib.import_module(module).JOBS[int(index)], which)
    try:
        seconds, answer = best_time(side, cpu_seconds if clock == "cpu" else time.perf_counter)
    except NoCorpusError:
        print(json.dumps(None))
        return
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    print(json.dumps({"seconds": seconds, "megabytes": megabytes, "answer": answer}, default=str))


if __name__ == "__main__":
    main(*sys.argv[1:])
