"""One run for a meeting: every post and motion of a form."""

import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from consensus.core.errors import InfeasibleError, InputError
from consensus.core.options import as_flags
from consensus.formats import questions, read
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


def starter(form: FilePath) -> str:
    """The text of a meeting file, with a contest for each question of a form."""
    found = questions(form)
    if not found:
        raise InputError("no questions were found", "`consensus info` shows how it is read.", os.fspath(form))
    contests, has_voters = [], False
    for question in found:
        contests += ["", "[[contest]]"]
        if question.title:
            contests.append(f"question = {_quoted(question.title)}")
        profile = _glance(form, question.title)
        has_voters = has_voters or (profile is not None and profile.provenance.turnout is not None)
        if profile is not None and is_motion(profile):
            contests.append('motion = "majority"       # or a share, such as "2/3"')
        else:
            contests.append("seats = 1                 # how many to elect")
    lines = [
        f"title = {_quoted(Path(form).stem)}",
        "# date = 2027-03-01",
        f"file = {_quoted(os.fspath(form))}",
    ]
    if has_voters:
        lines.append('# roll = "members.csv"    # who may vote')
        lines.append('repeats = "last"          # which of one voter\'s ballots counts')
    return "\n".join([*lines, "# quorum = 20             # the fewest ballots that can decide", *contests])


def _glance(form: FilePath, question: str) -> Election | None:
    try:
        return read(form, question=question or None, repeats="all")
    except InputError:  # the officer hears of it when the meeting is counted
        return None


def _quoted(text: str) -> str:
    """A TOML string. JSON's escapes are TOML's too."""
    return json.dumps(text, ensure_ascii=not text.isprintable())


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
