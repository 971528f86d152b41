"""Justified representation: JR, PJR, EJR and EJR+.

A group is ℓ-cohesive if it weighs at least ℓ·n/k and approves ℓ candidates in common. Each axiom
is implied by the next.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from consensus.axioms.audit import ApprovalAudit, Watch, count_approved
from consensus.axioms.cohesive import Groups
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.jit import kernel
from consensus.core.notes import counted
from consensus.core.numbers import Flags, Ints
from consensus.profile import Profile
from consensus.profile.ballots import Ballots
from consensus.profile.stack import ApprovalStack, Lists, lists_in
from consensus.results import Verdict


def check_jr(profile: Profile, committee: Iterable[object]) -> Verdict:
    """JR fails if a 1-cohesive group approves no winner at all.

    Args:
        profile: The approval ballots.
        committee: The members' names.

    >>> votes = ApprovalProfile.from_sets({("Ash", "Elm"): 1, ("Fir",): 1})
    >>> print(check_jr(votes, ["Ash", "Elm"]).witness)
    A group of 1 voter, enough for 1 seat, all approve Fir, yet none of them approves any winner.
    """
    return _Audit(profile, committee, "jr").by_one_candidate(deepest=1)


def check_ejr_plus(profile: Profile, committee: Iterable[object]) -> Verdict:
    """EJR+ fails if voters weighing ℓ·n/k approve one loser, and each approves fewer than ℓ winners.

    Args:
        profile: The approval ballots.
        committee: The members' names.

    >>> votes = ApprovalProfile.from_sets([{"Ash", "Elm"}, {"Ash", "Fir"}])
    >>> check_ejr_plus(votes, ["Elm", "Fir"]).holds
    False
    """
    return _Audit(profile, committee, "ejr+").by_one_candidate(deepest=None)


def check_ejr(
    profile: Profile, committee: Iterable[object], *, time_limit: float | None = DEFAULT_TIME_LIMIT
) -> Verdict:
    """EJR fails if every member of an ℓ-cohesive group approves fewer than ℓ winners.

    Args:
        profile: The approval ballots.
        committee: The members' names.
        time_limit: The seconds after which the verdict is left unknown; None for no limit.

    >>> votes = ApprovalProfile.from_sets([{"Ash", "Elm", "Fir"}, {"Ash", "Elm", "Oak"}])
    >>> check_ejr(votes, ["Fir", "Oak"]).holds
    False
    """
    return _Audit(profile, committee, "ejr").by_cohesive_group(time_limit, together=False)


def check_pjr(
    profile: Profile, committee: Iterable[object], *, time_limit: float | None = DEFAULT_TIME_LIMIT
) -> Verdict:
    """PJR fails if an ℓ-cohesive group approves, all together, fewer than ℓ winners.

    Args:
        profile: The approval ballots.
        committee: The members' names.
        time_limit: The seconds after which the verdict is left unknown; None for no limit.

    >>> votes = ApprovalProfile.from_sets([{"Ash", "Elm", "Fir"}, {"Ash", "Elm", "Oak"}])
    >>> check_pjr(votes, ["Fir", "Oak"]).holds
    True
    """
    return _Audit(profile, committee, "pjr").by_cohesive_group(time_limit, together=True)


def failing_levels(stack: ApprovalStack, committees: Ints, deepest: int) -> Ints:
    """For each election, the least ℓ up to `deepest` at which EJR+ fails, or 0. JR is the case ℓ = 1."""
    levels = np.empty(len(stack), np.int64)
    elected, support = np.empty(stack.candidates, np.bool_), np.empty(stack.candidates, np.int64)
    served = np.empty(stack.voters, np.int32)
    members = np.array(committees, np.int64, order="C")
    _first_claims(stack.ballots, stack.counts, members, deepest, served, elected, support, levels)
    return levels


class _Claim(NamedTuple):
    """The losers who are approved by `needed` weight of voters with fewer than `level` winners."""

    level: int
    needed: int
    losers: list[int]


class _Audit(ApprovalAudit):
    def by_one_candidate(self, deepest: int | None) -> Verdict:
        if claim := next(self._claims(deepest or len(self.winners)), None):
            level, _, losers = claim
            return self._violation(level, losers[:1], self._let_down(losers[0], level), together=False)
        return self.verdict(True)

    def by_cohesive_group(self, time_limit: float | None, *, together: bool) -> Verdict:
        """A cohesive group that is let down agrees on some loser, so only EJR+'s claims need a search."""
        lengths = self.profile.ballots.lengths
        with Deadline(time_limit) as deadline:
            watch = Watch(deadline)
            for level, needed, losers in self._claims(len(self.winners)):
                for tried, loser in enumerate(losers):
                    voters = self._let_down(loser, level)
                    groups = Groups(self.profile, voters[lengths[voters] >= level], needed, watch)
                    try:
                        found = groups.find(
                            level, loser, losers[tried + 1 :], self.winners, together=together
                        )
                    except OutOfTimeError:
                        return self.verdict(None)
                    if found:
                        return self._violation(level, *found, together=together)
        return self.verdict(True)

    def _claims(self, deepest: int) -> Iterator[_Claim]:
        """Level by level, with the best supported loser first."""
        profile, seats = self.profile, len(self.winners)
        most = int(profile.support[~self.elected].max(initial=0))
        deepest = min(deepest, most * seats // max(1, profile.total))  # no loser has the support for more
        counts = profile.counts_for(seats)
        support = np.zeros(len(self.elected), counts.dtype)
        level = 0
        while level < deepest:
            level = _next_claim(
                profile.ballots, counts, self.served, self.elected, seats, level, deepest, support
            )
            if not level:
                return
            needed = self.weight_for(level)
            losers = np.flatnonzero((support >= needed) & ~self.elected).tolist()
            yield _Claim(level, needed, sorted(losers, key=lambda loser: -support[loser]))

    def _let_down(self, loser: int, level: int) -> Ints:
        approvers = self.profile.approvers.of(loser)
        voters: Ints = approvers[self.served[approvers] < level]
        return voters

    def _violation(self, level: int, common: list[int], group: Ints, *, together: bool) -> Verdict:
        most = counted(level - 1, "winner")
        shortfall = (
            f"together they approve at most {most}" if together else f"none of them approves more than {most}"
        )
        shortfall = shortfall if level > 1 else "none of them approves any winner"
        return self.fails(
            level,
            common,
            group,
            f"{self.deserving(group, level)}, all approve {self.named(common)}, yet {shortfall}.",
        )


@kernel(steps=lambda ballots, *rest: len(ballots.entries) + ballots.size * (rest[5] - rest[4]))
def _next_claim(
    ballots: Ballots,
    counts: Ints,
    served: Ints,
    elected: Flags,
    seats: int,
    level: int,
    deepest: int,
    support: Ints,
) -> int:
    """The next ℓ after `level`, up to `deepest`, at which a loser has a claim; or 0 if there is none.

    `support` is each candidate's weight among the voters with fewer than `level` winners, and is kept so.
    """
    starts, entries, _ = ballots
    total = 0
    for count in counts:
        total += count
    while level < deepest:
        for ballot in range(len(counts)):
            if served[ballot] == level:
                for entry in range(starts[ballot], starts[ballot + 1]):
                    support[entries[entry]] += counts[ballot]
        level += 1
        for candidate in range(len(support)):
            if not elected[candidate] and support[candidate] * seats >= level * total:
                return level
    return 0


@kernel(steps=lambda ballots, *_: 4 * ballots.entries.size)
def _first_claims(
    ballots: Lists,
    counts: Ints,
    committees: Ints,
    deepest: int,
    served: Ints,
    elected: Flags,
    support: Ints,
    levels: Ints,
) -> None:
    """Set each election's level. `served`, `elected` and `support` are working space."""
    for election in range(len(levels)):
        own, members = lists_in(ballots, election), committees[election]
        for candidate in range(len(elected)):
            elected[candidate] = False
            support[candidate] = 0
        for member in members:
            elected[member] = True
        count_approved(own, elected, served)
        levels[election] = _next_claim(
            own, counts[election], served, elected, len(members), 0, deepest, support
        )
