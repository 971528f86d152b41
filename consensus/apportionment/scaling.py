"""Alternating scaling (after Pukelsheim), which soon comes near to a biproportional table."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from consensus.apportionment.house import House, Party
from consensus.apportionment.methods import sainte_lague
from consensus.request.apportionment import ApportionmentSettings

STANDARD_ROUNDING = sainte_lague(ApportionmentSettings())
_FEW = 8  # seats too many or too few, which are transferred sooner than another round is made
_FACTOR_UNIT = 10**9
_MOST_SPREAD = 1e12  # of the first factors, which would grow without end if there were no table

Rows: TypeAlias = Sequence[Sequence[int]]


class _Start(NamedTuple):
    flaw: int
    seats: list[list[int]]
    factors: list[int]


def scaled_in_turn(
    votes: Rows, sizes: Sequence[int], totals: Sequence[int]
) -> tuple[list[list[int]], list[int]]:
    """Each district's seats, by the votes times a factor for each party, and those factors.

    The districts and the parties are given their seats in turn, for as long as that brings the parties nearer
    to their totals.
    """
    columns = list(zip(*votes, strict=True))
    factors = [1] * len(totals)
    best = None
    while True:
        seats, by_district = _scaled(votes, factors, sizes)
        flaw = sum(abs(sum(column) - total) for *column, total in zip(*seats, totals, strict=True))
        if best is not None and flaw >= best.flaw:
            return best.seats, best.factors
        if flaw <= _FEW:
            return seats, factors
        best = _Start(flaw, seats, factors)
        _, factors = _scaled(columns, by_district, totals)


def _scaled(lines: Rows, factors: list[int], sizes: Sequence[int]) -> tuple[list[list[int]], list[int]]:
    """Each line's seats by its votes times the factors, and roughly its own factor that gives those."""
    seats, divisors = [], []
    for line, size in zip(lines, sizes, strict=True):
        weights = [cell * factor for cell, factor in zip(line, factors, strict=True)]
        held = House([Party(weight, 0, size, 0) for weight in weights], size, STANDARD_ROUNDING).held
        low = max(weight / (own + 0.5) for weight, own in zip(weights, held, strict=True))
        high = min(weight / (own - 0.5) for weight, own in zip(weights, held, strict=True) if own)
        seats.append(held)
        divisors.append(low + high)
    return seats, [round(min(max(divisors) / divisor, _MOST_SPREAD) * _FACTOR_UNIT) for divisor in divisors]
