"""A score of committees, exact and in floats, with the quotas and the clones that go with it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from consensus.committee.clones import Clones
from consensus.committee.contest import Contest
from consensus.core.numbers import Floats, Number
from consensus.core.ties import Outcome
from consensus.groups import QuotaSystem


class Score(ABC):
    """A score to maximise. Candidates are numbered in tie-break order here.

    Exact scores judge committees. Bounds are floats, in which 1 is a score of `unit`.
    """

    step = 1  # the least by which two scores differ; 0 if they can be any fractions
    unit: Number
    error: float  # the most that rounding can take off a bound
    support: Floats  # each candidate's appeal alone, as a first guess

    def __init__(self, contest: Contest[Any], clones: Clones) -> None:
        self._favoured = contest.favoured
        self._ranks = contest.favour
        self._clones = clones
        self._deadline = contest.deadline
        self.seats = contest.seats
        self.size = len(contest.favoured)
        rows = [
            (quota, row._replace(weights=row.weights[contest.favoured]))
            for quota, row in (contest.quotas.rows if contest.quotas else ())
        ]
        self.quotas = QuotaSystem(rows, self.size, self.seats, contest.deadline)
        self.row_scales = np.maximum(1, self.quotas.weights.max(axis=0, initial=0))

    @abstractmethod
    def score(self, committee: Outcome) -> Number: ...

    @abstractmethod
    def ceiling(self) -> Number:
        """A score that plainly cannot be beaten."""

    def as_float(self, score: Number) -> float:
        return float(score / self.unit)

    def at_most(self, bound: float) -> Number:
        """The highest exact score that a bound computed in floats allows."""
        highest = Fraction(bound + self.error) * self.unit
        return math.floor(highest) if self.step else highest

    def ranks_of(self, committee: Outcome) -> list[int]:
        return sorted(self._ranks[list(committee)].tolist())

    def clones(self, candidate: int) -> list[int]:
        return self.ranks_of(self._clones.of(self._favoured[candidate]))

    def variants(self, committee: Outcome) -> Iterator[Outcome]:
        """The committee and those that differ only by clones, numbered as in the profile."""
        return self._clones.variants(tuple(self._favoured[member] for member in committee))
