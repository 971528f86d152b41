"""Chains of majorities, on which Schulze's rule and ranked pairs both rest."""

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints

_WORD = 63  # bits of an int64 that a set uses, so that it is never negative
_FEW_TO_SORT = 500
_PRIME = 67  # the powers of two below 2**66 all leave different remainders
_BIT_BY_REMAINDER = tuple(
    next((bit for bit in range(_WORD) if 2**bit % _PRIME == r), 0) for r in range(_PRIME)
)


def strongest_first(strengths: Ints) -> tuple[Ints, Flags]:
    """An order that keeps equals as they are, and which in it are weaker than the one before."""
    keys = -strengths
    if len(keys) > _FEW_TO_SORT and keys.min() > -(2**15):  # numpy sorts these by radix
        keys = keys.astype(np.int16)
    order, weaker = keys.argsort(kind="stable"), np.zeros(len(keys), np.bool_)
    keys = keys[order]
    weaker[1:] = keys[1:] != keys[:-1]
    return order, weaker


def widest_paths(size: int, majorities: Ints, weaker: Flags, *, acyclic: bool = False) -> Ints:
    """`majorities` are flat indices, strongest first. If `acyclic`, any that closes a cycle is skipped.

    A connected pair's width is 1 + the majorities − the `weaker` ones up to that which connects it.
    """
    closure = np.zeros((2, size, size // _WORD + 1), np.int64)
    widths = np.zeros((size, size), np.uint32)
    _connect(majorities, weaker, acyclic, closure[0], closure[1], widths)
    return widths


@kernel(steps=lambda majorities, weaker, acyclic, reaches, *_: len(reaches) ** 2 * (4 + reaches.shape[1]))
def _connect(
    majorities: Ints, weaker: Flags, acyclic: bool, reaches: Ints, reached_by: Ints, widths: Ints
) -> None:
    """Add majorities from the strongest down; a pair's width is that of the one which first connects it.

    `reaches` and `reached_by` hold, as bit sets, the closure so far. Widths keep only their order.
    """
    size, words = len(reaches), len(reaches[0])
    for candidate in range(size):
        word, bit = divmod(candidate, _WORD)
        reaches[candidate][word] = reached_by[candidate][word] = 1 << bit
    width, unconnected = len(majorities) + 1, size * (size - 1) // (2 if acyclic else 1)
    for index, majority in enumerate(majorities):
        width -= weaker[index]
        winner, loser = majority // size, majority % size
        if not unconnected:
            return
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


def _lowest_bit(bits: int) -> int:
    return _BIT_BY_REMAINDER[(bits & -bits) % _PRIME]
