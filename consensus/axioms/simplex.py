"""The simplex method in whole numbers, for programs that are tiny or that floats cannot settle."""

from fractions import Fraction

import numpy as np

from consensus.axioms.audit import Watch
from consensus.core.numbers import Ints


def maximise_first(rows: Ints, limits: list[int], watch: Watch) -> tuple[list[Fraction], list[Fraction]]:
    """The x ≥ 0 with rows @ x ≤ limits whose first item is largest, and the rows' prices.

    The limits must not be negative, and must bound that item. Bland's rule keeps it from cycling.
    """
    height, width = rows.shape
    table = np.zeros((height + 1, width + 1), object)  # over the denominator `divisor`
    table[:height, :width], table[:height, width], table[height, 0] = rows, limits, -1
    outside, inside, divisor = list(range(width)), list(range(width, width + height)), 1
    while improving := np.flatnonzero(table[height, :width] < 0).tolist():
        watch.spend(table.size // 10)
        column = min(improving, key=outside.__getitem__)
        limiting = enumerate(
            zip(table[:height, width].tolist(), table[:height, column].tolist(), strict=True)
        )
        *_, row = min(
            (Fraction(limit, factor), inside[row], row) for row, (limit, factor) in limiting if factor > 0
        )
        pivot, old_row, old_column = table[row, column], table[row].copy(), table[:, column].copy()
        table = (table * pivot - np.outer(old_column, old_row)) // divisor
        table[row], table[:, column] = old_row, -old_column
        table[row, column], divisor = divisor, pivot
        outside[column], inside[row] = inside[row], outside[column]
    values, prices = (
        dict(zip(inside, table[:, width], strict=False)),
        dict(zip(outside, table[height], strict=False)),
    )
    return (
        [Fraction(values.get(variable, 0), divisor) for variable in range(width)],
        [Fraction(prices.get(width + row, 0), divisor) for row in range(height)],
    )
