"""Making any ranking fair, at little added disagreement, without changing the order inside a cell."""

from collections.abc import Iterable

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.numbers import Ints
from consensus.parity.annealing import FORCE, POLISH, THOROUGH, Annealer
from consensus.parity.offsets import shifted
from consensus.parity.patterns import fair_order
from consensus.parity.windows import Parity

_BISECTIONS = 10
_SWEEPS_PER_CANDIDATE = 3
_MOST_SWEEPS = 100


def repaired(
    parity: Parity, margins: Ints | None, deadline: Deadline, known: Ints | None = None
) -> Ints | None:
    """A fair order near that of the candidates' numbers, or None if it is proven that there is none.

    Without `margins`, nearness is measured by that order alone. `known` is a fair order, if one is.
    """
    order = np.arange(len(parity.groups))
    if parity.holds(order):
        return order
    if not all(parity.windows):
        return None
    annealer = Annealer(parity, margins, keep_cells=True)
    start = shifted(parity, deadline)
    sweeps = min(_MOST_SWEEPS, _SWEEPS_PER_CANDIDATE * len(order))
    if margins is None:
        found = _first(annealer.run(start, 10, FORCE), deadline)
    else:
        found = _last(annealer.run(start, sweeps, THOROUGH), deadline)
    if found is not None:
        return found
    fair = fair_order(parity, deadline) if known is None else known
    if fair is None:
        return None
    order = _toward(start, parity.filling(parity.cells.labels[fair]), parity)
    if margins is None:
        return order
    found = _last(annealer.run(order, sweeps, POLISH), deadline)
    return order if found is None or _cost(margins, found) > _cost(margins, order) else found


def _toward(wanted: Ints, fair: Ints, parity: Parity) -> Ints:
    """A fair blend of two orders, with as much of `wanted` as bisection finds room for."""
    there = np.argsort(wanted)
    here = np.argsort(fair)
    most = 1.0
    least = 0.0
    for _ in range(_BISECTIONS):
        share = (least + most) / 2
        blend = np.argsort(share * there + (1 - share) * here, kind="stable")
        if parity.holds(blend):
            fair = blend
            least = share
        else:
            most = share
    return fair


def _first(orders: Iterable[Ints | None], deadline: Deadline) -> Ints | None:
    return next((order for order in orders if order is not None or deadline.passed), None)


def _last(orders: Iterable[Ints | None], deadline: Deadline) -> Ints | None:
    best = None
    for order in orders:
        if order is not None:
            best = order
        if deadline.passed:
            break
    return best


def _cost(margins: Ints, order: Ints) -> int:
    return int(np.tril(margins[np.ix_(order, order)]).sum())
