"""When a command fails on a file that is meant for another, say which. It is only ever a hint."""

import os

from consensus.core.errors import ConsensusError
from consensus.formats.glance import Holding, held_in

_BALLOTS = ("rank", "elect", "info", "convert", "compare", "check")

# What the file seems to be, how to use it, and all the commands that take such a file.
_HINTS: dict[Holding, tuple[str, str, tuple[str, ...]]] = {
    "published": ("a published count", "`consensus check` counts it again", ("check", "compare")),
    "agenda": ("the file of a meeting", "`consensus meeting` counts it", ("meeting",)),
    "budget": ("a participatory budget", "`consensus fund` spends it", ("fund", *_BALLOTS)),
    "ballots": ("ballots", "`consensus elect` and `consensus rank` count them", _BALLOTS),
    "judgements": (
        "judges' scores or battles",
        "`consensus rank` and `consensus shortlist` use them",
        ("shortlist", *_BALLOTS),
    ),
    "totals": ("parties' totals", "`consensus apportion` shares out their seats", ("apportion",)),
    "decisions": (
        "decisions about people",
        "`consensus audit` shows how each group fared",
        ("audit", "shortlist", "check"),
    ),
    "scores": ("a scored list", "`consensus shortlist` chooses from it", ("shortlist", "check", "audit")),
    "people": (
        "a list of people",
        "`consensus draw` draws a panel from it, and --candidates gives it beside ballots",
        ("draw",),
    ),
}


def hint(command: str, path: str) -> str | None:
    if not (os.path.isfile(path) or os.path.isdir(path)):  # a pipe cannot be read again
        return None
    try:
        holding = held_in(path)
    except (ConsensusError, OSError):
        return None
    if holding is None:
        return None
    what, use, commands = _HINTS[holding]
    return None if command in commands else f"This looks like {what}: {use}."
