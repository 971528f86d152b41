"""Pareto optimality."""

from collections.abc import Iterable

import numpy as np

from consensus.axioms.audit import ApprovalAudit, Watch
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.numbers import Ints
from consensus.groups import QuotaSystem
from consensus.profile import Profile
from consensus.request.quota import Row
from consensus.results import Verdict

_NEW_ROWS = 24


def check_pareto(
    profile: Profile, committee: Iterable[object], *, time_limit: float | None = DEFAULT_TIME_LIMIT
) -> Verdict:
    """Pareto optimality fails if another committee gives every voter as many winners, and someone more.

    Args:
        profile: Approval ballots.
        committee: The winners' names.
        time_limit: Seconds, after which `holds` is None. None sets no limit.

    >>> print(check_pareto(ApprovalProfile.from_sets([{"Ash", "Elm"}, {"Elm"}]), ["Ash"]).witness)
    Electing Elm in place of Ash gives 1 voter more winners, and no one fewer.
    """
    audit = ApprovalAudit(profile, committee, "pareto")
    with Deadline(time_limit) as deadline:
        try:
            better = _dominating(audit, deadline)
        except OutOfTimeError:
            return audit.verdict(None)
    if better is None:
        return audit.verdict(True)
    gainers = np.flatnonzero(audit.approved_among(better) > audit.served)
    newcomers = list(set(better) - set(audit.winners))
    leavers = list(set(audit.winners) - set(better))
    swap = f"Electing {audit.named(newcomers)} in place of {audit.named(leavers)}"
    return audit.fails(
        len(better), better, gainers, f"{swap} gives {audit.voters(gainers)} more winners, and no one fewer."
    )


def _dominating(audit: ApprovalAudit, deadline: Deadline) -> list[int] | None:
    """Each ballot is a quota: as many winners as now. Only those that some attempt breaks are stated."""
    ballots = audit.profile.ballots
    size = len(audit.elected)
    seats = len(audit.winners)
    popularity = np.bincount(ballots.entries, minlength=size)
    spare = ballots.lengths - audit.served
    fully_served = np.repeat(spare == 0, ballots.lengths)
    needed = np.unique(ballots.entries[fully_served]).tolist()
    others = np.setdiff1d(np.arange(size), needed)
    by_popularity = others[np.argsort(-popularity[others], kind="stable")]
    watch = Watch(deadline)
    rows = [("", Row(None, popularity, int(popularity[audit.winners].sum()) + 1))]

    def row(ballot: int) -> Row:
        approved: Ints = np.bincount(
            ballots.entries[ballots.starts[ballot] : ballots.starts[ballot + 1]], minlength=size
        )
        return Row(None, approved, int(audit.served[ballot]))

    while attempt := QuotaSystem(rows, size, seats, deadline).completion(needed, by_popularity):
        watch.spend(2000)
        worse_off = np.flatnonzero(audit.approved_among(attempt) < audit.served)
        if not len(worse_off):
            return attempt
        tightest = worse_off[np.argsort(spare[worse_off], kind="stable")[:_NEW_ROWS]]
        rows += [("", row(ballot)) for ballot in tightest]
    return None
