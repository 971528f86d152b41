"""One run for a meeting: every post and motion of a form."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from consensus.core.errors import InfeasibleError, InputError
from consensus.core.options import as_flags
from consensus.formats import read
from consensus.formats.source import FilePath
from consensus.profile import Election
from consensus.profile.provenance import Turnout
from consensus.results import Committee
from consensus.results.meeting import Contest, Meeting
from consensus.results.motion import Motion
from consensus.run.agenda import Agenda, Item, read_agenda
from consensus.run.asking import entry_of
from consensus.run.catalog.seats import is_stable_lottery
from consensus.run.committees import elect
from consensus.run.motions import is_motion, motion


def meeting(agenda: FilePath) -> Meeting:
    """Count every contest of a meeting. Below its quorum, nothing is decided.

    Args:
        agenda: The TOML file that describes it. `consensus meeting form.csv` prints one to start from.

    >>> agm = cs.meeting("elections/agm.toml")
    >>> agm.turnout.counted, agm["Chair"].committee, agm["Motion 1"].carried
    (40, ('Maple',), True)
    """
    return counted_meeting(read_agenda(agenda))


def counted_meeting(agenda: Agenda) -> Meeting:
    """Every contest is read before any is counted, so that a mistake in the last one wastes no time."""
    profiles = []
    for item in agenda.items:
        with _about(item):
            if "rule" in item.counting:
                entry_of(item.counting["rule"])
            profiles.append(read(item.files, **item.reading))
            if item.is_motion:  # for its errors
                motion(profiles[-1], item.needs)
    turnout = min(map(_turnout, profiles), key=lambda turnout: turnout.counted)
    contests = []
    if turnout.counted >= (agenda.quorum or 0):
        for item, profile in zip(agenda.items, profiles, strict=True):
            with _about(item):
                contests.append(Contest(item.name, _decided(item, profile)))
    return Meeting(
        title=agenda.title, date=agenda.date, turnout=turnout, quorum=agenda.quorum, contests=tuple(contests)
    )


def _decided(item: Item, profile: Election) -> Committee | Motion:
    if item.is_motion or (item.is_motion is None and is_motion(profile)):
        return motion(profile, item.needs)
    if is_stable_lottery(item.counting.get("rule")):
        raise InputError("a meeting cannot elect by lottery", "Count that post with `consensus elect`.")
    committee: Committee = elect(profile, **item.counting)
    return committee


def _turnout(profile: Election) -> Turnout:
    ballots = math.ceil(profile.voters)
    return profile.provenance.turnout or Turnout(ballots, 0, 0, ballots)


@contextmanager
def _about(item: Item) -> Iterator[None]:
    """Errors name the contest, and spell options as keys and not as flags."""
    try:
        with as_flags(False):
            yield
    except InputError as error:
        raise InputError(
            f"for '{item.name}', {error.problem}", error.remedy, error.file, error.line
        ) from None
    except InfeasibleError as error:
        raise InfeasibleError(f"for '{item.name}', {error}", conflict=error.conflict) from None
