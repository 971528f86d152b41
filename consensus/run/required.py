"""The best committee that meets both the quotas and an axiom.

Solve, test the outcome, add a row that its witness shows every satisfying committee to meet, and repeat.
The rows only ever rule out committees that fail, so the first optimum that passes is the best, and
when no committee is left, there is none.
"""

import contextlib
import dataclasses
import itertools
import math
from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import InfeasibleError, OutOfTimeError
from consensus.core.ties import Tied
from consensus.groups.quota import Quota, Requirement, Row
from consensus.groups.system import impossible, minimal
from consensus.profile import ApprovalProfile
from consensus.results import Committee, Verdict, Witness

REQUIRABLE = ("jr", "pjr", "ejr", "ejr+")  # their witnesses all approve a loser, which gives the row
_ROUGH_GAP = 0.25
_SOLVE_SHARE = 0.9  # of the time left; the rest is for the tester
_MOST_NEW_ROWS = 20
_GRID = 1000  # a row's weights are rounded up to this many parts of its bound, to keep them small


class Required:
    """`elect` runs the rule, and `test` the axiom, whose name is `title`."""

    def __init__(
        self, elect: Callable[..., Committee], test: Callable[..., Verdict], title: str, deadline: Deadline
    ) -> None:
        self._elect, self._test, self._title, self._deadline = elect, test, title, deadline
        self._rows: list[Row] = []
        self._solved: list[Committee] = []

    def best(self, quotas: Sequence[Quota | Requirement], gap: float, sitting: Sequence[str]) -> Committee:
        """Quick, rough solves come first. They find most of the rows, and a committee to fall back on."""
        if (rough := self._search(quotas, max(gap, _ROUGH_GAP))) is None:
            conflict = minimal(quotas, lambda fewer: self._search(fewer, _ROUGH_GAP) is None)
            raise impossible((*map(str, conflict), self._title), self._solved[0].seats, sitting, {})
        sign = -1 if rough.lower_is_better else 1
        with contextlib.suppress(OutOfTimeError):
            if (exact := self._search(quotas, gap)) and sign * ((exact.score or 0) - (rough.score or 0)) >= 0:
                return exact
        bound = sign * min(sign * (result.bound or 0) for result in self._solved)
        ties = Tied(rough.ties.outcomes[:1], complete=False)
        return dataclasses.replace(rough, bound=bound, ties=ties)

    def _search(self, quotas: Sequence[Quota | Requirement], gap: float) -> Committee | None:
        deadline = self._deadline
        while True:
            learnt = [Requirement(self._title, self._rows)] if self._rows else []
            try:
                result = self._elect(
                    quotas=[*quotas, *learnt], gap=gap, time_limit=deadline.seconds_left * _SOLVE_SHARE
                )
            except InfeasibleError:
                if not learnt:  # the quotas conflict by themselves, as the error says
                    raise
                return None
            self._solved.append(result)
            profile, outcomes = result.profile, result.ties.outcomes
            verdicts = [
                self._test(profile, profile.names(outcome), time_limit=deadline.seconds_left)
                for outcome in outcomes
            ]
            if all(verdicts):
                return result
            rows = (
                _row(verdict.witness, outcome)
                for verdict, outcome in zip(verdicts, outcomes, strict=True)
                if verdict.witness
            )
            if deadline.passed or not (new := list(itertools.islice(rows, _MOST_NEW_ROWS))):
                raise OutOfTimeError(
                    f"time ran out before a committee with {self._title} was found. Raise --time-limit."
                )
            self._rows += new


def _row(witness: Witness, committee: Sequence[int]) -> Row:
    """The group stays let down unless new winners are approved by more of it than it could spare."""
    profile = ApprovalProfile.required(witness.profile, "--require")
    deserving = math.ceil(Fraction(witness.level * profile.total, len(committee)))
    needed = int(profile.counts[witness.group].sum()) - deserving + 1
    support = np.zeros(len(profile.candidates), profile.counts.dtype)
    profile.add_support(witness.group.astype(np.int64), support)
    support[list(committee)] = 0
    return Row(None, np.array([min(_GRID, -(-count * _GRID // needed)) for count in support.tolist()]), _GRID)
