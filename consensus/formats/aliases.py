"""Two spellings that are one candidate."""

import dataclasses
from collections.abc import Mapping, Sequence

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import tidy
from consensus.core.notes import Note, listed
from consensus.profile import Candidates, Profile
from consensus.profile.ballots import Cast
from consensus.profile.sheet import ScoreSheet


def aliased(profile: Profile, aliases: Sequence[tuple[str, str]]) -> Profile:
    """With each old name that the profile has replaced by its new one."""
    find = profile.roster.find
    renamed = {profile.candidates[number]: new for old, new in aliases if (number := find(old)) is not None}
    if not renamed:
        return profile
    renamed = {
        old: tidy(new) if (n := find(new)) is None or n == find(old) else profile.candidates[n]
        for old, new in renamed.items()
    }
    if chained := [old for old, new in renamed.items() if new in renamed and new != old]:
        raise InputError(
            f"'{chained[0]}' is given a name that is itself replaced", "Give each its last name."
        )
    each = listed([f"{old} as {new}" for old, new in renamed.items()])
    return merged(profile, renamed).noting(Note("aliases", f"Counted {each}."))


def merged(profile: Profile, renamed: Mapping[str, str]) -> Profile:
    """Candidates who get the same name become one. On a ballot that has both, the better place counts."""
    becomes = [renamed.get(name, name) for name in profile.candidates]
    # The candidate who keeps their name also keeps their place in the list, and their attributes.
    keepers = {name: number for number, name in reversed(list(enumerate(becomes)))}
    keepers |= {name: number for number, name in enumerate(profile.candidates) if becomes[number] == name}
    stays = np.isin(np.arange(len(becomes)), list(keepers.values()))
    nominees: Candidates = dataclasses.replace(
        profile.nominees.keeping(stays),
        names=tuple(sorted(keepers, key=keepers.__getitem__)),
        bystanders=profile.nominees.bystanders,
    )
    numbers = (np.cumsum(stays) - 1)[[keepers[name] for name in becomes]]
    cast = Cast(*profile.ballots)
    ballots = profile.recast(cast._replace(entries=numbers[cast.entries]), nominees)
    if not isinstance(profile, ScoreSheet):
        return ballots
    scoring = profile.scoring._replace(candidates=numbers[profile.scoring.candidates])
    if len(np.unique(scoring.judges * len(becomes) + scoring.candidates)) < len(scoring.judges):
        raise InputError("a judge has scored two spellings of one candidate", "Keep one of the scores.")
    shared = {name: getattr(ballots, name) for name in ("nominees", "ballots", "counts", "rows")}
    return dataclasses.replace(profile, scoring=scoring, **shared)
