"""Justified representation: JR, PJR, EJR and EJR+.

A group is ℓ-cohesive if it weighs at least ℓ·n/k and approves ℓ candidates in common. Each axiom
is implied by the next.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from consensus.axioms.audit import ApprovalAudit, Watch
from consensus.axioms.cohesive import Groups
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.notes import counted
from consensus.core.numbers import Ints
from consensus.profile import Profile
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
        profile = self.profile
        support = np.zeros(len(self.elected), profile.counts.dtype)
        most = profile.support[~self.elected].max(initial=0)
        for level in range(1, deepest + 1):
            needed = self.weight_for(level)
            if needed > most:
                return
            profile.add_support(np.flatnonzero(self.served == level - 1), support)
            if losers := np.flatnonzero((support >= needed) & ~self.elected).tolist():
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
