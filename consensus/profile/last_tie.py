"""A last tie of all who are left, which says no more than leaving them off the ballot."""

import dataclasses

import numpy as np

from consensus.profile.ballots import Cast
from consensus.profile.ranked import RankedProfile


def without_last_ties(profile: RankedProfile) -> RankedProfile:
    """With each such tie taken off its ballot, so that both ways to write an election count alike.

    >>> votes = RankedProfile.from_orders([["Ash", ("Elm", "Fir")], [("Ash", "Elm")]])
    >>> without_last_ties(votes).listed()
    [(1, [['Ash']]), (1, [['Ash', 'Elm']])]
    """
    ballots, size = profile.ballots, len(profile.candidates)
    if not profile.has_ties:
        return profile
    lengths = ballots.lengths
    complete = np.flatnonzero(lengths == size)
    last_places = ballots.places[ballots.starts[complete + 1] - 1]
    tied = last_places < size - 1
    if not tied.any():
        return profile
    cut_from = np.full(ballots.size, size, np.uint32)
    cut_from[complete[tied]] = last_places[tied]
    cast = Cast(*ballots).keeping(ballots.places < cut_from.repeat(lengths))
    return as_ballots(profile).recast(cast, profile.nominees)


def as_ballots(profile: RankedProfile) -> RankedProfile:
    """Just the orders, without any scores that a richer kind of profile keeps beside them."""
    if type(profile) is RankedProfile:
        return profile
    return RankedProfile(
        **{field.name: getattr(profile, field.name) for field in dataclasses.fields(RankedProfile)}
    )
