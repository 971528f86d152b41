"""Thiele rules, which maximise the voters' summed satisfaction. Each is one choice of worths."""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from consensus.committee.contest import Contest, Count, Options, decide
from consensus.committee.rule import optimising
from consensus.committee.search import optimise, proof
from consensus.committee.search.exhaustive import best_of_few
from consensus.committee.thiele.objective import Satisfaction
from consensus.committee.thiele.worths import (
    Scale,
    Worths,
    first_only,
    halving,
    harmonic,
    in_whole_numbers,
    odd_harmonic,
    written,
)
from consensus.core.deadline import DEFAULT_TIME_LIMIT
from consensus.core.numbers import Ints, Number, exact_type, ratio
from consensus.core.ties import TieBreak
from consensus.groups import QuotaSpec
from consensus.profile import ApprovalProfile, Profile
from consensus.results import Committee


@optimising(ApprovalProfile)
def pav(contest: Contest[ApprovalProfile]) -> Count:
    """Proportional approval voting: a voter with u winners scores 1 + 1/2 + ... + 1/u. It satisfies EJR+.

    >>> board = pav(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 3}), seats=2)
    >>> board.committee, board.score, board.status
    (('Ash', 'Fir'), 8, 'optimal')
    """
    return _optimise(harmonic, contest)


@optimising(ApprovalProfile)
def slav(contest: Contest[ApprovalProfile]) -> Count:
    """Sainte-Laguë approval voting: a voter's winners are worth 1, 1/3, 1/5 and so on."""
    return _optimise(odd_harmonic, contest)


@optimising(ApprovalProfile)
def cc(contest: Contest[ApprovalProfile]) -> Count:
    """Chamberlin-Courant: the most voters who approve some winner. It satisfies JR."""
    return _optimise(first_only, contest)


@optimising(ApprovalProfile)
def geometric(contest: Contest[ApprovalProfile]) -> Count:
    """A voter's winners are worth 1, 1/2, 1/4 and so on."""
    return _optimise(halving, contest)


@optimising(ApprovalProfile)
def lex_cc(contest: Contest[ApprovalProfile]) -> Count:
    """The most voters with one winner, then the most with two, and so on. The score is the first of these."""
    profile, seats = contest.profile, contest.seats
    base = profile.total + 1  # so that no number of voters outweighs one step

    def covered(score: Number, worths: Scale) -> Number:
        return profile.votes(min(profile.total, score // worths.steps[0]))

    return _optimise(lambda winners: base ** (seats - winners), contest, covered)


def thiele(
    profile: Profile,
    *,
    weights: str | Sequence[object],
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
    profile, exact = ApprovalProfile.required(profile, "thiele"), written(weights)
    options = Options(seats, quotas, sitting, tie_break, all_tied, time_limit, gap)
    count = functools.partial(_optimise, lambda winners: exact[winners - 1] if winners <= len(exact) else 0)
    result = decide("thiele", profile, options, count)
    return dataclasses.replace(result, options={**result.options, "weights": list(map(str, exact))})


def _optimise(
    worths: Worths, contest: Contest[ApprovalProfile], shown: Callable[[Number, Scale], Number] | None = None
) -> Count:
    profile = contest.profile
    scale = in_whole_numbers(worths, max(1, min(contest.seats, profile.ballots.longest)))

    def in_votes(score: Number) -> Number:
        return shown(score, scale) if shown else ratio(score, scale.denominator * profile.scale)

    def scores(served: Ints) -> Ints:
        counts = profile.counts_for(scale.totals[-1])
        totals: Ints = (
            np.array(scale.totals, exact_type(scale.totals[-1] * max(1, profile.total)))[served] @ counts
        )
        return totals

    if few := best_of_few(contest, scores):
        score = in_votes(few[1])
        return Count(few[0], proof(score, score))
    return optimise(Satisfaction(contest, scale), contest, in_votes)
