"""In-group fairness (Yang, Gkatzelis and Stoyanovich): is a group's own order of merit respected?

A measure gives each member a standing, which is 1 if no one was passed over for them. The group's fairness
is the least standing among the accepted. Flags run along the last axis. Where some members are undecided,
`possible` flags them and the accepted, and a standing is the most that any decision could give.
"""

from typing import NamedTuple

import numpy as np

from consensus.core.numbers import Flags, Floats, Ints


class Members(NamedTuple):
    """One group's scores, falling and not negative, and the group's total at or above each."""

    scores: Floats
    totals: Floats
    last_equal: Ints

    @classmethod
    def of(cls, scores: Floats) -> "Members":
        last_equal = _last_equal(scores)
        return cls(scores, np.cumsum(scores)[last_equal], last_equal)

    def only(self, kept: Flags) -> "Members":
        """Without some who are rejected, and are not the best of the rejected."""
        return Members(self.scores[kept], self.totals[kept], _last_equal(self.scores[kept]))

    def ratio(self, possible: Flags) -> Floats:
        """Each one's score over the highest that is rejected."""
        highest = np.where(possible, 0, self.scores).max(axis=-1, keepdims=True)
        return _quotients(self.scores, highest, possible.shape)

    def aggregated(self, possible: Flags) -> Floats:
        """The accepted share of all the score at or above each one's."""
        taken = np.cumsum(possible * self.scores, axis=-1)[..., self.last_equal]
        return _quotients(taken, self.totals, possible.shape)


def least(standings: Floats, accepted: Flags) -> Floats:
    fairness: Floats = np.where(accepted, standings, 1).min(axis=-1)
    return fairness


def _quotients(parts: Floats, wholes: Floats, shape: tuple[int, ...]) -> Floats:
    quotients: Floats = np.divide(parts, wholes, out=np.ones(shape), where=parts < wholes)
    return quotients


def _last_equal(scores: Floats) -> Ints:
    ends = np.flatnonzero(np.append(scores[1:] != scores[:-1], True))
    return np.repeat(ends, np.diff(ends, prepend=-1))
