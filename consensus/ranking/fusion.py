"""The rules of search, for all the queries of some runs at once."""

from typing import NamedTuple

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Floats, Ints
from consensus.core.rows import changes, falling_within, stable_order
from consensus.profile.ballots import Ballots
from consensus.profile.points import add_net_wins
from consensus.profile.runs import Runs
from consensus.ranking.averages import stretched
from consensus.ranking.estimates import TIED_WITHIN
from consensus.ranking.rrf import Fusion
from consensus.request import RuleSettings

AT_ONCE = ("rrf", "borda", "combsum", "combmnz")


class Fused(NamedTuple):
    """The candidates of `Runs.arranged`, query after query and best first, and their scores in that order.

    `as_good` marks those who are level with the one before.
    """

    order: Ints
    scores: Floats
    as_good: Flags


def fused(runs: Runs, rule: str, settings: RuleSettings) -> Fused:
    """`rule` is one of AT_ONCE. Each has levels that fall from query to query, and inside each with merit."""
    arranged = runs.arranged
    ballots, queries = arranged.ballots, arranged.queries
    if rule == "rrf":
        fusion = Fusion(ballots, np.ones(ballots.size, np.int64), len(queries), settings.offset)
        levels, scores = fusion.levels(queries), fusion.sums
    elif rule == "borda":
        halves = _borda_halves(runs)
        levels, scores = halves - queries * (int(halves.max()) + 1), halves / 2
    else:
        scores = np.bincount(
            ballots.entries, stretched(ballots.owners.astype(np.intp), arranged.merits)
        ).astype(float)
        if rule == "combmnz":
            scores *= np.bincount(ballots.entries)
        levels = _near_levels(queries, scores)
    order = stable_order(levels.max() - levels)
    as_good = ~changes(levels[order])
    firsts = np.maximum.accumulate(np.where(as_good, 0, np.arange(len(order))))
    return Fused(order, scores[order[firsts]], as_good)  # equals have one score, to the last digit


def _near_levels(queries: Ints, scores: Floats) -> Ints:
    order = falling_within(queries, scores)
    opens = (np.diff(scores[order], prepend=0) < -TIED_WITHIN) | changes(queries)
    levels = np.empty(len(order), np.int64)
    levels[order] = -np.cumsum(opens, dtype=np.int64)
    return levels


def _borda_halves(runs: Runs) -> Ints:
    first_candidates, first_ballots, items, ballots, _ = runs.arranged
    own_numbers = np.arange(len(items)) - first_candidates[runs.arranged.queries]
    ballots = ballots._replace(entries=own_numbers[ballots.entries].astype(ballots.entries.dtype))
    halves = np.zeros(len(items), np.int64)
    ones = np.ones(ballots.size, np.int64)
    _add_halves(ballots, ones, first_ballots, first_candidates, runs.unranked == "last", halves)
    return halves


@kernel(steps=lambda ballots, *_: 3 * len(ballots.entries))
def _add_halves(
    ballots: Ballots, ones: Ints, first_ballots: Ints, first_candidates: Ints, last: bool, halves: Ints
) -> None:
    """Set twice each candidate's Borda points. The entries number each query's candidates from 0."""
    starts, entries, places = ballots
    for query in range(len(first_ballots) - 1):
        first, stop = first_ballots[query], first_ballots[query + 1]
        own = halves[first_candidates[query] : first_candidates[query + 1]]
        common = add_net_wins(Ballots(starts[first : stop + 1], entries, places), ones[first:stop], last, own)
        for candidate in range(len(own)):
            own[candidate] += common + (stop - first) * (len(own) - 1)
