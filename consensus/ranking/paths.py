"""Chains of majorities, on which Schulze's rule and ranked pairs both rest."""

from typing import NamedTuple

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints
from consensus.core.options import option
from consensus.core.rows import along, stable_order

_WORD = 63  # bits of an int64 that a set uses, so that it is never negative
_SLICE = 2**14  # majorities between looks at the clock
_QUICK = 2**18  # pairs; a count of fewer takes milliseconds, and finishes whatever the time limit
_PRIME = 67  # the powers of two below 2**66 all leave different remainders
_BIT_BY_REMAINDER = tuple(
    next((bit for bit in range(_WORD) if 2**bit % _PRIME == r), 0) for r in range(_PRIME)
)


class Closure(NamedTuple):
    """Who is connected to whom so far, as bit sets. `left` has the current width and the pairs to connect."""

    reaches: Ints
    reached_by: Ints
    left: Ints

    @classmethod
    def for_size(cls, size: int) -> "Closure":
        shape = (size, size // _WORD + 1)
        return cls(np.empty(shape, np.int64), np.empty(shape, np.int64), np.empty(2, np.int64))


def check_time(size: int, deadline: Deadline) -> None:
    """Between the passes over the pairs of `size` candidates."""
    if size * size > _QUICK and deadline.passed:
        raise OutOfTimeError(
            f"time ran out during the count. Raise {option('time_limit')}, or use a quicker rule."
        )


def strongest_first(strengths: Ints) -> tuple[Ints, Flags]:
    """An order that keeps equals as they are, and which in it are weaker than the one before, in each row."""
    order = stable_order(strengths.max(initial=0) - strengths).astype(np.uint32)
    keys = along(strengths, order)
    weaker = np.zeros(keys.shape, np.bool_)
    weaker[..., 1:] = keys[..., 1:] != keys[..., :-1]
    return order, weaker


def widest_paths(
    size: int, majorities: Ints, weaker: Flags, deadline: Deadline, *, acyclic: bool = False
) -> Ints:
    """`majorities` are flat indices, strongest first. If `acyclic`, any that closes a cycle is skipped.

    A connected pair's width is 1 + the majorities − the `weaker` ones up to that which connects it.
    """
    closure = Closure.for_size(size)
    widths = np.zeros((size, size), np.uint32)
    disconnect(closure, len(majorities), acyclic)
    for start in range(0, len(majorities), _SLICE):
        check_time(size, deadline)
        connect(majorities[start : start + _SLICE], weaker[start : start + _SLICE], acyclic, closure, widths)
    return widths


@kernel(steps=lambda closure, *_: closure.reaches.size)
def disconnect(closure: Closure, majorities: int, acyclic: bool) -> None:
    """Make ready for so many majorities: everyone reaches only themselves."""
    reaches, reached_by, left = closure
    size = len(reaches)
    for candidate in range(size):
        for word in range(len(reaches[0])):
            own = 1 << candidate % _WORD if word == candidate // _WORD else 0
            reaches[candidate][word] = reached_by[candidate][word] = own
    left[0] = majorities + 1
    left[1] = size * (size - 1) // (2 if acyclic else 1)


@kernel(steps=lambda majorities, _, __, closure, ___: 2 * len(majorities) * (4 + closure.reaches.shape[1]))
def connect(majorities: Ints, weaker: Flags, acyclic: bool, closure: Closure, widths: Ints) -> None:
    """Add majorities from the strongest down; a pair's width is that of the one which first connects it.

    Widths keep only their order. A later call goes on with the next majorities.
    """
    reaches, reached_by, left = closure
    size, words = len(reaches), len(reaches[0])
    width, unconnected = left[0], left[1]
    for index, majority in enumerate(majorities):
        width -= weaker[index]
        winner, loser = majority // size, majority % size
        if not unconnected:
            break
        if reaches[winner][loser // _WORD] >> loser % _WORD & 1:
            continue
        if acyclic and reaches[loser][winner // _WORD] >> winner % _WORD & 1:
            continue
        for source_word in range(words):
            sources = reached_by[winner][source_word] & ~reached_by[loser][source_word]
            while sources:
                source = source_word * _WORD + _lowest_bit(sources)
                for word in range(words):
                    targets = reaches[loser][word] & ~reaches[source][word]
                    reaches[source][word] |= targets
                    while targets:
                        target = word * _WORD + _lowest_bit(targets)
                        widths[source][target] = width
                        reached_by[target][source_word] |= sources & -sources
                        unconnected -= 1
                        targets &= targets - 1
                sources &= sources - 1
    left[0], left[1] = width, unconnected


def _lowest_bit(bits: int) -> int:
    return _BIT_BY_REMAINDER[(bits & -bits) % _PRIME]
