"""Measuring how any ranking, whole or cut short, treats each attribute's groups and the cells."""

import dataclasses
import itertools
from typing import NamedTuple

import numpy as np

from consensus.auditing.in_group import Members, least
from consensus.auditing.merit import Merit, discounts
from consensus.core.errors import InputError
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.core.partition import members_of, turns
from consensus.groups.cells import Family, Protected
from consensus.results import Fairness
from consensus.results.audit import Audit, Treatment
from consensus.results.counts import Counts, GroupCounts

DEFAULT_ATTENTION = 0.1


class Scope(NamedTuple):
    """The scores, if any; how many count as selected; and the first place's share of all attention.

    By default all of a shortlist is selected, and the first half of a whole ranking.
    """

    merit: Merit | None = None
    top: int | None = None
    attention: float = DEFAULT_ATTENTION

    def checked(self, places: int) -> "Scope":
        if self.top is not None and not (isinstance(self.top, int | np.integer) and 1 <= self.top <= places):
            raise InputError(f"the ranking has no top {self.top}", f"Give {option('k')} from 1 to {places}.")
        if not 0 < self.attention < 1:
            raise InputError(
                f"the attention is {self.attention:g}", "Give a share between 0 and 1, such as 0.1."
            )
        return self


def audited(protected: Protected, order: Ints, scope: Scope) -> Fairness:
    """For the pairwise measures, those whom `order` leaves out follow it by score."""
    (merit, top, attention), size = scope.checked(len(order)), len(protected.cells.labels)
    if top is None:
        top = len(order) if len(order) < size else (size + 1) // 2
    listing = _Listing(order, top, attention, merit)
    attributes = {name: listing.treatment(family) for name, family in protected.attributes.items()}
    cells = listing.treatment(protected.cells) if len(attributes) > 1 else next(iter(attributes.values()))
    audit = Audit(attributes, cells, int(top), attention, *listing.cost())
    whole = order if merit is None else np.r_[order, np.delete(merit.order, merit.ranks[order])]
    return dataclasses.replace(protected.measure(whole), audit=audit)


def ndkl(along: Ints, shares: Floats) -> float:
    """The discounted mean, over the prefixes, of their KL divergence from `shares`.

    With c of each group among the first i, i·KL is Σ c·log(c/share) − i·log i, and a place changes one c.
    """
    lengths = np.arange(1, len(along) + 1)
    growth = np.diff(lengths * np.log(lengths), prepend=0)
    divergences = np.cumsum(growth[turns(along)] - np.log(shares)[along] - growth) / lengths
    return max(0.0, float(np.average(divergences, weights=discounts(len(along)))))


class _Listing:
    """What the measures of every family share."""

    def __init__(self, order: Ints, top: int, attention: float, merit: Merit | None) -> None:
        self._order, self._top, self._merit = order, top, merit
        self._discounts = discounts(len(order))
        self._attention = 100 * attention * np.exp(np.log1p(-attention) * np.arange(len(order)))
        self._ranks = order if merit is None else merit.ranks[order]

    def cost(self) -> tuple[float | None, float | None]:
        """The NDCG, which needs scores that are not negative, and the utility lost."""
        if self._merit is None:
            return None, None
        points, top = self._merit.points, self._top
        best, listed = points[: len(self._ranks)], points[self._ranks]
        lost = float((best[:top] - np.sort(listed[:top])[::-1]).sum()) / self._merit.unit
        gain, ideal = (float((each * self._discounts).sum()) for each in (listed, best))
        return None if points[-1] < 0 else gain / ideal if ideal else 1.0, lost

    def treatment(self, family: Family) -> Treatment:
        along, names, groups = family.labels[self._order], family.names, len(family.names)

        def named(values: Floats | Ints) -> dict[str, float]:
            return dict(zip(names, values.tolist(), strict=True))

        selected = np.bincount(along[: self._top], minlength=groups)
        counts = map(Counts.of_selection, selected.tolist(), family.sizes.tolist())
        unknown = frozenset(itertools.compress(names, ~family.bound))
        treatment = Treatment(
            counts=GroupCounts(dict(zip(names, counts, strict=True)), excluded=unknown),
            ndkl=ndkl(along, family.sizes / len(family.labels)),
            exposure=named(np.bincount(along, self._discounts, groups) / family.sizes),
            attention=named(np.bincount(along, self._attention, groups) / family.sizes),
            along=along,
        )
        if self._merit is None:
            return treatment
        moves = np.bincount(along, np.abs(self._ranks - np.arange(len(along))), groups)
        change = named(moves / np.maximum(1, np.bincount(along, minlength=groups)))
        ratio, aggregated = (
            map(named, self._in_group(family, self._merit)) if self._merit.points[-1] >= 0 else (None, None)
        )
        return dataclasses.replace(treatment, rank_change=change, igf_ratio=ratio, igf_aggregated=aggregated)

    def _in_group(self, family: Family, merit: Merit) -> Floats:
        """Each group's IGF-ratio, and each group's IGF-aggregated."""
        selected = self._ranks[: self._top]
        reach = np.searchsorted(merit.tiers, merit.tiers[selected.max()], side="right")  # no one lower counts
        accepted, labels = np.zeros(reach, np.bool_), family.labels[merit.order[:reach]]
        accepted[selected] = True
        ranks = members_of(labels)
        values = np.ones((2, len(family.names)))
        for group in np.flatnonzero(np.bincount(labels[selected])).tolist():
            members, flags = Members.of(merit.points[ranks[group]]), accepted[ranks[group]]
            values[:, group] = least(members.ratio(flags), flags), least(members.aggregated(flags), flags)
        return values
