"""Exact ballot weights: whole numbers over one common denominator."""

import math
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.limits import MOST_DIGITS
from consensus.core.numbers import Ints, Number, exact_type, ratio

_ONE = np.ones(1, np.int64)
_TOO_LONG = 10**MOST_DIGITS
_NUMERAL = re.compile(r"[+-]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?)", re.ASCII)


class Weights(NamedTuple):
    """Ballot `b` weighs `counts[b] / scale`. Any sum of counts fits their type."""

    counts: Ints
    scale: int = 1

    @classmethod
    def fitted(cls, counts: Ints, scale: int) -> "Weights":
        """With the counts in the narrowest type that holds their sum."""
        total = int(counts.max(initial=0)) * len(counts)
        if total >= 2**63:
            total = sum(counts.tolist())
        _check_digits(total)
        return cls(counts.astype(exact_type(total)), scale)


def parse_weight(value: object) -> Number:
    """A weight, exactly as written: the float 0.1 is one tenth."""
    weight = value if type(value) is int or type(value) is Fraction else _number(str(value).strip())
    _check_digits(max(abs(weight.numerator), weight.denominator))
    if weight < 0:
        raise InputError(f"the weight {value} is negative", "A ballot must weigh 0 or more.")
    return weight


def parse_setting(value: object, noun: str) -> Number:
    """A rule's or a tester's setting, which is written like a weight."""
    try:
        return parse_weight(value)
    except InputError:
        raise InputError(f"the {noun} cannot be '{str(value)[:40]}'", "Write a number, 0 or more.") from None


def parse_share(value: object, noun: str) -> Fraction:
    """A setting that may also be written as a percentage.

    >>> parse_share("12.5%", "hurdle"), parse_share("2/3", "majority")
    (Fraction(1, 8), Fraction(2, 3))
    """
    text = str(value).strip()
    share = Fraction(parse_setting(text.removesuffix("%"), noun))
    return share / 100 if text.endswith("%") else share


def _number(text: str) -> Number:
    if len(text) > MOST_DIGITS or not _NUMERAL.fullmatch(text):
        remedy = f"Write a number such as 3 or 0.25, of up to {MOST_DIGITS} digits."
        raise InputError(f"'{text[:40]}' is not a weight", remedy)
    return int(text) if text.isdigit() else ratio(Fraction(text), 1)


def exact_weights(values: Iterable[object] | None, ballots: int) -> Weights:
    """The weights of so many ballots; each weighs 1 if there are no `values`."""
    if values is None:
        return Weights(_ONE.repeat(ballots))
    if isinstance(values, np.ndarray) and values.dtype.kind in "iu" and values.min(initial=0) >= 0:
        weights = Weights.fitted(values.ravel(), 1)
    else:
        weights = over_one_scale([parse_weight(value) for value in values])
    if len(weights.counts) != ballots:
        problem = f"there are {ballots} ballots and {len(weights.counts)} weights"
        raise InputError(problem, "Give one for each.")
    return weights


def over_one_scale(weights: Sequence[Number]) -> Weights:
    scale = 1
    for denominator in {weight.denominator for weight in weights}:
        _check_digits(scale := math.lcm(scale, denominator))  # at each step, since it can grow without end
    counts = [weight.numerator * (scale // weight.denominator) for weight in weights]
    return Weights.fitted(np.array(counts, object), scale)


def _check_digits(number: int) -> None:
    if number >= _TOO_LONG:
        raise InputError(f"the weights need more than {MOST_DIGITS} digits", "Round or rescale them.")
