"""What the writers share."""

from collections.abc import Iterator, Sequence

import numpy as np

from consensus.core.errors import InputError
from consensus.core.limits import MOST_DIGITS
from consensus.core.notes import figure
from consensus.core.numbers import Number
from consensus.profile import Profile


def listed_spans(profile: Profile) -> Iterator[tuple[Number, slice]]:
    """Each ballot's weight and the span of its entries, never in the order cast."""
    starts, counts = profile.ballots.starts.tolist(), profile.counts.tolist()
    for ballot in profile.ballots.listing(profile.counts):
        yield profile.votes(counts[ballot]), slice(starts[ballot], starts[ballot + 1])


def ballot_texts(
    profile: Profile,
    labels: Sequence[str],
    *,
    below: str,
    level: str = "",
    around_ties: Sequence[str] = ("", ""),
) -> Iterator[tuple[Number, str]]:
    """Each ballot's weight, and its candidates' labels with signs between them. Approvals are one tie."""
    ballots, (left, right) = profile.ballots, around_ties
    closes = ballots.closes_tier
    if profile.kind == "approval":
        closes = np.diff(ballots.owners, append=ballots.size) > 0
    forms = [("", level), ("", right + below), (left, level), ("", below)]  # inside, last, first and alone
    texts = np.array([[f"{before}{label}{after}" for label in labels] for before, after in forms], object)
    entries = texts[2 * np.roll(closes, 1).astype(np.uint8) + closes, ballots.entries]
    for weight, span in listed_spans(profile):
        yield weight, "".join(entries[span].tolist()).removesuffix(below)


def numbers_from_one(profile: Profile) -> list[str]:
    return list(map(str, range(1, len(profile.candidates) + 1)))


def whole(weight: Number, format_name: str) -> str:
    if weight.denominator != 1:
        problem = f"{format_name} holds only whole weights, and a ballot weighs {figure(weight)}"
        raise InputError(problem, "Write a .csv file, which keeps any weight.")
    return str(weight)


def exact(weight: Number) -> str:
    """A weight as a decimal, or as a fraction if no decimal equals it.

    >>> from fractions import Fraction
    >>> exact(Fraction(2501, 2)), exact(Fraction(1, 3))
    ('1250.5', '1/3')
    """
    if weight.denominator == 1 or 10**MOST_DIGITS % weight.denominator:
        return str(weight)
    return figure(weight, MOST_DIGITS).replace(",", "")
