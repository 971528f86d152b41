"""Quotas on a list: the least and the most of each group in some of its prefixes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.core.notes import Note, counted, figure
from consensus.core.numbers import Flags, Ints, exact_type, ratio
from consensus.core.partition import crossed
from consensus.core.rows import turns_in_rows
from consensus.groups import Quota
from consensus.groups.system import gap_notes
from consensus.profile.scored import CERTAIN
from consensus.request.quota import seats_of
from consensus.request.shortlist import Rounding, ShortlistSettings
from consensus.results.shortlist import GroupPlaces
from consensus.shortlisting.pool import Pool


@dataclass(frozen=True, eq=False)
class Bounds:
    """One quota: each of its groups holds from `least[i]` to `most[i]` of the top `lengths[i]`.

    A label past the last group is in none. With `chances`, these are expected numbers, in parts of CERTAIN.
    """

    quota: str
    groups: Sequence[str]
    labels: Ints
    lengths: Ints
    least: Ints
    most: Ints | None = None
    chances: Ints | None = None

    @property
    def scale(self) -> int:
        return 1 if self.chances is None else CERTAIN

    @cached_property
    def ceiling(self) -> Ints:
        return self.lengths * self.scale if self.most is None else self.most

    def weights(self, candidates: Ints) -> Ints:
        """What each adds to each group."""
        if self.chances is not None:
            return self.chances[candidates, None]
        return np.equal.outer(self.labels[candidates], np.arange(len(self.groups))).astype(np.int64)

    def held(self, order: Ints) -> Ints:
        """By length and group. Given a row for each of many lists, it is by list first."""
        top, width = order[..., : self.lengths[-1]], len(self.groups) + 1
        lists, room = top.size // top.shape[-1], len(self.lengths) * width
        cells = np.searchsorted(self.lengths, np.arange(1, top.shape[-1] + 1)) * width + self.labels[top]
        cells = cells + np.arange(0, lists * room, room)[:, None]
        chances = None if self.chances is None else self.chances[top].ravel()
        added = np.bincount(cells.ravel(), chances, lists * room).astype(np.int64, copy=False)
        return added.reshape(*top.shape[:-1], -1, width)[..., :-1].cumsum(axis=-2)

    def broken(self, order: Ints) -> Flags:
        """By length and group."""
        held = self.held(order)
        broken: Flags = (held < self.least[:, None]) | (held > self.ceiling[:, None])
        return broken

    def is_broken(self, lists: Ints) -> Flags:
        """For each row. With more groups than places, only the groups that are on a list are counted."""
        places = int(self.lengths[-1])
        if len(self.groups) <= places:
            return np.asarray(self.broken(lists).reshape(len(lists), -1).any(axis=1))
        labels = self.labels[lists[:, :places]]
        tightest = np.minimum.accumulate(self.ceiling[::-1])[::-1]
        caps = tightest[np.searchsorted(self.lengths, np.arange(1, places + 1))]
        over = (turns_in_rows(labels) >= caps) & (labels < len(self.groups))
        return np.asarray(over.any(axis=1) | self.least.any())

    def report(self, order: Ints) -> list[GroupPlaces]:
        top, least = int(self.lengths[-1]), ratio(int(self.least[-1]), self.scale)
        most = None if self.most is None else ratio(int(self.most[-1]), self.scale)
        rows = zip(self.groups, self.held(order)[-1].tolist(), self.broken(order).T, strict=True)
        return [
            GroupPlaces(
                self.quota,
                group,
                top,
                ratio(held, self.scale),
                least,
                most,
                int(self.lengths[broken][0]) if broken.any() else None,
            )
            for group, held, broken in rows
        ]

    def shortage(self) -> str | None:
        """A reason that is plain to see why no list meets this quota."""
        if not (width := len(self.groups)):
            return None
        supply = np.bincount(self.labels, self.chances, width + 1).astype(np.int64)
        if supply[scarcest := int(supply[:width].argmin())] < self.least[-1]:
            has, needs = (ratio(int(parts), self.scale) for parts in (supply[scarcest], self.least[-1]))
            return f"{self.groups[scarcest]} has {counted(has, 'candidate')}, and needs {figure(needs)}"
        tight = (self.least > self.ceiling) | (self.least * width > self.lengths * self.scale)
        if self.chances is None:
            tight |= self.ceiling * width + supply[width] < self.lengths
        if not tight.any():
            return None
        at = int(tight.argmax())
        least, most = (figure(ratio(int(limit[at]), self.scale)) for limit in (self.least, self.ceiling))
        limits = []
        if self.least[at]:
            limits.append(f"at least {least}")
        if self.most is not None:
            limits.append(f"at most {most}")
        each = f" for each of {width:,} groups" if width > 1 else ""
        return f"of the top {self.lengths[at]:,}, that is {' and '.join(limits)}{each}"


def lawful(bounds: Iterable[Bounds], order: Ints) -> bool:
    return not any(each.is_broken(order[None])[0] for each in bounds)


def kinds_of(bounds: Iterable[Bounds], order: Ints) -> tuple[Ints, Ints]:
    """Candidates of one kind are alike to the quotas. Gives one of each kind, and the kinds along `order`."""
    partitions = ((each.labels if each.chances is None else each.chances)[order] for each in bounds)
    members, kinds = crossed(partitions)
    return order[members], kinds


def bounds_of(pool: Pool, settings: ShortlistSettings) -> tuple[list[Bounds], tuple[Note, ...]]:
    every_prefix = settings.every_prefix
    bounds = [_bounds(pool, quota, every_prefix, settings.rounding) for quota in pool.quotas]
    certain = [quota for quota, each in zip(pool.quotas, bounds, strict=True) if each.chances is None]
    with_gaps = [
        quota
        for quota in certain
        if any("" in pool.profile.attributes[name] for name in quota.attributes(pool.profile))
    ]
    counts = [
        Note(
            "count-at-end",
            f"'{quota}' is a count, so it binds only the top {quota.top or pool.k:,}. "
            "A share binds every prefix.",
        )
        for quota in pool.quotas
        if every_prefix and quota.at_least and "%" not in str(quota.at_least)
    ]
    return bounds, (*gap_notes(with_gaps, pool.profile), *counts)


def _bounds(pool: Pool, quota: Quota, every_prefix: bool, rounding: Rounding) -> Bounds:
    text, top = str(quota), quota.top
    chances = _chances(pool, quota)
    if top is not None and not 1 <= top <= pool.k:
        raise InputError(f"'{text}' is not within the shortlist", f"Give a top from 1 to {pool.k:,}.")
    last, scale = top or pool.k, 1 if chances is None else CERTAIN
    lengths = np.arange(1 if every_prefix else last, last + 1)
    slack = (lengths < last) & (rounding == "outward")

    def limit(amount: int | str, sign: int) -> Ints:
        """Rounded up for a minimum, whose `sign` is 1, and down for a maximum; with slack, the other way."""
        share, whole = seats_of(amount, 1).as_integer_ratio()
        if "%" not in str(amount):
            return np.where((lengths == last) | (sign < 0), share * scale, 0)
        parts = sign * share * lengths.astype(exact_type(share * last * scale))
        rounded: Ints = sign * np.where(slack, parts // whole * scale, -(-parts * scale // whole))
        return rounded.astype(np.int64)

    least, most = limit(quota.at_least or 0, 1), None if quota.at_most is None else limit(quota.at_most, -1)
    if chances is None:
        return Bounds(text, *quota.groups(pool.profile), lengths, least, most)
    group = f"{next(iter(quota.terms))}, expected"
    return Bounds(text, [group], np.zeros(len(chances), np.int64), lengths, least, most, chances)


def _chances(pool: Pool, quota: Quota) -> Ints | None:
    columns = Roster(list(pool.probabilities))
    found = [number for name in quota.terms if (number := columns.find(name)) is not None]
    if not found:
        return None
    if list(quota.terms.values()) != [None]:
        column = columns.names[found[0]]
        raise InputError(
            f"'{column}' holds probabilities", f"Give it a quota of its own, such as '{column} >= 40%'."
        )
    return pool.probabilities[columns.names[found[0]]]
