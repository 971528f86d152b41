"""Minimax approval voting, as a series of Thiele searches: can every ballot have the winners it needs?"""

import dataclasses
import math

import numpy as np

from consensus.committee.contest import Contest, Count
from consensus.committee.search.bottleneck import Bottleneck
from consensus.committee.search.exhaustive import best_of_few, best_of_few_stacked
from consensus.committee.thiele.objective import Satisfaction
from consensus.committee.thiele.worths import equal, in_whole_numbers
from consensus.core.numbers import Ints, Number
from consensus.core.ties import Outcome
from consensus.profile import ApprovalProfile
from consensus.profile.stack import ApprovalStack, Decided
from consensus.results import Proof


def minimax_av(contest: Contest[ApprovalProfile]) -> Count:
    """The committee whose largest Hamming distance to a ballot is least. Weights play no part.

    >>> board = cs.minimax_av(ApprovalProfile.from_sets({("Ash", "Elm"): 9, ("Fir", "Oak"): 1}), seats=2)
    >>> board.committee, board.score
    (('Ash', 'Fir'), 2)
    """
    farthest = contest.profile.ballots.lengths + contest.seats
    if few := best_of_few(contest, lambda served: _closeness(served, farthest)):
        return Count(few[0], Proof(-few[1], -few[1], lower_is_better=True))
    return _Closeness(contest).count(contest.all_tied)


def minimax_av_stacked(stack: ApprovalStack, seats: int) -> Decided | None:
    """The same for a stack of elections, if they have few committees."""
    farthest = stack.ballots.lengths[:, None] + seats
    return best_of_few_stacked(stack, seats, lambda served, span: _closeness(served, farthest[span]))


def _closeness(served: Ints, farthest: Ints) -> Ints:
    """For each committee, minus its largest distance to a ballot."""
    closeness: Ints = (2 * served - farthest).min(axis=-1, initial=0)
    return closeness


class _Closeness(Bottleneck):
    """A level is minus a distance. A ballot with u winners is at its length + k − 2u."""

    def __init__(self, contest: Contest[ApprovalProfile]) -> None:
        profile, seats = contest.profile, contest.seats
        unweighted = dataclasses.replace(profile, counts=np.ones(profile.ballots.size, np.int64))
        self._contest, self._farthest = contest.among(unweighted), profile.ballots.lengths + seats
        self._plain = Satisfaction(self._contest, in_whole_numbers(equal, seats))
        nearest = abs(profile.ballots.lengths - seats).max(initial=0)
        super().__init__(self._plain.first_guess(), -int(nearest), contest.deadline)

    def level_of(self, committee: Outcome) -> Number:
        return -int((self._farthest - 2 * self._plain.served(committee)).max(initial=0))

    def above(self, level: Number) -> Number:
        return math.floor(level) + 1

    def goal(self, level: Number) -> tuple[Satisfaction, int]:
        needs = np.maximum(0, (self._farthest + int(level) + 1) // 2)
        most = int(needs.max(initial=1))
        scale = in_whole_numbers(lambda winners: int(winners <= most), most + self._contest.seats)
        return Satisfaction(self._contest, scale, most - needs), int(needs.sum())

    def shown(self, level: Number) -> Number:
        return -level
