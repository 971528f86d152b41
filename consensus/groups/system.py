"""The quotas of one election, over its numbered candidates."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import InfeasibleError, InputError, OutOfTimeError
from consensus.core.names import Roster, many
from consensus.core.notes import Note, counted, listed, quoted
from consensus.core.numbers import Flags, Ints
from consensus.groups.completion import Completions
from consensus.profile import Election, Input, Profile
from consensus.request.quota import Quota, QuotaSpec, Requirement, Row, parsed
from consensus.results import GroupSeats, QuotaReport

AnyElection = TypeVar("AnyElection", bound=Election)
Item = TypeVar("Item")
Rows = Sequence[tuple[str, Row]]  # each with its quota, in the user's words


def with_sitting(profile: AnyElection, sitting: str | Iterable[str]) -> tuple[AnyElection, tuple[str, ...]]:
    """The sitting members, and the election without them, since they take none of its seats."""
    if not sitting:
        return profile, ()
    roster = Roster(
        [*profile.candidates, *profile.nominees.bystanders], "candidate or row of the candidates table"
    )
    numbers = roster.numbers(name for value in many(sitting) for name in roster.split(str(value)))
    standing = profile.names(number for number in numbers if number < len(profile.candidates))
    names = tuple(roster.names[number] for number in numbers)
    note = Note("sitting", f"Sitting, and so not up for election: {listed(names, most=len(names))}.")
    notes = tuple(dict.fromkeys((*profile.notes, note)))
    if standing:
        if not isinstance(profile, Profile):
            raise InputError("a sitting member cannot be taken out of pairwise sums", profile.what_works())
        profile = profile.without(standing)
    return profile.with_notes(notes), names


def minimal(items: Sequence[Item], conflicts: Callable[[list[Item]], bool]) -> list[Item]:
    """Some of the conflicting items, of which none can be spared unless time ran out."""
    kept = list(items)
    for item in reversed(items):
        try:
            kept = fewer if conflicts(fewer := [other for other in kept if other is not item]) else kept
        except OutOfTimeError:
            break
    return kept


class QuotaSystem:
    """A committee is lawful if `weights[committee].sum(axis=0)` is from `least` to `most`."""

    def __init__(self, rows: Rows, size: int, seats: int, deadline: Deadline) -> None:
        self.rows, self.seats, self._deadline = rows, seats, deadline
        self.weights: Ints = np.array([row.weights for _, row in rows], np.int64).reshape(-1, size).T
        self.least = np.array([row.least for _, row in rows], np.int64)
        ceilings = [max(row.weights.sum(), row.least) if row.most is None else row.most for _, row in rows]
        self.most = np.array(ceilings, np.int64)

    @classmethod
    def of(
        cls, quotas: QuotaSpec, profile: Input, seats: int, sitting: Sequence[str], deadline: Deadline
    ) -> "QuotaSystem":
        rows = [(str(quota), row) for quota in parsed(quotas) for row in quota.rows(profile, seats, sitting)]
        return cls(rows, len(profile.candidates), seats, deadline)

    @cached_property
    def texts(self) -> list[str]:
        return list(dict.fromkeys(quota for quota, _ in self.rows))

    @cached_property
    def kinds(self) -> Ints:
        """Candidates of one kind are interchangeable, as far as the quotas go."""
        numbers: dict[bytes, int] = {}
        return np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in self.weights])

    def broken_by(self, committee: Iterable[int]) -> Flags:
        """For each row."""
        sums = self.weights[list(committee)].sum(axis=0)
        broken: Flags = (sums < self.least) | (sums > self.most)
        return broken

    def holds(self, committee: Iterable[int]) -> bool:
        return not self.broken_by(committee).any()

    def last_members(self, others: Iterable[int]) -> Flags:
        """For each candidate, whether they and the `others` are a lawful committee."""
        return self.admits(self.weights[list(others)].sum(axis=0) + self.weights)

    def admits(self, sums: Ints) -> Flags:
        """For each committee, given as the sum of its members' `weights`, whether it is lawful."""
        lawful: Flags = ((self.least <= sums) & (sums <= self.most)).sum(axis=1) == len(self.rows)
        return lawful

    def completion(
        self, elected: Collection[int], preferred: Ints, *, quickly: bool = False
    ) -> list[int] | None:
        """A lawful committee of the elected and some of the `preferred`, the earlier of each kind first."""
        low, high = self._ranges(elected, preferred)
        if (counts := self._completions.find(low, high, quickly=quickly)) is None:
            return None
        by_kind = preferred[np.argsort(self.kinds[preferred], kind="stable")]
        kinds = self.kinds[by_kind]
        rank_in_kind = np.arange(len(kinds)) - np.searchsorted(kinds, kinds)
        return sorted([*elected, *by_kind[rank_in_kind < (counts - low)[kinds]].tolist()])

    def completes(self, elected: Collection[int], others: Ints) -> bool:
        return self._completions.find(*self._ranges(elected, others)) is not None

    def plainly_rules_out(self, elected: Collection[int], others: Ints) -> bool:
        """Whether a short search proves that there is no completion."""
        every_row = np.ones(len(self.rows), np.bool_)
        return self._completions.refuted_by(every_row, *self._ranges(elected, others), quickly=True)

    def eligible(self, elected: Collection[int], others: Ints) -> Flags:
        """For each of the others, whether a lawful committee of these people holds them and the elected."""
        flags: Flags = self._completions.can_grow(*self._ranges(elected, others))[self.kinds[others]]
        return flags

    def conflict(self, elected: Collection[int], others: Ints, *, quickly: bool = False) -> tuple[str, ...]:
        """A minimal set of quotas that leaves no such committee; `quickly`, one that may not be minimal."""
        ranges = self._ranges(elected, others)

        def conflicts(quotas: list[str]) -> bool:
            kept = set(quotas)
            rows = np.array([quota in kept for quota, _ in self.rows])
            return self._completions.refuted_by(rows, *ranges, quickly=quickly)

        if quickly and (full := self.weights[list(elected)].sum(axis=0) > self.most).any():
            return (self.rows[int(full.argmax())][0],)  # the usual cause, and the plainest
        return tuple(minimal(self.texts, conflicts) if conflicts(self.texts) else self.texts)

    def require_possible(self, sitting: Sequence[str]) -> None:
        everyone = np.arange(len(self.weights))
        if not self.completes([], everyone):
            raise impossible(self.conflict([], everyone), self.seats, sitting, self._shortage())

    def report(self, committee: Iterable[int], sitting: tuple[str, ...]) -> QuotaReport:
        sums = self.weights[list(committee)].sum(axis=0).tolist()
        groups = [
            GroupSeats(
                quota,
                row.group,
                seats + row.sitting,
                row.least + row.sitting,
                None if row.most is None else row.most + row.sitting,
            )
            for (quota, row), seats in zip(self.rows, sums, strict=True)
            if row.group is not None
        ]
        return QuotaReport(tuple(groups), sitting)

    @cached_property
    def _completions(self) -> Completions:
        weights = self.weights[np.unique(self.kinds, return_index=True)[1]]
        return Completions(weights, self.least, self.most, self.seats, self._deadline)

    def _ranges(self, elected: Collection[int], others: Ints) -> tuple[Ints, Ints]:
        kinds = int(self.kinds.max()) + 1
        low = np.bincount(self.kinds[list(elected)], minlength=kinds)
        return low, low + np.bincount(self.kinds[others], minlength=kinds)

    def _shortage(self) -> dict[str, str]:
        """Reasons that are plain to see, by quota."""
        reasons = {}
        for quota, row in self.rows:
            if row.most is not None and row.least > row.most >= 0:
                least, most = row.least + row.sitting, row.most + row.sitting
                reasons[quota] = f"rounded inward, that is at least {least} and at most {most}"
            elif row.group is not None and row.weights.sum() < row.least:
                reasons[quota] = f"{row.group} has {counted(int(row.weights.sum()), 'candidate')}"
        return reasons


def impossible(
    conflict: tuple[str, ...], seats: int, sitting: Sequence[str], reasons: dict[str, str]
) -> InfeasibleError:
    beside = f", with {listed(sitting)} sitting," if sitting else ""
    reason = reasons.get(conflict[0], "")
    return unmet(f"no committee of {seats}{beside} meets", conflict, reason, "change the seats")


def unmet(lead: str, conflict: tuple[str, ...], reason: str = "", otherwise: str = "") -> InfeasibleError:
    """The error for constraints that conflict. A `reason` is given only for one that fails by itself."""
    if len(conflict) > 1:
        why, remedy = " together", "Relax one of them"
    else:
        why, remedy = f": {reason}" if reason else "", "Relax it"
    if otherwise:
        remedy += f", or {otherwise}"
    return InfeasibleError(f"{lead} {quoted(conflict)}{why}. {remedy}.", conflict=conflict)


def gap_notes(quotas: Iterable[Quota | Requirement], profile: Input) -> tuple[Note, ...]:
    used = dict.fromkeys(
        name for quota in quotas if isinstance(quota, Quota) for name in quota.attributes(profile)
    )
    gaps = {
        name: [c for c, value in zip(profile.candidates, profile.attributes[name], strict=True) if not value]
        for name in used
    }
    return tuple(
        Note("no-group", f"With no {name}, and so in no such group: {listed(who)}.")
        for name, who in gaps.items()
        if who
    )
