"""What a statute must say about how votes move."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from consensus.committee.contest import Contest
from consensus.core.notes import Note, counted
from consensus.core.numbers import Flags, Ints
from consensus.profile import RankedProfile


class Papers(ABC):
    """The ballots under one statute. Amounts are whole numbers, of which `unit` make a vote."""

    elects_together: ClassVar[bool] = True  # all who reach the threshold at once, or only the highest
    transfers_together: ClassVar[bool] = False  # all surpluses in one stage
    last_papers_move: ClassVar[bool] = True  # at an exclusion that leaves only as many as seats remain

    unit: int
    threshold: int
    tallies: Ints
    exhausted: int  # the value that is with no candidate
    slack: int | None = None  # if set, all within it of the lowest are tied, whatever earlier stages say

    def __init__(self, contest: Contest[RankedProfile]) -> None:
        self._contest, self._profile = contest, contest.profile

    @property
    @abstractmethod
    def notes(self) -> tuple[Note, ...]: ...

    @abstractmethod
    def pass_surplus(self, winners: Sequence[int], continuing: Flags) -> None: ...

    @abstractmethod
    def exclude(self, loser: int, continuing: Flags) -> None: ...

    @abstractmethod
    def state(self) -> bytes:
        """What the rest of the count depends on, besides who continues."""


class StrictPapers(Papers):
    """Papers that stop at their first equal rank, which is the entry in `_stops`."""

    def __init__(self, contest: Contest[RankedProfile]) -> None:
        super().__init__(contest)
        ballots = contest.profile.ballots
        self._stops = stops = ballots.starts[1:].copy()
        if len(ballots.places):
            owners = ballots.owners
            level = np.flatnonzero((ballots.places[1:] == ballots.places[:-1]) & (owners[1:] == owners[:-1]))
            np.minimum.at(stops, owners[level], level.astype(stops.dtype))

    @property
    def notes(self) -> tuple[Note, ...]:
        stopped = self._profile.weight_of(self._stops < self._profile.ballots.starts[1:])
        text = (
            f"Stopped at an equal rank: {counted(stopped, 'paper')} (--rule droop-stv honours equal ranks)."
        )
        return (Note("equal-ranks", text),) if stopped else ()
