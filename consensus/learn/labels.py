"""Three ways to make the training outcomes independent of the group (Kamiran and Calders)."""

import numpy as np

from consensus.core.errors import InputError
from consensus.core.numbers import Floats, Ints
from consensus.core.partition import members_of
from consensus.learn.base import Array, Data, Groups, two_classes


def reweigh(y: Data, sensitive_features: Data) -> Floats:
    """A weight for each row, under which every group has the overall base rate.

    Args:
        y: The outcomes, in two classes.
        sensitive_features: Each row's protected values.

    >>> reweigh([1, 1, 0, 1, 0, 0], ["A", "A", "A", "B", "B", "B"]).tolist()
    [0.75, 0.75, 1.5, 1.5, 0.75, 0.75]
    """
    kinds, counts, even = _kinds(y, sensitive_features)
    weights: Floats = even[kinds] / counts[kinds]
    return weights


def resample(y: Data, sensitive_features: Data, *, random_state: int | None = 0) -> Ints:
    """The positions of rows drawn to the sizes that `reweigh` gives. No row repeats until all its kind has.

    Args:
        y: The outcomes, in two classes.
        sensitive_features: Each row's protected values.
        random_state: The seed of the draw.

    >>> y = [1, 1, 1, 0, 1, 0, 0, 0]
    >>> sorted(y[row] for row in resample(y, list("AAAABBBB")) if row < 4)
    [0, 0, 1, 1]
    """
    kinds, _, even = _kinds(y, sensitive_features)
    rng = np.random.default_rng(random_state)
    wanted = zip(members_of(kinds), np.rint(even).astype(np.int64), strict=False)
    return np.sort(
        np.concatenate([np.resize(rng.permutation(rows), size) for rows, size in wanted if len(rows)])
    )


def massage(y: Data, sensitive_features: Data, scores: Data) -> Array:
    """The outcomes, with just enough of the most doubtful ones changed to give two groups one base rate.

    Args:
        y: The outcomes, in two classes.
        sensitive_features: Each row's group, of two.
        scores: A first model's score for each row. Among equal scores, the earlier row is changed first.

    >>> massage([1, 1, 0, 0], ["A", "A", "B", "B"], [0.9, 0.6, 0.5, 0.1]).tolist()
    [1, 0, 1, 0]
    """
    classes, positive = two_classes(y)
    sides = Groups.of(sensitive_features, len(positive)).sides("massage")
    scores = np.asarray(scores, np.float64)
    if scores.shape != positive.shape or not np.isfinite(scores).all():
        raise InputError("the scores are not one number for each row", "Give a column of them.")
    sizes, positives = np.bincount(sides, minlength=2), np.bincount(sides[positive], minlength=2)
    surplus = positives - sizes * positives.sum() / len(sides)
    favoured, changes = surplus.argmax(), round(surplus.max())  # the gap in base rates × n₁n₂/N
    lowered = np.flatnonzero(positive & (sides == favoured))
    raised = np.flatnonzero(~positive & (sides != favoured))
    positive[lowered[np.argsort(scores[lowered], kind="stable")[:changes]]] = False
    positive[raised[np.argsort(-scores[raised], kind="stable")[:changes]]] = True
    return classes.take(positive)


def _kinds(y: Data, sensitive_features: Data) -> tuple[Ints, Ints, Floats]:
    """Each row's pair of group and outcome, each pair's count, and its count if the two were independent."""
    _, positive = two_classes(y)
    groups = Groups.of(sensitive_features, len(positive))
    kinds = 2 * groups.labels + positive
    counts = np.bincount(kinds, minlength=2 * len(groups.names)).reshape(-1, 2)
    even = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(kinds)
    return kinds, counts.ravel(), even.ravel()
