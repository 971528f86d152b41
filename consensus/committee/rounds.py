"""What the sequential approval rules share: elect the best, one at a time.

A rule in plain Python is a subclass of `Rounds`, which `one_by_one` counts. A rule whose steps are kernels is
a subclass of `KernelRounds`, which `in_kernels` counts.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, Self

import numpy as np

from consensus.committee.clones import Clones
from consensus.committee.contest import Contest, Count
from consensus.committee.round_loop import MOST_RECOUNTS, Electorate, RoundLoop, State, Tally
from consensus.core.numbers import Flags, Ints
from consensus.core.ties import Choose, Tied
from consensus.groups import Seating
from consensus.profile import ApprovalProfile
from consensus.profile.stack import TIED, UNTIED
from consensus.results import Evidence

_FEW_ENTRIES = 1000  # up to here, blind recounts in a kernel cost less than thoughtful ones in Python


class Rounds(ABC):
    """One count's progress.

    Candidates and distinct ballots are numbered from 0. `profile.approvers.of(c)` gives the ballots that
    approve candidate `c`. Ballot `b` weighs `profile.counts[b] / profile.scale`, and has
    `profile.ballots.lengths[b]` names. Use `.tolist()` before exact arithmetic, since int64 can overflow.
    docs/architecture.md has a small subclass.
    """

    def __init__(self, profile: ApprovalProfile) -> None:
        self._profile = profile

    @abstractmethod
    def best(self, standing: Flags) -> list[int]:
        """All who tie for the next seat among those `standing`: at least one, even if no one approves them.

        Under quotas it may be called again before `elect`, with fewer standing.
        """

    @abstractmethod
    def elect(self, winner: int) -> None: ...

    @abstractmethod
    def state(self) -> Hashable:
        """All that the rest of the count depends on; often `frozenset(winners)`."""

    def evidence(self) -> Evidence | None:
        """What the finished count has to show."""
        return None

    def elect_clear_winners(self, standing: Flags, most: int) -> list[int]:
        """A short cut that a rule may offer: elect up to `most` who each win with no tie, and return them."""
        return []

    def any_order_will_do(self, tied: Sequence[int], unlike: Sequence[int], seats_left: int) -> bool:
        """Whether every choice among the tied ends the same, so that only one need be tried.

        `unlike` has one of each set of clones among them. A rule says yes only where it can prove it.
        """
        return False

    def apart(self, candidates: Sequence[int]) -> bool:
        """Whether they have no voter in common."""
        if len(candidates) < 2:
            return True
        voters = np.concatenate([self._profile.approvers.of(candidate) for candidate in candidates])
        return int(np.count_nonzero(np.bincount(voters))) == len(voters)


class KernelRounds(Rounds, Generic[State]):
    """A count whose steps are those of a `RoundLoop`. A subclass settles the calls too close for floats.

    Call either `begun`, to go round by round, or `settled`.
    """

    def __init__(
        self, profile: ApprovalProfile, loop: RoundLoop[State], electorate: Electorate, state: State
    ) -> None:
        self._profile = profile
        self._loop = loop
        self._electorate = electorate
        self._state = state
        self.winners: list[int] = []

    @abstractmethod
    def exactly_best(self, close: list[int]) -> list[int]:
        """The best of these contenders. If none can be elected, they must not contend again."""

    def begun(self) -> Self:
        self._close = np.empty(len(self._electorate.support), np.int64)
        self._loop.begin(self._electorate, self._state)
        return self

    def best(self, standing: Flags) -> list[int]:
        while True:
            found, proven = self._loop.contenders(self._electorate, self._state, standing, self._close)
            close: list[int] = self._close[:found].tolist()
            if proven or not close:
                return close
            if best := self.exactly_best(close):
                return best

    def elect(self, winner: int) -> None:
        self.winners.append(winner)
        self._loop.elect(self._electorate, self._state, winner)

    def elect_clear_winners(self, standing: Flags, most: int, priority: Ints | None = None) -> list[int]:
        """With `priority`, whoever has the lowest in a tie is a clear winner too."""
        tally = Tally(standing.copy(), np.empty(most, np.int64), self._close)
        if priority is not None:
            tally = tally._replace(priority=priority)
        elected = self._loop.advance(self._electorate, self._state, tally)
        winners: list[int] = tally.winners[:elected].tolist()
        self.winners += winners
        return winners

    def settled(self, seats: int) -> Count | None:
        """The whole count from one call, with ties going to the first listed; None if a doubt is left."""
        tally = Tally.for_recounts(len(self._electorate.support), seats)
        outcome = np.empty(seats, np.int64)
        finding = self._loop.settle(self._electorate, self._state, tally, MOST_RECOUNTS, outcome)
        if finding not in (TIED, UNTIED):
            return None
        self.winners = outcome.tolist()
        committees = [tuple(sorted(self.winners))]
        if finding == TIED:
            committees.append(tuple(sorted(tally.winners.tolist())))
        return Count(Tied(committees, finding == UNTIED), None, self.evidence(), self.winners)


def fill_seats(contest: Contest[ApprovalProfile], rounds: Rounds, clones: Clones, choose: Choose) -> Seating:
    """One count, which asks `choose` to break each tie that may matter."""
    seating = contest.seating()
    unconstrained = contest.quotas is None
    tied: list[int] = []
    while len(seating.elected) < contest.seats:
        if unconstrained and len(tied) < 2:  # ties come in runs, and the short cut stops at each
            for winner in rounds.elect_clear_winners(seating.standing, contest.seats - len(seating.elected)):
                seating.elect(winner)
        seats_left = contest.seats - len(seating.elected)
        if not seats_left:
            break
        tied = list(filter(seating.allows, contest.in_order(rounds.best(seating.standing))))
        options = clones.one_of_each(tied)
        if len(options) > 1 and unconstrained and rounds.any_order_will_do(tied, options, seats_left):
            options = options[:1]
        if options:
            winner = choose(options, rounds.state)
            seating.elect(winner)
            rounds.elect(winner)
    return seating


def one_by_one(contest: Contest[ApprovalProfile], begin: Callable[[], Rounds], effort: int = 1) -> Count:
    """The count, which takes about `effort` passes over the ballots, and those of other tie-breaks."""
    clones = Clones.among(contest)
    evidence: list[Evidence | None] = []

    def count(choose: Choose) -> Seating:
        rounds = begin()
        seating = fill_seats(contest, rounds, clones, choose)
        if not evidence:  # later runs only try other tie-breaks
            evidence.append(rounds.evidence())
        return seating

    steps = effort * (len(contest.profile.ballots.entries) + 50 * contest.seats)
    return contest.in_turn(count, steps, clones.variants)._replace(evidence=evidence[0])


def in_kernels(
    contest: Contest[ApprovalProfile], prepare: Callable[[], KernelRounds[Any]], effort: int = 1
) -> Count:
    """Like `one_by_one`, but a small election with no special wishes takes only one call of a kernel."""
    is_plain = (
        contest.quotas is None and not contest.all_tied and contest.favoured == sorted(contest.favoured)
    )
    if is_plain and len(contest.profile.ballots.entries) + len(contest.favoured) <= _FEW_ENTRIES:
        count = prepare().settled(contest.seats)
        if count is not None:
            return count
    return one_by_one(contest, lambda: prepare().begun(), effort)
