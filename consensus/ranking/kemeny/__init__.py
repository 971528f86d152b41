"""The Kemeny ranking, by branch and cut on the linear ordering program."""

import itertools

import numpy as np

from consensus._numbers import Ints
from consensus.budget import DEFAULT_TIME_LIMIT, Budget
from consensus.profile import Profile, RankedProfile
from consensus.ranking.kemeny.block import Block, margins_of, solve
from consensus.ranking.kemeny.plain import PlainBlock
from consensus.results import Ranking
from consensus.ties import Outcome, TieBreak, how_many, joined, take, tie_break_order


def kemeny(
    profile: Profile,
    *,
    tie_break: TieBreak = "order",
    all_tied: bool = False,
    top: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    gap: float = 0.0,
) -> Ranking:
    """The ranking that reverses the least weight of the ballots' pairwise preferences.

    When time runs out, or the ranking is proven within the share `gap` of the best, it returns the best
    ranking so far with a bound.

    >>> best = kemeny(RankedProfile.from_orders({(0, 1, 2): 4, (1, 2, 0): 3, (2, 0, 1): 2}))
    >>> best.ranking, best.disagreement, best.status
    (('0', '1', '2'), 10, 'optimal')
    """
    profile = RankedProfile.required(profile, "kemeny")
    favoured = np.array(tie_break_order(profile.roster, tie_break))
    with Budget(time_limit, gap) as budget:
        unavoidable, margins = margins_of(profile)
        parts = _split(margins, favoured)
        blocks = _blocks(margins, parts, how_many(all_tied), top, time_limit)
        bound, proven = solve(blocks.values(), profile, unavoidable, budget, patient=all_tied)

    def orders_of(members: Outcome) -> list[Outcome]:
        orders = blocks[members].optima.orders() if members in blocks else [(0,)]
        return [tuple(map(members.__getitem__, order)) for order in orders[: None if proven else 1]]

    complete = proven and all(block.optima.settled for block in blocks.values())
    ties = take(joined(list(map(orders_of, parts)), iter), all_tied, complete)
    ranking = profile.names(ties.outcomes[0])
    return Ranking(
        rule="kemeny",
        profile=profile,
        options={"tie_break": tie_break, "all_tied": all_tied, "time_limit": time_limit, "gap": gap},
        remarks=profile.unranked_notes,
        ranking=ranking,
        tiers=tuple((name,) for name in ranking),
        status="optimal" if proven else "bounded",
        bound=bound,
        ties=ties,
    )


def _split(margins: Ints, favoured: Ints) -> list[Outcome]:
    """Blocks, each in tie-break order, such that everyone beats all in later blocks by a majority.

    Every Kemeny ranking keeps the blocks in this order. A prefix by number of wins is such a boundary
    exactly when its members have won every pair with the others.
    """
    size, wins = len(margins), margins > 0
    net_wins = wins.sum(axis=1) - wins.sum(axis=0)
    by_wins, prefixes = np.argsort(-net_wins[favoured], kind="stable"), np.arange(1, size + 1)
    ends = prefixes[np.cumsum(net_wins[favoured[by_wins]]) == prefixes * (size - prefixes)].tolist()
    ranks, members = by_wins.tolist(), favoured.tolist()
    return [tuple(members[rank] for rank in sorted(ranks[a:b])) for a, b in itertools.pairwise([0, *ends])]


def _blocks(
    margins: Ints, parts: list[Outcome], wanted: int, top: int | None, time_limit: float | None
) -> dict[Outcome, Block]:
    """The parts that need solving. With `top`, ties matter only in the one that the last place cuts."""
    blocks: dict[Outcome, Block] = {}
    for members, start in zip(parts, itertools.accumulate(map(len, parts), initial=0), strict=False):
        if len(members) > 1:
            cut = top - start if top is not None and start < top < start + len(members) else 0
            own_margins = margins[np.ix_(members, members)]
            blocks[members] = PlainBlock(own_margins, wanted if top is None or cut else 1, cut, time_limit)
    return blocks
