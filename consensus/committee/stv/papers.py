"""What the count needs to know about the ballot papers: how votes move, and the tallies that result."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from consensus.committee.contest import Contest
from consensus.committee.stv.statute import Statute
from consensus.core.notes import Note, counted
from consensus.core.numbers import Flags, Ints, Number
from consensus.core.options import option
from consensus.profile import RankedProfile
from consensus.profile.papers import one_paper


class Papers(ABC):
    """The ballots under one statute. Amounts are whole numbers, of which `unit` make a vote."""

    # Whether a winner's papers move on even with no surplus, and before anyone else is excluded.
    move_on_election: ClassVar[bool] = False
    # Whether the order of some exclusions leaves no trace on the papers, once they are all made.
    forget_their_way: ClassVar[bool] = False

    unit: int
    threshold: int
    tallies: Ints
    exhausted: int = 0  # the votes that are with no candidate
    lost: int = 0  # the part of those that rounding cut
    value: Number | None = None  # of each paper in the last move, where the statute gives them all one
    slack: int | None = None  # if set, all within it of the lowest are tied

    def __init__(self, statute: Statute, contest: Contest[RankedProfile]) -> None:
        self._statute = statute
        self._contest = contest
        self._profile = contest.profile

    @property
    @abstractmethod
    def notes(self) -> tuple[Note, ...]: ...

    @abstractmethod
    def pass_surplus(self, winners: Sequence[int], continuing: Flags) -> None: ...

    @abstractmethod
    def exclude(self, losers: Sequence[int], continuing: Flags) -> bool:
        """Make the next move of the losers' papers, and say whether any are left for another."""

    @abstractmethod
    def state(self) -> bytes:
        """What the rest of the count depends on, besides who continues."""

    def lower_threshold(self) -> None:
        """Work the threshold out again, without the exhausted votes."""
        raise NotImplementedError

    def pass_nothing_on(self, candidates: Ints) -> bool:
        """Whether excluding these candidates can change no tally, now or later."""
        return not self.tallies[candidates].any()


class StrictPapers(Papers):
    """Papers that stop at their first equal rank.

    Ballot `b` is `_counts[b]` papers, whose usable entries end at `_stops[b]`. `_per_vote` papers make one of
    the profile's votes, which is 1 unless its weights are fractions.
    """

    def __init__(self, statute: Statute, contest: Contest[RankedProfile]) -> None:
        super().__init__(statute, contest)
        profile, ballots = contest.profile, contest.profile.ballots
        paper = one_paper(profile)
        self._per_vote = profile.scale // paper
        self._counts = profile.counts // paper
        self._stops = ballots.starts[1:].copy()
        if len(ballots.places):
            owners = ballots.owners
            level = np.flatnonzero((ballots.places[1:] == ballots.places[:-1]) & (owners[1:] == owners[:-1]))
            np.minimum.at(self._stops, owners[level], level.astype(self._stops.dtype))

    @property
    def notes(self) -> tuple[Note, ...]:
        if not self._profile.has_ties:
            return ()
        stopped = counted(self._profile.weight_of(self._stops < self._profile.ballots.starts[1:]), "paper")
        text = f"Stopped at an equal rank: {stopped} ({option('rule', 'droop-stv')} honours equal ranks)."
        return (Note("equal-ranks", text),)
