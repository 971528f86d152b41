"""How each group is scored: its balance, its calibration and its drift."""

from collections.abc import Mapping, Sequence

import numpy as np

from consensus.auditing.spread import Spread
from consensus.results.group_tables import Bin, Scoring

_MOST_LEVELS = 20  # of scores that are each a bin of their own
_EDGE = 1e-9  # a score on the edge of two bins is in the upper one, however it was rounded
_SLICES = 1000  # of the range of scores
_MANY_SCORES = 4000  # in the mean cell, beyond which it pays to merge slices


class Scores:
    """The whole sample's, by cell. Their bins are the distinct scores if those are few, or else tenths."""

    def __init__(self, spreads: Sequence[Spread], has_outcomes: bool) -> None:
        self._spreads, self._has_outcomes = spreads, has_outcomes
        self._totals = np.array([spread.totals() for spread in spreads])
        self._low = min(spread.scores[0] for spread in spreads)
        self._tenth = (max(spread.scores[-1] for spread in spreads) - self._low) / 10
        lowest = np.concatenate([spread.scores[: _MOST_LEVELS + 1] for spread in spreads])
        self._are_few = len(np.unique(lowest)) <= _MOST_LEVELS

    def by_group(self, groups: Mapping[str, list[int]], largest: str) -> dict[str, Scoring]:
        """From each group's cells. The drift is from the group `largest`."""
        reference = self._pooled(groups[largest]).tenths()
        scoring = {}
        for name, cells in groups.items():
            spread, totals = self._pooled(cells), self._totals[cells].sum(axis=0).tolist()
            mean, positive, negative = (total / people if people > 0 else None for total, people in totals)
            drift = tuple((spread.tenths() - reference).tolist())
            if self._has_outcomes:
                scoring[name] = Scoring(mean, positive, negative, self._calibration(spread), drift)
            else:
                scoring[name] = Scoring(mean, drift=drift)
        return scoring

    def _calibration(self, spread: Spread) -> tuple[Bin, ...]:
        if not self._are_few:
            spread = spread.binned(np.minimum(np.floor((spread.scores - self._low) / self._tenth + _EDGE), 9))
        columns = spread.people, spread.scores, spread.positives / spread.people
        return tuple(map(Bin, *(column.tolist() for column in columns)))

    def _pooled(self, cells: list[int]) -> Spread:
        """Some cells together. Where the scores are many, most are first merged in thin slices of the range.

        That saves sorting them all, and changes no bin and no drift: a slice lies within one bin, and those
        in which a tenth of the people ends are kept as they are.
        """
        spreads = [self._spreads[cell] for cell in cells]
        if sum(len(spread.scores) for spread in spreads) < _MANY_SCORES * len(spreads):
            return Spread.pooled(spreads)
        edges = self._low + self._tenth * (np.linspace(0, 10, _SLICES + 1) - _EDGE)
        edges[0], edges[-1] = -np.inf, np.inf
        slices = [(spread, np.searchsorted(spread.scores, edges)) for spread in spreads]
        below = np.sum([np.append(0, np.cumsum(spread.people))[starts] for spread, starts in slices], axis=0)
        kept = np.searchsorted(below, below[-1] * np.arange(1, 10) / 10, side="right") - 1
        merged = []
        for spread, starts in slices:
            singles = (np.arange(starts[each], starts[each + 1]) for each in kept)
            merged.append(spread.merged(np.unique(np.concatenate([starts, *singles]))[:-1]))
        return Spread.pooled(merged)
