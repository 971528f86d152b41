"""The top k of any ranking rule."""

import dataclasses
import functools
import itertools
from collections.abc import Callable, Sequence

from consensus.committee.contest import Contest, Count
from consensus.core.ties import Choose, Tied, distinct, take
from consensus.groups import Seating
from consensus.profile import RankedProfile
from consensus.results import Ranking

_FEW = 40  # candidates; of so few, every tied ranking is tried under the quotas


class TopOf:
    """A ranking rule as a committee rule. Under quotas it passes over the ineligible."""

    def __init__(self, rank: Callable[..., Ranking]) -> None:
        self._rank = rank
        self._first: Ranking | None = None

    def __call__(self, contest: Contest[RankedProfile]) -> Count:
        profile, seats, ranking = contest.profile, contest.seats, self._ranking(contest)
        if contest.quotas is None:
            ties = Tied(
                [tuple(sorted(order[:seats])) for order in ranking.ties.outcomes], ranking.ties.complete
            )
            count = Count(ties, {"order_elected": ranking.ranking[:seats]})
        elif _ties_are_tiers(ranking):
            tiers = [profile.roster.numbers(tier) for tier in ranking.tiers]
            count = contest.in_turn(functools.partial(_go_down, contest, tiers), 50 * len(profile.candidates))
        else:
            seatings = (
                _go_down(contest, [[c] for c in order], lambda only, _: only[0])
                for order in ranking.ties.outcomes
            )
            first = next(seatings)
            committees = (tuple(sorted(seating.elected)) for seating in itertools.chain([first], seatings))
            ties = take(distinct(committees), contest.all_tied, ranking.ties.complete)
            count = Count(ties, {"order_elected": profile.names(first.elected)}, first)
        proof = {} if ranking.bound is None else {"score": ranking.disagreement, "bound": ranking.bound}
        return count._replace(
            fields={**count.fields, **proof, "status": ranking.status}, notes=ranking.remarks
        )

    def _ranking(self, contest: Contest[RankedProfile]) -> Ranking:
        """A second count keeps the first one's ranking, so that only the quotas make a difference."""
        profile, first = contest.profile, self._first
        rank = functools.partial(
            self._rank,
            profile,
            tie_break=profile.names(contest.favoured),
            time_limit=contest.deadline.seconds_left,
        )
        if first is None:
            self._first = rank(top=contest.seats, all_tied=contest.all_tied)
            return self._first
        ties = Tied(first.ties.outcomes[:1], complete=False)
        if first.status != "bounded" and not _ties_are_tiers(first):  # ties below the top k matter now
            again = rank(all_tied=contest.all_tied or len(profile.candidates) <= _FEW)
            if again.status != "bounded":
                ties = Tied(list(distinct(ties.outcomes + again.ties.outcomes)), again.ties.complete)
        return dataclasses.replace(first, ties=ties)


def _ties_are_tiers(ranking: Ranking) -> bool:
    """If not, any ties are between whole rankings."""
    return len(ranking.tiers) < len(ranking.ranking)


def _go_down(contest: Contest[RankedProfile], tiers: Sequence[Sequence[int]], choose: Choose) -> Seating:
    seating = contest.seating()
    for tier in tiers:
        while len(seating.elected) < contest.seats and (
            tier := [c for c in tier if seating.standing[c] and seating.allows(c)]
        ):
            seating.elect(choose(tier, lambda: frozenset(seating.elected)))
    return seating
