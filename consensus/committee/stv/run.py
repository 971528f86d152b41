"""From a statute and a contest to a committee, with its transcript and any tied committees."""

import dataclasses
import functools
from collections.abc import Callable

from consensus.committee.contest import Contest, Count
from consensus.committee.stv.bundles import MEEK
from consensus.committee.stv.count import Counting
from consensus.committee.stv.field import Field
from consensus.committee.stv.meek import MeekPapers
from consensus.committee.stv.papers import Papers
from consensus.committee.stv.parcels import ParcelledPapers
from consensus.committee.stv.statute import Statute
from consensus.committee.stv.textbook import TextbookPapers, TooCloseError
from consensus.committee.stv.weighted import WeightedPapers
from consensus.committee.valid import blank_notes
from consensus.core.errors import InfeasibleError, InputError
from consensus.core.options import option
from consensus.core.ties import Choose
from consensus.groups import Seating
from consensus.profile import RankedProfile
from consensus.profile.last_tie import without_last_ties
from consensus.results.stages import Stages, Step
from consensus.results.transcript import Transcript

_MOST_CANDIDATES = 10_000  # the transcript has a tally for each of them at as many stages
_POOL = "Write-ins"


def count_by(statute: Statute, contest: Contest[RankedProfile]) -> Count:
    if len(contest.favoured) > _MOST_CANDIDATES:
        problem = f"STV takes up to {_MOST_CANDIDATES:,} candidates"
        raise InputError(problem, f"Use {option('rule', 'ear')}, which has no limit.")
    if contest.profile.has_ties:
        contest = contest.among(without_last_ties(contest.profile))
    if statute is MEEK:
        return _counted(statute, MeekPapers, contest)
    if statute.arithmetic.tallies is None:
        try:
            return _counted(statute, functools.partial(TextbookPapers, may_cut=True), contest)
        except TooCloseError:
            return _counted(statute, functools.partial(TextbookPapers, may_cut=False), contest)
    return _counted(
        statute, WeightedPapers if statute.surplus.method == "weighted" else ParcelledPapers, contest
    )


def _counted(
    statute: Statute,
    papers_for: Callable[[Statute, Contest[RankedProfile]], Papers],
    contest: Contest[RankedProfile],
) -> Count:
    profile, pool = contest.profile, _pool(contest)
    first: list[tuple[Counting, Papers]] = []  # later runs only try other tie-breaks

    def run(choose: Choose) -> Seating:
        papers = papers_for(statute, contest)
        field = Field(contest.seating(), contest.seats, contest.copies)
        counting = Counting(statute, papers, field, contest.favour, choose)
        counting.run(pool)
        if not first:
            first.append((counting, papers))
        return field.seating

    size = len(profile.candidates)
    count = contest.in_turn(run, steps=4 * profile.ballots.size + size * min(100 + 10 * size, 1000 + size))
    counting, papers = first[0]
    choices = None if statute is MEEK else _written(statute)
    return count._replace(
        evidence=Transcript(_stages(contest, counting.steps), choices),
        draws=counting.draws,
        notes=blank_notes(profile) + papers.notes,
    )


def _pool(contest: Contest[RankedProfile]) -> int | None:
    """The candidate who stands for all the unnamed write-ins, and can take no seat."""
    pool = contest.profile.roster.find(_POOL) if contest.profile.provenance.pooled else None
    if pool is not None and contest.seats == len(contest.favoured):
        raise InputError("there are fewer named candidates than seats", f"Lower {option('seats')}.")
    if pool is not None and contest.seating().guards(pool):
        raise InfeasibleError("no committee of the named candidates meets the quotas.")
    return pool


def _stages(contest: Contest[RankedProfile], steps: list[Step]) -> Stages:
    """Without the copies of re-open nominations that never stood, which are listed last."""
    profile, copies = contest.profile, contest.copies
    if len(copies) < 2:
        return Stages(profile.candidates, steps)
    won = [copy for copy in copies if any(copy in step.elected for step in steps)]
    stood = copies[min(len(won), len(copies) - 1)]
    size = max([copies[1] - 1, stood, *won]) + 1
    return Stages(profile.candidates[:size], [step._replace(tallies=step.tallies[:size]) for step in steps])


_written = functools.lru_cache(maxsize=32)(dataclasses.asdict)
