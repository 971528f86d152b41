"""The most even sharing of the voters. A winner's *support* is their share, and 1 over it their load.

It is found by splitting the winners at minimum cuts, after Fujishige (1980).
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import compress

import numpy as np

from consensus.committee.assignment.flow import merged, spread, supporting
from consensus.core.numbers import Ints, Number, exact_type, ratio
from consensus.profile import ApprovalProfile


def supports(approvers: Sequence[Ints], counts: Ints) -> Iterator[tuple[int, Fraction]]:
    """Each winner's index and support, the weakest first.

    If some winners cannot share their voters equally, the weaker keep all theirs and the crowded the rest.
    """
    parts = [(np.arange(len(approvers)), approvers, counts)] if approvers else []
    while parts:
        winners, approvers, counts = parts.pop()
        approvers, counts = merged(approvers, counts)
        counts = counts * supporting(approvers, len(counts))
        weight = int(counts.sum())
        crowded = np.zeros(len(winners), np.bool_)
        if len(winners) > 1:  # each gets a capacity of the mean, in units that make it whole
            supply = counts.astype(exact_type(2 * weight * len(winners))) * len(winners)
            crowded = spread(approvers, supply, weight).crowded
        if not crowded.any():
            yield from ((winner, Fraction(weight, len(winners))) for winner in winners.tolist())
            continue
        weaker = list(compress(approvers, ~crowded))
        spoken_for = supporting(weaker, len(counts))
        stronger = [ballots[~spoken_for[ballots]] for ballots in compress(approvers, crowded)]
        parts += [(winners[crowded], stronger, counts), (winners[~crowded], weaker, counts)]


def least_support(approvers: Sequence[Ints], counts: Ints) -> Fraction:
    return next(supports(approvers, counts))[1]


def even_loads(profile: ApprovalProfile, committee: Sequence[int]) -> dict[str, Number]:
    """For the winners whom anyone approves."""
    found = supports([profile.approvers.of(member) for member in committee], profile.counts)
    return {
        profile.candidates[committee[index]]: ratio(profile.scale, support)
        for index, support in sorted(found)
        if support
    }
