"""The audit of decisions about people: how each group fared, and how sure that is."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from consensus.core.maybe import MaybeNone
from consensus.core.names import Names
from consensus.core.numbers import Number
from consensus.profile.decisions import Headcount
from consensus.request.audit import MeasureLimit
from consensus.results.base import Result
from consensus.results.counts import GAPS, RATES, Counts, GroupCounts, plain
from consensus.results.policy import Policy
from consensus.results.scan import Scan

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


class LimitCheck(NamedTuple):
    """A limit on one table, or on everyone if `table` is None. A measure with no value breaks no limit."""

    limit: MeasureLimit
    table: str | None
    value: Fraction | float | None

    @property
    def holds(self) -> bool | None:
        return None if self.value is None else self.limit.allows(self.value)

    def to_dict(self) -> dict[str, Any]:
        return {
            "limit": self.limit.text,
            "table": self.table,
            "value": _float(self.value),
            "holds": self.holds,
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class DecisionAudit(Result):
    """`tables` has one entry for each attribute and, if there are several, one for their `intersections`."""

    profile: Headcount = field(repr=False)
    tables: Mapping[str, GroupTable]
    generalised_entropy: Fraction | MaybeNone = None
    limits: tuple[LimitCheck, ...] = ()
    scan: Scan | MaybeNone = None
    policy: Policy | MaybeNone = None

    @property
    def holds(self) -> bool:
        """Whether no limit is broken."""
        return all(check.holds is not False for check in self.limits)

    def rows(self) -> Iterator[dict[str, object]]:
        """A row for each group, with a column for each figure that some group has."""
        rows = [
            {"table": title, "group": name, **_columns(group)}
            for title, table in self.tables.items()
            for name, group in table.groups.items()
        ]
        if self.policy is not None:
            for row in rows[-len(self.policy.groups) :]:  # those of the last table
                own = self.policy.groups[str(row["group"])].to_dict()
                row |= {f"policy_{key}": value for key, value in own.items() if key not in ("size", "curve")}
        return _filled_columns(rows)

    def _outcome(self) -> dict[str, Any]:
        parts = {"scan": self.scan, "policy": self.policy}
        return {
            "tables": {title: table.to_dict() for title, table in self.tables.items()},
            "generalised_entropy": _float(self.generalised_entropy),
            "limits": [check.to_dict() for check in self.limits],
            "holds": self.holds,
            **{key: part.to_dict() for key, part in parts.items() if part is not None},
        }

    def _caption(self) -> str:
        return "How each group fared"


@dataclass(frozen=True, kw_only=True, eq=False)
class AuditSeries(Result):
    """An audit for each period, in the order in which the periods first appear."""

    profile: Headcount = field(repr=False)
    results: Mapping[str, DecisionAudit]

    @property
    def holds(self) -> bool:
        """Whether no period breaks a limit."""
        return all(audit.holds for audit in self.results.values())

    def rows(self) -> Iterator[dict[str, object]]:
        rows = [{"period": period, **row} for period, audit in self.results.items() for row in audit.rows()]
        return _filled_columns(rows)

    def _outcome(self) -> dict[str, Any]:
        results = {
            period: audit._outcome()
            | {"people": plain(audit.profile.people), "notes": [note._asdict() for note in audit.remarks]}
            for period, audit in self.results.items()
        }
        return {"results": results, "holds": self.holds}

    def _caption(self) -> str:
        return "How each group fared, by period"


def _filled_columns(rows: list[dict[str, object]]) -> Iterator[dict[str, object]]:
    """The rows, all with the same columns: those in which some row has a value."""
    filled = {heading for row in rows for heading, value in row.items() if value is not None}
    headings = [heading for heading in dict.fromkeys(itertools.chain(*rows)) if heading in filled]
    return ({heading: row.get(heading) for heading in headings} for row in rows)


def _columns(group: Group) -> dict[str, object]:
    columns: dict[str, object] = {}
    for name, value in group.figures().items():
        columns[name] = value
        columns[f"{name}_low"], columns[f"{name}_high"] = _ends(group.intervals.get(name)) or (None, None)
    scoring = group.scoring._asdict()
    return columns | {name: scoring[name] for name in ("mean_score", "balance_positive", "balance_negative")}


def _float(value: Fraction | float | None) -> float | None:
    return None if value is None else float(value)


def _ends(interval: Interval | None) -> list[float | None] | None:
    return None if interval is None else [plain(end) for end in interval]
