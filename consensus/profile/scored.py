"""A scored list: one score for each candidate, and no ballots."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from consensus.core.jit import kernel
from consensus.core.maybe import MaybeNone
from consensus.core.names import Names
from consensus.core.numbers import Floats, Ints
from consensus.core.partition import Coded
from consensus.profile.criteria import Criteria
from consensus.profile.inputs import Input

CERTAIN = 10_000  # probabilities are whole numbers of this many parts, which a solver cannot blur


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ScoredList(Input):
    """With `sign` -1, low scores are best. Equal scores are in the order `favoured`, or else as listed.

    `probabilities` gives, for some groups, each candidate's chance of being a member, out of `CERTAIN`.
    With `criteria`, the scores were made of the `parts`, which have a column for each. `measures` are other
    facts as columns of numbers: one column, or one for each word but the first. `by` says which
    of several lists each row belongs to.
    """

    kind = "scored"
    holds = "scored candidates"

    scores: Floats
    sign: int = 1
    probabilities: Mapping[str, Ints] = field(default_factory=dict)
    favoured: Ints | None = None
    criteria: Criteria | MaybeNone = None
    parts: Floats | MaybeNone = None
    measures: Mapping[str, Floats] = field(default_factory=dict)
    by: Coded | None = None
    incidental: frozenset[str] = frozenset()  # attributes that came with a table of candidates, unchosen

    @cached_property
    def skyline(self) -> Names | None:
        """Given criteria, the unbeaten: no one else is as good on every one and better on some."""
        if self.parts is None:
            return None
        points = self.sign * self.parts
        # Whoever has the highest total beats most of the others, and those need no sorting.
        left = np.flatnonzero((points >= points[points.sum(axis=1).argmax()]).any(axis=1))
        order = left[np.lexsort((*-points[left].T, -points[left].sum(axis=1)))]
        unbeaten = np.empty(len(order), np.int64)
        count = _find_unbeaten(points[order].ravel(), points.shape[1], unbeaten)
        return self.names(np.sort(order[unbeaten[:count]]).tolist())


@kernel(steps=lambda points, width, _: len(points) * min(len(points) // width, width**3))
def _find_unbeaten(points: Floats, width: int, unbeaten: Ints) -> int:
    """List the rows of `points`, each `width` long, that no row beats, and return how many there are.

    No row may beat an earlier one, so each is compared only with the unbeaten before it.
    """
    count = 0
    for row in range(len(unbeaten)):
        rival = 0
        while rival < count and not _beats(points, unbeaten[rival] * width, row * width, width):
            rival += 1
        if rival == count:
            unbeaten[count] = row
            count += 1
    return count


def _beats(points: Floats, one: int, other: int, width: int) -> bool:
    is_better = False
    for criterion in range(width):
        if points[one + criterion] < points[other + criterion]:
            return False
        is_better = is_better or points[one + criterion] > points[other + criterion]
    return is_better
