"""Candidates with the very same approvers and groups, as on a party list. No rule can tell them apart."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from consensus.profile import ApprovalProfile
from consensus.quotas import Law
from consensus.ties import Outcome, joined


class Clones:
    """A search need only try electing each group's members in tie-break order."""

    def __init__(self, profile: ApprovalProfile, favoured: Sequence[int], law: Law | None) -> None:
        self._profile, self._favoured = profile, np.array(favoured)
        self._kinds = np.zeros(len(favoured), np.int64) if law is None else law.kinds
        self._groups: dict[int, Outcome] = {}

    def of(self, candidate: int) -> Outcome:
        """The candidate's group, most favoured first."""
        if candidate not in self._groups:
            support, groups = self._profile.support, dict[bytes, list[int]]()
            alike = (support == support[candidate]) & (self._kinds == self._kinds[candidate])
            equals = self._favoured[alike[self._favoured]].tolist()
            for other in equals:
                approvers = self._profile.approvers.of(other).tobytes() if len(equals) > 1 else b""
                groups.setdefault(approvers, []).append(other)
            for group in map(tuple, groups.values()):
                self._groups |= dict.fromkeys(group, group)
        return self._groups[candidate]

    def variants(self, committee: Outcome) -> Iterator[Outcome]:
        """The committees that differ from this one only by clones, starting with the most favoured."""
        members = set(committee)

        def choices(group: Outcome) -> Iterator[Outcome]:
            return itertools.combinations(group, len(members.intersection(group)))

        return (
            tuple(sorted(variant)) for variant in joined([*dict.fromkeys(map(self.of, committee))], choices)
        )
