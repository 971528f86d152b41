"""The loads of sequential Phragmén, exactly. They are worked out only for a close call or for the record."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Protocol

import numpy as np

from consensus.core.numbers import Ints, Number, ratio
from consensus.profile import ApprovalProfile


class Savings(Protocol):
    """Money that voters bring to the count, which is a load below zero."""

    unit: int

    def held_by(self, ballots: Ints) -> int:
        """What all the voters of these ballots have, in parts of `unit`."""


class LoadLedger:
    """A voter's load is that of the last winner whom they approve, so a ballot is stored as that round.

    The rounds' loads are whole numbers of parts of `_unit`, which each round refines by its winner's support.
    """

    def __init__(
        self, profile: ApprovalProfile, costs: Sequence[int], savings: Savings | None = None
    ) -> None:
        self._profile = profile
        self._costs = costs
        self._savings = savings
        self._unit = savings.unit if savings else 1
        self._parts = np.zeros(1, object)  # round 0 stands for no winner yet
        self._last_round = np.zeros(profile.ballots.size, np.uint32)
        self._winners: list[int] = []

    def catch_up(self, winners: Sequence[int]) -> None:
        """Enter those of the winners that are new."""
        for winner in winners[len(self._winners) :]:
            burden = self._burden(winner)
            support = int(self._profile.support[winner]) or 1
            self._winners.append(winner)
            self._last_round[self._profile.approvers.of(winner)] = len(self._winners)
            self._parts = np.append(self._parts * support, np.array([burden], object))
            self._unit *= support

    def lightest(self, candidates: list[int]) -> list[int]:
        """Those who would leave their approvers the least load. Each must have some."""
        support = self._profile.support
        loads = [Fraction(self._burden(candidate), int(support[candidate])) for candidate in candidates]
        least = min(loads)
        return [candidate for candidate, load in zip(candidates, loads, strict=True) if load == least]

    def loads(self) -> dict[str, Number]:
        """For each winner whom someone approves, the load of one voter who does."""
        profile = self._profile
        return {
            profile.candidates[winner]: ratio(parts * profile.scale, self._unit)
            for winner, parts in zip(self._winners, self._parts[1:].tolist(), strict=True)
            if profile.support[winner]
        }

    def state(self) -> Hashable:
        """The winners and each ballot's load, in a form that the order of equal rounds does not change."""
        first_round: dict[int, int] = {}
        rounds = [first_round.setdefault(parts, len(first_round) + 1) for parts in self._parts[1:].tolist()]
        by_ballot = np.array([0, *rounds], np.uint32)[self._last_round]
        return frozenset(self._winners), self._unit, tuple(first_round), by_ballot.tobytes()

    def _burden(self, candidate: int) -> int:
        """The candidate's cost and the loads that their approvers bear already, in parts of `_unit`."""
        approvers = self._profile.approvers.of(candidate)
        rounds = self._last_round[approvers]
        voters = np.zeros(len(self._parts), self._profile.counts.dtype)
        np.add.at(voters, rounds, self._profile.counts[approvers])
        borne = np.flatnonzero(voters)
        burden = self._costs[candidate] * self._unit + int(self._parts[borne] @ voters[borne].astype(object))
        if self._savings is not None:
            burden -= self._savings.held_by(approvers[rounds == 0]) * (self._unit // self._savings.unit)
        return burden
