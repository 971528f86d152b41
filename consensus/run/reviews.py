"""Any rule on score sheets and battles. The unrated take no part, so that no rule can favour them."""

import dataclasses
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from consensus.core.notes import Note
from consensus.core.ties import Outcome, take, tie_break_order
from consensus.profile import Election, Input
from consensus.profile.reviews import Reviews
from consensus.request import Request, RuleSettings, TiePolicy
from consensus.results import Ranking

Ranker: TypeAlias = Callable[[Input, Request[RuleSettings]], Ranking]

_OUTSIDE_PARITY = Note("parity-of-rated", "The parity limit and the groups' shares leave out the unrated.")


def with_unrated_last(rank: Ranker, profile: Input, request: Request[RuleSettings]) -> Ranking:
    """The outcome of `rank` on the rated, followed by the unrated in tie-break order, with any caveats."""
    if not isinstance(profile, Reviews):
        return rank(profile, request)
    rated = profile.rated()
    result = rank(profile, request) if rated is profile else _followed(rank, rated, profile, request)
    return result.remarking(profile.caveats)


def by_function(profile: Input, request: Request[RuleSettings]) -> Ranking:
    """The ranking that the rule's own function gives, with the unrated last."""
    return with_unrated_last(request.rule.function, profile, request)


def _followed(rank: Ranker, rated: Reviews, profile: Reviews, request: Request[RuleSettings]) -> Ranking:
    policy, is_rated = request.ties, (profile.review_counts > 0).tolist()
    favoured = tie_break_order(profile.roster, policy.tie_break)
    unrated = [number for number in favoured if not is_rated[number]]
    tie_break = profile.names(number for number in favoured if is_rated[number])
    top = policy.top and min(policy.top, len(tie_break))
    result = rank(rated, dataclasses.replace(request, ties=TiePolicy(tie_break, policy.all_tied, top)))

    numbers = np.flatnonzero(is_rated)
    places_left = None if policy.top is None else policy.top - len(numbers)
    outcomes = (
        (*numbers[list(head)].tolist(), *tail)
        for head in result.ties.outcomes
        for tail in _tails(unrated, places_left)
    )
    estimate = result.estimate
    if estimate is not None:
        values = np.full(len(is_rated), np.nan)
        values[numbers] = estimate.values
        estimate = dataclasses.replace(estimate, values=values)
    last = profile.names(unrated)
    fairness, remarks = result.fairness, result.remarks
    if fairness is not None and fairness.plain_ranking:
        fairness = dataclasses.replace(fairness, plain_ranking=fairness.plain_ranking + last)
        remarks += (_OUTSIDE_PARITY,)
    return dataclasses.replace(
        result,
        profile=profile,
        request=request,
        remarks=remarks,
        ranking=result.ranking + last,
        tiers=(*result.tiers, last),
        ties=take(outcomes, policy.all_tied, result.ties.complete),
        estimate=estimate,
        fairness=fairness,
    )


def standing(election: Election, seats: int | None) -> Election:
    """For a committee rule, which ranks no one last: the unrated stand only if the seats need them."""
    if not isinstance(election, Reviews):
        return election
    rated = election.rated()
    enough = len(rated.candidates) >= election.seats_to_fill(seats)
    return (rated if enough else election).noting(*election.caveats)


def _tails(unrated: Sequence[int], places_left: int | None) -> Iterator[Outcome]:
    """Their orders or, if only the first places count, one order for each set that can hold those."""
    if places_left is None:
        return itertools.permutations(unrated)
    firsts = itertools.combinations(unrated, max(0, places_left))
    return (tuple(dict.fromkeys([*first, *unrated])) for first in firsts)
