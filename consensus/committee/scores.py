"""Rules that give each candidate points, and elect the lawful committee with the most."""

import itertools

import numpy as np

from consensus.committee.contest import Contest, Count, Kind
from consensus.committee.search import optimise
from consensus.committee.thiele.objective import Satisfaction
from consensus.committee.thiele.worths import equal, in_whole_numbers
from consensus.core.numbers import exact_type, ratio
from consensus.core.ties import Tied, take
from consensus.profile import ApprovalProfile, RankedProfile
from consensus.profile.ballots import Cast
from consensus.profile.points import Points, borda_points, first_places, net_shares, shares, top_places
from consensus.profile.weights import Weights
from consensus.results import Deferred, Proof
from consensus.results.evidence import Scores


def av(contest: Contest[ApprovalProfile]) -> Count:
    """Approval voting: the most approved candidates. It is not proportional.

    >>> cs.av(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 4}), seats=2).committee
    ('Ash', 'Elm')
    """
    return _highest(contest, Points(contest.profile.support, contest.profile.scale))


def sav(contest: Contest[ApprovalProfile]) -> Count:
    """Satisfaction approval voting: each ballot shares one point among those it approves."""
    return _highest(contest, shares(contest.profile))


def net_sav(contest: Contest[ApprovalProfile]) -> Count:
    """Each ballot shares one point among those it approves, and takes one from all the others."""
    return _highest(contest, net_shares(contest.profile))


def k_borda(contest: Contest[RankedProfile]) -> Count:
    """The candidates with the most Borda points."""
    return _highest(contest, borda_points(contest.profile))._replace(notes=contest.profile.unranked_notes)


def bloc(contest: Contest[RankedProfile]) -> Count:
    """The candidates whom the most ballots put in their top k places."""
    return _highest(contest, top_places(contest.profile, contest.seats))


def sntv(contest: Contest[RankedProfile]) -> Count:
    """The single non-transferable vote: the candidates with the most first places."""
    points = first_places(contest.profile)
    if contest.copies:  # re-open nominations stands again for each seat
        points.totals[list(contest.copies)] = points.totals[contest.copies[0]]
    return _highest(contest, points)


def _highest(contest: Contest[Kind], points: Points) -> Count:
    evidence = Scores(Deferred(lambda: points.by_name(contest.profile)))
    if contest.quotas is not None:
        return _best_lawful(contest, points)._replace(evidence=evidence)
    totals = points.totals.tolist()
    order = sorted(contest.favoured, key=totals.__getitem__, reverse=True)
    score = ratio(sum(map(totals.__getitem__, order[: contest.seats])), points.unit)
    return Count(top_sets(contest, order, totals), Proof(score, score), evidence)


def top_sets(contest: Contest[Kind], order: list[int], totals: list[int]) -> Tied:
    """`order` is by points, and then by the tie-break."""
    seats = contest.seats
    last = totals[order[seats - 1]]
    if seats == len(order) or totals[order[seats]] < last:
        return Tied([tuple(sorted(order[:seats]))], True)
    level = [candidate for candidate in order if totals[candidate] == last]
    above = order[: order.index(level[0])]
    choices = itertools.combinations(level, seats - len(above))
    return take((tuple(sorted([*above, *chosen])) for chosen in choices), contest.all_tied)


def _best_lawful(contest: Contest[Kind], points: Points) -> Count:
    """Points are the approval score of an election with one ballot for each level of points."""
    levels, level_of, sizes = np.unique(points.totals, return_inverse=True, return_counts=True)
    lowest, cast = int(levels[0]), Cast(np.r_[0, np.cumsum(sizes)], np.argsort(level_of, kind="stable"))
    heights = levels.astype(object) - lowest
    weights = Weights(heights.astype(exact_type(heights.sum())))
    stand_in = ApprovalProfile.from_cast(contest.profile.candidates, cast, weights)
    objective = Satisfaction(contest.among(stand_in), in_whole_numbers(equal, contest.seats))
    return optimise(objective, contest, lambda score: ratio(score + lowest * contest.seats, points.unit))
