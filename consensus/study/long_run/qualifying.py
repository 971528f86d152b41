"""Who is qualified, when each round's decisions change that (Xueru Zhang and others)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from consensus.auditing.policy import Mixture, best_mixtures
from consensus.auditing.spread import Spread
from consensus.core.errors import InputError
from consensus.request.audit import MOST_ROUNDS, Equalise, Pair, PolicyRequest, whole
from consensus.study.long_run.base import Modelled, check_chances, check_positive


@dataclass(frozen=True, kw_only=True)
class Population:
    """A group, in the model of `qualification`.

    Attributes:
        qualified: The share who are qualified at the start.
        if_qualified, if_not: The chances of each score, lowest first, for someone who is qualified or not.
        stays, becomes: The chances of being qualified next round, if rejected and if selected, for someone
            who is qualified now and for someone who is not.
        size: The group's size, in any unit.
    """

    qualified: float
    if_qualified: Sequence[float]
    if_not: Sequence[float]
    stays: tuple[float, float]
    becomes: tuple[float, float]
    size: float = 1.0

    def __post_init__(self) -> None:
        check_positive(size=self.size)
        check_chances(qualified=self.qualified)
        for name in ("if_qualified", "if_not", "stays", "becomes"):
            for chance in getattr(self, name):
                check_chances(**{name: chance})
        are_whole = np.allclose([sum(self.if_qualified), sum(self.if_not)], 1)
        if len(self.if_qualified) != len(self.if_not) or not are_whole:
            problem = "if_qualified and if_not are not two spreads over the same scores"
            raise InputError(problem, "Give each a chance for every score, adding up to 1.")


class Step(NamedTuple):
    """A group's rates under one round's policy, and the share who are `qualified` after it."""

    selection_rate: float
    tpr: float
    false_positive_rate: float
    qualified: float


@dataclass(frozen=True)
class Qualification(Modelled):
    """Each group's rounds, in order."""

    groups: Mapping[str, Sequence[Step]]

    @property
    def gaps(self) -> list[float]:
        """After each round, the highest share of qualified people less the lowest."""
        shares = [[step.qualified for step in steps] for steps in self.groups.values()]
        return list(map(float, np.ptp(shares, axis=0)))

    def rows(self) -> Iterator[dict[str, object]]:
        for group, steps in self.groups.items():
            for number, step in enumerate(steps, 1):
                yield {"group": group, "round": number, **step._asdict()}


def qualification(
    groups: Mapping[str, Population],
    *,
    equalise: Equalise = "none",
    utility: Pair = (1, -1),
    rounds: int = 50,
) -> Qualification:
    """Follow each group's share of qualified people, while the best policy is found anew in each round.

    Args:
        groups: Each group's `Population`, by name.
        equalise: The parity that the policy must meet: "none", "selection", "tpr" or "odds".
        utility: The gain from selecting someone who is qualified, and the loss from someone who is not.
        rounds: How many.

    >>> from consensus.study import Population, qualification
    >>> people = Population(
    ...     qualified=0.3, if_qualified=[0.2, 0.8], if_not=[0.8, 0.2], stays=(0.5, 0.9), becomes=(0.1, 0.4)
    ... )
    >>> first, *_, last = qualification({"all": people}).groups["all"]
    >>> round(first.qualified, 4), round(last.qualified, 4)
    (0.358, 0.4706)
    """
    if not groups:
        raise InputError("there are no groups", "Give a Population for each, by name.")
    asked = PolicyRequest.of(equalise, utility)
    shares = {name: group.qualified for name, group in groups.items()}
    steps: dict[str, list[Step]] = {name: [] for name in groups}
    for _ in range(whole(rounds, "rounds", 1, MOST_ROUNDS)):
        spreads = {name: _spread(group, shares[name]) for name, group in groups.items()}
        for name, mixture in best_mixtures(spreads, asked.equalise, asked.utility).items():
            steps[name].append(_step(groups[name], shares[name], mixture))
            shares[name] = steps[name][-1].qualified
    return Qualification(steps)


def _spread(group: Population, qualified: float) -> Spread:
    positives = group.size * qualified * np.array(group.if_qualified)
    people = positives + group.size * (1 - qualified) * np.array(group.if_not)
    filled = np.flatnonzero(people)
    return Spread(filled.astype(np.float64), people[filled], positives[filled])


def _step(group: Population, qualified: float, mixture: Mixture) -> Step:
    chances = mixture.chance_at(np.arange(len(group.if_not), dtype=np.float64))
    tpr, fpr = float(chances @ np.array(group.if_qualified)), float(chances @ np.array(group.if_not))
    staying = group.stays[0] * (1 - tpr) + group.stays[1] * tpr
    becoming = group.becomes[0] * (1 - fpr) + group.becomes[1] * fpr
    selected = qualified * tpr + (1 - qualified) * fpr
    return Step(selected, tpr, fpr, qualified * staying + (1 - qualified) * becoming)
