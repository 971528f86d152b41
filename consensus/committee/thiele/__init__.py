"""Thiele rules (after Thiele, 1895), which maximise summed satisfaction. Each is one choice of worths."""

from collections.abc import Callable

import numpy as np

from consensus.committee.contest import Contest, Count
from consensus.committee.search import optimise
from consensus.committee.search.exhaustive import best_of_few
from consensus.committee.thiele.objective import Satisfaction
from consensus.committee.thiele.worths import (
    Scale,
    Worths,
    first_only,
    halving,
    harmonic,
    in_whole_numbers,
    lexicographic,
    listed,
    odd_harmonic,
)
from consensus.core.numbers import Ints, Number, exact_type, ratio
from consensus.profile import ApprovalProfile
from consensus.results import Proof


def pav(contest: Contest[ApprovalProfile]) -> Count:
    """Proportional approval voting: a voter with u winners scores 1 + 1/2 + ... + 1/u. It satisfies EJR+.

    >>> board = cs.pav(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 3}), seats=2)
    >>> board.committee, board.score, board.status
    (('Ash', 'Fir'), 8, 'optimal')
    """
    return _optimise(harmonic, contest)


def slav(contest: Contest[ApprovalProfile]) -> Count:
    """Sainte-Laguë approval voting: a voter's winners are worth 1, 1/3, 1/5 and so on."""
    return _optimise(odd_harmonic, contest)


def cc(contest: Contest[ApprovalProfile]) -> Count:
    """Chamberlin-Courant: the most voters who approve some winner. It satisfies JR."""
    return _optimise(first_only, contest)


def geometric(contest: Contest[ApprovalProfile]) -> Count:
    """A voter's winners are worth 1, 1/2, 1/4 and so on."""
    return _optimise(halving, contest)


def lex_cc(contest: Contest[ApprovalProfile]) -> Count:
    """The most voters with one winner, then the most with two, and so on. The score is the first of these."""
    profile = contest.profile

    def covered(score: Number, worths: Scale) -> Number:
        return profile.votes(min(profile.total, score // worths.steps[0]))

    return _optimise(lexicographic(profile.total, contest.seats), contest, covered)


def thiele(contest: Contest[ApprovalProfile]) -> Count:
    """The Thiele rule in which a voter's winners are worth `weights` in turn, and any further ones nothing.

    >>> cs.thiele(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 1}), weights=[1], seats=2).score
    6
    """
    return _optimise(listed(contest.settings.weights), contest)


def _optimise(
    worths: Worths, contest: Contest[ApprovalProfile], shown: Callable[[Number, Scale], Number] | None = None
) -> Count:
    profile = contest.profile
    scale = in_whole_numbers(worths, max(1, min(contest.seats, profile.ballots.longest)))

    def in_votes(score: Number) -> Number:
        return shown(score, scale) if shown else ratio(score, scale.denominator * profile.scale)

    def scores(served: Ints) -> Ints:
        counts = profile.counts_for(scale.totals[-1])
        by_winners = np.array(scale.totals, exact_type(scale.totals[-1] * max(1, profile.total)))
        totals: Ints = by_winners[served] @ counts
        return totals

    if few := best_of_few(contest, scores):
        score = in_votes(few[1])
        return Count(few[0], Proof(score, score))
    return optimise(Satisfaction(contest, scale), contest, in_votes)
