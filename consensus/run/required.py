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
from typing import TypeAlias

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import InfeasibleError, OutOfTimeError
from consensus.core.options import option
from consensus.core.ties import Tied
from consensus.groups.system import impossible, minimal
from consensus.profile import ApprovalProfile
from consensus.request import Limits, Request, RuleSettings
from consensus.request.quota import Quota, Requirement, Row
from consensus.results import Committee, Witness
from consensus.run.testers import verdict_of

Elect: TypeAlias = Callable[[Request[RuleSettings]], Committee]

_ROUGH_GAP = 0.25
_SOLVE_SHARE = 0.9  # of the time left; the rest is for the tester
_MOST_NEW_ROWS = 20
_GRID = 1000  # a row's weights are rounded up to this many parts of its bound, to keep them small


def best_with_axiom(elect: Elect, request: Request[RuleSettings], deadline: Deadline) -> Committee:
    """`elect` runs a request with no heed to its required axiom."""
    found = _Search(elect, request, deadline).best()
    settled = dataclasses.replace(found.request.constraints, quotas=request.constraints.quotas)
    return dataclasses.replace(found, request=dataclasses.replace(request, constraints=settled))


class _Search:
    def __init__(self, elect: Elect, request: Request[RuleSettings], deadline: Deadline) -> None:
        assert request.constraints.require is not None
        self._elect, self._request, self._deadline = elect, request, deadline
        self._axiom = request.constraints.require
        self._rows: list[Row] = []
        self._solved: list[Committee] = []

    def best(self) -> Committee:
        """Quick, rough solves come first. They find most of the rows, and a committee to fall back on."""
        quotas, gap = self._request.constraints.quotas, self._request.limits.gap
        rough = self._search(quotas, max(gap, _ROUGH_GAP))
        if rough is None:
            conflict = minimal(quotas, lambda fewer: self._search(fewer, _ROUGH_GAP) is None)
            first = self._solved[0]
            raise impossible(
                (*map(str, conflict), self._axiom.title), first.seats, first.request.constraints.sitting, {}
            )
        assert rough.proof is not None
        with contextlib.suppress(OutOfTimeError):
            exact = self._search(quotas, gap)
            if exact and exact.proof and exact.proof.lead_over(rough.proof) >= 0:
                return exact
        tightest = max if rough.proof.lower_is_better else min
        proof = rough.proof._replace(bound=tightest(result.bound or 0 for result in self._solved))
        return dataclasses.replace(rough, proof=proof, ties=Tied(rough.ties.outcomes[:1], complete=False))

    def _search(self, quotas: Sequence[Quota | Requirement], gap: float) -> Committee | None:
        deadline = self._deadline
        while True:
            learnt = [Requirement(self._axiom.title, self._rows)] if self._rows else []
            constraints = dataclasses.replace(self._request.constraints, quotas=(*quotas, *learnt))
            limits = Limits(deadline.seconds_left * _SOLVE_SHARE, gap)
            try:
                result = self._elect(
                    dataclasses.replace(self._request, constraints=constraints, limits=limits)
                )
            except InfeasibleError:
                if not learnt:  # the quotas conflict by themselves, as the error says
                    raise
                return None
            self._solved.append(result)
            profile, outcomes = result.profile, result.ties.outcomes
            verdicts = [
                verdict_of(self._axiom, profile, profile.names(outcome), deadline.seconds_left)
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
                    f"time ran out before a committee with {self._axiom.title} was found. "
                    f"Raise {option('time_limit')}."
                )
            self._rows += new


def _row(witness: Witness, committee: Sequence[int]) -> Row:
    """The group stays let down unless new winners are approved by more of it than it could spare."""
    profile = ApprovalProfile.required(witness.profile, option("require"))
    deserving = math.ceil(Fraction(witness.level * profile.total, len(committee)))
    needed = int(profile.counts[witness.group].sum()) - deserving + 1
    support = np.zeros(len(profile.candidates), profile.counts.dtype)
    profile.add_support(witness.group.astype(np.int64), support)
    support[list(committee)] = 0
    return Row(None, np.array([min(_GRID, -(-count * _GRID // needed)) for count in support.tolist()]), _GRID)
