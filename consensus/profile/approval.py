"""Approval ballots."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from consensus.core.errors import InputError
from consensus.core.jit import kernel
from consensus.core.numbers import Ints, Number
from consensus.profile import building
from consensus.profile.ballots import Ballots, Cast
from consensus.profile.base import Profile
from consensus.profile.weights import exact_weights

_FEW_ENTRIES = 200  # which numpy adds up sooner than a kernel is called


class Approvers(NamedTuple):
    """The ballots indexed by candidate."""

    starts: list[int]
    ballots: Ints

    def of(self, candidate: int) -> Ints:
        return self.ballots[self.starts[candidate] : self.starts[candidate + 1]]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ApprovalProfile(Profile):
    """An election in which each ballot is a set of approved candidates."""

    kind = "approval"
    holds = "approval ballots"

    @classmethod
    def from_sets(
        cls,
        ballots: Iterable[Iterable[Any]],
        *,
        weights: Iterable[object] | None = None,
        candidates: building.Named = None,
    ) -> Self:
        """A profile from each voter's approved candidates, or from a dict of such ballots to weights.

        >>> ApprovalProfile.from_sets([{"Ash", "Elm"}, {"Elm"}, {"Elm"}]).listed()
        [(2, ['Elm']), (1, ['Ash', 'Elm'])]
        """
        if weights is None and type(candidates) is int:
            few = building.few_numbered_sets(ballots, candidates)
            if few is not None:
                distinct, counts = few
                return cls(nominees=building.numbered_candidates(candidates), ballots=distinct, counts=counts)
        sets, exact = building.weighed(ballots, weights)
        starts, items = building.flattened(sets)
        names, entries = building.numbered(items, candidates)
        return cls.from_cast(names, Cast(starts, entries), exact)

    @classmethod
    def from_matrix(
        cls,
        matrix: Iterable[Any],
        *,
        weights: Iterable[object] | None = None,
        candidates: building.Named = None,
    ) -> Self:
        """A profile from a table with a row for each voter, in which 1 approves and 0 does not."""
        names, table = building.table_of(matrix, candidates)
        approves = table == 1
        if not (approves | (table == 0) | np.isnan(table)).all():
            raise InputError(
                "the table holds more than 0 and 1", "For scores, use RankedProfile.from_scores."
            )
        return cls.from_cast(names, building.marked(approves), exact_weights(weights, len(table)))

    @cached_property
    def approvers(self) -> Approvers:
        ends, ballots = (
            np.zeros(len(self.candidates) + 2, np.int64),
            np.empty(len(self.ballots.entries), np.uint32),
        )
        _sort_by_candidate(self.ballots, ends, ballots)
        return Approvers(ends[:-1].tolist(), ballots)

    @cached_property
    def support(self) -> Ints:
        """For each candidate, the sum of `counts` over the ballots that approve them."""
        support = np.zeros(len(self.candidates), self.counts.dtype)
        starts, entries, _ = self.ballots
        if len(entries) <= _FEW_ENTRIES:
            np.add.at(support, entries, self.counts.repeat(starts[1:] - starts[:-1]))
        else:
            _add_support(starts, entries, self.counts, support)
        return support

    def add_support(self, ballots: Ints, support: Ints) -> None:
        """Add the counts of some ballots to the candidates whom they approve."""
        counts = np.zeros_like(self.counts)
        counts[ballots] = self.counts[ballots]
        _add_support(self.ballots.starts, self.ballots.entries, counts, support)

    def listed(self) -> list[tuple[Number, list[str]]]:
        """The distinct ballots as (weight, names): heaviest first, never as cast."""
        names = np.array(self.candidates, object)[self.ballots.entries].tolist()
        starts, counts = self.ballots.starts.tolist(), self.counts.tolist()
        return [
            (self.votes(counts[ballot]), names[starts[ballot] : starts[ballot + 1]])
            for ballot in self.ballots.listing(self.counts)
        ]


@kernel(steps=lambda starts, entries, *_: 2 * len(starts) + len(entries))
def _add_support(starts: Ints, entries: Ints, counts: Ints, support: Ints) -> None:
    """Add each ballot's count to the support of the candidates whom it approves."""
    for ballot in range(len(counts)):
        for entry in range(starts[ballot], starts[ballot + 1]):
            support[entries[entry]] += counts[ballot]


@kernel(steps=lambda ballots, *_: 3 * len(ballots.entries))
def _sort_by_candidate(ballots: Ballots, ends: Ints, approvers: Ints) -> None:
    """A counting sort, after which candidate `c`'s ballots run from `ends[c]` to `ends[c + 1]`."""
    starts, entries, _ = ballots
    for candidate in entries:
        ends[candidate + 2] += 1
    for candidate in range(1, len(ends)):
        ends[candidate] += ends[candidate - 1]
    for ballot in range(len(starts) - 1):
        for candidate in entries[starts[ballot] : starts[ballot + 1]]:
            approvers[ends[candidate + 1]] = ballot
            ends[candidate + 1] += 1
