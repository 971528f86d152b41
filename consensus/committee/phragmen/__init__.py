"""Phragmén's sequential rule, for committees and for budgets.

It is after the account of Brill, Freeman, Janson and Lackner. A committee is a budget in which everything
costs 1. `loads` has the steps in floats, and `ledger` settles the close calls.
"""

from collections.abc import Hashable, Sequence
from functools import partial

import numpy as np

from consensus.committee.contest import Contest, Count
from consensus.committee.phragmen.ledger import LoadLedger
from consensus.committee.phragmen.loads import LOOP, Loads
from consensus.committee.round_loop import Electorate
from consensus.committee.rounds import KernelRounds, in_kernels
from consensus.profile import ApprovalProfile
from consensus.profile.stack import ApprovalStack, Decided
from consensus.results import Deferred
from consensus.results.evidence import SeatLoads


def seq_phragmen(contest: Contest[ApprovalProfile]) -> Count:
    """Each winner puts a load of 1 on their approvers; elect in turn whoever leaves those loads lowest.

    It satisfies PJR. The count always finishes: `time_limit` bounds the searches for ties and under quotas.

    >>> board = cs.seq_phragmen(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 3}), seats=2)
    >>> board.committee, board.loads["Fir"]
    (('Ash', 'Fir'), Fraction(1, 3))
    """
    return in_kernels(contest, partial(Phragmen, contest.profile, [1] * len(contest.favoured), contest.seats))


def seq_phragmen_stacked(stack: ApprovalStack, seats: int, *, ties: bool = True) -> Decided:
    return LOOP.stacked(stack, seats, Loads.room(stack.voters, np.ones(stack.candidates), seats), ties=ties)


class Phragmen(KernelRounds[Loads]):
    """A count of up to so many `rounds`, among candidates whose `costs` are whole numbers."""

    def __init__(self, profile: ApprovalProfile, costs: Sequence[int], rounds: int) -> None:
        state = Loads.room(profile.ballots.size, np.array(costs, float), rounds)
        super().__init__(profile, LOOP, Electorate.of(profile), state)
        self._costs = costs
        self._ledger: LoadLedger | None = None

    def ledger(self) -> LoadLedger:
        self._ledger = self._ledger or LoadLedger(self._profile, self._costs)
        self._ledger.catch_up(self.winners)
        return self._ledger

    def exactly_best(self, close: list[int]) -> list[int]:
        return self.ledger().lightest(close)

    def state(self) -> Hashable:
        return self.ledger().state()

    def any_order_will_do(self, tied: Sequence[int], unlike: Sequence[int], seats_left: int) -> bool:
        return len(unlike) <= seats_left and self.apart(unlike)  # a winner's clones become dearer

    def evidence(self) -> SeatLoads:
        return SeatLoads(Deferred(lambda: self.ledger().loads()))
