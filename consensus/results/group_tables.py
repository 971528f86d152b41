"""The figures for each group of an audit of decisions, and for each table of groups."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from consensus.core.maybe import MaybeNone
from consensus.core.names import Names
from consensus.core.numbers import Number
from consensus.results.counts import GAPS, RATES, Counts, GroupCounts, plain

INTERSECTIONS = "intersections"
VARIED = ("selection_rate", "tpr", "false_positive_rate")  # the rates that have a variance
TABLE_MEASURES = (*GAPS, "impact_ratio", "differential_fairness", "mutual_information", "rank_correlation")


class Interval(NamedTuple):
    """A 95% interval. Only a ratio of errors can reach infinity."""

    low: float
    high: float


class Variance(NamedTuple):
    """Of a rate across the groups. `corrected` leaves out what sampling alone would give."""

    plain: float
    corrected: float
    interval: Interval | None

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"interval": _ends(self.interval)}


class Bin(NamedTuple):
    """Some people with like scores: how many, their mean score, and their mean outcome."""

    size: float
    score: float
    outcome: float


class Scoring(NamedTuple):
    """A group's scores: their mean, and the mean where the outcome is yes and where it is no.

    `drift` has the means of its ten bins of equal mass, less the largest group's.
    """

    mean_score: float | None = None
    balance_positive: float | None = None
    balance_negative: float | None = None
    calibration: tuple[Bin, ...] | None = None
    drift: tuple[float, ...] | None = None

    def to_dict(self) -> dict[str, Any]:
        bins = self.calibration and [each._asdict() | {"size": plain(each.size)} for each in self.calibration]
        return self._asdict() | {"calibration": bins, "drift": self.drift and list(self.drift)}


@dataclass(frozen=True)
class Group:
    """One group's figures. Rates are exact, and one that cannot be measured is None."""

    size: Number
    selected: Number | MaybeNone
    counts: Counts | MaybeNone  # if there are both decisions and outcomes
    selection_rate: Fraction | MaybeNone
    base_rate: Fraction | MaybeNone
    tpr: Fraction | MaybeNone
    false_positive_rate: Fraction | MaybeNone
    ppv: Fraction | MaybeNone
    npv: Fraction | MaybeNone
    accuracy: Fraction | MaybeNone
    treatment: Fraction | MaybeNone
    impact_ratio: Fraction | MaybeNone
    intervals: Mapping[str, Interval]
    scoring: Scoring

    def figures(self) -> dict[str, int | float | None]:
        counts = self.counts._asdict() if self.counts else dict.fromkeys(Counts._fields)
        figures = {"size": self.size, "selected": self.selected, **counts}
        return {name: plain(value) for name, value in figures.items()} | {
            rate: _float(getattr(self, rate)) for rate in (*RATES, "impact_ratio")
        }

    def row(self) -> dict[str, object]:
        """The figures, with the ends of their intervals, for a flat table."""
        columns: dict[str, object] = {}
        for name, value in self.figures().items():
            columns[name] = value
            columns[f"{name}_low"], columns[f"{name}_high"] = _ends(self.intervals.get(name)) or (None, None)
        scoring = self.scoring._asdict()
        return columns | {
            name: scoring[name] for name in ("mean_score", "balance_positive", "balance_negative")
        }

    def to_dict(self) -> dict[str, Any]:
        intervals = {rate: _ends(self.intervals.get(rate)) for rate in (*RATES, "impact_ratio")}
        return self.figures() | self.scoring.to_dict() | {"intervals": intervals}


@dataclass(frozen=True)
class GroupTable:
    """The groups of one attribute, or the intersections of several. `unknown` people are in none of them."""

    attributes: Names
    counts: GroupCounts = field(repr=False)
    groups: Mapping[str, Group] = field(repr=False)
    unknown: Number
    intervals: Mapping[str, Interval]  # of the gaps and the impact ratio
    differential_fairness: float | MaybeNone
    mutual_information: float | MaybeNone
    variance: Mapping[str, Variance | MaybeNone]
    rank_correlation: float | MaybeNone

    @property
    def gaps(self) -> Mapping[str, Fraction | MaybeNone]:
        return self.counts.gaps

    @property
    def impact_ratio(self) -> Fraction | MaybeNone:
        return self.counts.impact_ratio

    @property
    def four_fifths(self) -> bool | None:
        return self.counts.four_fifths

    def measure(self, name: str) -> Fraction | float | None:
        """One of the `TABLE_MEASURES`."""
        value: Fraction | float | None = self.gaps[name] if name in GAPS else getattr(self, name)
        return value

    def to_dict(self) -> dict[str, Any]:
        return {
            "groups": {name: group.to_dict() for name, group in self.groups.items()},
            "unknown": plain(self.unknown),
            "excluded": sorted(self.counts.excluded),
            "gaps": {name: _float(gap) for name, gap in self.gaps.items()},
            **{name: _float(self.measure(name)) for name in TABLE_MEASURES if name not in GAPS},
            "four_fifths": self.four_fifths,
            "intervals": {name: _ends(self.intervals.get(name)) for name in (*GAPS, "impact_ratio")},
            "variance": {rate: each and each.to_dict() for rate, each in self.variance.items()},
        }


def _float(value: Fraction | float | None) -> float | None:
    return None if value is None else float(value)


def _ends(interval: Interval | None) -> list[float | None] | None:
    return None if interval is None else [plain(end) for end in interval]
