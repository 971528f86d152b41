"""Thiele rules, which maximise the voters' summed satisfaction. PAV is one choice of weights."""

import dataclasses
from collections.abc import Iterable, Sequence
from fractions import Fraction

from consensus._numbers import Number
from consensus.budget import DEFAULT_TIME_LIMIT
from consensus.committee.contest import Contest, Count, Options, decide
from consensus.committee.thiele.objective import Objective
from consensus.committee.thiele.search import Search
from consensus.errors import InputError
from consensus.profile import ApprovalProfile, Profile
from consensus.profile.weights import parse_weight
from consensus.quotas import QuotaSpec
from consensus.results import Committee
from consensus.ties import TieBreak


def pav(
    profile: Profile,
    *,
    seats: int | None = None,
    quotas: QuotaSpec = (),
    sitting: str | Iterable[str] = (),
    tie_break: TieBreak = "order",
    all_tied: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    gap: float = 0.0,
) -> Committee:
    """Proportional approval voting: a voter with u winners scores 1 + 1/2 + ... + 1/u. It satisfies EJR+.

    >>> board = pav(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 3}), seats=2)
    >>> board.committee, board.score, board.status
    (('Ash', 'Fir'), 8, 'optimal')
    """
    profile = ApprovalProfile.required(profile, "pav")
    options = Options(seats, quotas, sitting, tie_break, all_tied, time_limit, gap)
    return decide(
        "pav",
        profile,
        options,
        lambda contest: _optimise(contest, [Fraction(1, u) for u in range(1, contest.seats + 1)]),
    )


def thiele(
    profile: Profile,
    *,
    weights: Sequence[object],
    seats: int | None = None,
    quotas: QuotaSpec = (),
    sitting: str | Iterable[str] = (),
    tie_break: TieBreak = "order",
    all_tied: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    gap: float = 0.0,
) -> Committee:
    """The Thiele rule in which a voter's winners are worth `weights` in turn, and any further ones nothing.

    >>> thiele(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 1}), weights=[1], seats=2).score
    6
    """
    profile = ApprovalProfile.required(profile, "thiele")
    exact = [parse_weight(weight) for weight in weights]
    if not any(exact) or exact != sorted(exact, reverse=True):
        raise InputError("Thiele weights must start above 0 and never rise", "Try [1, '1/2', '1/3'].")
    options = Options(seats, quotas, sitting, tie_break, all_tied, time_limit, gap)
    result = decide("thiele", profile, options, lambda contest: _optimise(contest, exact))
    return dataclasses.replace(result, options={**result.options, "weights": list(map(str, exact))})


def _optimise(contest: Contest[ApprovalProfile], worths: Sequence[Number]) -> Count:
    objective = Objective(contest, worths)
    search = Search(objective, contest.budget)
    bound, score = search.prove(), search.best_score
    status = "optimal" if bound == score else "bounded"
    fields = {"status": status, "score": objective.in_votes(score), "bound": objective.in_votes(bound)}
    return Count(search.list_optima(contest.all_tied), fields)
