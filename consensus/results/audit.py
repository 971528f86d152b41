"""The audit of a ranking: who is selected, who is seen, and what that costs in score."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from consensus.core.numbers import Ints
from consensus.results.counts import FOUR_FIFTHS, GroupCounts

_MEASURES = (
    *("size", "selected", "selection_rate", "impact_ratio", "four_fifths", "skew", "ndkl"),
    *("exposure", "exposure_ratio", "attention", "attention_ratio"),
    *("rank_change", "max_rank_change", "igf_ratio", "igf_aggregated"),
)


@dataclass(frozen=True)
class Treatment:
    """How a ranking treats the groups of one attribute, or the cells. Each mapping is by group.

    `along` numbers the group of each place. The last three measures need scores. A group that `counts`
    excludes is shown, but is compared with no other.
    """

    counts: GroupCounts
    ndkl: float
    exposure: Mapping[str, float]
    attention: Mapping[str, float]
    along: Ints = field(repr=False, compare=False)
    rank_change: Mapping[str, float] | None = None
    igf_ratio: Mapping[str, float] | None = None
    igf_aggregated: Mapping[str, float] | None = None

    @cached_property
    def size(self) -> dict[str, int]:
        return {group: int(counts.size) for group, counts in self.counts.groups.items()}

    @cached_property
    def selected(self) -> dict[str, int]:
        return {group: int(counts.selected) for group, counts in self.counts.groups.items()}

    @property
    def selection_rate(self) -> dict[str, float]:
        return {group: float(rate) for group, rate in self.counts.known("selection_rate").items()}

    @property
    def skew(self) -> dict[str, float]:
        """Each group's share of the selected over its share of all."""
        everyone, places = sum(self.size.values()), sum(self.selected.values())
        return {group: self.selected[group] * everyone / (size * places) for group, size in self.size.items()}

    @property
    def impact_ratio(self) -> Fraction:
        """The lowest selection rate over the highest, or 1 if there is nothing to compare."""
        return min(self.counts.impact_ratios.values(), default=Fraction(1))

    @property
    def four_fifths(self) -> bool:
        return self.counts.four_fifths is not False

    @property
    def exposure_ratio(self) -> float:
        return _least_over_most(self.compared(self.exposure).values())

    @property
    def attention_ratio(self) -> float:
        """The attention bias ratio: the least over the most."""
        return _least_over_most(self.compared(self.attention).values())

    @property
    def max_rank_change(self) -> float | None:
        return max(self.compared(self.rank_change or {}).values(), default=None)

    def compared(self, measure: Mapping[str, float]) -> dict[str, float]:
        """A measure without the excluded groups."""
        return {group: value for group, value in measure.items() if group not in self.counts.excluded}

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _MEASURES} | {"impact_ratio": float(self.impact_ratio)}


@dataclass(frozen=True)
class Audit:
    """The first `top` places count as selected, and the first place gets `first_attention` of it all.

    `utility_lost` is the total score of the `top` best less that of the selected.
    """

    attributes: Mapping[str, Treatment]
    cells: Treatment
    top: int
    first_attention: float
    ndcg: float | None = None
    utility_lost: float | None = None

    @property
    def treatments(self) -> dict[str, Treatment]:
        """By title: each attribute and, if there are several, their cells."""
        cells = {" & ".join(self.attributes): self.cells} if len(self.attributes) > 1 else {}
        return {**self.attributes, **cells}

    @property
    def hidden(self) -> dict[str, str]:
        """By measure, the cell that is worst off where every attribute is within four fifths, but not it."""
        hidden = {}
        for measure, ratio in [("selection_rate", "impact_ratio"), ("exposure", "exposure_ratio")]:
            looks_fair = all(getattr(each, ratio) >= FOUR_FIFTHS for each in self.attributes.values())
            if looks_fair and getattr(self.cells, ratio) < FOUR_FIFTHS:
                values = self.cells.compared(getattr(self.cells, measure))
                hidden[measure] = min(values, key=values.__getitem__)
        return hidden

    def to_dict(self) -> dict[str, Any]:
        measured = {attribute: treatment.to_dict() for attribute, treatment in self.attributes.items()}
        return {
            **{name: {attribute: keys[name] for attribute, keys in measured.items()} for name in _MEASURES},
            "intersections": self.cells.to_dict(),
            "hidden": self.hidden,
            "top": self.top,
            "first_attention": self.first_attention,
            "ndcg": self.ndcg,
            "utility_lost": self.utility_lost,
        }


def _least_over_most(values: Collection[float]) -> float:
    return min(values) / max(values) if any(values) else 1.0
