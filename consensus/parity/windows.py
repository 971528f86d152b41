"""A parity limit as whole numbers.

A family is within Δ when some `low` puts every group's wins between ⌈low·M⌉ and ⌊(low + Δ)·M⌋, M being
the group's pairs with outsiders. Those ranges are a *window*. Only values of `low` that are a possible
share of some group need trying, and they lie between ½ − Δ and ½, since the shares average ½. Those
who lack a value are in groups that are not bound, whose range is all their pairs. With them, the bound
groups' mean share can stray from ½.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Floats, Ints, exact_type
from consensus.groups.cells import Family, Protected
from consensus.request.parity import ParityLimits

_HALF = Fraction(1, 2)
_MOST_WINDOWS = 4096
_MOST_ENTRIES = 2_000_000  # beyond these, windows are taken on a grid


class Windows:
    """The windows that whole numbers of wins can fill, by rising `lows`; none if the limit cannot be met.

    Every order inside `least` to `most` is fair, and every fair order is inside some `least` to `outer`.
    The two differ only on a grid.
    """

    def __init__(self, family: Family, limit: Fraction) -> None:
        self.family = family
        self.limit = limit
        distinct, size_class = np.unique(family.pairs, return_inverse=True)
        lows, step = _lows(family, limit, max(2, min(_MOST_WINDOWS, _MOST_ENTRIES // len(family.pairs))))
        least = -_floors(lows, Fraction(0), -distinct)[:, size_class]
        most, outer = (_floors(lows, limit + extra, distinct)[:, size_class] for extra in (0, step))
        free = ~family.bound
        least[:, free] = 0
        most[:, free] = outer[:, free] = family.pairs[free]
        # Groups of one candidate cannot share a position, so their wins all differ.
        singles = family.bound & (family.sizes == 1)
        total = int(family.pairs.sum()) // 2
        apart = math.comb(int(singles.sum()), 2)
        fits = (least + singles * (singles.sum() - 1) <= outer).all(axis=1)
        viable = fits & (least.sum(axis=1) + apart <= total) & (total <= outer.sum(axis=1) - apart)
        self.lows: Floats = np.array([numerator / denominator for numerator, denominator in lows])[viable]
        self.least = least[viable]
        self.most = most[viable]
        self.outer = outer[viable]
        self.step = float(step)

    def __len__(self) -> int:
        return len(self.lows)


class Hull(NamedTuple):
    """Fair wins without the rounding: for each family, any `low` in a range, and for each group, a range."""

    starts: Ints
    pairs: Ints
    bound: Flags
    limits: Floats
    firsts: Floats
    lasts: Floats
    floors: Ints
    ceilings: Ints

    def nearest(self, wins: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """The nearest such wins, by weighted squares, and each family's `low` for them."""
        nearest = np.empty(len(wins))
        lows = np.empty(len(self.limits))
        _project(self, wins, weights, lows, nearest)
        return nearest, lows


class Parity:
    """All the limits in force, with the groups of all their families numbered in one sequence."""

    def __init__(self, windows: Sequence[Windows], cells: Family) -> None:
        self.windows = windows
        self.cells = cells
        self.starts = np.cumsum([0, *(len(each.family.sizes) for each in windows)])
        self.spans = [slice(*self.starts[index : index + 2]) for index in range(len(windows))]
        labels = [each.family.labels + start for each, start in zip(windows, self.starts, strict=False)]
        self.groups: Ints = (
            np.array(labels, np.uint32).reshape(-1, len(cells.labels)).T.copy()
        )  # by candidate
        self.pairs: Ints = np.concatenate([[], *(each.family.pairs for each in windows)]).astype(np.int64)

    @classmethod
    def of(cls, protected: Protected, limits: ParityLimits, order: Ints) -> "Parity":
        """With the candidates numbered along `order`, so that nothing depends on their names."""
        tightest: dict[bytes, tuple[Fraction, Family]] = {}
        for family in protected.families:
            if (limit := limits.of(family.attribute)) is not None and family.can_differ:
                family = family.along(order)
                key = family.labels.tobytes() + family.bound.tobytes()
                if key not in tightest or limit < tightest[key][0]:
                    tightest[key] = limit, family
        return cls(
            [Windows(family, limit) for limit, family in tightest.values()], protected.cells.along(order)
        )

    @cached_property
    def bound(self) -> Flags:
        return np.concatenate([each.family.bound for each in self.windows])

    @cached_property
    def hull(self) -> Hull:
        limits, firsts, lasts = np.transpose(
            [(float(w.limit), w.lows[0], w.lows[-1] + w.step) for w in self.windows]
        ).copy()
        return Hull(self.starts, self.pairs, self.bound, limits, firsts, lasts, self.pairs * 0, self.pairs)

    def wins(self, order: Ints) -> Ints:
        return np.concatenate([each.family.wins(order) for each in self.windows])

    def holds(self, order: Ints) -> bool:
        return all(each.family.spread(order) <= each.limit for each in self.windows)

    def filling(self, pattern: Ints) -> Ints:
        """The order with these cells at its positions, each cell's candidates going by their numbers."""
        order = np.empty(len(pattern), np.int64)
        order[np.argsort(pattern, kind="stable")] = np.argsort(self.cells.labels, kind="stable")
        return order


def _lows(family: Family, limit: Fraction, most: int) -> tuple[list[tuple[int, int]], Fraction]:
    """The values of `low` to try, as ratios, and the distance between them if they are only a grid."""
    bound_pairs = family.pairs[family.bound]
    stray = Fraction(int(family.pairs[~family.bound].sum()), 2 * int(bound_pairs.sum()))
    first = max(Fraction(0), _HALF - stray - limit)
    last = min(Fraction(1), _HALF + stray)
    ranges = {
        pairs: range(math.ceil(first * pairs), math.floor(last * pairs) + 1)
        for pairs in np.unique(bound_pairs).tolist()
    }
    if sum(map(len, ranges.values())) > most:
        steps = math.ceil(most / 2 / (last - first or 1)) * 2
        grid = range(math.floor(first * steps), math.floor(last * steps) + 1)
        return [(step, steps) for step in grid], Fraction(1, steps)
    lows = {Fraction(wins, pairs) for pairs, possible in ranges.items() for wins in possible}
    return [low.as_integer_ratio() for low in sorted(lows)], Fraction(0)


def _floors(lows: list[tuple[int, int]], offset: Fraction, factors: Ints) -> Ints:
    """⌊(low + offset)·factor⌋ for each low and each factor."""
    largest = max((denominator for _, denominator in lows), default=1) * offset.denominator
    dtype = exact_type(4 * largest * int(abs(factors).max()))
    numerators, denominators = np.array(lows, dtype).reshape(-1, 2, 1).transpose(1, 0, 2)
    sums = numerators * offset.denominator + denominators * offset.numerator
    floors: Ints = (sums * factors.astype(dtype) // (denominators * offset.denominator)).astype(np.int64)
    return floors


@kernel(steps=lambda hull, wins, *_: 100 * len(wins))
def _project(hull: Hull, wins: Floats, weights: Floats, lows: Floats, nearest: Floats) -> None:
    for family in range(len(lows)):
        lows[family] = low = _nearest_low(hull, family, wins, weights)
        for group in range(hull.starts[family], hull.starts[family + 1]):
            inside = wins[group]
            if hull.bound[group]:
                inside = max(inside, low * hull.pairs[group])
                inside = min(inside, (low + hull.limits[family]) * hull.pairs[group])
            nearest[group] = min(max(inside, hull.floors[group]), hull.ceilings[group])


def _nearest_low(hull: Hull, family: int, wins: Floats, weights: Floats) -> float:
    """By bisection on the pull of the wins that the window leaves out."""
    starts, pairs, bound, limits, firsts, lasts, floors, ceilings = hull
    first = firsts[family]
    last = lasts[family]
    while (last - first) * pairs[starts[family]] > 1e-4 and last - first > 1e-14:
        low = (first + last) / 2
        pull = 0.0
        room_above = np.inf
        room_below = np.inf
        for group in range(starts[family], starts[family + 1]):
            if not bound[group]:
                continue
            least = low * pairs[group]
            most = (low + limits[family]) * pairs[group]
            if least > max(wins[group], floors[group]):
                pull -= weights[group] * pairs[group] * (least - wins[group])
            elif most < min(wins[group], ceilings[group]):
                pull += weights[group] * pairs[group] * (wins[group] - most)
            room_above = min(room_above, most - wins[group])
            room_below = min(room_below, wins[group] - least)
        # Where the wins fit, centre the window on them.
        first, last = (low, last) if pull > 0 or (pull == 0 and room_above < room_below) else (first, low)
    return float(first + last) / 2
