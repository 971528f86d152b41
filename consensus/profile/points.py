"""Points that candidates get from ballots, as whole numbers. Ranking and committee rules both use them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.jit import kernel
from consensus.core.limits import MOST_POINTS
from consensus.core.numbers import Ints, Number, exact_type, ratio
from consensus.profile.approval import ApprovalProfile
from consensus.profile.ballots import Ballots
from consensus.profile.base import Profile
from consensus.profile.inputs import Input
from consensus.profile.ranked import RankedProfile


class Points(NamedTuple):
    """Each candidate's total, of which `unit` make one point."""

    totals: Ints
    unit: int

    def by_name(self, profile: Input) -> dict[str, Number]:
        totals = zip(profile.candidates, self.totals.tolist(), strict=True)
        return {name: ratio(total, self.unit) for name, total in totals}


def borda_points(profile: RankedProfile) -> Points:
    """One point for each candidate ranked below, and half for each one tied or not compared."""
    size = len(profile.candidates)
    counts = profile.counts_for(4 * size)
    net_wins = np.zeros(size, counts.dtype)
    common = add_net_wins(profile.ballots, counts, profile.unranked == "last", net_wins)
    return Points(net_wins + (common + profile.total * (size - 1)), 2 * profile.scale)


def borda_table(profile: RankedProfile) -> Ints:
    """The half points that each distinct ballot gives each candidate."""
    ballots = profile.ballots
    size = len(profile.candidates)
    if ballots.size * size > MOST_POINTS:
        raise InputError(
            f"this rule pairs each of {ballots.size:,} different ballots with each of {size:,} candidates",
            f"The limit is {MOST_POINTS:,} pairs; k-borda and ear have none.",
        )
    owners = ballots.owners
    above = ballots.tiers.astype(np.int64)
    lengths = ballots.lengths
    tier_starts = ballots.starts[owners] + above
    level = np.bincount(tier_starts)[tier_starts]
    last = profile.unranked == "last"
    unlisted = size - 1 - lengths if last else np.full(ballots.size, size - 1)
    table = np.repeat(unlisted.astype(np.int32)[:, None], size, axis=1)
    table[owners, ballots.entries] = size - 1 + (size if last else lengths[owners]) - 2 * above - level
    return table


def top_places(profile: RankedProfile, places: int) -> Points:
    """A point from each ballot that lists the candidate, with fewer than `places` strictly above."""
    totals = np.zeros((1, len(profile.candidates)), profile.counts.dtype)
    rows = np.zeros(profile.ballots.size, np.int64)
    add_first_entries(profile.ballots, profile.counts, _within(profile.ballots, places), rows, totals)
    return Points(totals[0], profile.scale)


def first_places(profile: RankedProfile) -> Points:
    """Each ballot shares a point among its first choices."""
    return _shared(profile, _within(profile.ballots, 1), lambda sharers: (sharers, 0))


def shares(profile: ApprovalProfile) -> Points:
    """Each ballot shares a point among those it approves."""
    return _shared(profile, profile.ballots.lengths, lambda sharers: (sharers, 0))


def net_shares(profile: ApprovalProfile) -> Points:
    """Each ballot shares a point among those it approves, and the loss of one among the others."""
    return _shared(
        profile, profile.ballots.lengths, lambda sharers: (sharers, len(profile.candidates) - sharers)
    )


def _shared(profile: Profile, lengths: Ints, divisors: Callable[[int], tuple[int, int]]) -> Points:
    """A ballot's first so many gain 1 over one divisor, and all others lose 1 over the other, if any."""
    kinds = np.flatnonzero(np.bincount(lengths))
    rows = np.searchsorted(kinds, lengths)
    pairs = list(map(divisors, kinds.tolist()))
    counts = np.zeros((len(kinds), len(profile.candidates)), profile.counts.dtype)
    everyone = np.zeros(len(kinds), profile.counts.dtype)
    add_first_entries(profile.ballots, profile.counts, lengths, rows, counts)
    np.add.at(everyone, rows, profile.counts)
    unit = math.lcm(*(divisor for pair in pairs for divisor in pair if divisor))
    dtype = exact_type(2 * unit * profile.total)
    gains = np.array([unit // divisor if divisor else 0 for divisor, _ in pairs], dtype)
    losses = np.array([unit // divisor if divisor else 0 for _, divisor in pairs], dtype)
    totals = (gains + losses) @ counts.astype(dtype) - losses @ everyone.astype(dtype)
    return Points(totals, unit * profile.scale)


def _within(ballots: Ballots, places: int) -> Ints:
    """How many entries of each ballot have fewer than `places` strictly above them."""
    if not len(ballots.places):
        return np.minimum(ballots.lengths, places)
    return np.bincount(ballots.owners[ballots.places < places], minlength=ballots.size)


@kernel(steps=lambda ballots, counts, lengths, *_: 2 * len(lengths) + int(lengths.sum()))
def add_first_entries(ballots: Ballots, counts: Ints, lengths: Ints, rows: Ints, totals: Ints) -> None:
    """Add each ballot's count to its first so many entries, in its own row of `totals`."""
    starts, entries, _ = ballots
    for ballot in range(len(counts)):
        row = totals[rows[ballot]]
        for entry in range(starts[ballot], starts[ballot] + lengths[ballot]):
            row[entries[entry]] += counts[ballot]


@kernel(steps=lambda ballots, *_: 2 * len(ballots.entries))
def add_net_wins(ballots: Ballots, counts: Ints, unranked_last: bool, net_wins: Ints) -> int:
    """Add each candidate's pairs won less pairs lost, but for an amount common to all, which is returned."""
    starts, entries, places = ballots
    common = 0
    for ballot in range(len(counts)):
        count = counts[ballot]
        ranked = entries[starts[ballot] : starts[ballot + 1]]
        # When the unranked are last, everyone is first charged as if unranked, and the ranked get it back.
        first_alone = len(ranked) - 1
        if unranked_last:
            common -= count * len(ranked)
            first_alone += len(net_wins)
        if not len(places):
            for place, candidate in enumerate(ranked):
                net_wins[candidate] += count * (first_alone - 2 * place)
            continue
        place_of = places[starts[ballot] : starts[ballot + 1]]
        last_of_tier = len(ranked) - 1
        for position in range(len(ranked) - 1, -1, -1):
            net_wins[ranked[position]] += count * (first_alone - place_of[position] - last_of_tier)
            if place_of[position] == position:
                last_of_tier = position - 1
    return common
