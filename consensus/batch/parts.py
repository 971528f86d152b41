"""Work on the parts of an array, here or on an executor, and their results put back in place."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from typing import Any, TypeVar

from numpy.typing import NDArray

from consensus.run.sharing import each_done

Part = TypeVar("Part")
Arrays = Sequence[NDArray[Any]]

ONE_BY_ONE = 200  # the problems in a part, where each takes a call of its own


def fill(
    wholes: Arrays,
    work: Callable[[Part], Arrays],
    spans: Iterable[slice],
    part_in: Callable[[slice], Part],
    executor: Executor | None,
) -> None:
    """`work` gives, for the part in one span, those rows of each of the `wholes`."""
    for span, done in each_done(work, list(spans), part_in, executor):
        for whole, rows in zip(wholes, done, strict=True):
            whole[span] = rows
