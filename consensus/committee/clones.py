"""Candidates with the very same supporters and groups, as on a party list. No rule can tell them apart."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, Self

from consensus.committee.contest import Contest
from consensus.core.numbers import Ints
from consensus.core.ties import Outcome, joined
from consensus.profile import ApprovalProfile


class Clones:
    """A search need only try electing each group's members in tie-break order.

    Clones have equal `totals`, which are quick to compare, and equal `columns` of the ballots.
    """

    def __init__(self, contest: Contest[Any], totals: Ints, columns: Callable[[int], Ints]) -> None:
        self._totals, self._columns = totals.tolist(), columns
        self._kinds = [0] * len(totals) if contest.quotas is None else contest.quotas.kinds.tolist()
        self._groups: dict[int, Outcome] = {}
        self._alike: dict[tuple[int, int], list[int]] = {}
        for candidate in contest.favoured:
            self._alike.setdefault((self._totals[candidate], self._kinds[candidate]), []).append(candidate)

    @classmethod
    def among(cls, contest: Contest[ApprovalProfile]) -> Self:
        return cls(
            contest, contest.profile.support, lambda candidate: contest.profile.approvers.of(candidate)
        )

    def of(self, candidate: int) -> Outcome:
        """The candidate's group, most favoured first."""
        if candidate not in self._groups:
            groups = dict[bytes, list[int]]()
            equals = self._alike[self._totals[candidate], self._kinds[candidate]]
            for other in equals:
                groups.setdefault(self._columns(other).tobytes() if equals[1:] else b"", []).append(other)
            for group in map(tuple, groups.values()):
                self._groups |= dict.fromkeys(group, group)
        return self._groups[candidate]

    def one_of_each(self, candidates: list[int]) -> list[int]:
        """The first of each group among these."""
        if len(candidates) < 2:
            return candidates
        firsts: dict[int, int] = {}
        for candidate in candidates:
            firsts.setdefault(self.of(candidate)[0], candidate)
        return list(firsts.values())

    def variants(self, committee: Outcome) -> Iterator[Outcome]:
        """The committees that differ from this one only by clones, starting with the most favoured."""
        members = set(committee)
        if all(len(self.of(member)) == 1 for member in committee):
            return iter([tuple(sorted(committee))])

        def choices(group: Outcome) -> Iterator[Outcome]:
            return itertools.combinations(group, len(members.intersection(group)))

        return (
            tuple(sorted(variant)) for variant in joined([*dict.fromkeys(map(self.of, committee))], choices)
        )
