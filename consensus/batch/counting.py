"""Rules on an array of elections: by the stack where a rule has a stacked form, and otherwise one by one."""

import dataclasses
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from consensus.batch.elections import Elections, Kind, VoterWeights, kind_for
from consensus.batch.parts import ONE_BY_ONE, fill
from consensus.batch.stacked import has_stacked_form, stacked
from consensus.core.deadline import DEFAULT_TIME_LIMIT
from consensus.core.errors import InputError
from consensus.core.maybe import MaybeNone
from consensus.core.numbers import Flags, Ints
from consensus.core.options import option
from consensus.profile import Profile
from consensus.profile.stack import TIE_MET, TIED, UNDECIDED, Decided
from consensus.request import Constraints, Entry, Limits, Request, RuleSettings, TiePolicy
from consensus.request.settings import SettingKeywords
from consensus.results import Committee, Ranking
from consensus.run.asking import RuleSpec, entry_of
from consensus.run.committees import run_election
from consensus.run.rankings import ranked_by


@dataclass(frozen=True, eq=False)
class Committees:
    """A row for each election.

    Attributes:
        committees: The winners' numbers, rising.
        tied: Given `ties=True`, whether another tie-break gives another committee.
        unsettled: Whether the time limit ended the search, or the search for a tie was given up.
    """

    committees: Ints
    tied: Flags | MaybeNone
    unsettled: Flags


@dataclass(frozen=True, eq=False)
class Rankings:
    """A row for each election. `rankings` has the candidates' numbers, best first; see `Committees`."""

    rankings: Ints
    tied: Flags | MaybeNone
    unsettled: Flags


class _Counted(NamedTuple):
    outcomes: Ints
    tied: Flags
    unsettled: Flags


def elect(
    ballots: ArrayLike,
    rule: RuleSpec,
    *,
    seats: int,
    ties: bool = False,
    candidates: int | None = None,
    voter_weights: VoterWeights = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    executor: Executor | None = None,
    **settings: Unpack[SettingKeywords],
) -> Committees:
    """Elect a committee in each election, as `consensus.elect` would. Ties go to the lower number.

    Args:
        ballots: For an approval rule, elections × voters × candidates, of True and False. For any other,
            elections × voters × places, of candidate numbers, with -1 to fill up a short order.
            A rule for scores takes elections × judges × candidates, with NaN in any gaps.
        rule: A name from `consensus rules`, or a function of a profile.
        seats: How many to elect.
        ties: Also find out which elections are `tied`.
        candidates: How many stand, if the highest number is on no order.
        voter_weights: A weight for each voter, or a row of them for each election. They are exact.
        time_limit: The seconds that the search in one election may take; None for no limit.
        executor: Spreads the work if it is long, as one from `study.workers` does.
        **settings: The rule's own, as for `consensus.elect`.

    >>> marks = [[[1, 1, 0], [1, 1, 0], [0, 0, 1]], [[0, 1, 1], [0, 1, 1], [0, 1, 0]]]
    >>> found = elect(marks, "seq-pav", seats=2, ties=True)
    >>> found.committees.tolist(), found.tied.tolist()
    ([[0, 1], [1, 2]], [True, False])
    """
    entry = entry_of(rule)
    elections = Elections.of(ballots, _kind(entry, ballots), candidates, voter_weights)
    size = elections.candidates
    if not isinstance(seats, int | np.integer) or not 1 <= seats <= size:
        raise InputError(f"cannot elect {seats} of {size}", f"Give {option('seats')} from 1 to {size}.")
    request = Request(
        entry, RuleSettings.of(entry, settings), Constraints(int(seats)), limits=Limits(time_limit)
    )
    committees, tied, unsettled = _count(elections, request, ties, executor)
    return Committees(committees, tied if ties else None, unsettled)


def rank(
    orders: ArrayLike,
    rule: RuleSpec = "kemeny",
    *,
    ties: bool = False,
    candidates: int | None = None,
    voter_weights: VoterWeights = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    executor: Executor | None = None,
    **settings: Unpack[SettingKeywords],
) -> Rankings:
    """Rank the candidates in each election, as `consensus.rank` would. Ties go to the lower number.

    Args:
        orders: Elections × voters × places, of candidate numbers, with -1 to fill up a short order.
            A rule for scores takes elections × judges × candidates, with NaN in any gaps.
        rule: A name from `consensus rules`, or a function of a profile.
        ties: Also find out which elections are `tied`.
        candidates: How many stand, if the highest number is on no order.
        voter_weights: A weight for each voter, or a row of them for each election. They are exact.
        time_limit: The seconds that the search in one election may take; None for no limit.
        executor: Spreads the work if it is long, as one from `study.workers` does.
        **settings: The rule's own, as for `consensus.rank`.

    >>> rank([[[2, 0, 1], [2, 1, 0]], [[1, 0, 2], [0, 1, 2]]], "borda").rankings.tolist()
    [[2, 0, 1], [0, 1, 2]]
    """
    entry = entry_of(rule)
    if entry.gives == "committee":
        raise InputError(f"{entry.name} elects a committee and gives no ranking", "Use `batch.elect`.")
    elections = Elections.of(orders, kind_for(entry), candidates, voter_weights)
    request = Request(entry, RuleSettings.of(entry, settings), limits=Limits(time_limit))
    rankings, tied, unsettled = _count(elections, request, ties, executor)
    return Rankings(rankings, tied if ties else None, unsettled)


def _kind(rule: Entry, ballots: ArrayLike) -> Kind:
    """A user's own function takes either kind of ballots, so the array's type decides."""
    if rule.gives != "names":
        return kind_for(rule)
    first = ballots
    while isinstance(first, list | tuple) and first:
        first = first[0]
    return "approval" if np.asarray(first).dtype == np.bool_ else "ranked"


def _count(
    elections: Elections, request: Request[RuleSettings], ties: bool, executor: Executor | None
) -> _Counted:
    size, width = len(elections), request.constraints.seats or elections.candidates
    whole = _Counted(np.empty((size, width), np.int64), np.empty(size, np.bool_), np.empty(size, np.bool_))
    spans = elections.spans(None if has_stacked_form(request) else ONE_BY_ONE)
    fill(whole, partial(_count_part, request, ties), spans, elections.__getitem__, executor)
    return whole


def _count_part(request: Request[RuleSettings], ties: bool, elections: Elections) -> _Counted:
    seats = request.constraints.seats
    decided = stacked(elections, request, ties)
    if decided is None:
        decided = Decided.blank(len(elections), seats or elections.candidates)
        decided.ties[:] = UNDECIDED
    outcomes = decided.outcomes if seats is None else np.sort(decided.outcomes)
    tied, unsettled = decided.ties == TIED, np.zeros(len(elections), np.bool_)
    alone = decided.ties == UNDECIDED
    if ties:
        alone |= decided.ties == TIE_MET
    for election in np.flatnonzero(alone).tolist():
        profile = elections.profile(election)
        result = _count_alone(profile, request)
        verdict = result.tied
        if ties and verdict is None and result.status != "bounded":  # listing them all gets more work
            verdict = _count_alone(profile, dataclasses.replace(request, ties=TiePolicy(all_tied=True))).tied
        outcomes[election] = result.ties.outcomes[0]
        tied[election] = bool(verdict)
        unsettled[election] = result.status == "bounded" or (ties and verdict is None)
    return _Counted(outcomes, tied, unsettled)


def _count_alone(profile: Profile, request: Request[RuleSettings]) -> Committee | Ranking:
    if request.constraints.seats is None:
        return ranked_by(profile, request)
    return run_election(profile, request)
