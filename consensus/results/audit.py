"""The audit of a ranking: who is selected, who is seen, and what that costs in score."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from consensus.core.numbers import Ints

FOUR_FIFTHS = Fraction(4, 5)

_MEASURES = (
    *("size", "selected", "selection_rate", "impact_ratio", "four_fifths", "skew", "ndkl"),
    *("exposure", "exposure_ratio", "attention", "attention_ratio"),
    *("rank_change", "max_rank_change", "igf_ratio", "igf_aggregated"),
)


@dataclass(frozen=True)
class Treatment:
    """How a ranking treats the groups of one attribute, or the cells. Each mapping is by group.

    `along` numbers the group of each place. The last three measures need scores.
    """

    size: Mapping[str, int]
    selected: Mapping[str, int]
    ndkl: float
    exposure: Mapping[str, float]
    attention: Mapping[str, float]
    along: Ints = field(repr=False, compare=False)
    rank_change: Mapping[str, float] | None = None
    igf_ratio: Mapping[str, float] | None = None
    igf_aggregated: Mapping[str, float] | None = None

    @property
    def selection_rate(self) -> dict[str, float]:
        return {group: self.selected[group] / size for group, size in self.size.items()}

    @property
    def skew(self) -> dict[str, float]:
        """Each group's share of the selected over its share of all."""
        everyone, places = sum(self.size.values()), sum(self.selected.values())
        return {group: self.selected[group] * everyone / (size * places) for group, size in self.size.items()}

    @property
    def impact_ratio(self) -> Fraction:
        """The lowest selection rate over the highest."""
        rates = [Fraction(self.selected[group], size) for group, size in self.size.items()]
        return min(rates) / max(rates)

    @property
    def four_fifths(self) -> bool:
        return self.impact_ratio >= FOUR_FIFTHS

    @property
    def exposure_ratio(self) -> float:
        return min(self.exposure.values()) / max(self.exposure.values())

    @property
    def attention_ratio(self) -> float:
        """The attention bias ratio: the least over the most."""
        return min(self.attention.values()) / max(self.attention.values())

    @property
    def max_rank_change(self) -> float | None:
        return max(self.rank_change.values()) if self.rank_change else None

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
        return {
            measure: min(self.cells.size, key=getattr(self.cells, measure).get)
            for measure, ratio in [("selection_rate", "impact_ratio"), ("exposure", "exposure_ratio")]
            if getattr(self.cells, ratio) < FOUR_FIFTHS
            and all(getattr(treatment, ratio) >= FOUR_FIFTHS for treatment in self.attributes.values())
        }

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
