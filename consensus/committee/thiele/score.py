"""A Thiele score: exact for judging committees, and in floats for comparing candidates."""

from collections.abc import Iterable

import numpy as np

from consensus.committee.clones import Clones
from consensus.committee.contest import Contest
from consensus.committee.search import Objective
from consensus.committee.thiele.worths import Scale
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Floats, Ints, Number, rounding_error
from consensus.core.ties import Outcome
from consensus.profile import ApprovalProfile


class ThieleScore(Objective):
    """`worths[u]` is what a voter with `u` winners gains from one more, scaled so that the first is 1.

    A ballot with a `head_start` is treated as having that many winners already, which score nothing.
    The `scale` must go as deep as any ballot can then be served.
    """

    def __init__(
        self, contest: Contest[ApprovalProfile], scale: Scale, head_start: Ints | None = None
    ) -> None:
        super().__init__(contest, Clones.among(contest))
        profile = contest.profile
        ballots = profile.ballots
        self.counts = profile.counts
        self.starts = ballots.starts.copy()
        self.entries = self._ranks.astype(ballots.entries.dtype)[ballots.entries]
        self.weights = profile.counts.astype(float)
        self.support = profile.support[self._favoured].astype(float)
        self.head_start = np.zeros(ballots.size, np.uint32)
        if head_start is not None:
            self.head_start[:] = head_start
        self._most_served = self.head_start + np.minimum(ballots.lengths, self.seats)

        self.exact_worths = scale.steps
        self._exact_totals = scale.totals
        self.unit = scale.steps[0]
        self.worths = scale.relative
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

    def marginal_scores(self, committee: Outcome) -> tuple[Floats, Ints]:
        """What the score would lose without each member or gain with each other candidate, and `served`."""
        served = self.served(committee)
        marginal = np.zeros(self.size)
        elected = self._flags(committee)
        _add_marginal_scores(self.starts, self.entries, self.weights, self.worths, elected, served, marginal)
        return marginal, served

    def ceiling(self) -> Number:
        by_approvals = self.at_most(float(np.sort(self.support)[-self.seats :].sum()))
        return min(by_approvals, self._total(self._most_served) - self._unearned)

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


def one_pass(starts: Ints, entries: Ints, *_: object) -> int:
    return 2 * len(starts) + len(entries)


@kernel(steps=one_pass)
def _count_served(starts: Ints, entries: Ints, elected: Flags, served: Ints) -> None:
    """Add to `served` how many of the `elected` each ballot approves."""
    for ballot in range(len(served)):
        winners = 0
        for entry in range(starts[ballot], starts[ballot + 1]):
            winners += elected[entries[entry]]
        served[ballot] += winners


@kernel(steps=one_pass)
def _add_marginal_scores(
    starts: Ints,
    entries: Ints,
    weights: Floats,
    worths: Floats,
    elected: Flags,
    served: Ints,
    marginal: Floats,
) -> None:
    """Add to `marginal` the worth of each ballot's last winner for the `elected`, and its next for others."""
    for ballot in range(len(served)):
        for entry in range(starts[ballot], starts[ballot + 1]):
            candidate = entries[entry]
            marginal[candidate] += weights[ballot] * worths[served[ballot] - (1 if elected[candidate] else 0)]
