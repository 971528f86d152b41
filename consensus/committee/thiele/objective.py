"""A Thiele score with all that the search needs: its bound, its enumeration, and swaps."""

import numpy as np

from consensus.committee.contest import Contest
from consensus.committee.search import Node
from consensus.committee.search.greedy import greedy_order
from consensus.committee.search.passes import Enumeration
from consensus.committee.thiele.enumeration import ByGains
from consensus.committee.thiele.relaxation import ThieleNode
from consensus.committee.thiele.score import ThieleScore, one_pass
from consensus.committee.thiele.worths import Scale
from consensus.core.deadline import Deadline
from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints
from consensus.core.ties import Outcome
from consensus.profile import ApprovalProfile

_SWAP_CANDIDATES = 64  # only this many of the least missed members are offered a swap
_MOST_PAIRS = 10_000_000  # of candidates, and on the ballots, for an enumeration to list
_STEPS_TO_LIST_A_PAIR = 10


class Satisfaction(ThieleScore):
    def __init__(
        self, contest: Contest[ApprovalProfile], scale: Scale, head_start: Ints | None = None
    ) -> None:
        super().__init__(contest, scale, head_start)
        self._profile = contest.profile
        pairs = self.size**2 + int((contest.profile.ballots.lengths**2).sum())
        if pairs <= _MOST_PAIRS:
            self.enumeration_steps = _STEPS_TO_LIST_A_PAIR * pairs

    def root(self, start: Outcome) -> Node:
        return ThieleNode.root(self, start)

    def enumeration(self) -> Enumeration:
        return ByGains(self)

    def by_greed(self, deadline: Deadline) -> Ints:
        served = self.head_start.copy()
        values = self.weights * self.worths[served]

        def serve(ballots: Ints) -> None:
            served[ballots] += 1
            values[ballots] = self.weights[ballots] * self.worths[served[ballots]]

        approvers = list(map(self._profile.approvers.of, self._favoured))
        return np.array(greedy_order(approvers, values, serve, self.seats, deadline))

    def improved(self, committee: Outcome, deadline: Deadline) -> Outcome:
        """The committee after the best lawful swap is made again and again, until none gains."""
        while not deadline.passed:
            leavers, gains = self._swap_gains(committee)
            row, newcomer = divmod(int(gains.argmax()), self.size)
            if gains[row, newcomer] <= self.error:
                break
            committee = tuple(sorted({*committee, newcomer} - {int(leavers[row])}))
        return committee

    def _swap_gains(self, committee: Outcome) -> tuple[Ints, Floats]:
        """Some members, and for each a row with the gain if each candidate lawfully took their place."""
        members = np.array(committee)
        marginal, served = self.marginal_scores(committee)
        leavers = members[np.argsort(marginal[members], kind="stable")[:_SWAP_CANDIDATES]]
        rows = np.full(self.size, -1)
        rows[leavers] = np.arange(len(leavers))
        gains = marginal - marginal[leavers, None]
        _add_overlaps(self.starts, self.entries, self.weights, self.worths, rows, served, gains)
        gains[:, members] = -np.inf
        for weights, least, most in zip(
            self.quotas.weights.T, self.quotas.least, self.quotas.most, strict=True
        ):
            held = weights[members].sum() - weights[leavers, None] + weights
            gains[(held < least) | (held > most)] = -np.inf
        return leavers, gains


@kernel(steps=lambda starts, entries, *_: 3 * one_pass(starts, entries))
def _add_overlaps(
    starts: Ints, entries: Ints, weights: Floats, worths: Floats, rows: Ints, served: Ints, gains: Floats
) -> None:
    """Correct `gains[rows[leaver]][newcomer]` for the voters who approve both. Other `rows` are −1."""
    for ballot in range(len(served)):
        approved = entries[starts[ballot] : starts[ballot + 1]]
        for leaver in approved:
            if rows[leaver] >= 0:
                row = gains[rows[leaver]]
                overlap = weights[ballot] * (worths[served[ballot] - 1] - worths[served[ballot]])
                for newcomer in approved:
                    row[newcomer] += overlap
