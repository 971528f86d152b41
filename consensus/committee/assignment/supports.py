"""The most even sharing of the voters. A winner's *support* is their share, and 1 over it their load."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from consensus.committee.assignment.flow import merged, spread
from consensus.core.numbers import Ints, Number, ratio
from consensus.profile import ApprovalProfile


def supports(approvers: Sequence[Ints], counts: Ints) -> Iterator[tuple[int, Fraction]]:
    """Each winner's index and support, the weakest first. The type of `counts` must hold k times their sum.

    If some winners cannot share their voters equally, the weaker keep all theirs and the crowded the rest.
    """
    approvers, counts = merged(approvers, counts)
    parts = [dict(enumerate(approvers))] if approvers else []
    while parts:
        part = parts.pop()
        weight = int(counts[_marked(list(part.values()), len(counts))].sum())
        crowded = [False]
        if len(part) > 1:
            crowded = spread(list(part.values()), counts * len(part), [weight] * len(part)).crowded.tolist()
        if not any(crowded):
            yield from ((winner, Fraction(weight, len(part))) for winner in part)
            continue
        weaker = {winner: part[winner] for winner, full in zip(part, crowded, strict=True) if not full}
        spoken_for = _marked(list(weaker.values()), len(counts))
        parts += [
            {w: ballots[~spoken_for[ballots]] for w, ballots in part.items() if w not in weaker},
            weaker,
        ]


def least_support(approvers: Sequence[Ints], counts: Ints) -> Fraction:
    return next(supports(approvers, counts))[1]


def even_loads(profile: ApprovalProfile, committee: Sequence[int]) -> dict[str, Number]:
    """For the winners whom anyone approves."""
    found = supports(
        [profile.approvers.of(member) for member in committee], profile.counts_for(len(committee))
    )
    return {
        profile.candidates[committee[i]]: ratio(profile.scale, support)
        for i, support in sorted(found)
        if support
    }


def _marked(ballots: Sequence[Ints], size: int) -> Ints:
    marks = np.zeros(size, np.bool_)
    marks[np.concatenate(ballots)] = True
    return marks
