"""The simplex method in whole numbers, for programs that are tiny or that floats cannot settle.

Pivoting without fractions is after Edmonds (1967).
"""

from fractions import Fraction

import numpy as np

from consensus.axioms.audit import Watch
from consensus.core.numbers import Ints


def maximise_first(rows: Ints, limits: list[int], watch: Watch) -> tuple[list[Fraction], list[Fraction]]:
    """The x ≥ 0 with rows @ x ≤ limits whose first item is largest, and the rows' duals.

    The limits must not be negative, and must bound that item. Bland's rule keeps it from cycling.
    """
    height, width = rows.shape
    table = np.zeros((height + 1, width + 1), object)  # over the denominator `divisor`
    table[:height, :width] = rows
    table[:height, width] = limits
    table[height, 0] = -1
    outside = list(range(width))
    inside = list(range(width, width + height))
    divisor = 1
    while improving := np.flatnonzero(table[height, :width] < 0).tolist():
        watch.spend(table.size // 10)
        column = min(improving, key=outside.__getitem__)
        ratios = [
            (Fraction(table[row, width], table[row, column]), inside[row], row)
            for row in range(height)
            if table[row, column] > 0
        ]
        _, _, row = min(ratios)
        pivot = table[row, column]
        old_row = table[row].copy()
        old_column = table[:, column].copy()
        table = (table * pivot - np.outer(old_column, old_row)) // divisor
        table[row] = old_row
        table[:, column] = -old_column
        table[row, column] = divisor
        divisor = pivot
        outside[column], inside[row] = inside[row], outside[column]
    values = dict(zip(inside, table[:, width], strict=False))
    duals = dict(zip(outside, table[height], strict=False))
    return (
        [Fraction(values.get(variable, 0), divisor) for variable in range(width)],
        [Fraction(duals.get(width + row, 0), divisor) for row in range(height)],
    )
