"""What all testers start from, and how they give their verdicts."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import InputError, OutOfTimeError
from consensus.core.jit import kernel
from consensus.core.notes import counted, figure, listed
from consensus.core.numbers import Flags, Ints
from consensus.core.progress import Progress, report
from consensus.profile import ApprovalProfile, Profile, RankedProfile
from consensus.profile.ballots import Ballots
from consensus.results import Verdict, Witness

Kind = TypeVar("Kind", bound=ApprovalProfile | RankedProfile)

_STEPS_BETWEEN_CHECKS = 20_000  # every search gets this many, so that an easy one needs no time at all


class Audit(Generic[Kind]):
    """One committee against one axiom."""

    def __init__(self, profile: Kind, committee: Iterable[object], axiom: str) -> None:
        self.profile, self.axiom, self.winners = profile, axiom, profile.roster.numbers(committee)
        if not self.winners:
            raise InputError("the committee is empty", "Name at least one candidate.")
        self.elected = np.zeros(len(profile.candidates), np.bool_)
        self.elected[self.winners] = True

    def weight_for(self, level: int) -> int:
        """The least that is ℓ·n/k or more."""
        return max(1, -(-level * self.profile.total // len(self.winners)))

    def verdict(self, holds: bool | None) -> Verdict:
        return Verdict(self.axiom, holds)

    def fails(self, level: int, candidates: Sequence[int], group: Ints, text: str) -> Verdict:
        profile = self.profile
        witness = Witness(
            level,
            profile.names(sorted(candidates)),
            profile.discloses(profile.weight_of(group)),
            text,
            profile,
            group,
        )
        return Verdict(self.axiom, False, witness)

    def voters(self, group: Ints) -> str:
        weight = self.profile.discloses(self.profile.weight_of(group))
        return (
            f"voters with a stake of about {figure(weight)}"
            if self.profile.are_stakes
            else counted(weight, "voter")
        )

    def deserving(self, group: Ints, level: int) -> str:
        return f"A group of {self.voters(group)}, enough for {counted(level, 'seat')}"

    def named(self, candidates: Sequence[int]) -> str:
        return listed(self.profile.names(sorted(candidates)))


class ApprovalAudit(Audit[ApprovalProfile]):
    """`served` is how many winners each ballot approves."""

    def __init__(self, profile: Profile, committee: Iterable[object], axiom: str) -> None:
        super().__init__(ApprovalProfile.required(profile, axiom), committee, axiom)
        self.served = self.approved_among(self.winners)

    def approved_among(self, candidates: Sequence[int]) -> Ints:
        """How many of these each ballot approves."""
        chosen, found = np.zeros(len(self.elected), np.bool_), np.zeros(self.profile.ballots.size, np.int32)
        chosen[candidates] = True
        count_approved(self.profile.ballots, chosen, found)
        return found

    def blocs(self, candidates: Sequence[int]) -> tuple[Flags, Ints, Ints]:
        """Ballots merged by which of these they approve: that table, the weights, and each one's bloc."""
        approves = np.zeros((self.profile.ballots.size, len(candidates)), np.bool_)
        for column, candidate in enumerate(candidates):
            approves[self.profile.approvers.of(candidate), column] = True
        packed = np.packbits(approves, axis=1)
        _, firsts, blocs = np.unique(
            packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True
        )
        weights = np.zeros(len(firsts), self.profile.counts.dtype)
        np.add.at(weights, blocs, self.profile.counts)
        return approves[firsts], weights, blocs


class Watch:
    """Counts the steps of one tester, and ends it when time is up."""

    def __init__(self, deadline: Deadline) -> None:
        self._deadline, self._steps = deadline, 0

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _STEPS_BETWEEN_CHECKS:
            self._steps = 0
            report(Progress("Looking for a group that is let down"))
            if self._deadline.passed:
                raise OutOfTimeError


@kernel(steps=lambda ballots, *_: len(ballots.entries) + 2 * ballots.size)
def count_approved(ballots: Ballots, chosen: Flags, found: Ints) -> None:
    """Set `found` to how many of the `chosen` each ballot approves."""
    starts, entries, _ = ballots
    for ballot in range(len(found)):
        approved = 0
        for entry in range(starts[ballot], starts[ballot + 1]):
            approved += chosen[entries[entry]]
        found[ballot] = approved
