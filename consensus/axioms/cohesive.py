"""The search for a cohesive group, which is NP-hard. A set of voters is the bits of one integer."""

from collections.abc import Iterator, Sequence

import numpy as np

from consensus.axioms.audit import Watch
from consensus.core.numbers import Flags, Ints
from consensus.profile import ApprovalProfile


class Groups:
    """The groups, among some `voters`, that weigh at least `needed`."""

    def __init__(self, profile: ApprovalProfile, voters: Ints, needed: int, watch: Watch) -> None:
        self._profile = profile
        self._voters = voters
        self._needed = needed
        self._watch = watch
        self._among = np.full(profile.ballots.size, len(voters))
        self._among[voters] = np.arange(len(voters))
        counts = profile.counts[voters]
        # For each binary digit, the voters whose count has it.
        self._planes = [
            _bits(counts >> bit & 1 == 1) for bit in range(int(counts.max(initial=0)).bit_length())
        ]

    def find(
        self, level: int, loser: int, other_losers: Sequence[int], winners: Sequence[int], *, together: bool
    ) -> tuple[list[int], Ints] | None:
        """A group that approves `level` candidates in common, and those candidates.

        All the voters approve `loser`. If `together`, the group approves under `level` winners in all.
        """
        everyone = (1 << len(self._voters)) - 1
        if self._weight(everyone) < self._needed:
            return None
        approvers = {candidate: self._approvers(candidate) for candidate in [*other_losers, *winners]}
        for common, cohesive in self._agreeing(everyone, approvers, level - 1):
            group = cohesive
            if together:
                group = self._avoiding(cohesive, [approvers[winner] for winner in winners], level - 1)
            if group:
                return [loser, *common], self._voters[_flags(group, len(self._voters))]
        return None

    def _agreeing(
        self, group: int, approvers: dict[int, int], wanted: int
    ) -> Iterator[tuple[list[int], int]]:
        """Each set of `wanted` candidates on which enough of the group agree, with those who do."""
        stack = [(list[int](), group, list(approvers))]
        while stack:
            common, group, options = stack.pop()
            if len(common) == wanted:
                yield common, group
                continue
            weights = {candidate: self._weight(group & approvers[candidate]) for candidate in options}
            # The rarest go first: they fail fastest, and leave fewer options to the others.
            options = sorted((c for c in options if weights[c] >= self._needed), key=weights.__getitem__)
            for index in reversed(range(len(options) - (wanted - len(common)) + 1)):
                stack.append(
                    ([*common, options[index]], group & approvers[options[index]], options[index + 1 :])
                )

    def _avoiding(self, group: int, winners: list[int], allowed: int) -> int:
        """Enough of the group who approve at most `allowed` winners in all, or 0 if there are not enough."""
        stack = [(group, winners, allowed)]
        while stack:
            group, winners, allowed = stack.pop()
            spare = self._weight(group) - self._needed
            overlaps = [(self._weight(group & voters), voters) for voters in winners]
            touched = sorted((weight, voters) for weight, voters in overlaps if weight)
            avoidable = [voters for weight, voters in touched if weight <= spare]
            allowed -= len(touched) - len(avoidable)
            if len(avoidable) <= allowed:
                return group
            if allowed >= 0:  # either drop the most approved winner's voters, or allow that winner
                stack.append((group & ~avoidable[-1], avoidable[:-1], allowed))
                if allowed:
                    stack.append((group, avoidable[:-1], allowed - 1))
        return 0

    def _weight(self, group: int) -> int:
        self._watch.spend(1 + len(self._voters) // 1000)
        weight = 0
        for bit, plane in enumerate(self._planes):
            weight += (group & plane).bit_count() << bit
        return weight

    def _approvers(self, candidate: int) -> int:
        self._watch.spend(20)
        approves = np.zeros(len(self._voters) + 1, np.bool_)
        approves[self._among[self._profile.approvers.of(candidate)]] = True
        return _bits(approves[:-1])


def _bits(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").data, "little")


def _flags(bits: int, size: int) -> Flags:
    packed = np.frombuffer(bits.to_bytes(size // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").astype(np.bool_)
