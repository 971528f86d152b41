"""What a voter's first, second and later winners are worth."""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np

from consensus.core.numbers import Floats, Number

Worths: TypeAlias = Callable[[int], Number]  # counts from 1, and never rises


class Scale(NamedTuple):
    """What a voter with u winners gains from one more, and has in all, in parts of `denominator`."""

    steps: tuple[int, ...]
    totals: tuple[int, ...]
    denominator: int

    @property
    def relative(self) -> Floats:
        """The steps, scaled so that the first is 1."""
        return np.array([step / self.steps[0] for step in self.steps])


def equal(winners: int) -> Number:
    return 1


def harmonic(winners: int) -> Number:
    return Fraction(1, winners)


def odd_harmonic(winners: int) -> Number:
    return Fraction(1, 2 * winners - 1)


def halving(winners: int) -> Number:
    return Fraction(2, 2**winners)


def first_only(winners: int) -> Number:
    return int(winners == 1)


def listed(weights: Sequence[Number]) -> Worths:
    """These in turn, and nothing for any further winner."""
    return lambda winners: weights[winners - 1] if winners <= len(weights) else 0


def lexicographic(total: int, seats: int) -> Worths:
    """Each step outweighs all later ones, among voters whose counts add up to at most `total`."""
    return lambda winners: (total + 1) ** (seats - winners)


@functools.lru_cache(64)
def in_whole_numbers(worths: Worths, depth: int) -> Scale:
    """For voters with up to `depth` winners."""
    fractions = [worths(winners) for winners in range(1, depth + 1)]
    denominator = math.lcm(*(worth.denominator for worth in fractions))
    steps = (*(worth.numerator * (denominator // worth.denominator) for worth in fractions), 0)
    return Scale(steps, tuple(itertools.accumulate(steps, initial=0)), denominator)
