"""From the counts by cell to a table for each attribute, and one for their intersections."""

from collections.abc import Mapping, Sequence

import numpy as np

from consensus.auditing import summaries
from consensus.auditing.intervals import intervals
from consensus.auditing.spread import Spread
from consensus.auditing.tally import Tally
from consensus.core.numbers import Floats, Number
from consensus.request.audit import AuditRequest
from consensus.results.counts import GroupCounts
from consensus.results.decisions import INTERSECTIONS, VARIED, Bin, Group, GroupTable, Interval, Scoring

_MOST_LEVELS = 20  # of scores that are each a bin of their own
_EDGE = 1e-9  # a score on the edge of two bins is in the upper one, however it was rounded


def tables(tally: Tally, request: AuditRequest) -> dict[str, GroupTable]:
    families = {name: [name] for name in tally.values}
    if len(families) > 1:
        families[INTERSECTIONS] = list(tally.values)
    return {title: _table(tally, attributes, request) for title, attributes in families.items()}


def _table(tally: Tally, attributes: Sequence[str], request: AuditRequest) -> GroupTable:
    cells = tally.groups(attributes)
    groups = {name: tally.total(members) for name, members in cells.items()}
    sizes = {name: each.size for name, each in groups.items()}
    least = request.exclude_under * sum(sizes.values())
    small = frozenset(name for name, size in sizes.items() if size < least)
    counts = GroupCounts(groups, tally.measured, small, request.harmful)
    strays = np.delete(np.arange(len(tally.cells)), [cell for members in cells.values() for cell in members])

    rng = np.random.default_rng(request.seed)  # so that a table's intervals do not depend on the others
    uncertainty = intervals(counts, request.samples, rng)
    scoring = _scoring(tally, cells, sizes)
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


def _scoring(tally: Tally, cells: Mapping[str, list[int]], sizes: Mapping[str, Number]) -> dict[str, Scoring]:
    if tally.spreads is None or not cells:
        return {}
    bins = _Bins(tally.spreads)
    scoring, tenths = {}, {}
    for name, members in cells.items():
        spread = Spread.pooled([tally.spreads[cell] for cell in members])
        tenths[name] = spread.tenths()
        scoring[name] = Scoring(spread.mean(spread.people))
        if tally.has_outcomes:
            scoring[name] = scoring[name]._replace(
                balance_positive=spread.mean(spread.positives),
                balance_negative=spread.mean(spread.people - spread.positives),
                calibration=bins.calibration(spread),
            )
    reference = tenths[max(sizes, key=sizes.__getitem__)]
    return {
        name: each._replace(drift=tuple((tenths[name] - reference).tolist()))
        for name, each in scoring.items()
    }


class _Bins:
    """The whole sample's distinct scores if they are few, and otherwise the tenths of their range."""

    def __init__(self, spreads: Sequence[Spread]) -> None:
        self._low = min(spread.scores[0] for spread in spreads)
        self._width = (max(spread.scores[-1] for spread in spreads) - self._low) / 10
        lowest = np.concatenate([spread.scores[: _MOST_LEVELS + 1] for spread in spreads])
        self._are_few = len(np.unique(lowest)) <= _MOST_LEVELS

    def calibration(self, spread: Spread) -> tuple[Bin, ...]:
        binned = spread if self._are_few else spread.binned(self._tenth(spread.scores))
        columns = binned.people, binned.scores, binned.positives / binned.people
        return tuple(map(Bin, *(column.tolist() for column in columns)))

    def _tenth(self, scores: Floats) -> Floats:
        tenths: Floats = np.minimum(np.floor((scores - self._low) / self._width + _EDGE), 9)
        return tenths
