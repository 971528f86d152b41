"""What the search needs to know about a score."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from consensus.committee.clones import Clones
from consensus.committee.contest import Contest
from consensus.core.deadline import Deadline
from consensus.core.numbers import Floats, Number
from consensus.core.ties import Outcome
from consensus.groups import QuotaSystem

if TYPE_CHECKING:
    from consensus.committee.search.node import Node


class Objective(ABC):
    """A score to maximise. Candidates are numbered in tie-break order here.

    Exact scores judge committees. Bounds are floats, in which 1 is a score of `unit`.
    """

    step = 1  # the least by which two scores differ; 0 if they can be any fractions
    unit: Number
    error: float  # the most that rounding can take off a bound
    support: Floats  # each candidate's appeal alone, as a first guess

    def __init__(self, contest: Contest[Any], clones: Clones) -> None:
        favoured, quotas = contest.favoured, contest.quotas
        rows = (
            [(quota, row._replace(weights=row.weights[favoured])) for quota, row in quotas.rows]
            if quotas
            else []
        )
        self.seats, self.size = contest.seats, len(favoured)
        self.quotas = QuotaSystem(rows, self.size, self.seats, contest.deadline)
        self.row_scales = np.maximum(1, self.quotas.weights.max(axis=0, initial=0))
        self._favoured, self._ranks, self._clones = favoured, contest.favour, clones

    @abstractmethod
    def score(self, committee: Outcome) -> Number: ...

    @abstractmethod
    def ceiling(self) -> Number:
        """A score that plainly cannot be beaten."""

    @abstractmethod
    def root(self, start: Outcome) -> "Node":
        """Every committee, with prices that suit the committee `start`."""

    @abstractmethod
    def improved(self, committee: Outcome, deadline: Deadline) -> Outcome:
        """The committee after some lawful swaps that gain."""

    def first_guess(self) -> Outcome:
        by_appeal = np.argsort(-self.support, kind="stable")
        lawful = (
            self.quotas.completion([], by_appeal) if self.quotas.rows else by_appeal[: self.seats].tolist()
        )
        return tuple(sorted(lawful or ()))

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
