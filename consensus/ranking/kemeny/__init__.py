"""The Kemeny ranking, by branch and cut on the linear ordering program."""

import functools
import itertools

import numpy as np

from consensus.core.deadline import DEFAULT_TIME_LIMIT as DEFAULT_TIME_LIMIT, Deadline
from consensus.core.numbers import Ints, Number
from consensus.core.ties import Outcome, TieBreak as TieBreak, Tied, how_many, joined, take, tie_break_order
from consensus.profile import Input as Input, Preferences, RankedProfile, majority
from consensus.profile.points import borda_points
from consensus.ranking.kemeny.block import Block, margin_type, margins_of, solve
from consensus.ranking.kemeny.pace import has_time_for
from consensus.ranking.kemeny.plain import PlainBlock
from consensus.request import Request, RuleSettings
from consensus.results import Proof, Ranking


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
            ties, bound, proven = Tied([_by_borda(profile, favoured)], complete=False), 0, False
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
    fits = functools.partial(has_time_for, dtype=margin_type(profile), deadline=deadline)
    return fits(len(profile.candidates) ** 2) and fits(profile.pair_counts.size)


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
    blocks = _blocks(margins, parts, how_many(all_tied), request.ties.top, request.limits.time_limit)
    bound, proven = solve(blocks.values(), profile, unavoidable, deadline, patient=all_tied)

    def orders_of(members: Outcome) -> list[Outcome]:
        if members not in blocks:
            return [members]
        orders = blocks[members].optima.orders()[: None if proven else 1]
        return [tuple(map(members.__getitem__, order)) for order in orders]

    complete = proven and all(block.optima.settled for block in blocks.values())
    return take(joined(list(map(orders_of, parts)), iter), all_tied, complete), bound, proven


def _by_borda(profile: Preferences, favoured: list[int]) -> Outcome:
    if isinstance(profile, RankedProfile):  # from the ballots, since there is no time for the matrix
        points = borda_points(profile).totals
    else:
        points = (profile.pair_counts - profile.pair_counts.T).sum(axis=1, dtype=float)
    return tuple(sorted(favoured, key=points.tolist().__getitem__, reverse=True))


def _blocks(
    margins: Ints, parts: list[Outcome], wanted: int, top: int | None, time_limit: float | None
) -> dict[Outcome, Block]:
    """The parts that need solving. With `top`, ties matter only in the one that the last place cuts."""
    blocks: dict[Outcome, Block] = {}
    for members, start in zip(parts, itertools.accumulate(map(len, parts), initial=0), strict=False):
        if len(members) > 1:
            cut = top - start if top is not None and start < top < start + len(members) else 0
            own_margins = margins[np.array(members)[:, None], members]
            blocks[members] = PlainBlock(own_margins, wanted if top is None or cut else 1, cut, time_limit)
    return blocks
