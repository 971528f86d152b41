"""The top k of any ranking rule."""

import functools
from collections.abc import Callable, Sequence

from consensus.committee.contest import Contest, Count
from consensus.profile import RankedProfile
from consensus.quotas import Seating
from consensus.results import Ranking
from consensus.ties import Choose, Tied, distinct, take

_FEW = 40  # candidates; of so few, every tied ranking is tried under the quotas


def top_of(rank: Callable[..., Ranking], contest: Contest[RankedProfile]) -> Count:
    """Under quotas, go down the ranking and pass over the ineligible."""
    profile, seats = contest.profile, contest.seats
    rank = functools.partial(
        rank, profile, tie_break=profile.names(contest.favoured), time_limit=contest.budget.seconds_left
    )
    if contest.law is None:
        ranking = rank(top=seats, all_tied=contest.all_tied)
        ties = Tied([tuple(sorted(order[:seats])) for order in ranking.ties.outcomes], ranking.ties.complete)
        count = Count(ties, {"order_elected": ranking.ranking[:seats]})
    elif (ranking := rank(all_tied=contest.all_tied or len(profile.candidates) <= _FEW)).bound is None:
        tiers = [profile.roster.numbers(tier) for tier in ranking.tiers]
        count = contest.in_turn(functools.partial(_go_down, contest, tiers), 50 * len(profile.candidates))
    else:  # an optimising rule's ties are whole rankings, not tiers
        seatings = (
            _go_down(contest, [[c] for c in order], lambda only, _: only[0])
            for order in ranking.ties.outcomes
        )
        first = next(seatings)
        committees = (tuple(sorted(seating.elected)) for chain in ([first], seatings) for seating in chain)
        ties = take(distinct(committees), contest.all_tied, ranking.ties.complete)
        count = Count(ties, {"order_elected": profile.names(first.elected)}, first)
    proof = {} if ranking.bound is None else {"score": ranking.disagreement, "bound": ranking.bound}
    return count._replace(fields={**count.fields, **proof, "status": ranking.status}, notes=ranking.remarks)


def _go_down(contest: Contest[RankedProfile], tiers: Sequence[Sequence[int]], choose: Choose) -> Seating:
    seating = contest.seating()
    for tier in tiers:
        while len(seating.elected) < contest.seats and (
            tier := [c for c in tier if seating.standing[c] and seating.allows(c)]
        ):
            seating.elect(choose(tier, lambda: frozenset(seating.elected)))
    return seating
