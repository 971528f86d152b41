"""The best committee that meets both the quotas and an axiom.

Solve, test the outcome, add a row that its witness shows every satisfying committee to meet, and repeat.
The rows only ever rule out committees that fail, so the first optimum that passes is the best, and
when no committee is left, there is none.
"""

import dataclasses
import itertools
import math
from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from consensus.budget import Budget
from consensus.errors import InfeasibleError, OutOfTimeError
from consensus.quotas.law import impossible, minimal
from consensus.quotas.quota import Quota, Requirement, Row
from consensus.results import Committee, Verdict, Witness
from consensus.ties import Tied

_MOST_NEW_ROWS = 20
_GRID = 1000  # a row's weights are rounded up to this many parts of its bound, to keep them small


def best_satisfying(
    elect: Callable[..., Committee],
    test: Callable[..., Verdict],
    axiom: str,
    quotas: Sequence[Quota | Requirement],
    seats: int,
    sitting: Sequence[str],
    budget: Budget,
) -> Committee:
    rows: list[Row] = []

    def search(quotas: Sequence[Quota | Requirement]) -> Committee | None:
        while True:
            try:
                result = elect(
                    quotas=[*quotas, *[Requirement(axiom, rows)] * bool(rows)],
                    time_limit=budget.seconds_left / 2,
                )
            except InfeasibleError:
                return None
            committees = [result.profile.names(outcome) for outcome in result.ties.outcomes]
            verdicts = [
                test(result.profile, committee, time_limit=budget.seconds_left) for committee in committees
            ]
            if all(verdicts):
                return result
            if budget.spent or not any(verdict.witness for verdict in verdicts):
                if verdicts[0]:
                    return dataclasses.replace(result, ties=Tied(result.ties.outcomes[:1], complete=False))
                raise OutOfTimeError(
                    f"time ran out before a committee with {axiom} was found. Raise --time-limit."
                )
            failures = zip(verdicts, result.ties.outcomes, strict=True)
            rows.extend(
                itertools.islice(
                    (_row(v.witness, committee) for v, committee in failures if v.witness), _MOST_NEW_ROWS
                )
            )

    if result := search(quotas):
        return result
    # The axiom alone can always be met. It is named only if the quotas that conflict need it to.
    conflict = minimal(quotas, lambda fewer: search(fewer) is None)
    elect(quotas=conflict, time_limit=budget.seconds_left)
    raise impossible((*map(str, conflict), axiom), seats, sitting, {})


def _row(witness: Witness, committee: Sequence[int]) -> Row:
    """The group stays let down unless new winners are approved by more of it than it could spare."""
    profile, in_group = witness.profile, np.zeros(witness.profile.ballots.size, np.bool_)
    in_group[witness.group] = True
    counts, ballots = profile.counts_for(_GRID) * in_group, profile.ballots
    needed = int(counts.sum()) - math.ceil(Fraction(witness.level * profile.total, len(committee))) + 1
    support = np.zeros(len(profile.candidates), counts.dtype)
    np.add.at(support, ballots.entries, np.repeat(counts, ballots.lengths))
    support[list(committee)] = 0
    return Row(None, np.minimum(_GRID, -(-support * _GRID // needed)).astype(np.int64), _GRID)
