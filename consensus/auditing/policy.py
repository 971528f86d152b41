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
        """The last corner selects everyone. Selecting no one is left out."""
        tp = np.append(0, np.cumsum(spread.positives[::-1]))
        fp = np.append(0, np.cumsum((spread.people - spread.positives)[::-1]))
        corners = _upper_hull(tp + fp, tp)[1:]
        return cls(spread.scores[-corners], tp[corners], fp[corners])


def best_mixtures(
    spreads: Mapping[str, Spread], equalise: Equalise, utility: tuple[float, float] | None = None
) -> dict[str, Mixture]:
    """By group. One that has no positives has no TPR, and is left out of that equality; so for the FPR."""
    import pulp

    from consensus.core.solver import optimise

    gain, loss = utility or FEWEST_ERRORS
    hulls = {group: Corners.of(spread) for group, spread in spreads.items()}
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

    mixtures = {}
    for group, shares in variables.items():
        chances = np.array([solution.values[share.name] for share in shares])
        used = np.flatnonzero(chances > _NEVER)[::-1]
        mixtures[group] = Mixture(hulls[group].thresholds[used], chances[used] / max(1, chances[used].sum()))
    return mixtures


def _upper_hull(across: Floats, up: Floats) -> Ints:
    """The positions of the corners, among points that go from left to right.

    Each pass drops every point that is not above its neighbours' chord, which on real scores is about half.
    Once a pass drops few, Andrew's monotone chain finishes in one more.
    """

    def sags(left: Ints | int, middle: Ints | int, right: Ints | int) -> Ints:
        run, rise = across[right] - across[left], up[right] - up[left]
        return np.asarray((up[middle] - up[left]) * run <= (across[middle] - across[left]) * rise)

    points, dropped = np.arange(len(across)), len(across)
    while 8 * dropped > len(points):
        sagging = sags(points[:-2], points[1:-1], points[2:])
        dropped = int(np.count_nonzero(sagging))
        points = points[np.concatenate([[True], ~sagging, [True]])]
    hull: list[int] = []
    for point in points.tolist():
        while len(hull) > 1 and sags(hull[-2], hull[-1], point):
            hull.pop()
        hull.append(point)
    return np.array(hull)
