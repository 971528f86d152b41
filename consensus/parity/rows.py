"""Parity as rows of the ordering program: a dual on each group's wins."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints, to_integers
from consensus.parity.windows import Parity
from consensus.ranking.kemeny.pairs import Pairs

_OUTSIDE = 0.35  # wins by which the flips must miss a whole number, or every window, to be worth a branch
_LOOSE_ANYWAY = 0.02  # of a group's pairs, which a step may be about to free


class Region(NamedTuple):
    """Part of the fair orders: for each family some of its windows, and for each group a range of wins."""

    choices: tuple[Ints, ...]
    floors: Ints
    ceilings: Ints


class ParityRows:
    def __init__(self, parity: Parity, pairs: Pairs, start: Ints) -> None:
        pairs.give_slots(*np.nonzero(np.triu(pairs.slots.of == 0, 1)))  # duals on wins reach every pair
        self._parity = parity
        self._pairs = pairs
        self._groups = parity.groups[start]
        self._start_wins = parity.wins(start)
        self._members = np.zeros((pairs.size, len(parity.pairs)))
        np.put_along_axis(self._members, self._groups, 1, axis=1)
        self.duals = np.zeros(len(parity.pairs))
        self._last_step = np.zeros(len(parity.pairs))
        self._top_pace = 1 / len(parity.windows)
        self._pace = self._top_pace
        self._least_loose = 1 + _LOOSE_ANYWAY * parity.pairs
        self.enter(
            Region(
                tuple(np.arange(len(windows)) for windows in parity.windows), parity.pairs * 0, parity.pairs
            )
        )

    def enter(self, region: Region) -> None:
        """Confine the wins to a region."""
        self.region = region
        self._least = []
        self._most = []
        for windows, span, choices in zip(
            self._parity.windows, self._parity.spans, region.choices, strict=True
        ):
            self._least.append(np.maximum(windows.least[choices], region.floors[span]))
            self._most.append(np.minimum(windows.outer[choices], region.ceilings[span]))
        chosen = list(zip(self._parity.windows, region.choices, strict=True))
        self._hull = self._parity.hull._replace(
            firsts=np.array([windows.lows[choices[0]] for windows, choices in chosen]),
            lasts=np.array([windows.lows[choices[-1]] + windows.step for windows, choices in chosen]),
            floors=np.concatenate([least.min(axis=0) for least in self._least]),
            ceilings=np.concatenate([most.max(axis=0) for most in self._most]),
        )

    @property
    def mass(self) -> float:
        return float(4 * (abs(self.duals) + 1) @ (self._parity.pairs + self._pairs.size**2))

    def renew(self) -> Iterable[int]:
        return ()

    def sweep(self, raw_flips: Floats, sweeps: int) -> int:
        """A projected gradient step, as long as the pairs that are not clipped allow."""
        upper, lower = self._pairs.ends
        totals = np.zeros((2, self._pairs.size))
        _gather(upper, lower, raw_flips, totals[0], totals[1])
        gains, loose = totals @ self._members
        step_sizes = self._pace / (loose + self._least_loose)
        wanted = self._start_wins + gains + self.duals / step_sizes
        duals = step_sizes * (wanted - self._hull.nearest(wanted, step_sizes)[0])
        step = duals - self.duals
        _scatter(upper, lower, -(self._members @ step), raw_flips)
        # A step that undoes the last one was too long: more pairs came loose than were counted.
        overshot = step @ self._last_step < -0.8 * (self._last_step @ self._last_step) - 1e-9
        self._pace = 0.7 * self._pace if overshot else min(self._top_pace, 1.02 * self._pace)
        self.duals = duals
        self._last_step = step
        return 4 * len(raw_flips) + 10_000

    def charge(self, costs: Ints, scale: float | None = None) -> Any:
        duals = self.duals if scale is None else to_integers(self.duals * scale, costs.dtype)
        _scatter(*self._pairs.ends, self.by_candidate(duals), costs)
        limits = -(duals @ self._start_wins.astype(duals.dtype))
        for span, least, most in zip(self._parity.spans, self._least, self._most, strict=True):
            limits += (np.where(duals[span] > 0, most, least).astype(duals.dtype) @ duals[span]).max()
        return limits

    def snapshot(self) -> Floats:
        return self.duals

    def restore(self, snapshot: Floats) -> None:
        self.duals = snapshot
        self._last_step = 0 * snapshot

    def by_candidate(self, duals: Ints) -> Ints:
        """Each candidate's dual for a win, along the relaxation's order."""
        sums: Ints = duals[self._groups].sum(axis=1)
        return sums

    def split(self) -> list[Region] | None:
        """Regions that hold this one's orders but not the flips, if the flips' wins are not those of any."""
        wins = self._start_wins + (np.arange(self._pairs.size) - self._pairs.positions()) @ self._members
        region = self.region
        spans = self._parity.spans
        misses = []  # for each family that has a choice, how far the wins are from its nearest window
        for span, least, most in zip(spans, self._least, self._most, strict=True):
            outside = np.maximum(least - wins[span], 0) + np.maximum(wins[span] - most, 0)
            misses.append(outside.sum(axis=1).min() if len(least) > 1 else 0)
        if max(misses) > _OUTSIDE:
            family = int(np.argmax(misses))
            choices = region.choices[family]
            shares = (wins / self._parity.pairs)[spans[family]]
            lowest = shares[self._parity.bound[spans[family]]].min()
            cut = np.searchsorted(self._parity.windows[family].lows[choices], lowest + 1e-9).clip(
                1, len(choices) - 1
            )
            return [
                region._replace(choices=(*region.choices[:family], part, *region.choices[family + 1 :]))
                for part in np.split(choices, [cut])
            ]
        doubt = abs(wins - np.rint(wins)) * (self._hull.floors < wins) * (wins < self._hull.ceilings)
        if doubt.max() <= _OUTSIDE:
            return None
        group = int(doubt.argmax())
        floors = region.floors.copy()
        ceilings = region.ceilings.copy()
        floors[group] = np.ceil(wins[group])
        ceilings[group] = np.floor(wins[group])
        parts = [
            self._narrowed(region._replace(floors=floors)),
            self._narrowed(region._replace(ceilings=ceilings)),
        ]
        return [part for part in parts if all(map(len, part.choices))]

    def _narrowed(self, region: Region) -> Region:
        """Without the windows that its ranges of wins rule out."""
        kept = []
        for windows, span, choices in zip(
            self._parity.windows, self._parity.spans, region.choices, strict=True
        ):
            least = np.maximum(windows.least[choices], region.floors[span])
            most = windows.outer[choices]
            kept.append(choices[(least <= np.minimum(most, region.ceilings[span])).all(axis=1)])
        return region._replace(choices=tuple(kept))


@kernel(steps=lambda upper, *_: 5 * len(upper))
def _gather(upper: Ints, lower: Ints, raw_flips: Floats, gains: Floats, loose: Floats) -> None:
    """For each candidate, the places gained by the flips, and how many of their pairs are not clipped."""
    for pair in range(1, len(raw_flips)):
        if raw_flips[pair] > 0:
            flip = min(raw_flips[pair], 1.0)
            unclipped = 1.0 if raw_flips[pair] < 1 else 0.0
            gains[upper[pair]] -= flip
            gains[lower[pair]] += flip
            loose[upper[pair]] += unclipped
            loose[lower[pair]] += unclipped


@kernel(steps=lambda upper, *_: 2 * len(upper))
def _scatter(upper: Ints, lower: Ints, duals: Ints, costs: Ints) -> None:
    """A flip takes a win from the upper candidate and gives it to the lower: add those `duals` to `costs`."""
    for pair in range(len(costs)):
        costs[pair] += duals[lower[pair]] - duals[upper[pair]]
