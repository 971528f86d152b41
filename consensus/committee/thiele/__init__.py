"""Thiele rules, which maximise the voters' summed satisfaction. PAV is one choice of weights."""

from collections.abc import Sequence
from fractions import Fraction

from consensus._numbers import Number
from consensus.budget import DEFAULT_TIME_LIMIT, Budget
from consensus.committee.thiele.objective import Objective
from consensus.committee.thiele.search import Search
from consensus.errors import InputError
from consensus.profile import ApprovalProfile, Profile
from consensus.profile.weights import parse_weight
from consensus.results import Committee
from consensus.ties import TieBreak, tie_break_order


def pav(
    profile: Profile,
    *,
    seats: int | None = None,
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
    seats = profile.seats_to_fill(seats)
    harmonic = [Fraction(1, winner) for winner in range(1, seats + 1)]
    return _optimise("pav", profile, harmonic, seats, tie_break, all_tied, time_limit, gap)


def thiele(
    profile: Profile,
    *,
    weights: Sequence[object],
    seats: int | None = None,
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
    seats = profile.seats_to_fill(seats)
    return _optimise(
        "thiele", profile, exact, seats, tie_break, all_tied, time_limit, gap, weights=[*map(str, exact)]
    )


def _optimise(
    rule: str,
    profile: ApprovalProfile,
    worths: Sequence[Number],
    seats: int,
    tie_break: TieBreak,
    all_tied: bool,
    time_limit: float | None,
    gap: float,
    weights: list[str] | None = None,
) -> Committee:
    favoured = tie_break_order(profile.roster, tie_break)
    with Budget(time_limit, gap) as budget:
        objective = Objective(profile, worths, seats, favoured)
        search = Search(objective, budget)
        bound = search.prove()
        ties = search.list_optima(all_tied)
    options = {
        "seats": seats,
        "tie_break": tie_break,
        "all_tied": all_tied,
        "time_limit": time_limit,
        "gap": gap,
    }
    return Committee(
        rule=rule,
        profile=profile,
        options=options | ({"weights": weights} if weights else {}),
        committee=profile.names(ties.outcomes[0]),
        status="optimal" if bound == search.best_score else "bounded",
        score=objective.in_votes(search.best_score),
        bound=objective.in_votes(bound),
        ties=ties,
    )
