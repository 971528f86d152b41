"""The core and full justified representation: can some voters afford a set that they would rather have?

The core is after Aziz and others (2017), and FJR after Peters, Pierczyński and Skowron (2021).
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from consensus.axioms.audit import ApprovalAudit, Watch
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InputError, OutOfTimeError
from consensus.core.notes import counted
from consensus.core.numbers import Ints, rounding_error
from consensus.profile import Profile
from consensus.results import Verdict


def check_core(
    profile: Profile,
    committee: Iterable[object],
    *,
    size: int | str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> Verdict:
    """The core fails if voters weighing |T|·n/k all approve more of some set T than of the winners.

    Args:
        profile: Approval ballots.
        committee: The winners' names.
        size: With i, only sets of up to i count: that is i-stability.
        time_limit: Seconds, after which `holds` is None. None sets no limit.

    >>> votes = ApprovalProfile.from_sets({("Ash", "Elm"): 1, ("Ash", "Fir"): 1, ("Ash", "Elm", "Fir"): 1})
    >>> check_core(votes, ["Elm", "Fir"]).holds
    True
    """
    if size is not None and not (str(size).isascii() and str(size).isdigit() and str(size).strip("0")):
        raise InputError(f"the size of a set cannot be '{size}'", "Give a whole number from 1, as in core:2.")
    audit = _Audit(profile, committee, "core")
    with Deadline(time_limit) as deadline:
        try:
            found = audit.affordable_set(audit.served + 1, int(size or len(audit.winners)), Watch(deadline))
        except OutOfTimeError:
            return audit.verdict(None)
    if found is None:
        return audit.verdict(True)
    chosen, group = found
    names = audit.named(chosen)
    if len(chosen) == 1:
        return audit.violation(chosen, group, f"all approve {names}, and no winner")
    return audit.violation(chosen, group, f"each approve more of {names} than of the winners")


def check_fjr(
    profile: Profile, committee: Iterable[object], *, time_limit: float | None = DEFAULT_TIME_LIMIT
) -> Verdict:
    """FJR fails if voters weighing |T|·n/k all approve at least β of some set T, and fewer than β winners.

    Args:
        profile: Approval ballots.
        committee: The winners' names.
        time_limit: Seconds, after which `holds` is None. None sets no limit.

    >>> votes = ApprovalProfile.from_sets({("Ash", "Elm"): 1, ("Fir",): 1})
    >>> check_fjr(votes, ["Ash", "Fir"]).holds, check_fjr(votes, ["Ash", "Elm"]).holds
    (True, False)
    """
    audit = _Audit(profile, committee, "fjr")
    seats = len(audit.winners)
    with Deadline(time_limit) as deadline:
        watch = Watch(deadline)
        for level in range(1, min(seats, profile.ballots.longest) + 1):
            try:
                found = audit.affordable_set(np.where(audit.served < level, level, seats + 1), seats, watch)
            except OutOfTimeError:
                return audit.verdict(None)
            if found:
                few = f"fewer than {counted(level, 'winner')}" if level > 1 else "no winner"
                return audit.violation(
                    *found, f"each approve at least {level} of {audit.named(found[0])}, but {few}"
                )
    return audit.verdict(True)


class _Branch(NamedTuple):
    """Sets that hold `chosen` and some of `candidates`, paired with the `ballots` that approve them.

    `needs` is how many more each ballot must approve to join.
    """

    chosen: list[int]
    needs: Ints
    ballots: Ints
    candidates: Ints


class _Audit(ApprovalAudit):
    def affordable_set(self, needs: Ints, largest: int, watch: Watch) -> tuple[list[int], Ints] | None:
        """A set T, and ballots weighing |T|·n/k that each approve as many of it as they need."""
        profile = self.profile
        largest = min(largest, len(self.winners))
        self._weights = profile.counts.astype(float) * (len(self.winners) / max(1, profile.total))  # in seats
        self._doubt = rounding_error(len(profile.ballots.entries)) * len(self.winners)
        stack = [
            _Branch(
                [], needs, profile.ballots.owners.astype(np.intp), profile.ballots.entries.astype(np.intp)
            )
        ]
        while stack:
            chosen, needs, ballots, candidates = branch = stack.pop()
            watch.spend(100 + len(ballots) // 10)
            if chosen and int(profile.counts[needs <= 0].sum()) >= self.weight_for(len(chosen)):
                return chosen, np.flatnonzero(needs <= 0)
            narrowed = self._narrowed(branch, largest - len(chosen))
            if narrowed:
                ballots, candidates, pivot = narrowed
                others = candidates != pivot
                fewer = needs.copy()
                fewer[ballots[~others]] -= 1
                rest = ballots[others], candidates[others]
                stack += [_Branch(chosen, needs, *rest), _Branch([*chosen, pivot], fewer, *rest)]
        return None

    def violation(self, chosen: list[int], group: Ints, claim: str) -> Verdict:
        return self.fails(len(chosen), chosen, group, f"{self.deserving(group, len(chosen))}, {claim}.")

    def _narrowed(self, branch: _Branch, room: int) -> tuple[Ints, Ints, int] | None:
        """The pairs that still matter and the best candidate to try; None if no set here is affordable.

        In a smallest affordable set, each member wins over a seat's worth of voters. And a ballot that needs
        r more gives at most 1/r of its weight for each, which bounds what a set can raise.
        """
        chosen, needs, ballots, candidates = branch
        while len(ballots):
            reach = np.minimum(np.bincount(ballots, minlength=len(needs)), room)
            kept = ((needs > 0) & (needs <= reach))[ballots]
            backing = np.bincount(candidates, self._weights[ballots] * kept)
            kept &= (backing >= 1 - self._doubt)[candidates]
            if kept.all():
                break
            ballots = ballots[kept]
            candidates = candidates[kept]
        if not len(ballots):
            return None
        shares = np.bincount(candidates, self._weights[ballots] / needs[ballots])
        raised = np.cumsum(np.sort(shares)[::-1][:room] - 1).max()
        balance = self._weights[needs <= 0].sum() - len(chosen)
        return (ballots, candidates, int(shares.argmax())) if balance + raised >= -self._doubt else None
