"""From the counts by cell to a table for each attribute, and one for their intersections."""

from collections.abc import Mapping, Sequence

import numpy as np

from consensus.auditing import summaries
from consensus.auditing.intervals import intervals
from consensus.auditing.scoring import Scores
from consensus.auditing.tally import Tally
from consensus.request.audit import AuditRequest
from consensus.results.counts import GroupCounts
from consensus.results.group_tables import INTERSECTIONS, VARIED, Group, GroupTable, Interval, Scoring


def tables(tally: Tally, request: AuditRequest) -> dict[str, GroupTable]:
    families = {name: [name] for name in tally.values}
    if len(families) > 1:
        families[INTERSECTIONS] = list(tally.values)
    scores = None if tally.spreads is None else Scores(tally.spreads, tally.has_outcomes)
    return {title: _table(tally, scores, attributes, request) for title, attributes in families.items()}


def _table(
    tally: Tally, scores: Scores | None, attributes: Sequence[str], request: AuditRequest
) -> GroupTable:
    cells = tally.groups(attributes)
    groups = {name: tally.total(members) for name, members in cells.items()}
    sizes = {name: each.size for name, each in groups.items()}
    least = request.exclude_under * sum(sizes.values())
    small = frozenset(name for name, size in sizes.items() if size < least)
    counts = GroupCounts(groups, tally.measured, small, request.harmful)
    strays = np.delete(np.arange(len(tally.cells)), [cell for members in cells.values() for cell in members])

    rng = np.random.default_rng(request.seed)  # so that a table's intervals do not depend on the others
    uncertainty = intervals(counts, request.samples, rng)
    scoring = scores.by_group(cells, max(sizes, key=sizes.__getitem__)) if scores and cells else {}
    joint = summaries.decisions_by_group(counts) if tally.has_decisions and len(groups) > 1 else None
    return GroupTable(
        attributes=tuple(attributes),
        counts=counts,
        groups={
            name: _group(tally, counts, name, uncertainty.groups[name], scoring.get(name, Scoring()))
            for name in groups
        },
        unknown=tally.total(strays.tolist()).size,
        intervals=uncertainty.table,
        differential_fairness=None if joint is None else summaries.differential_fairness(joint),
        mutual_information=None if joint is None else summaries.mutual_information(joint),
        variance={rate: summaries.variance(counts, rate, request.samples, rng) for rate in VARIED},
        rank_correlation=summaries.rank_correlation(counts),
    )


def _group(
    tally: Tally, counts: GroupCounts, name: str, uncertainty: Mapping[str, Interval], scoring: Scoring
) -> Group:
    own = counts.groups[name]
    return Group(
        size=own.size,
        selected=own.selected if tally.has_decisions else None,
        counts=own if tally.has_decisions and tally.has_outcomes else None,
        impact_ratio=counts.impact_ratios.get(name),
        intervals=uncertainty,
        scoring=scoring,
        **{rate: values[name] for rate, values in counts.rates.items()},
    )
