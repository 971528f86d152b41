"""Ballots of any kind as a budget counts them: who supports each project, and with how many points."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, TypeGuard

import numpy as np

from consensus.core.numbers import Floats, Ints, Number, exact_type, ratio
from consensus.profile.approval import ApprovalProfile
from consensus.profile.ballots import Ballots
from consensus.profile.base import Profile
from consensus.profile.sheet import ScoreSheet


class Support(NamedTuple):
    """A supporter is a voter who gives a project more than 0 points.

    Attributes:
        supporters: Each voter's supported projects. Ballots that differ only in their points are not merged.
        points: For each entry on those ballots, in parts of `scale`. It is empty for approvals.
        scale: How many of those parts make a point.
        votes: Each project's approvals or points, with any points below 0 taken off.
    """

    supporters: ApprovalProfile
    points: Ints
    scale: int
    votes: Sequence[Number]

    @classmethod
    def of(cls, profile: Profile) -> "Support":
        """A ranking gives L points less one for each project above, where the longest ballot ranks L."""
        if isinstance(profile, ApprovalProfile):
            return cls(profile, np.empty(0, np.int64), 1, list(map(profile.votes, profile.support.tolist())))
        if gives_points(profile):
            voters, projects, values = profile.scoring
            return _of_points(profile, profile.judge_counts, voters, projects, *_whole(values))
        ballots = profile.ballots
        points = ballots.longest - ballots.tiers.astype(np.int64)
        return _of_points(profile, profile.counts, ballots.owners, ballots.entries, points, 1)


def gives_points(profile: Profile) -> TypeGuard[ScoreSheet]:
    """Whether the voters gave points. Ranks, and scores of which the lowest are best, give only an order."""
    return isinstance(profile, ScoreSheet) and not profile.are_ranks and bool((profile.signs > 0).all())


def _whole(values: Floats) -> tuple[Ints, int]:
    """The numbers as they were written, so that 0.1 is one tenth, in whole parts of some scale."""
    distinct, which = np.unique(values, return_inverse=True)
    exact = [Fraction(repr(value)) for value in distinct.tolist()]
    scale = math.lcm(*(value.denominator for value in exact))
    whole = [int(value * scale) for value in exact]
    return np.array(whole, exact_type(max(map(abs, whole), default=0)))[which], scale


def _of_points(
    profile: Profile, counts: Ints, voters: Ints, projects: Ints, points: Ints, scale: int
) -> Support:
    """Entry `i` says that row `voters[i]` of the `counts` gives `points[i]` to `projects[i]`."""
    dtype = exact_type(max(1, profile.total) * int(abs(points).max(initial=1)))
    totals = np.zeros(len(profile.candidates), dtype)
    np.add.at(totals, projects, points.astype(dtype) * counts.astype(dtype)[voters])
    supports = points > 0
    starts = np.searchsorted(voters[supports], np.arange(len(counts) + 1)).astype(np.uint32)
    entries = projects[supports].astype(profile.ballots.entries.dtype)
    counts = counts.copy()
    for array in (starts, entries, counts):  # as in any profile, or numba would compile each kernel again
        array.setflags(write=False)
    supporters = ApprovalProfile(
        nominees=profile.nominees,
        ballots=Ballots(starts, entries, profile.ballots.places[:0]),
        counts=counts,
        scale=profile.scale,
        are_stakes=profile.are_stakes,
    )
    votes = [ratio(total, scale * profile.scale) for total in totals.tolist()]
    return Support(supporters, points[supports], scale, votes)
