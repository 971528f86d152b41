"""A stable lottery over committees, and a draw from it."""

from consensus.core.deadline import DEFAULT_TIME_LIMIT
from consensus.core.errors import InputError
from consensus.core.notes import Note
from consensus.core.options import option
from consensus.lottery import stable
from consensus.lottery.stable import PARTS
from consensus.profile import Profile, RankedProfile
from consensus.profile.reopen import reopening
from consensus.request import Constraints, Limits, Request, Settings
from consensus.results.draws import StableLottery
from consensus.results.lottery import CommitteeLottery, Seed, seed_text
from consensus.run.asking import Given, as_input
from consensus.run.catalog.seats import STABLE

_UNRANKED = Note("unranked-last", "Candidates who are left off a ballot count as tied below those on it.")


def stable_lottery(
    profile: Given,
    *,
    seats: int | None = None,
    seed: Seed | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> StableLottery:
    """A lottery over committees in which no group expects to gain by taking its share of the seats.

    One exists even where every single committee is blocked (after Cheng, Jiang, Munagala and Wang).

    Args:
        profile: Ranked or approval ballots, or a path or a frame that holds them.
        seats: How many to elect; by default, as the file says.
        seed: Any number or text. It draws the `committee`, and does not change the lottery.
        time_limit: The seconds after which larger sets of candidates are left untested; None for no limit.

    >>> votes = RankedProfile.from_orders(map(list, ["abc", "bca", "cab", "def", "efd", "fde"]))
    >>> result = cs.stable_lottery(votes, seats=3, seed=2027)
    >>> result.blocking_ratio < 1, result.committee in result.lottery.committees
    (True, True)
    """
    election = Profile.required(as_input(profile), STABLE.name)
    _refuse_stand_ins(election)
    seats, text = election.seats_to_fill(seats), seed_text(seed)
    request = Request(STABLE, Settings(), Constraints(seats), limits=Limits(time_limit))
    found = stable.stable_lottery(election, seats, request.limits)
    parts = [0] * len(election.candidates)
    for committee, part in zip(found.committees, found.parts, strict=True):
        for member in committee:
            parts[member] += part
    has_gaps = isinstance(election, RankedProfile) and election.has_unranked
    return StableLottery(
        profile=election,
        request=request,
        remarks=(_UNRANKED,) if has_gaps else (),
        lottery=CommitteeLottery(
            tuple(map(election.names, found.committees)), tuple(part / PARTS for part in found.parts)
        ),
        selection_chances={name: part / PARTS for name, part in zip(election.candidates, parts, strict=True)},
        status="counted" if found.up_to == seats else "bounded",
        seed=text,
        stable_up_to=found.up_to,
        objection=election.names(found.objection),
        blocking_ratio=found.ratio,
        ratio_is_exact=found.is_worst,
    )


def _refuse_stand_ins(election: Profile) -> None:
    """A lottery would seat them as if they were people."""
    if election.provenance.pooled:
        raise InputError(f"{STABLE.name} has no use for {option('write_ins', 'pool')}", "Leave it out.")
    if numbers := reopening(election.candidates):
        name = election.candidates[numbers[0]]
        remedy = f"Read the ballots with {option('withdraw', name)}, or choose another rule."
        raise InputError(f"{STABLE.name} cannot leave a seat vacant for '{name}'", remedy)
