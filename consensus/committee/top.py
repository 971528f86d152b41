"""The top k of any ranking rule."""

import dataclasses
import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any

from consensus.committee.contest import Contest, Count
from consensus.core.ties import Choose, Tied, distinct, take
from consensus.groups import Seating
from consensus.request import Request, RuleSettings, TiePolicy
from consensus.results import Proof, Ranking

_FEW = 40  # candidates; of so few, every tied ranking is tried under the quotas


class TopOf:
    """A ranking rule as a committee rule. Under quotas it passes over the ineligible."""

    def __init__(self, request: Request[RuleSettings], rank: Callable[..., Ranking] | None = None) -> None:
        self._request = request
        self._ranked_by = rank or request.rule.function
        self._first: Ranking | None = None

    def __call__(self, contest: Contest[Any]) -> Count:
        ranking = self._ranking(contest)
        if contest.quotas is not None and ranking.by_level:
            tiers = [contest.profile.roster.numbers(tier) for tier in ranking.tiers]
            count = contest.in_turn(functools.partial(_go_down, contest, tiers), 50 * len(contest.favoured))
        else:
            count = self.of_orders(contest, ranking.ties)
        proof = None
        if ranking.bound is not None:
            proof = Proof(
                ranking.disagreement, ranking.bound, ranking.status == "optimal", lower_is_better=True
            )
        return count._replace(proof=proof, notes=ranking.remarks)

    @staticmethod
    def of_orders(contest: Contest[Any], orders: Tied) -> Count:
        """The committees at the top of some tied orders of all the candidates."""
        if contest.quotas is None:
            tops = (tuple(sorted(order[: contest.seats])) for order in orders.outcomes)
            ties = take(distinct(tops), contest.all_tied, orders.complete)
            return Count(ties, order_elected=orders.outcomes[0][: contest.seats])
        seatings = (
            _go_down(contest, [[candidate] for candidate in order], lambda options, _: options[0])
            for order in orders.outcomes
        )
        first = next(seatings)
        committees = (tuple(sorted(seating.elected)) for seating in itertools.chain([first], seatings))
        ties = take(distinct(committees), contest.all_tied, orders.complete)
        return Count(ties, order_elected=first.elected, seating=first)

    def _ranking(self, contest: Contest[Any]) -> Ranking:
        """A second count keeps the first one's ranking, so that only the quotas make a difference."""
        first = self._first
        if first is None:
            self._first = self._rank(contest, contest.all_tied, top=contest.seats)
            return self._first
        ties = Tied(first.ties.outcomes[:1], complete=False)
        if first.status != "bounded" and not first.by_level:  # ties below the top k matter now
            again = self._rank(contest, contest.all_tied or len(contest.favoured) <= _FEW, top=None)
            if again.status != "bounded":
                ties = Tied(list(distinct(ties.outcomes + again.ties.outcomes)), again.ties.complete)
        return dataclasses.replace(first, ties=ties)

    def _rank(self, contest: Contest[Any], all_tied: bool, top: int | None) -> Ranking:
        ties = TiePolicy(contest.profile.names(contest.favoured), all_tied, top)
        request = dataclasses.replace(self._request, ties=ties).within(contest.deadline.seconds_left)
        ranking: Ranking = self._ranked_by(contest.profile, request)
        return ranking


def _go_down(contest: Contest[Any], tiers: Sequence[Sequence[int]], choose: Choose) -> Seating:
    """Elect from each tier in turn, for as long as it has anyone eligible."""
    seating = contest.seating()
    for tier in tiers:
        while len(seating.elected) < contest.seats:
            tier = [c for c in tier if seating.standing[c] and seating.allows(c)]
            if not tier:
                break
            seating.elect(choose(tier, lambda: frozenset(seating.elected)))
    return seating
