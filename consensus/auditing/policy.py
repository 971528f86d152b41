"""The best random mixture of cut-offs for each group, under one kind of parity (Hardt, Price and Srebro).

Mixing cut-offs reaches every point under a group's ROC curve's concave hull, down to the diagonal. So one
linear program over the hulls' corners gives the best policy.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from consensus.auditing.spread import Spread
from consensus.core.deadline import Deadline
from consensus.core.numbers import Floats, Ints
from consensus.request.audit import Equalise
from consensus.results.counts import quotients

EQUALISED: dict[Equalise, tuple[str, ...]] = {
    "none": (),
    "selection": ("selection_rate",),
    "tpr": ("tpr",),
    "odds": ("tpr", "false_positive_rate"),
}
FEWEST_ERRORS = (1.0, -1.0)  # as a utility, this is greatest where the wrong decisions are fewest

_SCALE = 1e6  # of the objective, which lifts the next figure above the solver's tolerance
_RELUCTANCE = 1e-9  # of equally good policies, this picks one that selects the fewest
_AT_A_TIME = 64  # corners of one stretch of a hull
_NEVER = 1e-10  # a smaller chance is the solver's rounding


class Mixture(NamedTuple):
    """With each chance, select those whose score reaches its threshold. What is left of 1 selects no one."""

    thresholds: Floats  # rising
    chances: Floats

    def chance_at(self, scores: Floats) -> Floats:
        """The chance of being selected, for each score."""
        reached = np.minimum(np.append(0, np.cumsum(self.chances)), 1)
        chances: Floats = reached[np.searchsorted(self.thresholds, scores, side="right")]
        return chances

    def for_new_scores(self, spread: Spread) -> "Mixture":
        """The same on this spread, with each threshold moved halfway down to the next score."""
        below = np.append(-np.inf, spread.scores)[np.searchsorted(spread.scores, self.thresholds)]
        halfway = np.maximum((below + self.thresholds) / 2, np.nextafter(below, np.inf))
        return self._replace(thresholds=halfway)

    def counts(self, spread: Spread) -> tuple[float, float, float, float]:
        """The expected TP, FP, FN and TN."""
        chances = self.chance_at(spread.scores)
        sides = spread.positives, spread.people - spread.positives
        tp, fp, fn, tn = (float((taken * side).sum()) for taken in (chances, 1 - chances) for side in sides)
        return tp, fp, fn, tn


class Corners(NamedTuple):
    """The thresholds at the corners of a hull, falling, and the positives and negatives that each selects."""

    thresholds: Floats
    tp: Floats
    fp: Floats

    @classmethod
    def of(cls, spread: Spread) -> "Corners":
        """The last corner selects everyone. Selecting no one is left out.

        The hull's slopes are the isotonic regression of the outcomes on the scores.
        """
        from scipy.optimize import isotonic_regression

        starts = isotonic_regression(spread.positives / spread.people, weights=spread.people).blocks[:-1]
        sides = spread.positives, spread.people - spread.positives
        tp, fp = (np.cumsum(np.add.reduceat(side, starts)[::-1]) for side in sides)
        return cls(spread.scores[starts[::-1]], tp, fp)

    def only(self, positions: Ints) -> "Corners":
        return Corners(*(column[positions] for column in self))


def best_mixtures(
    spreads: Mapping[str, Spread], equalise: Equalise, utility: tuple[float, float] | None = None
) -> dict[str, Mixture]:
    """By group. One that has no positives has no TPR, and is left out of that equality; so for the FPR.

    Where the outcomes are chances, every score may be a corner. So the program starts from a few, and zooms
    in on those that it uses. A hull is concave, so a corner that beats its own neighbours beats all.
    """
    hulls = {group: Corners.of(spread) for group, spread in spreads.items()}
    tried = {group: _spaced(0, len(hull.thresholds) - 1) for group, hull in hulls.items()}
    while True:
        held = {group: hull.only(tried[group]) for group, hull in hulls.items()}
        chances = _solved(held, equalise, utility or FEWEST_ERRORS)
        used = {group: np.flatnonzero(own > _NEVER)[::-1] for group, own in chances.items()}
        closer = {group: _zoomed(tried[group], used[group]) for group in hulls}
        if all(len(closer[group]) == len(tried[group]) for group in hulls):
            return {
                group: Mixture(held[group].thresholds[corners], chances[group][corners])
                for group, corners in used.items()
            }
        tried = closer


def _solved(
    hulls: Mapping[str, Corners], equalise: Equalise, utility: tuple[float, float]
) -> dict[str, Floats]:
    """The best chance for each corner."""
    import pulp

    from consensus.core.solver import optimise

    gain, loss = utility
    scale = _SCALE / sum(hull.tp[-1] * gain - hull.fp[-1] * loss for hull in hulls.values())
    problem = pulp.LpProblem(sense=pulp.LpMaximize)
    common = {rate: problem.add_variable(rate) for rate in EQUALISED[equalise]}
    variables, objective = {}, list[tuple[object, float]]()
    for number, (group, (thresholds, tp, fp)) in enumerate(hulls.items()):
        shares = [problem.add_variable(f"x{number}_{corner}", 0) for corner in range(len(thresholds))]
        variables[group] = shares
        worths = scale * (gain * (1 - _RELUCTANCE) * tp + loss * fp)
        objective += zip(shares, worths.tolist(), strict=True)
        problem += pulp.lpSum(shares) <= 1
        rates = quotients(tp, fp, tp[-1] - tp, fp[-1] - fp)
        for rate, level in common.items():
            part, whole = rates[rate]
            if whole[-1] > 0:
                problem += pulp.LpAffineExpression(zip(shares, (part / whole).tolist(), strict=True)) == level
    problem += pulp.LpAffineExpression(objective)
    solution = optimise(problem, Deadline(None))
    assert solution is not None  # selecting no one meets every parity

    chances = {}
    for group, shares in variables.items():
        own = np.maximum(0, [solution.values[share.name] for share in shares])
        chances[group] = own / max(1, own.sum())
    return chances


def _spaced(first: int, last: int) -> Ints:
    """Some positions from the first to the last, with the two that are next to those."""
    evenly = np.rint(np.linspace(first, last, _AT_A_TIME)).astype(np.int64)
    return np.unique(np.clip([*evenly, first + 1, last - 1], first, last))


def _zoomed(tried: Ints, used: Ints) -> Ints:
    """With more corners on each side of those that are `used`, which are positions among the `tried`."""
    stretches = (each for position in used.tolist() for each in (position - 1, position))
    more = [_spaced(*tried[each : each + 2]) for each in stretches if 0 <= each < len(tried) - 1]
    return np.unique(np.concatenate([tried, *more]))
