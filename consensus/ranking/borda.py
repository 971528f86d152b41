"""The Borda count."""

import numpy as np

from consensus._jit import kernel
from consensus._numbers import Ints, ratio
from consensus.profile import Profile, RankedProfile
from consensus.profile.ballots import Ballots
from consensus.ranking.tiers import ranking_by_level
from consensus.results import Ranking
from consensus.ties import TieBreak


def borda(
    profile: Profile, *, tie_break: TieBreak = "order", all_tied: bool = False, top: int | None = None
) -> Ranking:
    """One point for each candidate ranked below, and half for each one tied or not compared.

    It builds no pairwise matrix, so it takes any number of candidates.

    >>> borda(RankedProfile.from_orders([["Ash", "Elm", "Fir"], ["Elm", "Fir", "Ash"]])).scores
    {'Ash': 2, 'Elm': 3, 'Fir': 1}
    """
    profile = RankedProfile.required(profile, "borda")
    size = len(profile.candidates)
    counts = profile.counts_for(4 * size)
    net_wins = np.zeros(size, counts.dtype)
    common = _add_net_wins(profile.ballots, counts, profile.unranked == "last", net_wins)
    half_points = (net_wins + (common + profile.total * (size - 1))).tolist()
    scores = {
        name: ratio(half, 2 * profile.scale)
        for name, half in zip(profile.candidates, half_points, strict=True)
    }
    return ranking_by_level("borda", profile, net_wins, tie_break, all_tied, top, scores)


@kernel(steps=lambda ballots, *_: 2 * len(ballots.entries))
def _add_net_wins(ballots: Ballots, counts: Ints, unranked_last: bool, net_wins: Ints) -> int:
    """Add each candidate's pairs won less pairs lost, but for an amount common to all, which is returned."""
    starts, entries, places = ballots
    common = 0
    for ballot in range(len(counts)):
        count, ranked = counts[ballot], entries[starts[ballot] : starts[ballot + 1]]
        # When the unranked are last, everyone is first charged as if unranked, and the ranked get it back.
        common -= count * len(ranked) if unranked_last else 0
        first_alone = len(ranked) + len(net_wins) - 1 if unranked_last else len(ranked) - 1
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
