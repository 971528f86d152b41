"""Axioms and Condorcet winners on an array of elections."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from consensus.axioms.representation import failing_levels
from consensus.batch.elections import Elections, VoterWeights, kind_for
from consensus.batch.parts import ONE_BY_ONE, fill
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InputError
from consensus.core.notes import counted
from consensus.core.numbers import Flags, Ints
from consensus.profile import stack_totals
from consensus.profile.majority import condorcet_winner
from consensus.profile.pairwise import net_wins
from consensus.profile.stack import ApprovalStack, RankedStack
from consensus.request import Entry
from consensus.run.catalog import AXIOMS, guarantees, look_up
from consensus.run.testers import verdict_of


@dataclass(frozen=True, eq=False)
class Verdicts:
    """For each election, whether the axiom is proven to hold, and whether the time limit left it open."""

    holds: Flags
    unsettled: Flags


def check(
    ballots: ArrayLike,
    committees: ArrayLike,
    axiom: str,
    *,
    candidates: int | None = None,
    voter_weights: VoterWeights = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    executor: Executor | None = None,
) -> Verdicts:
    """Test each election's committee against an axiom, as `consensus.check_committee` would.

    Args:
        ballots: Marks or orders, as for `batch.elect`.
        committees: Elections × seats, of candidate numbers.
        axiom: A name from `consensus rules`.
        candidates: How many stand, if the highest number is on no order.
        voter_weights: A weight for each voter, or a row of them for each election. They are exact.
        time_limit: The seconds that the test of one election may take; None for no limit.
        executor: Spreads the work if it is long, as one from `study.workers` does.

    >>> marks = [[[1, 1, 0], [0, 0, 1]]] * 2
    >>> check(marks, [[0, 1], [0, 2]], "jr").holds.tolist()
    [False, True]
    """
    tester = look_up(axiom, AXIOMS.values(), "axiom")
    Deadline.check(time_limit, 0)
    elections = Elections.of(ballots, kind_for(tester), candidates, voter_weights)
    members = _as_committees(committees, elections)
    verdicts = Verdicts(np.empty(len(elections), np.bool_), np.empty(len(elections), np.bool_))
    spans = elections.spans(None if _is_as_weak_as_ejr_plus(tester) else ONE_BY_ONE)
    work = partial(_check_part, tester, time_limit)
    fill(
        (verdicts.holds, verdicts.unsettled),
        work,
        spans,
        lambda span: (elections[span], members[span]),
        executor,
    )
    return verdicts


def condorcet_winners(
    orders: ArrayLike,
    *,
    candidates: int | None = None,
    voter_weights: VoterWeights = None,
    executor: Executor | None = None,
) -> Ints:
    """For each election, the number of the candidate who beats every other, or -1.

    Args:
        orders: Elections × voters × places, of candidate numbers, with -1 to fill up a short order.
        candidates: How many stand, if the highest number is on no order.
        voter_weights: A weight for each voter, or a row of them for each election. They are exact.
        executor: Spreads the work if it is long, as one from `study.workers` does.

    >>> condorcet_winners([[[0, 1, 2], [1, 2, 0], [2, 0, 1]], [[1, 0, 2], [1, 2, 0], [2, 0, 1]]]).tolist()
    [-1, 1]
    """
    elections = Elections.of(orders, "ranked", candidates, voter_weights)
    winners = np.empty(len(elections), np.int64)
    fill((winners,), _condorcet_part, elections.spans(), elections.__getitem__, executor)
    return winners


def _as_committees(given: ArrayLike, elections: Elections) -> Ints:
    last = elections.candidates - 1
    remedy = (
        f"Give {counted(len(elections), 'row')} of one length, each of different numbers from 0 to {last}."
    )
    try:
        committees = np.asarray(given)
    except ValueError:
        raise InputError("the committees are not all of one size", remedy) from None
    if committees.ndim != 2 or len(committees) != len(elections) or not committees.shape[1]:
        raise InputError(f"the committees have the shape {committees.shape}", remedy)
    if committees.dtype.kind not in "iu":
        raise InputError(f"the committees hold {committees.dtype}", remedy)
    if committees.min(initial=0) < 0 or committees.max(initial=0) > last:
        raise InputError("a committee has a member who is no candidate", remedy)
    if not (committees[:, 1:] > committees[:, :-1]).all() and not np.diff(np.sort(committees)).all():
        raise InputError("a committee has a member twice", remedy)
    return committees


def _is_as_weak_as_ejr_plus(tester: Entry) -> bool:
    return tester.name in ("ejr+", *guarantees(AXIOMS["ejr+"]))


def _check_part(tester: Entry, time_limit: float | None, part: tuple[Elections, Ints]) -> tuple[Flags, Flags]:
    """JR and EJR+ are tested by the stack. They settle most elections for the axioms that they bound, too."""
    elections, committees = part
    holds, unsettled = np.zeros((2, len(elections)), np.bool_)
    alone = np.ones(len(elections), np.bool_)
    stack = elections.stack() if "jr" in (tester.name, *guarantees(tester)) else None
    if isinstance(stack, ApprovalStack) and tester.argument is None:
        levels = failing_levels(stack, committees, deepest=1 if tester.name == "jr" else committees.shape[1])
        if _is_as_weak_as_ejr_plus(tester):
            holds = levels == 0
        alone = ~holds & (levels != 1) & (tester.name != "ejr+")
    for election in np.flatnonzero(alone).tolist():
        verdict = verdict_of(tester, elections.profile(election), committees[election].tolist(), time_limit)
        holds[election] = bool(verdict.holds)
        unsettled[election] = verdict.holds is None
    return holds, unsettled


def _condorcet_part(elections: Elections) -> tuple[Ints]:
    stack = elections.stack()
    if not isinstance(stack, RankedStack):
        names = (condorcet_winner(elections.profile(election)) for election in range(len(elections)))
        return (np.array([-1 if name is None else int(name) for name in names]),)
    pairs = stack_totals.pair_counts(stack)
    beats_all = net_wins(pairs > pairs.swapaxes(-1, -2)) == stack.candidates - 1
    return (np.where(beats_all.any(axis=1), beats_all.argmax(axis=1), -1),)
