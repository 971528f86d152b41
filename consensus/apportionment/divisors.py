"""Divisors that prove a biproportional table, and that are short enough to check on a pocket calculator.

The table confines the ratio of every two parties' divisors. Once those limits are closed under chaining
(Floyd and Warshall), any choice within them can be completed. So each divisor in turn is the shortest decimal
that fits. It is strictly inside its range, so that no quotient ends in ½, unless there is a tie.
"""

import itertools
import math
from collections.abc import Iterable
from fractions import Fraction

from consensus.apportionment.scaling import Rows


def short_divisors(votes: Rows, seats: Rows, unit: int) -> tuple[list[Fraction], list[Fraction]]:
    """For each district, and for each party. One vote is `unit` of the whole numbers in `votes`."""
    most = _greatest_ratios(votes, seats)
    by_party: list[Fraction] = []
    for party in range(len(votes[0])):
        lows = [
            divisor / most[other, party] for other, divisor in enumerate(by_party) if (other, party) in most
        ]
        highs = [
            divisor * most[party, other] for other, divisor in enumerate(by_party) if (party, other) in most
        ]
        by_party.append(_shortest(lows, highs))
    by_district = []
    for row, held in zip(votes, seats, strict=True):
        cells = [
            (2 * cell / (divisor * unit), own) for cell, divisor, own in zip(row, by_party, held, strict=True)
        ]
        lows = [twice / (2 * own + 1) for twice, own in cells]
        highs = [twice / (2 * own - 1) for twice, own in cells if own]
        by_district.append(_shortest(lows, highs))
    return by_district, by_party


def _greatest_ratios(votes: Rows, seats: Rows) -> dict[tuple[int, int], Fraction]:
    """The most that one party's divisor may be as a multiple of another's, where there is a limit."""
    parties = range(len(votes[0]))
    limits: dict[tuple[int, int], tuple[int, int]] = {}

    def confine(pair: tuple[int, int], numerator: int, denominator: int) -> None:
        if pair not in limits or numerator * limits[pair][1] < denominator * limits[pair][0]:
            common = math.gcd(numerator, denominator)
            limits[pair] = numerator // common, denominator // common

    for row, held in zip(votes, seats, strict=True):
        for p, q in itertools.permutations(parties, 2):
            if held[p] and row[q]:  # or else q would take p's last seat here
                confine((p, q), row[p] * (2 * held[q] + 1), row[q] * (2 * held[p] - 1))
    for via in parties:
        for p, q in itertools.permutations(parties, 2):
            if (p, via) in limits and (via, q) in limits:
                first, second = limits[p, via], limits[via, q]
                confine((p, q), first[0] * second[0], first[1] * second[1])
    return {pair: Fraction(*limit) for pair, limit in limits.items()}


def _shortest(lows: Iterable[Fraction], highs: Iterable[Fraction]) -> Fraction:
    """A number with few digits that is above all the `lows` and below all the `highs`, if they leave room.

    >>> str(_shortest([Fraction(7312)], [Fraction(7458)])), str(_shortest([Fraction(1, 2)], []))
    ('7400', '1')
    """
    low = max(lows, default=Fraction(0))
    high = min(highs, default=2 * low + 2)
    if low == high:
        return low
    if low < 1 < high:
        return Fraction(1)
    step = Fraction(10 ** len(str(math.floor(high))))
    while not low < (near := round((low + high) / 2 / step) * step) < high:
        step /= 10
    return near
