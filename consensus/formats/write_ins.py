"""Write-ins: those that name a person, and the unnamed ones that a cast vote record only counts."""

import dataclasses
import re

import numpy as np

from consensus.core.notes import Note, counted, listed
from consensus.core.numbers import Flags
from consensus.core.options import option
from consensus.formats.aliases import merged
from consensus.formats.options import Options
from consensus.profile import Profile

WRITE_IN = re.compile(r"\bwrite[- ]?ins?\b|^uwi$", re.IGNORECASE)
_UNNAMED = re.compile(r"(un\w+ |other )?write[- ]?ins?([- ]?\d+)?|uwi", re.IGNORECASE)
_POOL = "Write-ins"


def with_write_ins(profile: Profile, options: Options) -> Profile:
    """An unnamed `Write-in` is no person and cannot win, so its ballots go on to their next choices."""
    write_ins = [name for name in profile.candidates if WRITE_IN.search(name)]
    unnamed = [name for name in write_ins if _UNNAMED.fullmatch(name)]
    pooled = unnamed if options.write_ins == "pool" else []
    skipped = write_ins if options.write_ins == "skip" else [name for name in unnamed if name not in pooled]
    kept = [name for name in write_ins if name not in skipped + pooled]
    notes = list(profile.notes)
    changes = option("write_ins", "skip")
    for code, names, fate in [
        ("write-ins-kept", kept, f"stand as candidates ({changes} changes this)"),
        ("write-ins-skipped", skipped, "cannot win, and are passed over"),
        ("write-ins-pooled", pooled, f"count as one candidate, {_POOL}"),
    ]:
        if names:
            ballots = counted(profile.weight_of(naming(profile, names)), "ballot")
            notes.append(Note(code, f"Write-ins on {ballots} {fate}: {listed(names)}."))
    if pooled:
        profile = merged(profile, dict.fromkeys(pooled, _POOL))
        profile = dataclasses.replace(profile, provenance=profile.provenance._replace(pooled=True))
    return (profile.without(skipped) if skipped else profile).with_notes(notes)


def naming(profile: Profile, names: list[str]) -> Flags:
    named = np.isin(profile.ballots.entries, profile.roster.numbers(names))
    return np.bincount(profile.ballots.owners[named], minlength=profile.ballots.size) > 0
