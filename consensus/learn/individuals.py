"""Two tests of whether a model treats like people alike."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import narwhals
import numpy as np
from sklearn.metrics import pairwise_distances_chunked

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.core.numbers import Floats, Ints
from consensus.learn.base import Data

_MOST_VALUES = 1000
_ROUNDING = 1e-9
_MEGABYTES = 32  # of distances at a time


class Flips(NamedTuple):
    """The `share` of predictions that change, and the positions of their `rows`."""

    share: float
    rows: Ints


class Breaches(NamedTuple):
    """How many pairs are treated less alike than they are, and their `share` of all the pairs.

    `pairs` has the positions of the worst, in order, and `excess` how far each passes its distance.
    """

    total: int
    share: float
    pairs: Ints
    excess: Floats


def flip_test(estimator: Any, X: Data, column: str | int, *, values: Sequence[Any] | None = None) -> Flips:
    """Find the predictions that change when the protected value alone does.

    A model that never reads the column passes, however much it leans on stand-ins for it.

    Args:
        estimator: A fitted model.
        X: Its rows, as a frame or an array.
        column: The protected feature's heading, or its position.
        values: Those to try in each row. By default, all that the column holds.

    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X = [[0, 1], [0, 2], [1, 1], [1, 2]]
    >>> flip_test(DecisionTreeClassifier().fit(X, [0, 1, 1, 1]), X, 0).share
    0.5
    """
    predictions = np.asarray(estimator.predict(X))
    flipped = np.zeros(len(predictions), np.bool_)
    for altered in _with_each_value(X, column, values):
        flipped |= np.asarray(estimator.predict(altered)) != predictions
    return Flips(float(flipped.mean()), np.flatnonzero(flipped))


def lipschitz_test(
    chances: Data, X: Data, *, metric: str | Callable[[Any, Any], float] = "euclidean", most: int = 100
) -> Breaches:
    """Find the pairs whose chances differ by more than the distance between them (Dwork and others).

    Args:
        chances: Each row's chance of being selected, as one column of `predict_proba` gives it.
        X: The features that the distance reads, scaled so that 1 allows any difference.
        metric: As for `sklearn.metrics.pairwise_distances`: a name, a function, or "precomputed".
        most: How many of the worst pairs to list.

    >>> lipschitz_test([0.1, 0.15, 0.9], [[0.0], [0.1], [0.2]]).pairs.tolist()
    [[1, 2], [0, 2]]
    """
    chances = np.asarray(chances, np.float64)
    if chances.shape != (np.shape(X)[0],) or not ((chances >= 0) & (chances <= 1)).all():
        raise InputError(
            "the chances are not one number from 0 to 1 for each row", "Give one column of them."
        )
    total, start, pairs, excess = 0, 0, np.empty((0, 2), np.int64), np.empty(0)
    for distances in pairwise_distances_chunked(X, metric=metric, working_memory=_MEGABYTES):
        over = np.abs(chances[start : start + len(distances), None] - chances) - distances
        found = np.argwhere(np.triu(over > _ROUNDING, start + 1))
        total += len(found)
        excess = np.append(excess, over[*found.T])
        found[:, 0] += start
        pairs = np.vstack([pairs, found])
        if len(excess) > most:
            worst = np.argpartition(-excess, most)[:most]
            pairs, excess = pairs[worst], excess[worst]
        start += len(distances)
    order = np.lexsort((*pairs.T[::-1], -excess))
    return Breaches(
        total, total / max(1, len(chances) * (len(chances) - 1) // 2), pairs[order], excess[order]
    )


def _with_each_value(X: Data, column: str | int, values: Sequence[Any] | None) -> Iterator[Data]:
    """Copies of the rows, in each of which everyone has one of the values."""
    if not hasattr(X, "columns"):
        rows = np.array(X)
        for value in _few(np.unique(rows[:, int(column)]).tolist() if values is None else values):
            rows[:, int(column)] = value
            yield rows
        return
    frame = narwhals.from_native(X, eager_only=True)
    position = (
        column if isinstance(column, int) else Roster(list(map(str, frame.columns)), "column").number(column)
    )
    own = frame[:, position]
    for value in _few(own.drop_nulls().unique().to_list() if values is None else values):
        everyone = own.scatter(list(range(len(own))), [value] * len(own))  # which keeps the column's type
        yield frame.with_columns(everyone).to_native()


def _few(values: Sequence[Any]) -> Sequence[Any]:
    if len(values) > _MOST_VALUES:
        raise InputError(f"the column has {len(values):,} values", "Name a few to try, with values=.")
    return values
