"""95% intervals for rates, gaps and ratios. Each group's four counts are drawn again, never its rows.

In a draw, the two most different groups are further apart than in truth, since chance picks them. An interval
of that distance would never reach zero, and would accuse a fair process. So it gives only the end that is far
from parity. The other end is from the draws of one pair, the groups whose own intervals are furthest apart.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.numbers import Floats
from consensus.core.options import option
from consensus.results.counts import GAPS, GroupCounts, quotients
from consensus.results.group_tables import Interval

MOST_DRAWS = 10_000_000  # groups × samples, which take 100 bytes each
_TAIL = 0.025


class Intervals(NamedTuple):
    """A measure that has no value has no interval."""

    groups: dict[str, dict[str, Interval]]
    table: dict[str, Interval]


def intervals(counts: GroupCounts, samples: int, rng: np.random.Generator) -> Intervals:
    """Each count has ½ added, so that 0 of 3 is not certain."""
    found = Intervals({group: {} for group in counts.groups}, {})
    if not (samples and counts.groups):
        return found
    parts = quotients(*_drawn(counts, samples, rng))
    row_of = {group: row for row, group in enumerate(counts.groups)}

    def record(measure: str, estimates: Mapping[str, Fraction], ends: Floats) -> None:
        for group, interval in zip(estimates, widened(ends, list(estimates.values())), strict=True):
            found.groups[group][measure] = interval

    distances = {}
    with np.errstate(divide="ignore", invalid="ignore"):  # a draw of 0/0 is NaN, and is passed over
        for rate, (part, whole) in parts.items():
            if estimates := counts.known(rate):
                values = (part / whole)[[row_of[group] for group in estimates]]
                ends = tails(values)
                record(rate, estimates, ends)
                distances[rate] = _distances(values, ends)
        if ratios := counts.impact_ratios:
            selected, size = (each[[row_of[group] for group in ratios]] for each in parts["selection_rate"])
            ends, least = _ratio_ends((size - selected if counts.harmful else selected) / size)
            record("impact_ratio", ratios, ends)
            if counts.impact_ratio is not None:
                (found.table["impact_ratio"],) = widened(least, [counts.impact_ratio])
    for gap, estimate in counts.gaps.items():
        if estimate is not None:
            near, far = tails(np.fmax.reduce([distances[rate] for rate in GAPS[gap]]))
            (found.table[gap],) = widened(np.array([[near[0], far[1]]]), [estimate])
    return found


def tails(draws: Floats) -> Floats:
    """The ends of the middle 95% of each row, without its NaNs."""
    ordered = np.sort(draws, axis=1)  # NaN goes last
    last = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=1) - 1, 0)
    skipped = (_TAIL * last).astype(np.int64)
    return np.take_along_axis(ordered, np.stack([skipped, last - skipped], axis=1), axis=1)


def widened(ends: Floats, estimates: list[Fraction] | list[float]) -> list[Interval]:
    """Each pair of ends as an interval that holds its estimate."""
    points = np.array(estimates, np.float64)
    return list(map(Interval, np.fmin(ends[:, 0], points).tolist(), np.fmax(ends[:, 1], points).tolist()))


def _drawn(counts: GroupCounts, samples: int, rng: np.random.Generator) -> Floats:
    """Counts × groups × samples. A group of under one person is drawn as one."""
    if len(counts.groups) * samples > MOST_DRAWS:
        raise InputError(
            f"{len(counts.groups):,} groups are too many for {samples:,} draws",
            f"Give {option('samples', MOST_DRAWS // len(counts.groups))}, or protect fewer attributes.",
        )
    draws = np.empty((4, len(counts.groups), samples))
    for row, four in enumerate(np.array(list(counts.groups.values()), np.float64)):
        size = four.sum()
        draws[:, row] = rng.multinomial(max(1, round(size)), (four + 0.5) / (size + 2), samples).T
    return draws


def _distances(values: Floats, ends: Floats) -> Floats:
    """In each draw: how far the surely highest group is above the surely lowest, and the range of all."""
    highest = np.nan_to_num(ends[:, 0], nan=-np.inf).argmax()
    lowest = np.nan_to_num(ends[:, 1], nan=np.inf).argmin()
    compared = np.count_nonzero(~np.isnan(values), axis=0) > 1
    ranges = np.where(compared, np.fmax.reduce(values) - np.fmin.reduce(values), np.nan)
    return np.stack([np.maximum(values[highest] - values[lowest], 0), ranges])


def _ratio_ends(rates: Floats) -> tuple[Floats, Floats]:
    """The ends for each group's impact ratio, and for the least of them."""
    to_any = rates / rates.max(axis=0)
    to_surely_highest = np.fmin(rates / rates[tails(rates)[:, 0].argmax()], 1)
    ends = np.stack([tails(to_any)[:, 0], tails(to_surely_highest)[:, 1]], axis=1)
    least = tails(np.fmin.reduce(to_any, keepdims=True))
    least[0, 1] = ends[:, 1].min()
    return ends, least
