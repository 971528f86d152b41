"""How each group fares in a ranking: first in plain counts, and then by the technical measures."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction

from consensus.core.notes import figure
from consensus.core.numbers import Ints
from consensus.profile import Input
from consensus.report.charts.shares import shares_chart
from consensus.report.impact import exposure_findings, rate_findings
from consensus.report.layout import BULLET, UNWRAPPED, Section, percent, sentence, sentences, table, tables
from consensus.results import Fairness
from consensus.results.audit import Audit, Treatment
from consensus.results.fairness import UNKNOWN

_MOST_GROUPS = 24  # of one attribute; of more, only the summary is shown
_MEANINGS = (
    "Skew: a group's share of the selected, over its share of all the candidates. 1 is even.",
    "Exposure: what its members receive on average, if lower places count for gently less.",
    "Attention: the same, if lower places count for steeply less.",
    "Moved: how far its listed members are, on average, from their places by score.",
    "IGF (in-group fairness): 1 if no member was passed over for one who scored less. The ratio compares "
    "its lowest selected score with its highest rejected one; the aggregate weighs all who were passed over.",
    "Each other ratio: the lowest group's figure over the highest's. 1 is even.",
    "NDKL: 0 if every top part of the list mirrors the candidates, and more the further it strays.",
    "NDCG: 1 if the list is in order of score, and less the more score it gives up near the top.",
)


def groups_section(fairness: Fairness | None, width: int, profile: Input, plain_order: Ints) -> Section:
    """Each group's places, beside those that it has in `plain_order` if they differ."""
    audit = fairness.audit if fairness else None
    if audit is None:
        return Section("How each group fared", [])
    rows, has_changed = [], False
    for attribute, treatment in audit.attributes.items():
        values = profile.attributes[attribute]
        plain = Counter(values[number] or UNKNOWN for number in plain_order[: audit.top].tolist())
        for group, size in treatment.size.items() if len(treatment.size) <= _MOST_GROUPS else ():
            selected = treatment.selected[group]
            has_changed = has_changed or selected != plain[group]
            rate = percent(Fraction(selected, size), 0)
            rows.append([f"{attribute}={group}", f"{selected:,} of {size:,}", rate, f"{plain[group]:,}"])
    counts: list[Sequence[str]] = []
    if rows:
        heading = ["Group", "Shortlisted", "Rate", "By score alone"]
        counts.append(table([heading, *rows], "<>>>" if has_changed else "<>>"))
    return Section("How each group fared", [*counts, sentences(rate_findings(audit), width)])


def audit_sections(fairness: Fairness | None, width: int) -> list[Section]:
    """For a check, whose reader came for the measures."""
    audit = fairness.audit if fairness else None
    if audit is None:
        return []
    heading = sentence(f"How each group fares, with the top {audit.top:,} as the selected:", width)
    paragraphs = [
        heading,
        *_tables(audit, width),
        sentences([*rate_findings(audit), *exposure_findings(audit), *_cost(audit)], width),
    ]
    if width == UNWRAPPED:
        paragraphs.append(sentences(_MEANINGS, width, BULLET))
    return [Section("Audit", paragraphs), *_charts(audit)]


def appendix_sections(fairness: Fairness | None, *, has_scores: bool) -> list[Section]:
    """For a page. Without real scores, there is no telling what was given up."""
    audit = fairness.audit if fairness else None
    if audit is None:
        return []
    lead = ["These measures are for specialists. The sentences under the tables say what each one means."]
    cost = _cost(audit) if has_scores else []
    paragraphs = [
        lead,
        *_tables(audit, UNWRAPPED),
        exposure_findings(audit) + cost,
        sentences(_MEANINGS, UNWRAPPED, BULLET),
    ]
    return [Section("Appendix: technical measures", paragraphs), *_charts(audit)]


def _tables(audit: Audit, width: int) -> list[Sequence[str]]:
    groups = [["", "Selected", "Rate", "Skew", "Exposure", "Attention", "Moved", "IGF ratio", "IGF agg."]]
    summary = [["", "Rate ratio", "Exposure ratio", "Attention ratio", "NDKL", "Most moved"]]
    for title, treatment in audit.treatments.items():
        prefix = f"{title}=" if title in audit.attributes else ""
        if len(treatment.size) <= _MOST_GROUPS:
            groups += ([prefix + group, *cells] for group, *cells in _group_rows(treatment))
        summary.append([title, *_summary(treatment)])
    return [*(tables(groups, width) if groups[1:] else ()), *tables(summary, width)]


def _charts(audit: Audit) -> list[Section]:
    return [
        Section(f"Along the ranking: {title}", [], shares_chart(treatment, audit.top, number))
        for number, (title, treatment) in enumerate(audit.treatments.items())
    ]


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


def _cost(audit: Audit) -> list[str]:
    if audit.utility_lost is None:
        return []
    ndcg = "" if audit.ndcg is None else f", and the NDCG is {decimal(audit.ndcg, 4)}"
    lost = figure(Fraction(audit.utility_lost))
    return [f"The total score given up against the {audit.top:,} best is {lost}{ndcg}."]
