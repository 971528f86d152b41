"""Re-open nominations: the candidate who stands for leaving a seat vacant."""

import dataclasses
import re
from collections.abc import Sequence

import numpy as np

from consensus.profile.ballots import NO_TIERS, Ballots, Cast
from consensus.profile.base import Profile
from consensus.profile.inputs import Election
from consensus.profile.last_tie import as_ballots
from consensus.profile.ranked import RankedProfile

# The short forms count only in capitals, since Ron is somebody's name.
_IN_FULL = r"(?i:re[- ]?open (?:the )?nominations?|none of the above)"
_SHORT = r"R\.?O\.?N\.?|NOTA"
_NAME = re.compile(
    rf"^(?:{_SHORT}|{_IN_FULL}(?: \((?:{_SHORT})\))?|(?:{_SHORT}) \({_IN_FULL}\))$", re.MULTILINE
)


def reopening(names: Sequence[str]) -> list[int]:
    """The positions of the names that mean re-open nominations.

    >>> reopening(["Ron", "RON", "Ash", "Re-Open Nominations (RON)", "None of the above"])
    [1, 3, 4]
    """
    found = set(_NAME.findall("\n".join(names)))
    return [number for number, name in enumerate(names) if name in found] if found else []


def with_copies(election: Election, original: int, number: int) -> Election:
    """With so many copies of one candidate, listed last. Each ballot has them where it has the original."""
    nominees = election.nominees
    copies = [f"{nominees.names[original]} (seat {seat})" for seat in range(2, number + 2)]
    nominees = dataclasses.replace(
        nominees,
        names=nominees.named([*nominees.names, *copies]).names,
        attributes={
            name: values + (values[original],) * number for name, values in nominees.attributes.items()
        },
        costs=nominees.costs and nominees.costs + (nominees.costs[original],) * number,
    )
    if not isinstance(election, Profile):
        return dataclasses.replace(election, nominees=nominees)
    ballots = as_ballots(election) if isinstance(election, RankedProfile) else election
    return ballots.recast(_repeating(election.ballots, original, len(election.candidates), number), nominees)


def _repeating(ballots: Ballots, original: int, first_copy: int, number: int) -> Cast:
    """The copies follow one by one, or join the original in an equal rank that it shares with others."""
    is_original = ballots.entries == original
    times = np.where(is_original, number + 1, 1)
    firsts = np.r_[0, times.cumsum()]
    spans = firsts[:-1][is_original, None] + np.arange(1, number + 1)
    entries = ballots.entries.astype(np.uint32).repeat(times)
    entries[spans] = first_copy + np.arange(number)
    if not len(ballots.places):
        return Cast(firsts[ballots.starts], entries, NO_TIERS)
    closes = ballots.closes_tier
    alone = (closes & np.r_[True, closes[:-1]])[is_original]
    tiers = (ballots.places.astype(np.int64) * (number + 1)).repeat(times)
    tiers[spans[alone]] += np.arange(1, number + 1)
    return Cast(firsts[ballots.starts], entries, tiers)
