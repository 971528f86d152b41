"""Schulze's rule."""

from typing import Literal

import numpy as np

from consensus.core.errors import InputError
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints
from consensus.core.ties import TieBreak
from consensus.profile import Input, Preferences
from consensus.ranking.paths import strongest_first, widest_paths
from consensus.ranking.tiers import ranking_by_level
from consensus.results import Ranking


def schulze(
    profile: Input,
    *,
    strength: Literal["margin", "votes"] = "margin",
    tie_break: TieBreak = "order",
    all_tied: bool = False,
    top: int | None = None,
) -> Ranking:
    """One candidate beats another if the strongest chain of majorities from them is stronger than that back.

    A majority's `strength` is its margin or its winning votes. Each tier is those whom no one left beats.

    >>> schulze(RankedProfile.from_orders({(0, 1, 2): 4, (1, 2, 0): 3, (2, 0, 1): 2})).ranking
    ('0', '1', '2')
    """
    profile = Preferences.required(profile, "schulze")
    if strength not in ("margin", "votes"):
        raise InputError(f"the strength is '{strength}'", "Choose 'margin' or 'votes'.")
    size = len(profile.candidates)
    widths = widest_paths(size, *_majorities(profile.pair_counts, strength))
    beats, levels = widths > widths.T, np.zeros(size, np.int64)
    _peel(beats, np.add.reduce(beats, 0), np.empty(size, np.int64), levels)
    return ranking_by_level(
        "schulze", profile, levels, tie_break, all_tied, top, None, {"strength": strength}
    )


def _majorities(pairs: Ints, strength: str) -> tuple[Ints, Flags]:
    """The majorities as flat indices, strongest first, and which are weaker than the one before."""
    wins = pairs > pairs.T
    strengths = pairs[wins] - pairs.T[wins] if strength == "margin" else pairs[wins]
    order, weaker = strongest_first(strengths)
    return wins.ravel().nonzero()[0].astype(np.uint32)[order], weaker


@kernel(steps=lambda beats, *_: beats.size)
def _peel(beats: Flags, beaten_by: Ints, queue: Ints, levels: Ints) -> None:
    """Take off the unbeaten, again and again. Each is one level below the lowest who beats them."""
    queued = 0
    for candidate in range(len(beats)):
        if not beaten_by[candidate]:
            queue[queued] = candidate
            queued += 1
    for done in range(len(beats)):
        winner = queue[done]
        for loser, is_beaten in enumerate(beats[winner]):
            if is_beaten:
                beaten_by[loser] -= 1
                if not beaten_by[loser]:
                    queue[queued], levels[loser] = loser, levels[winner] - 1
                    queued += 1
