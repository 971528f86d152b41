"""Rankings read as approvals, and approvals as rankings, when the user asks."""

import dataclasses

import numpy as np

from consensus.core.errors import InputError
from consensus.core.notes import Note, counted
from consensus.core.options import option
from consensus.formats.named import KINDS
from consensus.formats.options import Options
from consensus.profile import Profile
from consensus.profile.ballots import Cast


def as_asked(profile: Profile, options: Options) -> Profile:
    ballots, top = profile.ballots, options.approve_top
    cast = Cast(ballots.starts, ballots.entries)
    if top is not None and profile.kind == "ranked":
        if top < 1:
            raise InputError(f"cannot approve the top {top}", f"Give {option('approve_top')} 1 or more.")
        text = f"Each ballot approves its first {counted(top, 'candidate')}, and any tied with them."
        return _recast(profile, "approval", cast.keeping(ballots.tiers < top), text)
    if options.ballots in (None, profile.kind):
        return profile
    if options.ballots == "approval":
        text = f"Each ballot approves everyone it ranks ({option('approve_top')} sets a cut)."
        return _recast(profile, "approval", cast, text)
    cast = cast._replace(tiers=np.zeros(len(cast.entries), np.uint8))
    return _recast(profile, "ranked", cast, "Each ballot ranks those it approves equal first.")


def _recast(profile: Profile, kind: str, cast: Cast, explanation: str) -> Profile:
    shared = {field.name: getattr(profile, field.name) for field in dataclasses.fields(Profile)}
    return KINDS[kind](**shared).recast(cast, profile.nominees).noting(Note(f"as-{kind}", explanation))


def refuse_top_of_approvals(options: Options) -> None:
    if options.approve_top is not None:
        raise InputError("approval ballots have no top to approve", f"Leave out {option('approve_top')}.")
