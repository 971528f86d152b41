"""The loop that the sequential approval rules share: elect the best, one at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from consensus.committee.clones import Clones
from consensus.committee.contest import Contest, Count
from consensus.core.numbers import Flags
from consensus.core.ties import Choose
from consensus.groups import Seating
from consensus.profile import ApprovalProfile
from consensus.results import Evidence


class Rounds(ABC):
    """One count's progress."""

    def __init__(self, profile: ApprovalProfile) -> None:
        self._profile = profile

    @abstractmethod
    def best(self, standing: Flags) -> list[int]:
        """All who tie for the next seat."""

    @abstractmethod
    def elect(self, winner: int) -> None: ...

    @abstractmethod
    def state(self) -> Hashable:
        """All that the rest of the count depends on."""

    def evidence(self) -> Evidence | None:
        """What the finished count has to show."""
        return None

    def any_order_will_do(self, tied: Sequence[int], unlike: Sequence[int], seats_left: int) -> bool:
        """Whether every choice among the tied ends the same, so that only one need be tried.

        `unlike` has one of each set of clones among them. A rule says yes only where it can prove it.
        """
        return False

    def apart(self, candidates: Sequence[int]) -> bool:
        """Whether they have no voter in common."""
        voters = np.concatenate([self._profile.approvers.of(candidate) for candidate in candidates])
        return int(np.count_nonzero(np.bincount(voters))) == len(voters)


def fill_seats(contest: Contest[ApprovalProfile], rounds: Rounds, clones: Clones, choose: Choose) -> Seating:
    seating = contest.seating()
    while seats_left := contest.seats - len(seating.elected):
        tied = list(filter(seating.allows, contest.in_order(rounds.best(seating.standing))))
        if options := clones.one_of_each(tied):
            if options[1:] and contest.quotas is None and rounds.any_order_will_do(tied, options, seats_left):
                options = options[:1]
            seating.elect(choose(options, rounds.state))
            rounds.elect(seating.elected[-1])
    return seating


def one_by_one(contest: Contest[ApprovalProfile], begin: Callable[[], Rounds], effort: int = 1) -> Count:
    """The count, which takes about `effort` passes over the ballots, and those of other tie-breaks."""
    clones, evidence = Clones.among(contest), list[Evidence | None]()

    def count(choose: Choose) -> Seating:
        seating = fill_seats(contest, rounds := begin(), clones, choose)
        if not evidence:  # later runs only try other tie-breaks
            evidence.append(rounds.evidence())
        return seating

    steps = effort * (len(contest.profile.ballots.entries) + 50 * contest.seats)
    return contest.in_turn(count, steps, clones.variants)._replace(evidence=evidence[0])
