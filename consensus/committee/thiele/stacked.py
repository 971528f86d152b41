"""Thiele optima in a stack of elections that each have few committees."""

import numpy as np

from consensus.committee.search.exhaustive import best_of_few_stacked
from consensus.committee.thiele.worths import Worths, in_whole_numbers
from consensus.core.numbers import Ints
from consensus.profile.stack import ApprovalStack, Decided


def optima_stacked(stack: ApprovalStack, seats: int, worths: Worths) -> Decided | None:
    """None if there are too many committees, or if the scores would outgrow int64."""
    totals = in_whole_numbers(worths, seats).totals
    if totals[-1] * int(stack.totals.max()) >= 2**63:
        return None
    satisfaction = np.array(totals)

    def scores(served: Ints, span: slice) -> Ints:
        sums: Ints = np.einsum("ecv,ev->ec", satisfaction.take(served), stack.counts[span])
        return sums

    return best_of_few_stacked(stack, seats, scores)
