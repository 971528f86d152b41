"""Minimising a smooth objective, with scikit-learn's warning if it has not settled."""

import warnings
from collections.abc import Callable
from typing import Any

from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning

from consensus.core.numbers import Floats


def minimised(
    objective: Callable[[Floats], tuple[float, Floats]], start: Floats, max_iter: int, tolerance: float = 1e-9
) -> tuple[Floats, int]:
    """The least point that L-BFGS finds, and its steps. The objective gives its value and its gradient."""
    options: Any = {"maxiter": max_iter, "ftol": tolerance, "gtol": tolerance}
    found = minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
    if found.nit >= max_iter:
        warnings.warn("The fit had not settled. Raise max_iter.", ConvergenceWarning, stacklevel=3)
    return found.x, max(1, int(found.nit))
