"""The audit of a ranking in words and tables."""

from collections.abc import Mapping
from fractions import Fraction

from consensus.core.notes import figure, listed
from consensus.report.charts.shares import shares_chart
from consensus.report.layout import Section, percent, sentence, sentences, tables
from consensus.results import Fairness
from consensus.results.audit import Audit, Treatment

_MOST_GROUPS = 24  # of one attribute; of more, only the summary is shown

AUDIT_METHOD = (
    "A group's skew is its share of the selected over its share of all the candidates: 1 is even. Exposure "
    "and attention are what its members receive on average, where lower places count for less: gently for "
    "exposure, and steeply for attention. 'Moved' is how far its listed members are, on average, from their "
    "places by score. In-group fairness (IGF) is 1 if no member was passed over for one who scored less.",
    "Each ratio is the lowest group's figure over the highest's. A ratio of selection rates under four "
    "fifths is a common sign of adverse impact, though small groups reach it by chance. NDKL is 0 if every "
    "top part of the list mirrors the candidates, and NDCG is 1 if the list is in order of score.",
)


def audit_sections(fairness: Fairness | None, width: int) -> list[Section]:
    audit = fairness.audit if fairness else None
    if audit is None:
        return []
    heading = sentence(f"How each group fares, with the top {audit.top:,} as the selected:", width)
    groups = [["", "Selected", "Rate", "Skew", "Exposure", "Attention", "Moved", "IGF ratio", "IGF agg."]]
    summary = [["", "Rate ratio", "Exposure ratio", "Attention ratio", "NDKL", "Most moved"]]
    for title, treatment in audit.treatments.items():
        prefix = f"{title}=" if title in audit.attributes else ""
        if len(treatment.size) <= _MOST_GROUPS:
            groups += ([prefix + group, *cells] for group, *cells in _group_rows(treatment))
        summary.append([title, *_summary(treatment)])
    paragraphs = [heading, *(tables(groups, width) if groups[1:] else ()), *tables(summary, width)]
    charts = (
        Section(f"Along the ranking: {title}", [], shares_chart(treatment, audit.top, number))
        for number, (title, treatment) in enumerate(audit.treatments.items())
    )
    return [Section("Audit", [*paragraphs, sentences(_findings(audit), width)]), *charts]


def decimal(value: float | None, decimals: int = 3) -> str:
    return "-" if value is None else figure(Fraction(value), decimals, pad=True)


def _group_rows(treatment: Treatment) -> list[list[str]]:
    def column(values: Mapping[str, float] | None, decimals: int) -> list[str]:
        return [decimal(values[group] if values else None, decimals) for group in treatment.size]

    counts = [(treatment.selected[group], size) for group, size in treatment.size.items()]
    columns = [
        treatment.size,
        [f"{selected:,} of {size:,}" for selected, size in counts],
        [percent(Fraction(*count)) for count in counts],
        column(treatment.skew, 2),
        column(treatment.exposure, 3),
        column(treatment.attention, 3),
        column(treatment.rank_change, 1),
        column(treatment.igf_ratio, 3),
        column(treatment.igf_aggregated, 3),
    ]
    return list(map(list, zip(*columns, strict=True)))


def _summary(treatment: Treatment) -> list[str]:
    ratios = float(treatment.impact_ratio), treatment.exposure_ratio, treatment.attention_ratio
    return [*map(decimal, [*ratios, treatment.ndkl]), decimal(treatment.max_rank_change, 1)]


def _findings(audit: Audit) -> list[str]:
    failing = [title for title, treatment in audit.treatments.items() if not treatment.four_fifths]
    findings = [
        f"The selection rates break the four-fifths rule by {listed(failing)}."
        if failing
        else "The selection rates meet the four-fifths rule."
    ]
    for measure, cell in audit.hidden.items():
        values = getattr(audit.cells, measure)
        best = max(values, key=values.get)
        findings.append(
            f"Each attribute looks fair in {measure.replace('_', ' ')}, but their intersections do not: "
            f"{cell} gets {percent(Fraction(values[cell] / values[best]), 0)} of what {best} gets."
        )
    if audit.utility_lost is not None:
        ndcg = "" if audit.ndcg is None else f", and the NDCG is {decimal(audit.ndcg, 4)}"
        lost = figure(Fraction(audit.utility_lost))
        findings.append(f"The total score given up against the {audit.top:,} best is {lost}{ndcg}.")
    return findings
