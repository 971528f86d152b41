"""The sets of candidates that voters would rather have than a lottery's committee.

A set T's ratio is the expected weight, in seats, of the voters who prefer it, divided by |T|. It blocks the
lottery if that is 1 or more. On rankings, whoever prefers T prefers one of its members alone, so a single
candidate has the highest ratio. On approvals, a branch and bound finds it for each size.
"""

from typing import NamedTuple

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.numbers import Floats, Ints
from consensus.lottery.tastes import Tastes

_EQUAL = 1e-12
_STEPS_OF_A_BRANCH = 3000  # beyond one for each name on a ballot that it looks at


class Objection(NamedTuple):
    members: tuple[int, ...]
    ratio: float


class UnfinishedError(Exception):
    """The search ran out of time or of steps."""


class _Branch(NamedTuple):
    """Sets of the `chosen` and later candidates. `owners` and `entries` pair up the approvals of those."""

    chosen: tuple[int, ...]
    levels: Ints
    owners: Ints
    entries: Ints


class Objections:
    """`prefers[b, level]` is ballot b's share, times the chance that the committee is below that level."""

    def __init__(self, tastes: Tastes, prefers: Floats, deadline: Deadline) -> None:
        self._tastes, self._prefers, self._deadline = tastes, prefers, deadline
        self._ballots = np.arange(len(prefers))
        self._slopes: list[Floats] = [np.zeros_like(prefers)]
        self.steps_left = np.inf
        alone = np.bincount(tastes.entries, prefers[tastes.owners, tastes.heights], tastes.size)
        self.worst = Objection((int(alone.argmax()),), float(alone.max()))
        self._alone = alone

    def above(self, limit: float) -> list[tuple[int, ...]]:
        """Every single candidate with a ratio above the limit, or else the `worst` set if it has."""
        singles: list[tuple[int, ...]] = [
            (candidate,) for candidate in np.flatnonzero(self._alone > limit).tolist()
        ]
        return singles or ([self.worst.members] if self.worst.ratio > limit else [])

    def guess(self, start: tuple[int, ...]) -> None:
        """Make `worst` a set of the committee's size that swaps lead to from `start`, if that is worse."""
        members = self._tastes.good_committee(self._prefers, start)
        ratio = self._prefers[self._ballots, self._tastes.levels(members)].sum() / len(members)
        if ratio > self.worst.ratio + _EQUAL:
            self.worst = Objection(members, float(ratio))

    def search(self, size: int, above: float = 0.0) -> None:
        """Make `worst` the worst set of this size, if that is worse than it and has a ratio over `above`."""
        if not self._tastes.is_ranked and size > 1:
            nobody = np.zeros(len(self._ballots), np.intp)
            self._explore(_Branch((), nobody, self._tastes.owners, self._tastes.entries), size, above)

    def _explore(self, branch: _Branch, size: int, above: float) -> None:
        """Each member to come adds at most the slopes of its approvers. For the last, that is exact."""
        chosen, levels, owners, entries = branch
        self.steps_left -= _STEPS_OF_A_BRANCH + len(owners) + len(levels)
        if self.steps_left < 0 or (chosen and self._deadline.passed):
            raise UnfinishedError
        room = size - len(chosen)
        won = self._prefers[self._ballots, levels].sum()
        slopes = self._slope(room)[self._ballots, levels]
        adds = np.bincount(entries, slopes[owners], self._tastes.size)
        # A member who adds nothing only lowers the ratio of a smaller set.
        order = np.argsort(-adds, kind="stable")[: np.count_nonzero(adds)]
        totals = np.r_[0, adds[order].cumsum()]
        for candidate, bound in zip(
            order.tolist(), (won + totals[room:] - totals[:-room]) / size, strict=False
        ):
            if bound <= max(above, self.worst.ratio + _EQUAL):
                return
            if room == 1:
                self.worst = Objection((*chosen, candidate), float(bound))
                return
            is_chosen = entries == candidate
            raised = levels.copy()
            raised[owners[is_chosen]] += 1
            owners, entries = owners[~is_chosen], entries[~is_chosen]
            self._explore(_Branch((*chosen, candidate), raised, owners, entries), size, above)

    def _slope(self, room: int) -> Floats:
        """For each ballot and level, the most that `prefers` rises by a step, over up to `room` steps."""
        while len(self._slopes) <= min(room, self._tastes.top):
            steps = len(self._slopes)
            slopes = self._slopes[-1].copy()
            rises = (self._prefers[:, steps:] - self._prefers[:, :-steps]) / steps
            slopes[:, :-steps] = np.maximum(slopes[:, :-steps], rises)
            self._slopes.append(slopes)
        return self._slopes[min(room, self._tastes.top)]
