"""A nearly fair order: move each group up or down as a whole, by an offset fitted in dual steps."""

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.numbers import Ints
from consensus.parity.windows import Parity

_STEPS = 60
_COARSE_STEPS = 40
_FREE_MOVES = 1_000_000  # of candidates, which take too little time to be worth cutting short


def shifted(parity: Parity, deadline: Deadline) -> Ints:
    """Starts from the order of the candidates' numbers, and keeps that order inside each cell."""
    size = len(parity.groups)
    pairs = parity.pairs
    cells = parity.cells.labels
    groups_of_cell = parity.groups[np.unique(cells, return_index=True)[1]]
    order = np.arange(size)
    offsets = np.zeros(len(pairs))
    for step in range(_STEPS):
        step_size = (1.5 if step < _COARSE_STEPS else 0.5) / len(parity.windows)
        wanted = parity.wins(order) + pairs * offsets / step_size
        offsets = step_size * (wanted - parity.hull.nearest(wanted, 1 / pairs)[0]) / pairs
        keys = order / size + offsets[groups_of_cell].sum(axis=1)[cells[order]]
        order = order[np.argsort(keys, kind="stable")]  # quick, since it is nearly sorted
        if step * size > _FREE_MOVES and deadline.passed:
            break
    return order
