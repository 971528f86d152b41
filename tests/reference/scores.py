"""The rules for scores, straight from their definitions. A sheet is a dict of scores for each judge."""

import itertools
import statistics

import numpy as np


def names_in(sheet):
    return sorted({name for scores in sheet for name in scores})


def games(sheet):
    """(one, other, the first's share of the win)."""
    return [
        (a, b, (x > y) + (x == y) / 2)
        for scores in sheet
        for (a, x), (b, y) in itertools.combinations(scores.items(), 2)
    ]


def bradley_terry(names, played):
    """Zermelo's iteration, with one draw each against an opponent whose odds are 1."""
    count, wins = np.zeros((len(names), len(names))), np.full(len(names), 0.5)
    for one, other, share in played:
        a, b = names.index(one), names.index(other)
        count[[a, b], [b, a]] += 1
        wins[[a, b]] += share, 1 - share
    odds, before = np.ones(len(names)), 0
    while np.abs(before / odds - 1).max() > 1e-11:
        before, odds = odds, wins / ((count / np.add.outer(odds, odds)).sum(axis=1) + 1 / (odds + 1))
    return dict(zip(names, np.log(odds), strict=True))


def additive_design(sheet):
    """The scores, and a row for each that marks its candidate and then its judge."""
    names = names_in(sheet)
    rows = [
        [name == other for other in names] + [judge == other for other in range(len(sheet))]
        for judge, scores in enumerate(sheet)
        for name in scores
    ]
    return np.array(rows, float), np.array([score for scores in sheet for score in scores.values()], float)


def normal_equations(sheet):
    design = additive_design(sheet)[0]
    return design.T @ design + np.diag([0] * len(names_in(sheet)) + [1] * len(sheet))


def _standardised(scores):
    mean, deviation = statistics.mean(scores), statistics.pstdev(scores)
    return [(score - mean) / deviation if deviation else 0 for score in scores]


def _stretched(scores):
    low, high = min(scores), max(scores)
    return [(score - low) / (high - low) if high > low else 1 for score in scores]


_RESCALED_AND_COMBINED = {
    "mean": (list, statistics.mean),
    "median": (list, statistics.median),
    "z-mean": (_standardised, statistics.mean),
    "combsum": (_stretched, sum),
    "combmnz": (_stretched, lambda values: sum(values) * len(values)),
}
RULES = [*_RESCALED_AND_COMBINED, "adjusted-mean", "bradley-terry"]


def scores_by(rule, sheet):
    names = names_in(sheet)
    if rule == "bradley-terry":
        return bradley_terry(names, games(sheet))
    if rule == "adjusted-mean":
        design, scores = additive_design(sheet)
        return dict(zip(names, np.linalg.solve(normal_equations(sheet), design.T @ scores), strict=False))
    rescaled, combined = _RESCALED_AND_COMBINED[rule]
    received = {name: [] for name in names}
    for scores in filter(None, sheet):
        for name, value in zip(scores, rescaled(list(scores.values())), strict=True):
            received[name].append(value)
    return {name: combined(values) for name, values in received.items()}
