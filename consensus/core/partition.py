"""People numbered by the group that they are in."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from consensus.core.numbers import Ints


class Coded(Sequence[str]):
    """Texts that are made only when asked for: the i-th is `values[labels[i]]`. Every value is used."""

    def __init__(self, values: Sequence[Any], labels: Ints) -> None:
        self.values, self.labels = values, labels

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(Coded(self.values, self.labels[index]))
        return str(self.values[self.labels[index]])

    def __iter__(self) -> Iterator[str]:
        return map(str, map(self.values.__getitem__, self.labels.tolist()))

    def __contains__(self, text: object) -> bool:
        return any(str(value) == text for value in self.values)


def numbered(values: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct values, as they first appear unless they are `Coded`, and each one's number."""
    if isinstance(values, Coded):
        return list(map(str, values.values)), values.labels
    numbers: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    labels = np.fromiter(map(numbers.__getitem__, values), np.int64, len(values))
    return list(numbers), labels


def compact(numbers: Ints) -> tuple[Ints, Ints]:
    """The distinct numbers, rising, and each one's position among them."""
    if numbers.dtype.kind == "i" and numbers.min() >= 0 and numbers.max() < len(numbers):
        used = np.bincount(numbers) > 0  # counting is faster than sorting
        return np.flatnonzero(used), (np.cumsum(used) - 1)[numbers]
    distinct = np.unique(numbers)
    return distinct, np.searchsorted(distinct, numbers)


def crossed(partitions: Iterable[Ints]) -> tuple[Ints, Ints]:
    """The groups that several partitions form together: a member of each, and everyone's group.

    >>> crossed([np.array([0, 0, 1, 0]), np.array([2, 0, 2, 2])])[1].tolist()
    [1, 0, 2, 1]
    """
    labels: Ints = np.zeros(1, np.int64)
    for partition in partitions:
        labels = compact(labels * (int(partition.max()) + 1) + partition)[1]
    members = np.empty(labels.max() + 1, np.int64)
    members[labels] = np.arange(len(labels))
    return members, labels


def by_group(labels: Ints) -> Ints:
    """Everyone's positions, group after group, in their order inside each."""
    return np.argsort(labels.astype(np.min_scalar_type(labels.max(initial=0))), kind="stable")  # a radix sort


def members_of(labels: Ints) -> list[Ints]:
    """Each group's positions, rising."""
    return np.split(by_group(labels), np.cumsum(np.bincount(labels))[:-1])


def turns(labels: Ints) -> Ints:
    """How many of the same group come before each one.

    >>> turns(np.array([1, 0, 1, 1])).tolist()
    [0, 0, 1, 2]
    """
    sizes, before = np.bincount(labels), np.empty(len(labels), np.int64)
    before[by_group(labels)] = np.arange(len(labels)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return before
