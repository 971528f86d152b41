"""What a reader or a rule assumed or repaired, and the wording that notes share."""

import decimal
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

_TINY = 10**30


class Note(NamedTuple):
    """One thing that the user should know: a stable `code` for programs and a `text` for people."""

    code: str
    text: str


def figure(value: int | Fraction, decimals: int = 5, *, pad: bool = False) -> str:
    """An exact number for people, however large; `pad` keeps trailing zeros.

    >>> figure(Fraction(24691, 2)), figure(7, 2, pad=True)
    ('12,345.5', '7.00')
    """
    whole, rest = divmod(round(abs(value) * 10**decimals), 10**decimals)
    digits = f"{rest:0{decimals}}"[:decimals]
    text = f"{'-' if value < 0 else ''}{whole:,}.{digits if pad else digits.rstrip('0')}"
    return text.rstrip(".")


def significant(value: int | Fraction) -> str:
    """A figure with enough decimals to show five digits, however small it is.

    >>> significant(Fraction(1, 3000)), significant(Fraction(1, 3 * 10**5000))
    ('0.00033333', '3.3333e-5001')
    """
    reciprocal = value.denominator // max(1, abs(value.numerator))
    if reciprocal >= _TINY:  # too many zeros to read
        return f"{decimal.Context(5, Emin=decimal.MIN_EMIN).divide(value.numerator, value.denominator):.4e}"
    return figure(value, max(5, 4 + len(str(reciprocal))))


def counted(amount: int | Fraction, noun: str) -> str:
    """An amount with its noun, such as "1 seat" or "2,500 ballots"."""
    return f"{figure(amount)} {noun}{'' if amount == 1 else 's'}"


def listed(names: Sequence[str], most: int = 8) -> str:
    """Names as running text, cut short where there are many.

    >>> listed("ABC"), listed("ABCDE", most=3)
    ('A, B and C', 'A, B and 3 others')
    """
    shown = [*names[: most - 1], f"{len(names) - most + 1:,} others"] if len(names) > most else names
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted(texts: Sequence[str]) -> str:
    """All the texts, each in quotes, as running text."""
    return listed([f"'{text}'" for text in texts], most=len(texts))
