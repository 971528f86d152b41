"""A scored list: one score for each candidate, and no ballots."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from consensus.core.numbers import Floats, Ints
from consensus.profile.inputs import Input

CERTAIN = 10_000  # probabilities are whole numbers of this many parts, which a solver cannot blur


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ScoredList(Input):
    """With `sign` -1, low scores are best. Equal scores are in the order `favoured`, or else as listed.

    `probabilities` gives, for some groups, each candidate's chance of being a member, out of `CERTAIN`.
    """

    kind = "scored"
    holds = "scored candidates"

    scores: Floats
    sign: int = 1
    probabilities: Mapping[str, Ints] = field(default_factory=dict)
    favoured: Ints | None = None
