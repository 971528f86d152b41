"""Admission, and then hiring by an employer who knows the group (after Kannan, Roth and Ziani)."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.study.long_run.base import Modelled, check_positive

_ABILITIES = 61  # points, from three deviations below the lowest group's mean to three above the highest's


class Prospects(NamedTuple):
    """One group's. `grade_needed` is None without grades. `hiring_chances` has one for each ability."""

    admitted: float
    admitted_ability: float
    grade_needed: float | None
    hiring_chances: tuple[float, ...]


@dataclass(frozen=True)
class Admission(Modelled):
    abilities: tuple[float, ...]
    groups: Mapping[str, Prospects]

    @property
    def hiring_gaps(self) -> list[float]:
        """For each ability, the highest group's chance of being admitted and hired, less the lowest's."""
        return list(map(float, np.ptp([group.hiring_chances for group in self.groups.values()], axis=0)))

    @property
    def grade_gap(self) -> float | None:
        """The highest grade that a group needs, less the lowest."""
        grades = [group.grade_needed for group in self.groups.values() if group.grade_needed is not None]
        if not grades:
            return None
        return 0.0 if max(grades) == min(grades) else max(grades) - min(grades)

    def rows(self) -> Iterator[dict[str, object]]:
        for name, group in self.groups.items():
            for ability, chance in zip(self.abilities, group.hiring_chances, strict=True):
                yield {"group": name, "ability": ability, "hiring_chance": chance}


def admission(
    groups: Mapping[str, tuple[float, float]],
    *,
    cutoff: float | Mapping[str, float],
    cost: float,
    exam_noise: float = 1.0,
    grade_noise: float | None = 1.0,
    abilities: Sequence[float] | None = None,
) -> Admission:
    """Compare equally able people's chances of being admitted by an exam, and then hired on their grade.

    The employer hires if the expected ability, given the admission, the grade and the group, reaches a cost.

    Args:
        groups: The mean and the standard deviation of each group's ability, which is normal.
        cutoff: The exam score that admits, for all or by group.
        cost: The expected ability that the employer needs.
        exam_noise, grade_noise: The standard deviations of the normal noise that each adds to the ability.
            With None for the grade, the college gives no grades.
        abilities: Those at which to give the chance of being hired. By default, a range that covers all.

    >>> from consensus.study import admission
    >>> model = admission({"A": (0, 1), "B": (-1, 1)}, cutoff=1, cost=0.5, grade_noise=None)
    >>> [round(group.admitted_ability, 3) for group in model.groups.values()]
    [0.916, 0.319]
    """
    cutoffs = cutoff if isinstance(cutoff, Mapping) else dict.fromkeys(groups, cutoff)
    if not groups or set(cutoffs) != set(groups):
        raise InputError("there must be some groups, and a cut-off for each", "Give one for all, or a dict.")
    if not np.isfinite([cost, *cutoffs.values(), *(mean for mean, _ in groups.values())]).all():
        raise InputError("a mean, a cut-off or the cost is not a number", "Give finite ones.")
    check_positive(exam_noise=exam_noise, grade_noise=1 if grade_noise is None else grade_noise)
    for _, deviation in groups.values():
        check_positive(deviation=deviation)
    if abilities is None:
        ends = [mean + side * deviation for mean, deviation in groups.values() for side in (-3, 3)]
        abilities = np.linspace(min(ends), max(ends), _ABILITIES).tolist()
    points = tuple(map(float, abilities))
    entrants = {name: _Entrants(NormalDist(*groups[name]), cutoffs[name], exam_noise) for name in groups}
    return Admission(
        points, {name: each.prospects(cost, grade_noise, points) for name, each in entrants.items()}
    )


class _Entrants(NamedTuple):
    """People of some normal ability, who sit an exam."""

    ability: NormalDist
    cutoff: float
    noise: float

    @property
    def exam(self) -> NormalDist:
        return self.ability + NormalDist(0, self.noise)

    @property
    def admitted_ability(self) -> float:
        """The mean, by the inverse Mills ratio, in a form that holds far into the tail."""
        from scipy.special import erfcx

        mills = math.sqrt(2 / math.pi) / float(erfcx(self.exam.zscore(self.cutoff) / math.sqrt(2)))
        return self.ability.mean + self.ability.variance / self.exam.stdev * mills

    def grade_needed(self, cost: float, grade_noise: float) -> float:
        """A grade moves the mean of a normal belief, and the admitted's expected ability rises with it."""
        from scipy.optimize import brentq

        trust = self.ability.variance / (self.ability.variance + grade_noise**2)
        deviation = math.sqrt(trust) * grade_noise

        def surplus(mean: float) -> float:
            return self._replace(ability=NormalDist(mean, deviation)).admitted_ability - cost

        step = deviation
        while surplus(cost - step) > 0:
            step *= 2
        mean = float(brentq(surplus, cost - step, cost + deviation))
        return self.ability.mean + (mean - self.ability.mean) / trust

    def prospects(self, cost: float, grade_noise: float | None, abilities: Sequence[float]) -> Prospects:
        needed = None
        if grade_noise is None:
            hired = [float(self.admitted_ability >= cost)] * len(abilities)
        else:
            needed = self.grade_needed(cost, grade_noise)
            hired = list(map(NormalDist(needed, grade_noise).cdf, abilities))
        admitted = map(NormalDist(self.cutoff, self.noise).cdf, abilities)
        chances = tuple(one * other for one, other in zip(admitted, hired, strict=True))
        return Prospects(1 - self.exam.cdf(self.cutoff), self.admitted_ability, needed, chances)
