"""The audit of decisions about people: how each group fared, and how sure that is."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from consensus.core.maybe import MaybeNone
from consensus.profile.decisions import Headcount
from consensus.request.audit import MeasureLimit
from consensus.results.base import Result
from consensus.results.counts import plain
from consensus.results.group_tables import GroupTable
from consensus.results.policy import Policy
from consensus.results.scan import Scan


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
            "value": plain(self.value),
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
            {"table": title, "group": name, **group.row()}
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
            "generalised_entropy": plain(self.generalised_entropy),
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
