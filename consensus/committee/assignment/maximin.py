"""The maximin support method, after Sánchez-Fernández, Fernández-García, Fisteus and Brill (2016).

A committee's least support is the least, over its subsets S, of the weight that approves someone in S
divided by the size of S. One flow is kept through the whole count. Each candidate has a ceiling on the least
support that they would leave, and the highest is seated on trial. If the flow cannot give every winner that
much, it shows a set S that is too weak, and that set lowers every candidate's ceiling.
"""

from collections.abc import Hashable
from fractions import Fraction
from functools import partial

import numpy as np

from consensus.committee.assignment.flow import Flow
from consensus.committee.assignment.supports import even_loads, least_support
from consensus.committee.contest import Contest, Count
from consensus.committee.rounds import Rounds, one_by_one
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints
from consensus.profile import ApprovalProfile
from consensus.results import Deferred
from consensus.results.evidence import SeatLoads

_BITS = 61  # of the total weight in the flow


def maximin_support(contest: Contest[ApprovalProfile]) -> Count:
    """Elect in turn whoever keeps the largest load least, with all loads spread afresh. It satisfies PJR.

    >>> cs.maximin_support(ApprovalProfile.from_sets({("Ash", "Elm"): 5, ("Fir",): 2}), seats=2).loads
    {'Ash': Fraction(2, 5), 'Elm': Fraction(2, 5)}
    """
    return one_by_one(contest, partial(_Supports, contest), effort=10 * contest.seats)


class _Supports(Rounds):
    """The flow is in int64, and supports in it are rounded down to whole numbers.

    Where it fits, weights are scaled by k² or more, so that supports that differ do so by a whole unit.
    Otherwise a support may be up to `_tolerance` + 1 too low, and close calls are settled in fractions.
    """

    def __init__(self, contest: Contest[ApprovalProfile]) -> None:
        profile = contest.profile
        super().__init__(profile)
        self._contest = contest
        self._winners: list[int] = []
        self._seated: list[int] = []  # in the flow: the winners whom anyone approves, and one on trial
        self._on_trial: int | None = None

        spare_bits = _BITS - profile.total.bit_length()
        self._is_exact = spare_bits >= 2 * contest.seats.bit_length()
        self._tolerance = 0 if spare_bits >= 0 else profile.ballots.size
        counts = profile.counts << spare_bits if spare_bits >= 0 else profile.counts >> -spare_bits
        self._weights = counts.astype(np.int64)

        self._starts = np.array(profile.approvers.starts)
        most_links = int(np.sort(np.diff(self._starts))[-contest.seats :].sum())
        self._flow = Flow(self._weights, contest.seats, most_links)
        self._ceilings = np.full(len(profile.candidates), 2**_BITS)
        _lower_ceilings(self._starts, profile.approvers.ballots, self._weights, 0, 1, self._ceilings)

    def best(self, standing: Flags) -> list[int]:
        approved = standing & (self._profile.support > 0)
        if not approved.any():
            return list(np.flatnonzero(standing).tolist())
        leaders = self._leaders(approved)
        if len(leaders) > 1 and not self._is_exact:
            values = [self._exact_support(clones[0]) for clones in leaders]
            highest = max(values)
            leaders = [clones for clones, value in zip(leaders, values, strict=True) if value == highest]
        return [candidate for clones in leaders for candidate in clones]

    def elect(self, winner: int) -> None:
        self._winners.append(winner)
        if self._profile.support[winner]:
            self._seat_on_trial(winner)
            self._on_trial = None
            np.minimum(self._ceilings, self._ceilings[winner], out=self._ceilings)

    def state(self) -> Hashable:
        return frozenset(self._winners)

    def evidence(self) -> SeatLoads:
        return SeatLoads(Deferred(partial(even_loads, self._profile, self._winners)))

    def _leaders(self, untried: Flags) -> list[list[int]]:
        """Those whose support is the highest, within the tolerance, as sets of clones."""
        leaders: dict[bytes, list[int]] = {}
        highest = 0
        while True:
            ceilings = np.where(untried, self._ceilings, -1)
            candidate = int(ceilings.argmax())
            if ceilings[candidate] < max(0, highest - self._tolerance):
                return list(leaders.values())
            key = self._profile.approvers.of(candidate).tobytes()
            if key in leaders or self._reaches_ceiling(candidate):
                leaders.setdefault(key, []).append(candidate)
                untried[candidate] = False
                highest = max(highest, int(ceilings[candidate]))

    def _reaches_ceiling(self, candidate: int) -> bool:
        """If not, their ceiling falls, and so may others'."""
        if not self._winners:
            return True
        weak = self._weak_with(candidate, int(self._ceilings[candidate]))
        if not weak.any():
            return True
        weak[-1] = False  # the winners in the set bound any newcomer
        ballots, winners, _ = self._flow.links
        uncovered = self._weights.copy()
        uncovered[ballots[weak[winners]]] = 0
        covered = int(self._weights.sum() - uncovered.sum())
        approvers = self._profile.approvers.ballots
        _lower_ceilings(self._starts, approvers, uncovered, covered, int(weak.sum()) + 1, self._ceilings)
        return False

    def _exact_support(self, candidate: int) -> Fraction:
        """The weakest set lies among those who cannot all get a little more than the rounded support."""
        weak = self._weak_with(candidate, int(self._ceilings[candidate]) + self._tolerance + 1)
        members = np.array(self._seated)[weak].tolist()
        return least_support(list(map(self._profile.approvers.of, members)), self._profile.counts)

    def _weak_with(self, candidate: int, support: int) -> Flags:
        """With the candidate seated last, the set that falls most short of this support each, if any does."""
        self._contest.check_time()
        self._seat_on_trial(candidate)
        self._flow.settle(support)
        return ~self._flow.crowded & (self._flow.spare > 0).any()

    def _seat_on_trial(self, candidate: int) -> None:
        if self._on_trial == candidate:
            return
        if self._on_trial is not None:
            self._flow.remove_last()
            self._seated.pop()
        self._flow.add([self._profile.approvers.of(candidate)])
        self._seated.append(candidate)
        self._on_trial = candidate


@kernel(steps=lambda starts, approvers, *_: len(starts) + len(approvers))
def _lower_ceilings(
    starts: Ints, approvers: Ints, uncovered: Ints, covered: int, sharers: int, ceilings: Ints
) -> None:
    """Bound each candidate by the weight that they and a set of winners have, over so many `sharers`.

    The set's voters weigh `covered`. `uncovered` has 0 for their ballots, and the weight of any other.
    """
    for candidate in range(len(ceilings)):
        if ceilings[candidate] > covered // sharers:
            weight = covered
            for entry in range(starts[candidate], starts[candidate + 1]):
                weight += uncovered[approvers[entry]]
            ceilings[candidate] = min(ceilings[candidate], weight // sharers)
