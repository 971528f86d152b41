"""The groups that fared worst, in sentences for a board, and the figures' shared wording."""

import math
from collections.abc import Iterator
from fractions import Fraction

from consensus.core.notes import figure, listed
from consensus.report.layout import percent
from consensus.results.counts import FOUR_FIFTHS
from consensus.results.decisions import DecisionAudit
from consensus.results.group_tables import Group, GroupTable, Interval

_MOST_NAMED = 5
_ERRORS = {"tpr": "yes", "false_positive_rate": "no"}  # the outcome that each rate is among


def share(value: Fraction | float | None) -> str:
    return "-" if value is None else percent(Fraction(value))


def number(value: Fraction | float | None, decimals: int = 2) -> str:
    if value is None:
        return "-"
    return "infinity" if value == math.inf else figure(round(Fraction(value), decimals), decimals, pad=True)


def signed(change: float) -> str:
    return f"{change:+.4g}" if change else "0"


def amount(value: Fraction | float) -> str:
    """A number of people, which weights or chances may have made fractional."""
    return figure(Fraction(value), 1)


def impact(ratio: Fraction | None) -> str:
    """A ratio under four fifths never looks like 0.80.

    >>> impact(Fraction(799, 1000)), impact(Fraction(4, 5))
    ('0.79', '0.80')
    """
    return number(min(ratio, Fraction(79, 100)) if ratio is not None and ratio < FOUR_FIFTHS else ratio)


def between(interval: Interval | None, *, as_share: bool = True) -> str:
    """An interval in brackets, to follow its estimate."""
    return "" if interval is None else " ({} to {})".format(*map(share if as_share else number, interval))


def title_of(table: GroupTable) -> str:
    return listed(table.attributes, most=len(table.attributes))


def favoured(table: GroupTable) -> str:
    """What happened to those who fared well."""
    return "spared" if table.counts.harmful else "selected"


def worst_first(table: GroupTable, most: int) -> list[str]:
    """The groups by their impact ratios. If there are too many, those that most clearly fared worst."""
    ratios = table.counts.impact_ratios
    clearest = sorted(ratios, key=lambda name: _doubt(table.groups[name]))[:most]
    others = [name for name in table.groups if name not in ratios]
    return [*sorted(clearest, key=ratios.__getitem__), *others][:most]


def on_selection(audit: DecisionAudit) -> tuple[str, list[str]]:
    """A sentence that leads, and one for each of the groups that fared worst."""
    tables = [table for table in audit.tables.values() if table.impact_ratio is not None]
    if not tables:
        return "There are no two groups whose selection rates can be compared.", []
    verb = favoured(tables[0])
    ranked = [(table, name) for table in tables for name in table.counts.impact_ratios]
    ranked.sort(key=lambda pair: _doubt(pair[0].groups[pair[1]]))
    under = [(table, name) for table, name in ranked if table.groups[name].impact_ratio < FOUR_FIFTHS]
    if not under:
        lead = f"No group was {verb} at under four fifths of the highest rate in its table. The lowest:"
        lowest = min(ranked, key=lambda pair: pair[0].groups[pair[1]].impact_ratio)
        return lead, [_on_group(*lowest, verb)]
    lead = f"{len(under):,} groups were" if under[1:] else "1 group was"
    lead += f" {verb} at under four fifths of the highest rate, which is a common sign of adverse impact."
    if all(table.attributes[1:] for table, _ in under):
        lead += " No attribute shows it when taken alone."
    lead += f" The {_MOST_NAMED} clearest:" if len(under) > _MOST_NAMED else ""
    return lead, [_on_group(table, name, verb) for table, name in under[:_MOST_NAMED]]


def on_errors(audit: DecisionAudit) -> Iterator[str]:
    """For the TPR and the FPR, the two groups whose intervals are furthest apart, if any two are apart."""
    for rate, outcome in _ERRORS.items():
        pairs = [pair for table in audit.tables.values() if (pair := _furthest_apart(table, rate))]
        if pairs:
            _, table, lowest, highest = max(pairs, key=lambda pair: pair[0])
            worse, better = (highest, lowest) if table.counts.harmful else (lowest, highest)
            one, other = (_rate(table.groups[name], rate) for name in (worse, better))
            yield (
                f"By {title_of(table)}, among those whose outcome was {outcome}: {one} were selected in "
                f"{worse}, against {other} in {better}."
            )


def _doubt(group: Group) -> tuple[float, Fraction]:
    """A group is ranked by the top of its interval, so that no handful of people leads by luck."""
    interval = group.intervals.get("impact_ratio")
    return interval.high if interval else 0, group.impact_ratio


def _rate(group: Group, rate: str) -> str:
    return share(getattr(group, rate)) + between(group.intervals.get(rate))


def _on_group(table: GroupTable, name: str, verb: str) -> str:
    group, rates = table.groups[name], table.counts.favourable_rates
    best = max(rates, key=lambda each: (rates[each], table.groups[each].size))
    interval = group.intervals.get("impact_ratio")
    text = (
        f"By {title_of(table)}, {name}: {amount(rates[name] * group.size)} of {amount(group.size)} were "
        f"{verb}, or {share(rates[name])}. The highest rate was {share(rates[best])}, for {best}, so the "
        f"ratio is {impact(group.impact_ratio)}{between(interval, as_share=False)}."
    )
    if interval and interval.low < FOUR_FIFTHS <= interval.high:
        text += " The true ratio could be on either side of four fifths."
    return text


def _furthest_apart(table: GroupTable, rate: str) -> tuple[float, GroupTable, str, str] | None:
    """How far, and the lower group and the higher. Without intervals, the estimates stand in for them."""
    ends = {
        name: table.groups[name].intervals.get(rate) or Interval(float(value), float(value))
        for name, value in table.counts.known(rate).items()
    }
    if not ends:
        return None
    lowest, highest = min(ends, key=lambda name: ends[name].high), max(ends, key=lambda name: ends[name].low)
    distance = ends[highest].low - ends[lowest].high
    return (distance, table, lowest, highest) if distance > 0 else None
