"""Apportionment seat by seat, and lotteries over every panel and against every objection."""

import math
from fractions import Fraction
from itertools import chain, combinations, product

import numpy as np
from scipy.optimize import linprog

HALF = Fraction(1, 2)
SQUARED = {
    "dhondt": lambda s: Fraction(s + 1) ** 2,
    "sainte-lague": lambda s: (s + HALF) ** 2,
    "sainte-lague:0.6": lambda s: (s + HALF if s else Fraction(3, 5)) ** 2,
    "huntington-hill": lambda s: Fraction(s * (s + 1)),
    "adams": lambda s: Fraction(s * s),
    "dean": lambda s: (s * (s + 1) / (s + HALF)) ** 2,
}
RULES = [*SQUARED, "hamilton"]


def apportion(rule, votes, seats, hurdle=0, bounds=None, order=None):
    """None if the seats cannot be given. Of equal claims, the first in `order` wins."""
    bounds = bounds or [(0, seats)] * len(votes)
    running = [p for p in order or range(len(votes)) if votes[p] and votes[p] >= hurdle * sum(votes)]
    held = [bounds[p][0] if p in running else 0 for p in range(len(votes))]

    def claim(p):
        if rule == "hamilton":
            return Fraction(seats * votes[p], sum(votes[q] for q in running)) - held[p]
        divisor = SQUARED[rule](held[p])
        return (False, votes[p] ** 2 / divisor) if divisor else (True, votes[p])

    while sum(held) < seats and (room := [p for p in running if held[p] < bounds[p][1]]):
        held[max(room, key=claim)] += 1
    return held if sum(held) == seats else None


def best_tables(votes, sizes, totals):
    """Every table of least cost that has these sums."""
    rows = [
        [row for row in product(*(range(size + 1 if v else 1) for v in line)) if sum(row) == size]
        for line, size in zip(votes, sizes, strict=True)
    ]
    costs = {
        table: math.prod(
            (t + HALF) / v
            for v, seats in zip(chain(*votes), chain(*table), strict=True)
            for t in range(seats)
        )
        for table in product(*rows)
        if list(map(sum, zip(*table, strict=True))) == totals
    }
    return [table for table, cost in costs.items() if cost == min(costs.values())]


def leximin(size, panels):
    """Each person's chance, by a program over all the panels for each level, and one more for each person."""
    seated = np.array([[person in panel for panel in panels] for person in range(size)], float)
    floors, free = np.zeros(size), list(range(size))

    def highest(gains, rises):
        total = [[1] * len(panels) + [0]]
        return -linprog(-gains, np.c_[-seated, rises], 1e-10 - floors, total, [1]).fun

    while free:
        rises = np.isin(range(size), free)
        floors[free] += highest(np.r_[np.zeros(len(panels)), 1], rises)
        free = [p for p in free if highest(np.r_[seated[p], 0], rises) > floors[p] + 1e-7]
    return floors.tolist()


def blocking_ratio(names, seats, voters, lottery, largest=None):
    """A voter is (weight, what a set of names is worth to them). The lottery is (committee, chance) pairs."""
    total = sum(weight for weight, _ in voters)
    return max(
        sum(weight * chance for weight, worth in voters for s, chance in lottery if worth(t) > worth(s))
        * Fraction(seats, size)
        / total
        for size in range(1, (largest or seats) + 1)
        for t in combinations(names, size)
    )
