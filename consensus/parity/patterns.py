"""Whether any ranking meets the limits, and the least limit that one can. Only the cells' sizes matter."""

import itertools
import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.core.progress import Progress, report
from consensus.groups.cells import Family, Protected
from consensus.parity.annealing import FORCE, Annealer
from consensus.parity.offsets import shifted
from consensus.parity.windows import Parity, Windows
from consensus.request.parity import ParityLimits

_SWEEPS = (20, 60, 200)
_MOST_VARIABLES = 20_000  # of the integer program, which is hopeless well before that


class Least(NamedTuple):
    """An order that meets `limit`, and a proof that none meets less than `bound`."""

    limit: Fraction
    bound: Fraction
    order: Ints


def fair_order(parity: Parity, deadline: Deadline) -> Ints | None:
    """Any fair order, or None if it is proven that there is none."""
    if not all(parity.windows):
        return None
    if not parity.windows:
        return np.arange(len(parity.groups))
    if parity.holds(balanced := _mirrored(parity.cells)):
        return balanced
    annealer = Annealer(parity, None, keep_cells=False, cost_weight=0)
    starts = itertools.cycle([balanced, shifted(parity, deadline)])
    small = len(balanced) * len(parity.cells.names) <= _MOST_VARIABLES
    for sweeps in _SWEEPS if small else itertools.cycle(_SWEEPS):
        for order in annealer.run(next(starts), sweeps, FORCE):
            if order is not None:
                return order
            report(Progress("Looking for a fair ranking"))
            if deadline.passed and annealer.steps > 10**7:
                remedy = f"Raise {option('time_limit')} or {option('parity')}."
                raise OutOfTimeError(f"time ran out before a fair ranking was found. {remedy}")
    return _by_integer_program(parity, deadline)


def least_limit(protected: Protected, limits: ParityLimits, deadline: Deadline) -> Least | None:
    """The least general limit, given the attributes' own; None if those alone cannot be met."""
    families = [f for f in protected.families if f.attribute not in limits.own and f.can_differ]
    bound = max(map(least_window, families), default=Fraction(0))
    identity = np.arange(len(protected.cells.labels))

    def within(limit: Fraction, deadline: Deadline) -> Least | None:
        order = fair_order(Parity.of(protected, limits._replace(general=limit), identity), deadline)
        return (
            None
            if order is None
            else Least(max((f.spread(order) for f in families), default=bound), bound, order)
        )

    best = within(Fraction(1), deadline)
    refuted = None
    target = bound
    while best and best.limit > bound:
        just_under = best.limit - _resolution(families)
        try:
            better = within(min(target, just_under), deadline.share(1 / 3))
        except OutOfTimeError:
            if target >= just_under or deadline.passed:
                break
            better = None
        else:
            if better is None and target >= just_under:
                return best._replace(bound=best.limit)
        best = better or best
        refuted = refuted if better else target
        # Halve the interval while it is wide; then ask for any improvement at all, which ends in a proof.
        wide = refuted is not None and best.limit - refuted > best.limit / 8
        target = (best.limit + refuted) / 2 if wide and refuted is not None else best.limit
    return best


def least_window(family: Family) -> Fraction:
    """The least limit for which the family has any window: a bound on its spread."""
    singles = int((family.sizes[family.bound] == 1).sum())
    too_low = Fraction(max(0, singles - 1), len(family.labels) - 1)
    enough = Fraction(1)
    if Windows(family, too_low):
        return too_low
    while Windows(family, enough - _resolution([family])):
        windows = Windows(family, middle := (too_low + enough) / 2)
        if not windows:
            too_low = middle
        elif windows.step:  # on a grid, only the refusals are exact
            enough = middle
            if enough - too_low < enough / 1000:
                return too_low
        else:
            least = windows.least[:, family.bound]
            most = windows.most[:, family.bound]
            pairs = family.pairs[family.bound].tolist()
            narrowest = ((most / pairs).max(axis=1) - windows.lows).argmin()
            lowest = min(map(Fraction, least[narrowest].tolist(), pairs))
            enough = max(map(Fraction, most[narrowest].tolist(), pairs)) - lowest
    return enough


def _mirrored(cells: Family) -> Ints:
    """A nearly even order. Two of a cell at equal distances from the middle win exactly half their pairs.

    A cell of odd size has one left over, and the smaller the cell, the nearer the middle that one goes.
    """
    by_cell = np.argsort(cells.labels, kind="stable")
    left_over = by_cell[np.cumsum(cells.sizes)[cells.sizes % 2 == 1] - 1]
    paired = by_cell[~np.isin(by_cell, left_over)]
    outward = left_over[np.argsort(cells.sizes[cells.labels[left_over]], kind="stable")]
    order: Ints = np.r_[paired[::2], outward[1::2][::-1], outward[::2], paired[1::2][::-1]]
    return order


def _resolution(families: list[Family]) -> Fraction:
    """Less than the difference between any two spreads."""
    return Fraction(1, 2 * max(int(family.pairs.max()) for family in families) ** 4)


def _by_integer_program(parity: Parity, deadline: Deadline) -> Ints | None:
    """Give each position a cell. Any two groups' wins are limited by a row in whole numbers."""
    import pulp

    from consensus.core.solver import satisfy

    problem = pulp.LpProblem("parity")
    sizes = parity.cells.sizes.tolist()
    size = sum(sizes)
    cells = range(len(sizes))
    holds = [
        [problem.add_variable(f"x{cell}_{place}", 0, 1, "Integer") for place in range(size)] for cell in cells
    ]
    below = [problem.add_variable(f"below{cell}", 0, size * size, "Integer") for cell in cells]
    for place in range(size):
        problem += pulp.lpSum(holds[cell][place] for cell in cells) == 1
    for cell in cells:
        problem += pulp.lpSum(holds[cell]) == sizes[cell]
        problem += pulp.lpDot(holds[cell], range(size - 1, -1, -1)) == below[cell]
    for windows in parity.windows:
        family = windows.family
        pairs = windows.family.pairs.tolist()
        wins = [
            pulp.lpSum(below[cell] for cell in np.unique(parity.cells.labels[family.labels == group]))
            - math.comb(members, 2)
            for group, members in enumerate(family.sizes.tolist())
        ]
        for group, own in enumerate(wins):
            problem += own >= int(windows.least[:, group].min())
            problem += own <= int(windows.outer[:, group].max())
        for a, b in itertools.permutations(np.flatnonzero(family.bound).tolist(), 2):
            common = math.gcd(pairs[a], pairs[b])
            most = math.floor(windows.limit * pairs[a] * pairs[b] / common)
            problem += wins[a] * (pairs[b] // common) - wins[b] * (pairs[a] // common) <= most

    if (values := satisfy(problem, deadline)) is None:
        return None
    pattern = np.argmax([[values[variable.name] for variable in row] for row in holds], axis=0)
    order = parity.filling(pattern)
    if not parity.holds(order):
        raise OutOfTimeError(
            f"the limit is too close to the least possible one to decide. Raise {option('parity')} a little."
        )
    return order
