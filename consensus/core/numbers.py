"""Array types, and the arithmetic that keeps results exact."""

import decimal
import sys
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Number: TypeAlias = int | Fraction

# An integer array takes the narrowest type that holds its values, up to Python's own integers.
Ints: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]


def exact_type(largest: int) -> np.dtype[Any]:
    """int64 where values up to `largest` fit, and otherwise Python integers, which cannot overflow."""
    return np.dtype(np.int64 if largest < 2**63 else object)


def index_type(count: int) -> np.dtype[Any]:
    """The type for numbers up to `count`. There are only two, since each costs a compilation."""
    return np.dtype(np.uint16 if count < 2**16 else np.uint32)


def to_integers(values: Floats, dtype: np.dtype[Any]) -> Ints:
    """Floats of any size, rounded into an `exact_type`."""
    if dtype.hasobject:
        return np.array([round(value) for value in values.tolist()], dtype)
    return np.rint(values).astype(dtype)


def ratio(numerator: Number, denominator: Number) -> Number:
    """An exact quotient: an int where it is whole."""
    if isinstance(numerator, int) and isinstance(denominator, int) and not numerator % denominator:
        return numerator // denominator
    quotient = Fraction(numerator, denominator)
    return quotient.numerator if quotient.denominator == 1 else quotient


def round_to_digits(value: Number, digits: int) -> Number:
    """A value of 0 or more, to so many significant digits.

    >>> round_to_digits(123_456, 2), round_to_digits(Fraction(1, 3), 2)
    (120000, Fraction(33, 100))
    """
    rounded = decimal.Context(digits).divide(value.numerator, value.denominator)
    return ratio(Fraction(rounded), 1)


def json_number(value: Number) -> int | float:
    """Whole numbers stay exact at any size; others become the nearest float."""
    return value.numerator if value.denominator == 1 else float(value)


def rounding_error(operations: int) -> float:
    """A safe limit on the relative error that builds up over so many float operations."""
    return 4 * (operations + 16) * sys.float_info.epsilon
