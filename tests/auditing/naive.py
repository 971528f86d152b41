"""The audit's definitions, person by person and with no care for speed."""

import itertools
import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize_scalar


class Person(NamedTuple):
    sex: str
    region: str
    selected: int
    outcome: int
    score: float
    weight: int = 1


def crowds(blanks=("",), most=25):
    person = st.builds(
        Person,
        st.sampled_from(["F", "M", *blanks]),
        st.sampled_from(["north", "south", "west", *blanks]),
        st.integers(0, 1),
        st.integers(0, 1),
        st.sampled_from([0.1, 0.3, 0.45, 0.7, 0.9]),
        st.integers(1, 4),
    )
    return st.lists(person, min_size=1, max_size=most)


def columns(people):
    return dict(zip(Person._fields, map(list, zip(*people, strict=True)), strict=True))


def copies(people):
    return [person._replace(weight=1) for person in people for _ in range(person.weight)]


def from_counts(**groups):
    """Weighted rows from each group's TP, FP, FN and TN."""
    kinds = [(1, 1), (1, 0), (0, 1), (0, 0)]
    return [
        Person(name, "north", *kind, 0.5, count)
        for name, counts in groups.items()
        for kind, count in zip(kinds, counts, strict=True)
    ]


def grouped(people, attributes):
    groups = {}
    for person in people:
        if all(values := [getattr(person, attribute) for attribute in attributes]):
            groups.setdefault(" & ".join(values), []).append(person)
    return groups


def share(people, test):
    return Fraction(sum(map(bool, map(test, people))), len(people)) if people else None


def rates(people):
    def among(field, value):
        return [person for person in people if getattr(person, field) == value]

    missed, wrong = (sum((p.selected, p.outcome) == kind for p in people) for kind in [(0, 1), (1, 0)])
    return {
        "selection_rate": share(people, lambda p: p.selected),
        "base_rate": share(people, lambda p: p.outcome),
        "tpr": share(among("outcome", 1), lambda p: p.selected),
        "false_positive_rate": share(among("outcome", 0), lambda p: p.selected),
        "ppv": share(among("selected", 1), lambda p: p.outcome),
        "npv": share(among("selected", 0), lambda p: not p.outcome),
        "accuracy": share(people, lambda p: p.selected == p.outcome),
        "treatment": Fraction(missed, wrong) if wrong else None,
    }


def tenths(people):
    return np.sort(np.repeat([person.score for person in people], 10)).reshape(10, -1).mean(axis=1)


def scan_score(people, subgroup, sign, penalty):
    inside = [p for p in people if all(getattr(p, name) in values for name, values in subgroup.items())]
    chances, observed = np.array([p.score for p in inside]), sum(p.outcome for p in inside)

    def loss(log_q):
        return np.log(1 - chances + math.exp(log_q) * chances).sum() - observed * log_q

    least = minimize_scalar(loss, bounds=sorted((0, 40 * sign)), options={"xatol": 1e-9}).fun
    return -min(least, 0) - penalty * sum(map(len, subgroup.values()))


def subgroups(people, attributes):
    choices = []
    for name in attributes:
        values = sorted({getattr(person, name) for person in people})
        sets = (kept for size in range(1, len(values)) for kept in itertools.combinations(values, size))
        choices.append([{}, *({name: kept} for kept in sets)])
    return [dict(itertools.chain(*map(dict.items, parts))) for parts in itertools.product(*choices)]


def best_utility(groups, equalised, gain, loss):
    """Over mixtures of every cut-off, and not only those on a hull."""
    rules = [(name, cut) for name, people in groups.items() for cut in {p.score for p in people}]
    worths, limits, equalities = [], [], []
    for name, cut in rules:
        worths.append(sum(gain if p.outcome else loss for p in groups[name] if p.score >= cut))
    for name, people in groups.items():
        limits.append([float(name == own) for own, _ in rules] + [0] * len(equalised))
        for number, rate in enumerate(equalised):
            if rates(people)[rate] is not None:
                row = [
                    rates([p._replace(selected=int(p.score >= cut)) for p in people])[rate] * (name == own)
                    for own, cut in rules
                ]
                equalities.append([*map(float, row), *-np.eye(len(equalised))[number]])
    equal = {"A_eq": equalities, "b_eq": [0] * len(equalities)} if equalities else {}
    found = linprog([-worth for worth in worths] + [0] * len(equalised), limits, [1] * len(limits), **equal)
    return -found.fun / sum(map(len, groups.values()))
