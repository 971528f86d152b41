"""The one table of counts by cell. The rows are read once, and every figure of an audit comes from here."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from consensus.auditing.merit import decimal_unit
from consensus.auditing.spread import Spread
from consensus.core.errors import InputError
from consensus.core.names import Names
from consensus.core.numbers import Flags, Floats, Ints, Number, ratio
from consensus.core.options import option
from consensus.core.partition import crossed, members_of
from consensus.groups.naming import cell_name
from consensus.profile.decisions import Decisions
from consensus.results.counts import RATES, Counts

MOST_CELLS = 50_000
_EXACT = 2**53  # floats add whole numbers without error up to here


@dataclass(frozen=True, eq=False)
class Tally:
    """A cell is a combination of values that someone has, and the empty value is unknown.

    `cells[c, a]` numbers cell c's value among those of attribute a. `counts[c]` has its TP, FP, FN and TN,
    of which `unit` make one person, so that decimal weights and chances add up without error.
    """

    values: Mapping[str, Sequence[str]]
    cells: Ints
    counts: Floats
    unit: int
    has_decisions: bool
    has_outcomes: bool
    spreads: Sequence[Spread] | None  # by cell, if there are scores

    @classmethod
    def of(cls, rows: Decisions) -> "Tally":
        columns = rows.attributes.values()
        members, labels = crossed(column.labels for column in columns)
        if len(members) > MOST_CELLS:
            problem = f"the attributes form {len(members):,} intersections, and the limit is {MOST_CELLS:,}"
            raise InputError(problem, f"Name fewer with {option('protect')}, or put their values in bands.")
        counts, unit = _counted(rows, labels, len(members))
        labels = labels.astype(np.uint16)  # to make room for the spreads
        return cls(
            {name: column.values for name, column in rows.attributes.items()},
            np.stack([column.labels[members] for column in columns], axis=1),
            counts,
            unit,
            rows.selected is not None,
            rows.outcomes is not None,
            None
            if rows.scores is None
            else [_spread(rows, rows.scores, cell) for cell in members_of(labels)],
        )

    @property
    def measured(self) -> tuple[str, ...]:
        """The rates that the columns allow."""
        if self.has_decisions and self.has_outcomes:
            return RATES
        return ("selection_rate",) if self.has_decisions else ("base_rate",)

    def groups(self, attributes: Sequence[str]) -> dict[str, list[int]]:
        """The cells of each group that these attributes form, by name. An unknown value is in no group."""
        chosen = [(list(self.values).index(name), self.values[name]) for name in attributes]
        groups: defaultdict[Names, list[int]] = defaultdict(list)
        for cell, numbers in enumerate(self.cells.tolist()):
            key = tuple(values[numbers[column]] for column, values in chosen)
            if all(key):
                groups[key].append(cell)
        return {cell_name(key) if key[1:] else key[0]: groups[key] for key in sorted(groups)}

    @property
    def known_cells(self) -> dict[str, int]:
        """By name, the cells that have every value."""
        return {name: cell for name, (cell,) in self.groups(list(self.values)).items()}

    def total(self, cells: list[int] | None = None) -> Counts:
        """The exact counts of some cells together, or of all."""
        sums = (self.counts if cells is None else self.counts[cells]).sum(axis=0)
        return Counts(*(self._exactly(each) for each in sums.tolist()))

    def _exactly(self, count: float) -> Number:
        return ratio(int(count) if count.is_integer() else Fraction(count), self.unit)


def above_median(scores: Floats, weights: Floats | None) -> Flags:
    """Who scores strictly above the median. No one is between the two middle scores, so the lower will do."""
    whole_weights = None if weights is None else _scaled(weights, _EXACT / weights.sum())[0]
    above: Flags = scores > np.quantile(scores, 0.5, weights=whole_weights, method="inverted_cdf")
    return above


def _counted(rows: Decisions, labels: Ints, cells: int) -> tuple[Floats, int]:
    weights, person, room = None, 1, _EXACT / len(labels)
    if rows.weights is not None:
        weights, person = _scaled(rows.weights, _EXACT / rows.weights.sum())
        room = _EXACT / weights.sum()
    sides = 2 * labels  # a cell's selected, and then its others
    sides += True if rows.selected is None else ~rows.selected
    people = np.bincount(sides, weights, 2 * cells).astype(np.float64)
    positives, certain = np.zeros(2 * cells), 1
    if rows.outcomes is not None:
        outcomes, certain = _scaled(rows.outcomes, room)
        positives += np.bincount(sides, outcomes if weights is None else outcomes * weights, 2 * cells)
    return np.stack([positives, certain * people - positives], axis=1).reshape(cells, 4), person * certain


def _scaled(values: Floats | Flags, most: float) -> tuple[Floats | Flags, int]:
    """Decimals as whole numbers, with the power of ten that makes them so, unless that is over `most`."""
    if values.dtype == np.bool_:
        return values, 1
    unit = decimal_unit(np.asarray(values, np.float64))
    return (np.rint(values * unit), unit) if 1 < unit <= most else (values, 1)


def _spread(rows: Decisions, scores: Floats, members: Ints) -> Spread:
    outcomes = np.zeros(len(members)) if rows.outcomes is None else rows.outcomes[members]
    if rows.weights is None:
        return Spread.of(scores[members], None, outcomes)
    people = rows.weights[members]
    return Spread.of(scores[members], people, people * outcomes)
