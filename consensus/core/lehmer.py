"""Lehmer's generator, for kernels: it draws the same numbers interpreted and compiled."""

from consensus.core.numbers import Ints

_MODULUS, _MULTIPLIER = 2**31 - 1, 48271


def below(seed: Ints, limit: int) -> int:
    """A whole number from 0 up to the limit. `seed[0]` is the generator's state."""
    return int(_advance(seed) * limit >> 31)


def uniform(seed: Ints) -> float:
    return _advance(seed) / _MODULUS


def _advance(seed: Ints) -> int:
    seed[0] = seed[0] * _MULTIPLIER % _MODULUS
    return int(seed[0])
