"""Weights as whole numbers of papers, which is what a threshold such as ⌊n/(k+1)⌋ + 1 presumes."""

import math

import numpy as np

from consensus.profile.base import Profile


def one_paper(profile: Profile) -> int:
    """The part of `counts` that is one paper, when the weights are multiplied up just until all are whole.

    It depends only on the distinct ballots' weights, so merging equal ballots changes no count.

    >>> shares = RankedProfile.from_orders({("Ash",): 0.8, ("Elm",): 0.2})
    >>> (shares.counts // one_paper(shares)).tolist()
    [4, 1]
    """
    if profile.scale == 1:
        return 1
    return math.gcd(profile.scale, int(np.gcd.reduce(profile.counts)))
