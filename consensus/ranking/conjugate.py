"""Conjugate gradients (after Hestenes and Stiefel). Importing scipy's would take longer than most fits."""

from collections.abc import Callable

import numpy as np

from consensus.core.numbers import Floats


def solved(times: Callable[[Floats], Floats], diagonal: Floats, target: Floats, accuracy: float) -> Floats:
    """The x for which `times(x)` is `target`, until the residual is that share of what it was.

    `times` multiplies by a symmetric, positive definite matrix. Its `diagonal` is the preconditioner.
    """
    unit = float(np.abs(target).max(initial=0))
    solution = np.zeros(len(target))
    if not unit:
        return solution
    residual = target / unit  # so that no square overflows or vanishes
    direction = residual / diagonal
    error = (residual * direction).sum()
    enough = error * accuracy**2
    for _ in range(100 + 10 * len(target)):
        if error <= enough:
            break
        image = times(direction)
        step = error / (direction * image).sum()
        solution += step * direction
        residual -= step * image
        scaled = residual / diagonal
        previous, error = error, (residual * scaled).sum()
        direction = scaled + error / previous * direction
    return solution * unit
