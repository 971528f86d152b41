"""Sorting and counting inside each of many rows or runs at once."""

from collections.abc import Sequence

import numpy as np

from consensus.core.numbers import Flags, Floats, Ints
from consensus.core.partition import compact, turns

_FEW = 500  # keys, which are sorted sooner than they are packed


def along(values: Ints, positions: Ints) -> Ints:
    """Each row's values at that row's positions. It is three times as fast as `np.take_along_axis`.

    >>> along(np.array([[7, 8], [5, 6]]), np.array([[1], [0]])).tolist()
    [[8], [5]]
    """
    if values.ndim > 1:
        positions = positions + np.arange(len(values))[:, None] * values.shape[1]
    return values.ravel().take(positions)


def changes(values: Ints) -> Flags:
    """Where a value differs from the one before, as the first does.

    >>> changes(np.array([4, 4, 7])).tolist()
    [True, False, True]
    """
    differs = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs


def stable_order(keys: Ints) -> Ints:
    """The order of rising keys, which are not negative, along the last axis. Equals stay as they are.

    >>> stable_order(np.array([2, 0, 2, 1])).tolist()
    [1, 3, 0, 2]
    """
    bits = keys.shape[-1].bit_length()
    if keys.size < _FEW or int(keys.max()).bit_length() + bits > 63:
        return np.argsort(keys, kind="stable")
    packed = keys.astype(np.int64)  # with its position, which sorts several times as fast as a stable sort
    packed <<= bits
    packed |= np.arange(keys.shape[-1], dtype=np.min_scalar_type(-keys.shape[-1]))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


def falling_order(values: Floats) -> Ints:
    """The same for falling values. NaN is last.

    >>> falling_order(np.array([[1.0, 3.0, 1.0]])).tolist()
    [[1, 0, 2]]
    """
    order = np.argsort(-values)
    falling = along(values, order)
    differs = falling[..., 1:] != falling[..., :-1]
    if differs.all():
        return order
    tiers = np.zeros(values.shape, np.int64)
    np.put_along_axis(tiers, order[..., 1:], np.cumsum(differs, axis=-1), axis=-1)
    return stable_order(tiers)


def falling_within(groups: Ints, values: Floats) -> Ints:
    """Group after group, each by falling value. Equals stay as they are.

    >>> falling_within(np.array([1, 0, 1]), np.array([2.0, 1.0, 5.0])).tolist()
    [1, 2, 0]
    """
    order = falling_order(values)
    return order.take(stable_order(groups[order]))


def turns_in_rows(labels: Ints) -> Ints:
    """How many with the same label come before each one in its row.

    >>> turns_in_rows(np.array([[1, 0, 1], [1, 1, 1]])).tolist()
    [[0, 0, 1], [0, 1, 2]]
    """
    width = int(labels.max()) + 1
    keys = (labels + np.arange(0, len(labels) * width, width)[:, None]).ravel()
    if len(labels) * width > len(keys):
        keys = compact(keys)[1]
    return turns(keys).reshape(labels.shape)


def counts_in_rows(labels: Ints, width: int) -> Ints:
    """How often each label below `width` is in each row.

    >>> counts_in_rows(np.array([[1, 0, 1], [1, 1, 1]]), 2).tolist()
    [[1, 2], [0, 3]]
    """
    keys = labels + np.arange(0, len(labels) * width, width)[:, None]
    return np.bincount(keys.ravel(), minlength=len(labels) * width).reshape(-1, width)


def in_row_order(texts: Sequence[str], codes: Ints) -> tuple[list[str], Ints]:
    """The distinct texts as they first appear in the rows, and each row's number among them."""
    first_rows = np.empty(len(texts), np.int64)
    first_rows[codes[::-1]] = np.arange(len(codes) - 1, -1, -1)
    order = np.argsort(first_rows)
    numbers: dict[str, int] = {}
    renumbered = np.empty(len(texts), np.int64)
    renumbered[order] = [numbers.setdefault(texts[code], len(numbers)) for code in order.tolist()]
    return list(numbers), renumbered[codes]
