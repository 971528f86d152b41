"""A stable lottery over committees, after Cheng, Jiang, Munagala and Wang.

It is a game. The objectors name a set T, the lottery names a committee, and the payoff is T's ratio. Both
have too many moves to list, so the master program gets a row for the worst T and a column for a good
committee in turn. The game's value is below 1, and the search stops as soon as the lottery's is proven to be.
"""

import random
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.core.progress import Progress, report
from consensus.core.ties import Outcome
from consensus.lottery.master import TOLERANCE, Column, Master, Mixture
from consensus.lottery.objections import Objections, UnfinishedError
from consensus.lottery.tastes import Tastes
from consensus.profile import Profile
from consensus.request import Limits

PARTS = 10**9  # chances are whole numbers of these, so that a ratio is an exact fraction
_BLOCKS = 1 - 1e-7  # far enough below 1 that rounding error hides no blocking set
_SAFE = 1 - 1e-6  # for the master program, whose chances are then rounded
_AMPLE = 0.95  # with more room than this, it is quicker to look for the next objection
_STEPS_A_SECOND = 10_000_000  # of the time limit, for the worst objection: about a tenth of what it allows


class Stable(NamedTuple):
    """A lottery that no set of `up_to` candidates or fewer blocks.

    `ratio` is that of the `objection`. If `is_worst`, no set of those sizes has a higher one.
    """

    committees: list[Outcome]
    parts: list[int]
    up_to: int
    objection: Outcome
    ratio: Fraction
    is_worst: bool


def stable_lottery(profile: Profile, seats: int, limits: Limits) -> Stable:
    with limits.deadline() as deadline:
        tastes = Tastes(profile, seats)
        lottery, up_to = _unblocked(tastes, deadline)
        steps = np.inf if limits.time_limit is None else limits.time_limit * _STEPS_A_SECOND
        return _measured(tastes, lottery, up_to, steps, deadline)


def _unblocked(tastes: Tastes, deadline: Deadline) -> tuple[dict[Outcome, int], int]:
    """A lottery, in parts by committee, and the size of the sets up to which none blocks it."""
    report(Progress("Finding a stable lottery"))
    lottery = {_first_guess(tastes): PARTS}
    game: _Game | None = None
    best, up_to = lottery, 0
    with suppress(OutOfTimeError, UnfinishedError):
        while up_to < tastes.seats:
            objections = _objections(tastes, lottery, deadline)
            for size in range(1, tastes.seats + 1):
                objections.search(size, above=_BLOCKS)
                if blocking := objections.above(_BLOCKS):
                    game = game or _Game(tastes, next(iter(lottery)), deadline)
                    lottery = game.answer(blocking)
                    break
                if size > up_to:
                    best, up_to = lottery, size
    if not up_to:
        raise OutOfTimeError(f"time ran out before any lottery was stable. Raise {option('time_limit')}.")
    return best, up_to


def _first_guess(tastes: Tastes) -> Outcome:
    """On approvals it is a local optimum of PAV, which is seldom blocked."""
    harmonic = np.r_[0, np.cumsum(1 / np.arange(1, tastes.top + 1))]
    return tastes.good_committee(tastes.shares[:, None] * harmonic)


def _objections(tastes: Tastes, lottery: dict[Outcome, int], deadline: Deadline) -> Objections:
    chances = np.array(list(lottery.values())) / PARTS
    return Objections(tastes, tastes.below(list(map(tastes.levels, lottery)), chances), deadline)


def _measured(
    tastes: Tastes, lottery: dict[Outcome, int], up_to: int, steps: float, deadline: Deadline
) -> Stable:
    """With its worst objection, which can take far longer to find than the proof that none blocks."""
    objections = _objections(tastes, lottery, deadline)
    objections.steps_left = steps
    if up_to == tastes.seats and not tastes.is_ranked:
        objections.guess(next(iter(lottery)))
    is_worst = False
    with suppress(UnfinishedError):
        for size in range(1, up_to + 1):
            objections.search(size)
        is_worst = True
    members = tuple(sorted(objections.worst.members))
    wanted, counts = tastes.levels(members), tastes.profile.counts
    weight = sum(parts * int(counts[wanted > tastes.levels(each)].sum()) for each, parts in lottery.items())
    ratio = Fraction(weight * tastes.seats, PARTS * len(members) * max(1, tastes.profile.total))
    return Stable(list(lottery), list(lottery.values()), up_to, members, ratio, is_worst)


class _Game:
    """The least highest ratio over the objections so far."""

    def __init__(self, tastes: Tastes, first: Outcome, deadline: Deadline) -> None:
        self._tastes, self._deadline = tastes, deadline
        self._master: Master[Outcome] = Master(np.empty(0), np.empty(0), deadline)
        self._master.add([Column(first, np.empty(0))])
        self._master.add_variable(np.empty(0), cost=1.0)
        self._wanted: list[Ints] = []  # each objection's levels
        self._sizes: list[int] = []
        self._random = random.Random(0).random

    def answer(self, objections: list[Outcome]) -> dict[Outcome, int]:
        """A lottery that neither these objections nor earlier ones block, the likeliest committee first."""
        held = np.array(list(map(self._tastes.levels, self._master.outcomes)))
        for objection in objections:
            self._wanted.append(self._tastes.levels(objection))
            self._sizes.append(len(objection))
            objectors = (self._wanted[-1] > held) @ self._tastes.shares
            self._master.add_row(objectors / len(objection), [-1.0], most=0.0)
        for mixture in self._master.improving(self._replies):
            if mixture.cost < _AMPLE:
                break
        parts = np.diff(np.rint(np.r_[0, mixture.chances.cumsum()] * PARTS)).astype(np.int64).tolist()
        ranked = sorted(zip(mixture.outcomes, parts, strict=True), key=lambda pair: (-pair[1], pair[0]))
        return {committee: part for committee, part in ranked if part}

    def _replies(self, mixture: Mixture[Outcome]) -> list[Column[Outcome]]:
        """A good committee at the prices. While the lottery is blocked, some committee is known to help."""
        weights = mixture.prices / self._sizes
        # A ballot is content with a committee that reaches the objection's level.
        worth = self._tastes.below([wanted - 1 for wanted in self._wanted], weights)
        reply = self._column(self._tastes.good_committee(worth))
        while mixture.cost > _SAFE and mixture.saving(reply) <= TOLERANCE:
            if self._deadline.passed:
                raise OutOfTimeError
            start = sorted(range(self._tastes.size), key=lambda _: self._random())[: self._tastes.seats]
            reply = self._column(self._tastes.good_committee(worth, start))
        return [reply]

    def _column(self, committee: Outcome) -> Column[Outcome]:
        objectors: Floats = (np.array(self._wanted) > self._tastes.levels(committee)) @ self._tastes.shares
        return Column(committee, objectors / self._sizes)
