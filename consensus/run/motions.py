"""Motions: a vote for or against."""

from fractions import Fraction

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.core.notes import quoted
from consensus.core.numbers import Number
from consensus.profile import Input, Profile
from consensus.profile.weights import parse_share
from consensus.results.motion import Motion
from consensus.run.asking import Given, as_input

_FOR = ("for", "yes", "aye", "in favour", "in favor", "agree", "approve")
_AGAINST = ("against", "no", "nay", "opposed", "disagree", "reject")


def motion(profile: Given, needs: str | float | Fraction = "majority") -> Motion:
    """Count a motion. Abstentions count for neither side.

    Args:
        profile: Ballots that each say For or Against (or Yes or No), or a path or a frame that holds them.
        needs: "majority" for more than half of the votes for and against, or the least share that carries
            it, such as "2/3" or "75%".

    >>> votes = RankedProfile.from_orders({("For",): 20, ("Against",): 10})
    >>> cs.motion(votes, "2/3").carried
    True
    """
    share = _share(needs)
    election = Profile.required(as_input(profile), "a motion")
    if others := _other_answers(election):
        remedy = "A motion's answers are For, Against and Abstain, or Yes and No."
        raise InputError(f"a motion cannot be answered with {quoted(others[:8])}", remedy)
    if election.ballots.longest > 1:
        raise InputError("some ballots give more than one answer to the motion", "Each must give just one.")
    return Motion(
        profile=election, votes_for=_votes(election, _FOR), against=_votes(election, _AGAINST), needs=share
    )


def is_motion(profile: Input) -> bool:
    """Whether every answer is one that a motion can have."""
    return profile.provenance.single_choice and not _other_answers(profile)


def _share(needs: object) -> Fraction | None:
    text = folded(needs)
    if text == "majority":
        return None
    try:
        share = parse_share(text, "share")
    except InputError:
        share = Fraction(0)
    if not 0 < share <= 1:
        raise InputError(
            f"a motion cannot need '{needs}'", 'Write "majority", or a share such as "2/3" or "75%".'
        )
    return share


def _other_answers(profile: Input) -> list[str]:
    return [name for name in profile.candidates if folded(name) not in _FOR + _AGAINST]


def _votes(profile: Profile, words: tuple[str, ...]) -> Number:
    on_this_side = np.array([folded(name) in words for name in profile.candidates])
    return profile.weight_of(profile.ballots.owners[on_this_side[profile.ballots.entries]])
