"""The Kemeny ranking, by branch and cut on the linear ordering program.

The rule is after Kemeny (1959), and the method after Grötschel, Jünger and Reinelt (1984).
"""

import itertools
from collections.abc import Iterator

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.numbers import Number
from consensus.core.ties import Outcome, Tied, how_many, joined, take, tie_break_order
from consensus.profile import Preferences, RankedProfile, majority
from consensus.profile.points import borda_points
from consensus.ranking.kemeny.block import Block, margin_type, margins_of, solve
from consensus.ranking.kemeny.pace import has_time_for
from consensus.ranking.kemeny.plain import PlainBlock
from consensus.ranking.kemeny.subsets import best_orders
from consensus.request import Request, RuleSettings
from consensus.results import Proof, Ranking

_FEW = 7  # candidates in a block, for whom trying every subset beats setting up any search


def kemeny(profile: Preferences, request: Request[RuleSettings]) -> Ranking:
    """The ranking that reverses the least weight of the ballots' pairwise preferences.

    When time runs out, or the ranking is proven within the share `gap` of the best, it returns the best
    ranking so far with a bound.

    >>> best = cs.kemeny(RankedProfile.from_orders({(0, 1, 2): 4, (1, 2, 0): 3, (2, 0, 1): 2}))
    >>> best.ranking, best.disagreement, best.status
    (('0', '1', '2'), 10, 'optimal')
    """
    favoured = tie_break_order(profile.roster, request.ties.tie_break)
    with request.limits.deadline() as deadline:
        if _can_search(profile, deadline):
            ties, bound, proven = _searched(profile, favoured, request, deadline)
        else:
            ties = Tied([_by_borda(profile, favoured)], complete=False)
            bound = 0
            proven = False
    ranking = profile.names(ties.outcomes[0])
    return Ranking(
        profile=profile,
        request=request,
        remarks=profile.unranked_notes,
        ranking=ranking,
        tiers=tuple(zip(ranking, strict=True)),
        proof=proof_of(profile, ties.outcomes[0], bound, proven),
        ties=ties,
    )


def proof_of(profile: Preferences, order: Outcome, bound: Number, proven: bool) -> Proof:
    disagreement = bound if proven else profile.disagreement(np.array(order))
    return Proof(disagreement, bound, proven, lower_is_better=True)


def _can_search(profile: Preferences, deadline: Deadline) -> bool:
    """Whether there is time for the pairwise matrix and, once that is counted, for a first pass over it."""
    profile.check_pairable()
    entries = len(profile.candidates) ** 2
    dtype = margin_type(profile)
    if not has_time_for(entries, dtype, deadline):
        return False
    try:
        profile.pairs_within(deadline)
    except OutOfTimeError:
        return False
    return has_time_for(entries, dtype, deadline)


def _searched(
    profile: Preferences,
    favoured: list[int],
    request: Request[RuleSettings],
    deadline: Deadline,
) -> tuple[Tied, Number, bool]:
    """The best rankings found, the bound, and whether they are proven."""
    all_tied = request.ties.all_tied
    unavoidable, margins = margins_of(profile)
    parts = majority.blocks(margins, favoured)  # every Kemeny ranking keeps these in order
    if len(parts) == len(favoured):  # the majorities are an order
        return Tied([tuple(itertools.chain(*parts))], complete=True), profile.votes(unavoidable), True
    orders: dict[Outcome, list[Outcome]] = {}
    blocks: dict[Outcome, Block] = {}
    for members, wanted, top in _wishes(parts, how_many(all_tied), request.ties.top):
        if len(members) == 1:
            orders[members] = [(0,)]
            continue
        own_margins = margins.take(members, 0).take(members, 1)
        if len(members) <= _FEW:
            cost, found = best_orders(own_margins, top)
            unavoidable += cost
            orders[members] = list(itertools.islice(found, wanted))
        else:
            blocks[members] = PlainBlock(own_margins, wanted, top, request.limits.time_limit)
    bound, proven = solve(blocks.values(), profile, unavoidable, deadline, patient=all_tied)
    orders |= {members: block.optima.orders() for members, block in blocks.items()}

    def renumbered(members: Outcome) -> list[Outcome]:
        shown = orders[members] if proven else orders[members][:1]
        return [tuple(members[index] for index in order) for order in shown]

    complete = proven and all(block.optima.settled for block in blocks.values())
    return take(joined(list(map(renumbered, parts)), iter), all_tied, complete), bound, proven


def _by_borda(profile: Preferences, favoured: list[int]) -> Outcome:
    if isinstance(profile, RankedProfile):  # from the ballots, since there is no time for the matrix
        points = borda_points(profile).totals
    else:
        points = (profile.pair_counts - profile.pair_counts.T).sum(axis=1, dtype=float)
    return tuple(sorted(favoured, key=points.tolist().__getitem__, reverse=True))


def _wishes(parts: list[Outcome], wanted: int, top: int | None) -> Iterator[tuple[Outcome, int, int]]:
    """Each part, how many of its best orders are wanted, and within how many first places they must differ.

    With `top`, ties matter only in the part that the last place cuts. Otherwise those places are 0, for any.
    """
    start = 0
    for members in parts:
        if top is None:
            yield members, wanted, 0
        elif start < top < start + len(members):
            yield members, wanted, top - start
        else:
            yield members, 1, 0
        start += len(members)
