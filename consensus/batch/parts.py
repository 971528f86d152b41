"""Work on the parts of an array, here or on an executor, and their results put back in place."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any, TypeVar

from numpy.typing import NDArray

from consensus.core.workers import finished, result_of

Part = TypeVar("Part")
Arrays = Sequence[NDArray[Any]]

ONE_BY_ONE = 200  # the problems in a part, where each takes a call of its own


def fill(
    wholes: Arrays,
    work: Callable[[Part], Arrays],
    parts: Iterable[tuple[slice, Part]],
    executor: Executor | None,
) -> None:
    """`work` gives, for one part, its span of rows of each of the `wholes`."""
    for (span, _), future in finished(executor, partial(_on_part, work), parts):
        for whole, rows in zip(wholes, result_of(future), strict=True):
            whole[span] = rows


def _on_part(work: Callable[[Part], Arrays], task: tuple[slice, Part]) -> Arrays:
    return work(task[1])
