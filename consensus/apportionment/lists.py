"""Who takes each party's seats: the top of its list or, under quotas, the highest that the quotas allow."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from consensus.committee.contest import Contest
from consensus.committee.scores import av
from consensus.core.deadline import Deadline
from consensus.core.errors import InfeasibleError
from consensus.core.names import Names
from consensus.core.notes import counted
from consensus.core.numbers import Ints
from consensus.core.partition import turns
from consensus.core.ties import Tied
from consensus.groups import QuotaSystem
from consensus.groups.system import unmet
from consensus.profile import ApprovalProfile
from consensus.profile.ballots import Cast
from consensus.profile.parties import PartyLists
from consensus.profile.weights import Weights
from consensus.request import Quota
from consensus.request.apportionment import PartyQuota
from consensus.request.quota import Row
from consensus.results import Proof, QuotaReport

_TOTALS = "the parties' seats"


@dataclasses.dataclass(frozen=True)
class Seats:
    """Each party's name and seats, and its `place` in the tie-break order."""

    names: Names
    held: Sequence[int]
    places: Sequence[int]


def fill(
    lists: PartyLists, seats: Seats, quotas: Sequence[Quota], deadline: Deadline
) -> tuple[Ints, Tied, Proof | None, QuotaReport | None]:
    """The members, by party and position. Under quotas, they have the least sum of positions."""
    parties, positions = np.array(lists.parties), np.array(lists.positions)
    for name, held, length in zip(
        seats.names, seats.held, np.bincount(parties, minlength=len(seats.held)), strict=True
    ):
        if length < held:
            problem = (
                f"{name} has won {counted(held, 'seat')}, and its list has {counted(int(length), 'name')}"
            )
            raise InfeasibleError(
                f"{problem}. Lengthen it, or limit its seats in a column 'most'.", conflict=(name,)
            )
    in_order = np.lexsort((positions, parties))
    tops = in_order[turns(parties[in_order]) < np.array(seats.held)[parties[in_order]]]
    ties = Tied([tuple(sorted(tops.tolist()))], complete=True)
    if not quotas:
        return tops, ties, None, None

    system = QuotaSystem(_rows(lists, seats, quotas), len(parties), len(tops), deadline)
    plain = int(positions[tops].sum())
    proof = Proof(plain, plain, lower_is_better=True)
    if not system.holds(tops):
        _require_possible(system)
        favoured = np.lexsort((positions, np.array(seats.places)[parties])).tolist()
        ties, proof = _highest_lawful(lists, system, favoured, deadline)
    members = in_order[np.isin(in_order, ties.outcomes[0])]
    report = dataclasses.replace(
        system.report(members, ()),
        without_quotas=lists.names(tops.tolist()),
        score_given_up=proof.score - plain,
    )
    return members, ties, proof, report


def _rows(lists: PartyLists, seats: Seats, quotas: Sequence[Quota]) -> list[tuple[str, Row]]:
    parties = np.array(lists.parties)
    own = [(parties == party).astype(np.int64) for party in range(len(seats.held))]
    rows = [(_TOTALS, Row(None, members, held, held)) for members, held in zip(own, seats.held, strict=True)]
    for quota in quotas:
        if not isinstance(quota, PartyQuota):
            rows += [(str(quota), row) for row in quota.rows(lists, sum(seats.held), ())]
            continue
        for name, members, held in zip(seats.names, own, seats.held, strict=True):
            for row in quota.rows(lists, held, ()) if held else ():
                within = row._replace(group=f"{row.group} in {name}", weights=row.weights * members)
                rows.append((f"{quota} ({name})", within))
    return rows


def _require_possible(system: QuotaSystem) -> None:
    everyone = np.arange(len(system.weights))
    if not system.completes([], everyone):
        conflict = tuple(quota for quota in system.conflict([], everyone) if quota != _TOTALS)
        lead = "the parties' seats cannot be filled from their lists so as to meet"
        raise unmet(lead, conflict, otherwise="lengthen the lists")


def _highest_lawful(
    lists: PartyLists, system: QuotaSystem, favoured: list[int], deadline: Deadline
) -> tuple[Tied, Proof]:
    """It is approval voting under quotas, where each person's one ballot weighs more the higher they are."""
    size, foot = len(favoured), max(lists.positions) + 1
    ballots = Cast(np.arange(size + 1), np.arange(size))
    stand_in = ApprovalProfile.from_cast(lists.candidates, ballots, Weights(foot - np.array(lists.positions)))
    count = av(Contest(stand_in, system.seats, favoured, False, deadline, quotas=system))
    assert count.proof is not None
    score, bound = (foot * system.seats - each for each in (count.proof.score, count.proof.bound))
    return count.ties, Proof(score, bound, count.proof.finished, lower_is_better=True)
