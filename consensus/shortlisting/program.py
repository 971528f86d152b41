"""The program for quotas that overlap: how many of each kind are in each prefix.

A kind's total score is concave in its count. The program has it exactly near a centre and overstates it
further off, so it stays small and its optimum is a bound. An optimum that stays near is the true one.
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pulp

from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.core.solver import optimise
from consensus.shortlisting.contenders import Contenders, Region

_RANGE = 1e6  # of the scores as the solver sees them, which makes its tolerances negligible


class Optimum(NamedTuple):
    """`prices` are what a linear program's rows charge for one more of each count."""

    counts: Floats
    bound: float
    prices: Floats


class _Move(NamedTuple):
    """A block of candidates who join a count, or with `sign` -1 leave it."""

    variable: Any
    cell: tuple[int, int]
    sign: int
    gain: float


def solve(
    contenders: Contenders, region: Region, deadline: Deadline, *, whole: bool, another: bool = False
) -> Optimum | None:
    """None if no counts in the region are lawful. With `another`, its centre is ruled out."""
    problem = pulp.LpProblem("shortlist", pulp.LpMaximize)
    centre = region.centre.clip(region.low, region.high)
    counts, moves = centre.astype(object), list[_Move]()
    for level, kind in np.argwhere(region.low < region.high).tolist():
        _check_time(deadline)
        own = list(_moves(problem, contenders, region, (level, kind), int(centre[level, kind]), whole))
        counts[level, kind] += pulp.lpSum(move.sign * move.variable for move in own)
        moves += own
    margins = []
    joining = [pulp.lpSum(move.variable for move in moves if move.sign > 0) - 1] if another else []
    for margin in itertools.chain(_margins(contenders, counts), joining):
        _check_time(deadline)
        if len(margin):
            margins.append(margin)
            problem += margin >= 0
        elif margin.constant < 0:
            return None
    found, prices, bound = centre.astype(float), np.zeros(centre.shape), contenders.value_of(centre)
    if not moves:
        return Optimum(found, bound, prices)

    stretch = _RANGE / (float(np.ptp(contenders.points)) or 1)
    problem += pulp.lpSum(stretch * move.gain * move.variable for move in moves)
    if (solution := optimise(problem, deadline)) is None:
        return None
    charges = Counter[str]()
    for margin, price in [] if whole else zip(margins, solution.prices, strict=True):
        charges.update({variable.name: price * factor for variable, factor in margin.items() if price})
    for variable, cell, sign, _ in moves:
        found[cell] += sign * solution.values[variable.name]
        prices[cell] = sign * charges[variable.name] / stretch
    if whole and solution.proven and not another and np.abs(found - centre).max() < region.radius + 0.5:
        return Optimum(np.rint(found), contenders.value_of(np.rint(found).astype(np.int64)), prices)
    return Optimum(found, bound + solution.bound / stretch, prices)


def _moves(
    problem: Any, contenders: Contenders, region: Region, cell: tuple[int, int], held: int, whole: bool
) -> Iterator[_Move]:
    level, kind = cell
    scores, weight = contenders.scores[kind], float(contenders.weights[level])
    for sign, further in [(1, scores[held : region.high[cell]]), (-1, scores[region.low[cell] : held][::-1])]:
        for block, (size, score) in enumerate(_blocks(further, region.radius)):
            name = f"{'in' if sign > 0 else 'out'}_{level}_{kind}_{block}"
            variable = problem.add_variable(name, 0, size, "Integer" if whole else "Continuous")
            yield _Move(variable, cell, sign, sign * weight * score)


def _blocks(scores: Floats, radius: int) -> Iterator[tuple[int, float]]:
    """Sizes, each with the score of its nearest member: one by one up to `radius`, and then ever more."""
    first = 0
    while first < len(scores):
        size = min(1 if first < radius else 2 * first, len(scores) - first)
        yield size, float(scores[first])
        first += size


def _margins(contenders: Contenders, counts: Ints) -> Iterator[Any]:
    """What must not be negative."""
    for length, row in zip(contenders.lengths.tolist(), counts, strict=True):
        yield from (pulp.lpSum(row) - length, length - pulp.lpSum(row))
    for shorter, longer in itertools.pairwise(counts):
        yield from (_sum([(after, 1), (before, -1)]) for before, after in zip(shorter, longer, strict=True))
    for each in contenders.bounds:
        rows = counts[np.searchsorted(contenders.lengths, each.lengths)]
        for weights in each.weights(contenders.examples).T.tolist():
            for row, least, most in zip(rows, each.least.tolist(), each.ceiling.tolist(), strict=True):
                held = _sum(zip(row, weights, strict=True))
                yield from [held - least] if least else []
                yield from [] if each.most is None else [most - held]


def _sum(terms: Iterable[tuple[Any, float]]) -> Any:
    return pulp.lpSum(factor * term for term, factor in terms if factor)


def _check_time(deadline: Deadline) -> None:
    if deadline.passed:
        raise OutOfTimeError(
            f"time ran out before the quotas were met or proven impossible. Raise {option('time_limit')}."
        )
