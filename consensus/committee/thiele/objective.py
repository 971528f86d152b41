"""A Thiele score: exact for judging committees, and in floats for finding good ones."""

from collections.abc import Iterable

import numpy as np

from consensus.committee.clones import Clones
from consensus.committee.contest import Contest
from consensus.committee.search import Node, Objective
from consensus.committee.thiele.relaxation import ThieleNode
from consensus.committee.thiele.worths import Scale
from consensus.core.deadline import Deadline
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Floats, Ints, Number, rounding_error
from consensus.core.ties import Outcome
from consensus.profile import ApprovalProfile

_SWAP_CANDIDATES = 64  # only this many of the least missed members are offered a swap


class Satisfaction(Objective):
    """`worths[u]` is what a voter with `u` winners gains from one more, scaled so that the first is 1.

    A ballot with a `head_start` is treated as having that many winners already, which score nothing.
    The `scale` must go as deep as any ballot can then be served.
    """

    def __init__(
        self, contest: Contest[ApprovalProfile], scale: Scale, head_start: Ints | None = None
    ) -> None:
        super().__init__(contest, Clones.among(contest))
        profile, ballots = contest.profile, contest.profile.ballots
        self.counts, self.starts = profile.counts, ballots.starts.copy()
        self.entries = self._ranks.astype(ballots.entries.dtype)[ballots.entries]
        self.weights = profile.counts.astype(float)
        self.support = profile.support[self._favoured].astype(float)
        self.head_start = (
            np.zeros(ballots.size, np.uint32) if head_start is None else head_start.astype(np.uint32)
        )
        self._most_served = self.head_start + np.minimum(ballots.lengths, self.seats)

        self.exact_worths, self._exact_totals = scale.steps, scale.totals
        self.unit, self.worths = scale.steps[0], scale.relative
        self._unearned = 0 if head_start is None else self._total(self.head_start)
        self.precision = rounding_error(len(self.entries) + self.size + len(self.quotas.rows))
        self.error = self.precision * float(profile.total * self.worths.sum())

    def served(self, committee: Iterable[int]) -> Ints:
        """How many of the committee each ballot approves."""
        served = self.head_start.copy()
        _count_served(self.starts, self.entries, self._flags(committee), served)
        return served

    def score(self, committee: Outcome) -> int:
        return self._total(self.served(committee)) - self._unearned

    def ceiling(self) -> Number:
        by_approvals = self.at_most(float(np.sort(self.support)[-self.seats :].sum()))
        return min(by_approvals, self._total(self._most_served) - self._unearned)

    def root(self, start: Outcome) -> Node:
        return ThieleNode.root(self, start)

    def improved(self, committee: Outcome, deadline: Deadline) -> Outcome:
        """The committee after the best lawful swap is made again and again, until none gains."""
        elected = self._flags(committee)
        while not deadline.passed:
            served, at_stake = self.served(np.flatnonzero(elected)), np.zeros(self.size)
            _add_stakes(self.starts, self.entries, self.weights, self.worths, elected, served, at_stake)
            members = np.flatnonzero(elected)
            leavers = members[np.argsort(at_stake[members], kind="stable")[:_SWAP_CANDIDATES]]
            rows = np.full(self.size, -1)
            rows[leavers] = np.arange(len(leavers))
            gains = np.where(elected, -np.inf, at_stake) - at_stake[leavers, None]
            _add_overlaps(self.starts, self.entries, self.weights, self.worths, rows, served, gains)
            slack = self.quotas.weights[members].sum(axis=0) - self.quotas.weights[leavers]
            for weights, kept, least, most in zip(
                self.quotas.weights.T, slack.T, self.quotas.least, self.quotas.most, strict=True
            ):
                gains[(kept[:, None] + weights < least) | (kept[:, None] + weights > most)] = -np.inf
            row, newcomer = divmod(int(gains.argmax()), self.size)
            if gains[row, newcomer] <= self.error:
                break
            elected[leavers[row]], elected[newcomer] = False, True
        return tuple(np.flatnonzero(elected).tolist())

    def _total(self, served: Ints) -> int:
        by_winners = np.zeros(len(self._exact_totals), self.counts.dtype)
        np.add.at(by_winners, served, self.counts)
        return sum(
            total * count for total, count in zip(self._exact_totals, by_winners.tolist(), strict=True)
        )

    def _flags(self, committee: Iterable[int]) -> Flags:
        elected = np.zeros(self.size, np.bool_)
        elected[list(committee)] = True
        return elected


def _one_pass(starts: Ints, entries: Ints, *_: object) -> int:
    return 2 * len(starts) + len(entries)


@kernel(steps=_one_pass)
def _count_served(starts: Ints, entries: Ints, elected: Flags, served: Ints) -> None:
    for ballot in range(len(served)):
        winners = 0
        for entry in range(starts[ballot], starts[ballot + 1]):
            winners += elected[entries[entry]]
        served[ballot] += winners


@kernel(steps=_one_pass)
def _add_stakes(
    starts: Ints,
    entries: Ints,
    weights: Floats,
    worths: Floats,
    elected: Flags,
    served: Ints,
    at_stake: Floats,
) -> None:
    """Add up what the score would lose without each member, or gain with each other candidate."""
    for ballot in range(len(served)):
        for entry in range(starts[ballot], starts[ballot + 1]):
            candidate = entries[entry]
            at_stake[candidate] += weights[ballot] * worths[served[ballot] - (1 if elected[candidate] else 0)]


@kernel(steps=lambda starts, entries, *_: 3 * _one_pass(starts, entries))
def _add_overlaps(
    starts: Ints, entries: Ints, weights: Floats, worths: Floats, rows: Ints, served: Ints, gains: Floats
) -> None:
    """Correct the gains of swaps for the voters who approve both the leaver and the newcomer."""
    for ballot in range(len(served)):
        approved = entries[starts[ballot] : starts[ballot + 1]]
        for leaver in approved:
            if rows[leaver] >= 0:
                row = gains[rows[leaver]]
                overlap = weights[ballot] * (worths[served[ballot] - 1] - worths[served[ballot]])
                for newcomer in approved:
                    row[newcomer] += overlap
