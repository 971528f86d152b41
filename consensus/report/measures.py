"""What each measure of an audit of decisions means, in a plain sentence."""

import math
from collections.abc import Iterator
from fractions import Fraction

from consensus.report.fared import between, favoured, number, share
from consensus.results.counts import GAPS, quotients
from consensus.results.decisions import DecisionAudit
from consensus.results.group_tables import GroupTable, Interval

_GAPS = {
    "demographic_parity": "The share who were selected",
    "equal_opportunity": "Among those whose outcome was yes, the share who were selected",
    "equalised_odds": "Among people with the same outcome, the share who were selected",
    "predictive_parity": "Among the selected, the share whose outcome was yes",
    "conditional_use_accuracy": "Among people given the same decision, the share for whom it was right",
    "accuracy_equality": "The share of decisions that were right",
    "treatment_equality": "The number wrongly passed over for each one wrongly selected",
}
_FEW = 10  # with fewer people behind a rate, the correction for chance is poor
_SPREADS = {"selection_rate": "selection rates", "tpr": "rates of selection where the outcome was yes"}

_ALWAYS = (
    "People are counted by group, for each protected attribute and for each combination of them. This page "
    "describes the table that it was given. It does not show why groups differ, and it is no legal opinion."
)
_RATIOS = (
    "A group's impact ratio is its rate of being {} over the highest group's. Under four fifths, or 0.80, "
    "is a common sign of adverse impact."
)
_INTERVALS = (
    "A figure in brackets is a 95% interval: where the figure might fall with another set of people like "
    "these. It is wide for a small group. A gap is the distance between the two most different groups, so "
    "chance alone makes it larger when there are many small ones."
)
_OUTCOMES = (
    "The outcome is what then happened. 'Selected if yes' is the share selected among those whose outcome "
    "was yes (the true positive rate), and 'Selected if no' is the same where it was no (the false positive "
    "rate). 'Yes if selected' is the share of the selected whose outcome was yes."
)
_SCORES = (
    "The tables of scores give each group's mean, and its mean where the outcome was yes and no, if that is "
    "known. They also compare the mean of its lowest and highest tenth with that of the largest group."
)


def method(audit: DecisionAudit) -> list[str]:
    table = next(iter(audit.tables.values()))
    texts = [_ALWAYS]
    if "selection_rate" in table.counts.measured:
        texts.append(_RATIOS.format(favoured(table)))
    if any(group.intervals for group in table.groups.values()):
        texts.append(_INTERVALS)
    if "tpr" in table.counts.measured:
        texts.append(_OUTCOMES)
    if any(group.scoring.drift for group in table.groups.values()):
        texts.append(_SCORES)
    if audit.generalised_entropy is not None:
        texts.append(
            f"Over everyone, the generalised entropy is {number(audit.generalised_entropy, 3)}. It "
            "is 0 if every decision is right, and grows as mistakes favour some people and cost others."
        )
    return texts


def gap_rows(table: GroupTable) -> list[list[str]]:
    """For a terminal, under the names that a limit uses."""
    return [["", "Gap", ""]] + [
        [name, number(gap, 3), _in_decimals(table.intervals.get(name))] for name, gap in table.gaps.items()
    ]


def in_sentences(table: GroupTable) -> Iterator[str]:
    for name, gap in table.gaps.items():
        if gap is not None:
            distance = _size(name, gap, table) + _whom(name, table)
            yield f"{_GAPS[name]} differs by up to {distance}. ({name.replace('_', ' ').capitalize()})"
    if table.differential_fairness is not None:
        yield (
            f"Allowing for small groups, one group is up to {math.exp(table.differential_fairness):,.2f} "
            "times as likely as another to get a given decision. "
            f"(Differential fairness {table.differential_fairness:.3f})"
        )
        yield (
            f"Knowing someone's group gives {table.mutual_information:.4f} nats of information about the "
            "decision, where 0 is none and 0.69 is the most. (Mutual information)"
        )
    for rate, noun in _SPREADS.items():
        if (variance := table.variance[rate]) is not None:
            roots = variance.interval and Interval(*map(math.sqrt, variance.interval))
            yield (
                f"Once chance is allowed for, the groups' {noun} typically lie "
                f"{_points(math.sqrt(variance.corrected), roots)} from their mean. "
                f"{_on_few(rate, table)}(The root of the corrected variance)"
            )
    if table.rank_correlation is not None and len(table.groups) > 2:
        yield (
            f"The groups' order by outcomes and their order by 'Selected if yes' agree to "
            f"{number(table.rank_correlation)}, from -1 to 1. Near 1, the decisions repeat the existing "
            "hierarchy. (Rank correlation)"
        )


def _on_few(rate: str, table: GroupTable) -> str:
    wholes = (quotients(*counts)[rate][1] for counts in table.counts.groups.values())
    return (
        "Some rates are of very few people, so this is rough. " if any(0 < n < _FEW for n in wholes) else ""
    )


def _whom(gap: str, table: GroupTable) -> str:
    rates = max(map(table.counts.known, GAPS[gap]), key=lambda each: max(each.values()) - min(each.values()))
    lowest, highest = min(rates, key=rates.__getitem__), max(rates, key=rates.__getitem__)
    return "" if lowest == highest else f", from {lowest} up to {highest}"


def _size(name: str, gap: Fraction, table: GroupTable) -> str:
    interval = table.intervals.get(name)
    if GAPS[name] == ("treatment",):
        return number(gap) + between(interval, as_share=False)
    return _points(gap, interval)


def _points(value: Fraction | float, interval: Interval | None) -> str:
    return f"{share(value)}{between(interval)}".replace("%", "") + " percentage points"


def _in_decimals(interval: Interval | None) -> str:
    return "" if interval is None else f"({number(interval.low, 3)} to {number(interval.high, 3)})"
