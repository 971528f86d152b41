"""Reading elections from files. A file's format is known by its content, not its name."""

import dataclasses
from collections.abc import Iterable

from consensus.errors import InputError
from consensus.formats import blt, pabulib, preflib
from consensus.formats.candidates import with_table
from consensus.formats.source import FilePath, Source
from consensus.profile import Profile, RankedProfile
from consensus.profile.ranked import Unranked


def read(
    path: FilePath,
    *,
    candidates: FilePath | None = None,
    unranked: Unranked | None = None,
    approve_top: int | None = None,
    withdraw: Iterable[str] = (),
    encoding: str | None = None,
    delimiter: str | None = None,
) -> Profile:
    """The election in a PrefLib, BLT or Pabulib file, as a RankedProfile or an ApprovalProfile.

    `candidates` is a table of their attributes. `approve_top` says how many of a PrefLib file's
    categories approve. `encoding` and `delimiter` replace what would be detected.
    """
    source = Source.load(path, encoding)
    with source.blamed():
        if preflib.recognises(source.text):
            profile = preflib.read(source, approve_top)
        elif approve_top is not None:
            raise InputError("this file has no categories", "Leave out --approve-top.")
        elif pabulib.recognises(source.text):
            profile = pabulib.read(source)
        elif blt.recognises(source.text):
            profile = blt.read(source)
        else:
            raise InputError(
                "this is not a PrefLib, BLT or Pabulib file",
                "Those start with '# KEY: value' lines, two numbers (candidates and seats), or META.",
                line=1,
            )
        if not profile.total:
            raise InputError("there are no ballots", "Check that the file is complete.")
    profile = dataclasses.replace(profile, sha256=source.sha256, notes=source.notes + profile.notes)
    values = [withdraw] if isinstance(withdraw, str) else withdraw
    if withdrawn := [name for value in values for name in profile.roster.split(value)]:
        profile = profile.without(withdrawn)
    if candidates is not None:
        profile = with_table(profile, Source.load(candidates, encoding), delimiter)
    if unranked is not None:
        profile = RankedProfile.required(profile, "--unranked").with_unranked(unranked)
    return profile
