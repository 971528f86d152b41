"""Whether a list shows adverse impact, said with no alarm about groups that are too small to tell."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from consensus.core.notes import listed
from consensus.report.layout import percent
from consensus.results.audit import Audit, Treatment
from consensus.results.counts import FOUR_FIFTHS


class _Gap(NamedTuple):
    lowest: str
    highest: str
    ratio: Fraction

    def of(self, verb: str) -> str:
        shown = percent(min(self.ratio, Fraction(79, 100)), 0)  # it is under 80%, and must not round to it
        return f"{self.lowest} {verb} {shown} of the rate of {self.highest}."


def rate_findings(audit: Audit) -> list[str]:
    findings, are_compared, is_alarming = [], False, False
    for title, treatment in audit.treatments.items():
        rates = _comparable(treatment, treatment.counts.known("selection_rate"), audit.top)
        are_compared = are_compared or len(rates) > 1
        gap = _shortfall(rates)
        if gap is None:
            continue
        lead = f"By {title}, "
        if treatment is audit.cells and "selection_rate" in audit.hidden:
            lead = "Each attribute looks fair, but their intersections do not: "
        if _hangs_on_one_place(treatment, gap):
            findings.append(
                f"By {title}, {gap.of('is selected at')} One place changing hands would close that gap."
            )
        else:
            findings.append(lead + gap.of("is selected at"))
            is_alarming = True
    if is_alarming:
        findings.append(
            "A rate under 80% of another breaks the four-fifths rule, a common sign of adverse impact."
        )
    elif are_compared and not findings:
        findings.append("The selection rates meet the four-fifths rule: none is under 80% of another.")
    small = [
        f"{title}={group}" if title in audit.attributes else group
        for title, treatment in audit.treatments.items()
        for group in _too_small(treatment, audit.top)
    ]
    if small:
        findings.append(f"Too small to compare: {listed(small, 6)}.")
    return findings


def exposure_findings(audit: Audit) -> list[str]:
    gap = _shortfall(_comparable(audit.cells, audit.cells.exposure, audit.top))
    if gap is None or "exposure" not in audit.hidden:
        return []
    return [f"Each attribute looks fair in exposure, but their intersections do not: {gap.of('is seen at')}"]


def _hangs_on_one_place(treatment: Treatment, gap: _Gap) -> bool:
    low = Fraction(treatment.selected[gap.lowest] + 1, treatment.size[gap.lowest])
    high = Fraction(treatment.selected[gap.highest] - 1, treatment.size[gap.highest])
    return low >= FOUR_FIFTHS * high


def _too_small(treatment: Treatment, top: int) -> list[str]:
    """A group of one has all or nothing. One that could not expect a place shows nothing by having none."""
    everyone = sum(treatment.size.values())
    sizes = treatment.compared(treatment.size)
    return [group for group, size in sizes.items() if size == 1 or size * top < everyone]


def _comparable(
    treatment: Treatment, values: Mapping[str, Fraction | float], top: int
) -> dict[str, Fraction]:
    small = set(_too_small(treatment, top))
    return {
        group: Fraction(values[group]) for group in treatment.compared(treatment.size) if group not in small
    }


def _shortfall(values: Mapping[str, Fraction]) -> _Gap | None:
    """The widest gap, if it is under four fifths."""
    if not any(values.values()):
        return None
    lowest, highest = min(values, key=values.__getitem__), max(values, key=values.__getitem__)
    ratio = values[lowest] / values[highest]
    return _Gap(lowest, highest, ratio) if ratio < FOUR_FIFTHS else None
