"""A package of k items for a group whose members have each scored them all."""

import math
from fractions import Fraction

import numpy as np

from consensus.committee.contest import Contest, Count
from consensus.committee.packages.objectives import Served, Welfare
from consensus.committee.scores import top_sets
from consensus.committee.search import optimise
from consensus.committee.thiele import cc
from consensus.core.errors import InputError
from consensus.core.notes import counted
from consensus.core.numbers import Flags, Ints, Number, ratio
from consensus.core.options import option
from consensus.profile import ApprovalProfile, building
from consensus.profile.members import Members
from consensus.profile.sheet import ScoreSheet
from consensus.profile.weights import Weights
from consensus.results.packages import Round, Satisfactions, Series


def proportional_package(contest: Contest[ScoreSheet]) -> Count:
    """The most members who like `liked` of the items. A member likes their own `top_share` of all items.

    After Serbos, Qi, Mamoulis, Pitoura and Tsaparas, "Fairness in package-to-group recommendations" (2017).

    >>> group = cs.ScoreSheet.from_scores([[5, 4, 1, 3], [5, 4, 1, 2], [1, 2, 5, 3]], candidates="abcd")
    >>> cs.proportional_package(group, seats=2, top_share="25%").committee
    ('a', 'c')
    """
    members = Members.of(contest.profile, contest.settings.fill)
    ones = np.ones(members.scores.shape[1], np.int64)
    return _most_served(contest, members, _near_the_top(members.scores, ones, 1, contest.settings.top_share))


def envy_free_package(contest: Contest[ScoreSheet]) -> Count:
    """The most members who are content with `liked` of the items.

    A member is content with an item if they are in the `top_share` of the group by their score for it.
    After Serbos and others, as for `proportional_package`.

    >>> group = cs.ScoreSheet.from_scores([[5, 4, 1, 3], [5, 4, 1, 2], [1, 2, 5, 3]], candidates="abcd")
    >>> cs.envy_free_package(group, seats=2, top_share="25%").score
    3
    """
    members = Members.of(contest.profile, contest.settings.fill)
    scale, share = contest.profile.scale, contest.settings.top_share
    return _most_served(contest, members, _near_the_top(members.scores.T, members.counts, scale, share).T)


def fair_welfare(contest: Contest[ScoreSheet]) -> Count:
    """The highest blend of the members' mean satisfaction, by `mean_weight`, and of the least.

    A member's satisfaction is their total for the items over their best possible total. After Lin, Zhang,
    Zhang, Gu, Liu and Ma, "Fairness-aware group recommendation with Pareto-efficiency" (2017).

    >>> group = cs.ScoreSheet.from_scores([[5, 4, 1, 3], [5, 4, 1, 2], [1, 2, 5, 3]], candidates="abcd")
    >>> package = cs.fair_welfare(group, seats=2)
    >>> package.committee, package.score
    (('a', 'c'), Fraction(49, 72))
    """
    members = Members.of(contest.profile, contest.settings.fill)
    objective = Welfare(contest, members, Fraction(contest.settings.mean_weight))
    return _shown(optimise(objective, contest, lambda score: ratio(score, objective.unit)), members)


def sequential(contest: Contest[ScoreSheet]) -> Count:
    """In each of some `rounds`, the best unused items by (1 − alpha)·mean score + alpha·lowest score.

    Alpha starts at 0, and is then the last round's gap between the most and the least satisfied member.
    The committee is the first round's. After Stratigi, Nummenmaa, Pitoura and Stefanidis (2020).

    >>> group = cs.ScoreSheet.from_scores([[5, 4, 1, 3], [5, 4, 1, 2], [1, 2, 5, 3]], candidates="abcd")
    >>> [each.committee for each in cs.sequential(group, seats=1, rounds=2).evidence.rounds]
    [('a',), ('b',)]
    """
    sheet, seats, wanted = contest.profile, contest.seats, contest.settings.rounds
    if seats * wanted > len(sheet.candidates):
        problem = (
            f"{counted(wanted, 'round')} of {seats:,} need more than the {len(sheet.candidates):,} items"
        )
        raise InputError(problem, f"Lower {option('rounds')} or {option('seats')}.")
    members = Members.of(sheet, contest.settings.fill)
    sums = members.counts.astype(object) @ members.scores.astype(object)
    lowest = members.scores.min(axis=0).astype(object) * int(members.counts.sum())
    unused, alpha = contest.favoured, Fraction(0)
    rounds, ties = [], []
    for _ in range(wanted):
        worths = ((alpha.denominator - alpha.numerator) * sums + alpha.numerator * lowest).tolist()
        ties.append(top_sets(contest, sorted(unused, key=worths.__getitem__, reverse=True), worths))
        package = list(ties[-1].outcomes[0])
        rounds.append(Round(sheet.names(package), alpha, bool(ties[-1].verdict)))
        satisfactions = members.satisfactions(package, np.array(unused))
        alpha = max(satisfactions) - min(satisfactions)
        unused = [item for item in unused if item not in package]
    first = sorted(members.satisfactions(list(ties[0].outcomes[0])))
    return Count(ties[0], evidence=Series(first, rounds), notes=members.notes)


def _near_the_top(scores: Ints, counts: Ints, scale: int, share: Number) -> Flags:
    """In each row, the columns that fewer than max(1, ⌈share·all⌉) beat. Each counts `counts[c] / scale`."""
    allowed = max(1, math.ceil(share * Fraction(int(counts.sum()), scale))) * scale
    order = np.argsort(-scores)
    last = np.count_nonzero(np.cumsum(counts[order], axis=1)[:, :-1] < allowed, axis=1)
    rows = np.arange(len(scores))
    near: Flags = scores >= scores[rows, order[rows, last], None]
    return near


def _most_served(contest: Contest[ScoreSheet], members: Members, likes: Flags) -> Count:
    sheet, needed = contest.profile, contest.settings.liked
    if needed > contest.seats:
        raise InputError(f"no member can like {needed:,} of {contest.seats:,}", f"Raise {option('seats')}.")
    if needed == 1:
        weights = Weights(members.counts, sheet.scale)
        count = cc(
            contest.among(ApprovalProfile.from_cast(sheet.candidates, building.marked(likes), weights))
        )
    else:
        count = optimise(Served(contest, likes, members.counts, needed), contest, sheet.votes)
    return _shown(count, members)


def _shown(count: Count, members: Members) -> Count:
    evidence = Satisfactions(sorted(members.satisfactions(list(count.ties.outcomes[0]))))
    return count._replace(evidence=evidence, notes=members.notes)
