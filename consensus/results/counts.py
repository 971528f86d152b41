"""People counted by decision and outcome, and the exact rates and gaps that follow. All audits share them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from consensus.core.numbers import Number

FOUR_FIFTHS = Fraction(4, 5)

# Each gap is the highest group's rate less the lowest's. Of two rates, it takes the larger such gap.
GAPS = {
    "demographic_parity": ("selection_rate",),
    "equal_opportunity": ("tpr",),
    "equalised_odds": ("tpr", "false_positive_rate"),
    "predictive_parity": ("ppv",),
    "conditional_use_accuracy": ("ppv", "npv"),
    "accuracy_equality": ("accuracy",),
    "treatment_equality": ("treatment",),
}
RATES = ("selection_rate", "base_rate", "tpr", "false_positive_rate", "ppv", "npv", "accuracy", "treatment")


def quotients(tp: Any, fp: Any, fn: Any, tn: Any) -> dict[str, tuple[Any, Any]]:
    """Each rate's numerator and denominator, from exact counts or from arrays of draws."""
    selected, rejected, positives, negatives = tp + fp, fn + tn, tp + fn, fp + tn
    size = selected + rejected
    return {
        "selection_rate": (selected, size),
        "base_rate": (positives, size),
        "tpr": (tp, positives),
        "false_positive_rate": (fp, negatives),
        "ppv": (tp, selected),
        "npv": (tn, rejected),
        "accuracy": (tp + tn, size),
        "treatment": (fn, fp),
    }


class Counts(NamedTuple):
    """The selected whose outcome was yes (`tp`) and no (`fp`), and the same of the others (`fn`, `tn`).

    A decision or an outcome that is not recorded is counted as a no.
    """

    tp: Number
    fp: Number
    fn: Number
    tn: Number

    @classmethod
    def of_selection(cls, selected: Number, size: Number) -> "Counts":
        return cls(0, selected, 0, size - selected)

    @property
    def size(self) -> Number:
        return self.tp + self.fp + self.fn + self.tn

    @property
    def selected(self) -> Number:
        return self.tp + self.fp


@dataclass(frozen=True)
class GroupCounts:
    """The counts of some groups, by name. A figure whose denominator is zero is None.

    `measured` names the rates that the data allow. The `excluded` groups take no part in the impact ratios.
    Where selection is `harmful`, those ratios compare the rates of being spared.
    """

    groups: Mapping[str, Counts]
    measured: tuple[str, ...] = ("selection_rate",)
    excluded: frozenset[str] = frozenset()
    harmful: bool = False

    @cached_property
    def rates(self) -> dict[str, dict[str, Fraction | None]]:
        """By rate, and then by group."""
        rates: dict[str, dict[str, Fraction | None]] = {rate: dict.fromkeys(self.groups) for rate in RATES}
        for group, counts in self.groups.items():
            for rate, (part, whole) in quotients(*counts).items():
                if whole and rate in self.measured:
                    rates[rate][group] = Fraction(part, whole)
        return rates

    def known(self, rate: str) -> dict[str, Fraction]:
        """A rate, for the groups that have one."""
        return {group: value for group, value in self.rates[rate].items() if value is not None}

    @cached_property
    def gaps(self) -> dict[str, Fraction | None]:
        gaps: dict[str, Fraction | None] = dict.fromkeys(GAPS)
        for gap, rates in GAPS.items():
            columns = [self.known(rate).values() for rate in rates]
            if all(len(values) > 1 for values in columns):
                gaps[gap] = max(max(values) - min(values) for values in columns)
        return gaps

    @cached_property
    def favourable_rates(self) -> dict[str, Fraction]:
        """The rates that the impact ratios compare."""
        return {
            group: 1 - rate if self.harmful else rate
            for group, rate in self.known("selection_rate").items()
            if group not in self.excluded
        }

    @cached_property
    def impact_ratios(self) -> dict[str, Fraction]:
        """Each group's favourable rate over the highest. There are none if that is zero."""
        highest = max(self.favourable_rates.values(), default=0)
        if not highest:
            return {}
        return {group: rate / highest for group, rate in self.favourable_rates.items()}

    @property
    def impact_ratio(self) -> Fraction | None:
        """The least of the impact ratios, if there are two groups to compare."""
        return min(self.impact_ratios.values()) if len(self.impact_ratios) > 1 else None

    @property
    def four_fifths(self) -> bool | None:
        return None if self.impact_ratio is None else self.impact_ratio >= FOUR_FIFTHS


def plain(value: Number | float | None) -> int | float | None:
    """A figure for JSON: whole if it is so, and None if it is missing or infinite."""
    if value is None or value == math.inf:
        return None
    return int(value) if value == int(value) else float(value)
