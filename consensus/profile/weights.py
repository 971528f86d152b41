"""Exact ballot weights: whole numbers over one common denominator."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus._numbers import Ints, Number, exact_type, ratio
from consensus.errors import InputError

# Floats guide the searches, so weights and their products must stay well inside the floats' range.
MOST_DIGITS = 100

_NUMERAL = re.compile(r"[+-]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?)", re.ASCII)


class Weights(NamedTuple):
    """Ballot `b` weighs `counts[b] / scale`. Any sum of counts fits their type."""

    counts: Ints
    scale: int = 1


def parse_weight(value: object) -> Number:
    """A weight, exactly as written: the float 0.1 is one tenth."""
    text = str(value).strip()
    if len(text) > MOST_DIGITS or not _NUMERAL.fullmatch(text):
        raise InputError(f"'{text[:40]}' is not a weight", "Write a number such as 3 or 0.25.")
    weight = int(text) if text.isdigit() else ratio(Fraction(text), 1)
    if weight < 0:
        raise InputError(f"the weight {text} is negative", "A ballot must weigh 0 or more.")
    return weight


def exact_weights(values: Iterable[object] | None, ballots: int) -> Weights:
    """The weights of so many ballots; each weighs 1 if there are no `values`."""
    if values is None:
        return Weights(np.ones(ballots, np.int64))
    if isinstance(values, np.ndarray) and values.dtype.kind in "iu" and values.min(initial=0) >= 0:
        counts, scale = values.ravel(), 1
    else:
        weights = [parse_weight(value) for value in values]
        scale = math.lcm(*{weight.denominator for weight in weights})
        counts = np.array([int(weight * scale) for weight in weights], object)
    if len(counts) != ballots:
        raise InputError(f"there are {ballots} ballots and {len(counts)} weights", "Give one for each.")
    total = int(counts.max(initial=0)) * ballots
    if total >= 2**63:
        total = sum(counts.tolist())
    if max(total, scale) >= 10**MOST_DIGITS:
        raise InputError(f"the weights need more than {MOST_DIGITS} digits", "Round them.")
    return Weights(counts.astype(exact_type(total)), scale)
