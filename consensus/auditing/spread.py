"""How some people are spread over the scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from consensus.core.numbers import Flags, Floats, Ints


class Spread(NamedTuple):
    """Distinct scores, rising, with the people at each and how many of them had the outcome yes."""

    scores: Floats
    people: Floats
    positives: Floats

    @classmethod
    def of(cls, scores: Floats, people: Floats | None, positives: Floats | Flags) -> "Spread":
        """From rows in any order, whose scores may repeat. Without `people`, each row is one person."""
        order = np.argsort(scores)
        sizes = np.broadcast_to(1.0, len(order)) if people is None else people[order]
        rows = cls(scores[order], sizes, positives[order].astype(np.float64, copy=False))
        starts = _run_starts(rows.scores)
        if len(starts) == len(scores):
            return rows
        return cls(rows.scores[starts], *(np.add.reduceat(column, starts) for column in rows[1:]))

    @classmethod
    def pooled(cls, spreads: Sequence["Spread"]) -> "Spread":
        if len(spreads) == 1:
            return spreads[0]
        return cls.of(*map(np.concatenate, zip(*spreads, strict=True)))

    def binned(self, bins: Floats) -> "Spread":
        """With the scores of each bin merged at their mean. `bins` numbers each score's, and never falls."""
        return self.merged(_run_starts(bins))

    def merged(self, starts: Ints) -> "Spread":
        """With the scores from each of these positions to the next merged at their mean."""
        if len(starts) == len(self.scores):
            return self
        people = np.add.reduceat(self.people, starts)
        means = np.add.reduceat(self.people * self.scores, starts) / people
        return Spread(means, people, np.add.reduceat(self.positives, starts))

    def totals(self) -> Floats:
        """For everyone, for the positives and for the negatives: their total score, and their number."""
        sides = self.people, self.positives, self.people - self.positives
        return np.array([(np.einsum("i,i", side, self.scores), side.sum()) for side in sides])

    def tenths(self) -> Floats:
        """The mean scores of ten bins of equal mass, lowest first. A person may be split between two."""
        mass = np.append(0, np.cumsum(self.people))
        total = np.append(0, np.cumsum(self.people * self.scores))
        means: Floats = np.diff(np.interp(np.linspace(0, mass[-1], 11), mass, total)) / (mass[-1] / 10)
        return means


def _run_starts(values: Floats) -> Ints:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.append(True, values[1:] != values[:-1]))
