"""The audit of decisions in words and tables. It leads with the groups that fared worst."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from consensus.core.notes import Note, significant
from consensus.core.options import option
from consensus.profile.decisions import so_many_people
from consensus.report import measures
from consensus.report.charts.rates import calibration_chart, periods_chart, rates_chart
from consensus.report.fared import (
    amount,
    between,
    impact,
    number,
    on_errors,
    on_selection,
    share,
    signed,
    title_of,
    worst_first,
)
from consensus.report.layout import (
    BULLET,
    UNWRAPPED,
    Section,
    View,
    harmless,
    sentence,
    sentences,
    table as laid_out,
    tables,
)
from consensus.report.policies import asked_sections
from consensus.results.counts import RATES
from consensus.results.decisions import AuditSeries, DecisionAudit, LimitCheck
from consensus.results.group_tables import Group, GroupTable

_MOST_ON_A_PAGE = 200  # groups of one table
_MOST_IN_A_TERMINAL = 30
_MOST_NOTES = 12  # of all the periods
_AS_A_BENEFIT = (
    "This takes being selected as a benefit. If it is a harm, such as a flag for risk, the groups with the "
    "highest rates fared worst"
)
_COLUMNS = {
    "tpr": "Selected if yes",
    "false_positive_rate": "Selected if no",
    "base_rate": "Outcome yes",
    "ppv": "Yes if selected",
}


def _sections(audit: DecisionAudit, width: int) -> list[Section]:
    asked = asked_sections(audit, width)
    groups = [
        section
        for place, table in enumerate(audit.tables.values(), 1)
        for section in _table_sections(table, place, width)
    ]
    notes = _basis(audit, audit.notes, width)
    if not _has(audit, "selection_rate"):
        return [*asked, *(groups if width == UNWRAPPED else ()), notes]
    lead, worst = on_selection(audit)
    findings = [sentence(lead, width), sentences(worst, width, BULLET), sentences(on_errors(audit), width)]
    findings.append(sentences(_on_limits([("", check) for check in audit.limits]), width))
    if not any(table.counts.harmful for table in audit.tables.values()):
        how = "" if width == UNWRAPPED else f" ({option('harmful', True)} ranks them so)"
        findings.append(sentence(f"{_AS_A_BENEFIT}{how}.", width))
    return [Section("The groups that fared worst", findings), *asked, *groups, notes]


def _has(audit: DecisionAudit, rate: str) -> bool:
    return any(rate in table.counts.measured for table in audit.tables.values())


def _basis(audit: DecisionAudit | AuditSeries, notes: Sequence[Note], width: int) -> Section:
    first = audit if isinstance(audit, DecisionAudit) else next(iter(audit.results.values()))
    has_intervals = any(table.intervals for table in first.tables.values())
    lead = f"The table holds {so_many_people(audit.profile.people)}."
    if has_intervals:
        lead += " Figures in brackets are 95% intervals."
    return Section(
        "The data, and what was assumed",
        [sentence(lead, width) + sentences((note.text for note in notes), width, BULLET)],
    )


def _on_limits(checks: Sequence[tuple[str, LimitCheck]]) -> Iterator[str]:
    """Each check comes with the words for its period."""
    for limit in dict.fromkeys(check.limit for _, check in checks):
        own = [(when, check) for when, check in checks if check.limit == limit]
        broken = [(when, check) for when, check in own if check.holds is False]
        for when, (_, table, value) in broken:
            where = f" by {table}" if table else ""
            yield f"The limit {limit.text} is broken{where}{when}: it is {significant(Fraction(value or 0))}."
        if not broken and any(check.holds for _, check in own):
            yield f"The limit {limit.text} is met."


def _table_sections(table: GroupTable, place: int, width: int) -> list[Section]:
    """A terminal gets the main figures. A page adds the rest, and says each in a sentence."""
    is_page, title = width == UNWRAPPED, harmless(title_of(table))
    most = _MOST_ON_A_PAGE if is_page else _MOST_IN_A_TERMINAL
    shown = {name: table.groups[name] for name in worst_first(table, most)}
    if not shown:
        return []
    paragraphs: list[Sequence[str]] = [] if is_page else [sentence(f"By {title}:", width)]
    if "selection_rate" in table.counts.measured:
        paragraphs += tables(_selection_rows(shown), width)
    rates = [rate for rate in _COLUMNS if rate in table.counts.measured]
    for part in filter(None, [rates[:2], rates[2:]] if is_page else [rates]):
        paragraphs += tables(_outcome_rows(shown, part, with_intervals=is_page), width)
    if len(shown) < len(table.groups):
        text = f"These are {len(shown)} of {len(table.groups):,} groups. {option('csv')} writes them all."
        paragraphs.append(sentence(text, width))
    if is_page:
        paragraphs.append(sentences(measures.in_sentences(table), width, BULLET))
    elif table.counts.measured == RATES:
        paragraphs.append(laid_out(measures.gap_rows(table), "<><"))
    sections = [Section(f"By {title}", paragraphs, rates_chart(table, list(shown), place))]
    if is_page and any(group.scoring.drift for group in shown.values()):
        scores = tables(_score_rows(shown), width)
        sections.append(Section(f"Scores by {title}", scores, calibration_chart(table, place)))
    return sections


def _selection_rows(groups: dict[str, Group]) -> list[list[str]]:
    return [["", "Selected", "Rate", "Impact ratio"]] + [
        [
            name,
            f"{amount(group.selected)} of {amount(group.size)}",
            share(group.selection_rate) + between(group.intervals.get("selection_rate")),
            impact(group.impact_ratio) + between(group.intervals.get("impact_ratio"), as_share=False),
        ]
        for name, group in groups.items()
    ]


def _outcome_rows(groups: dict[str, Group], rates: Sequence[str], with_intervals: bool) -> list[list[str]]:
    def cell(group: Group, rate: str) -> str:
        return share(getattr(group, rate)) + between(group.intervals.get(rate) if with_intervals else None)

    rows = [[name, *(cell(group, rate) for rate in rates)] for name, group in groups.items()]
    return [["", *map(_COLUMNS.__getitem__, rates)], *rows]


def _score_rows(groups: dict[str, Group]) -> list[list[str]]:
    rows = [["", "Mean score", "If yes", "If no", "Lowest tenth", "Highest tenth"]]
    for name, group in groups.items():
        mean, positive, negative, _, drift = group.scoring
        ends = [signed(drift[0]), signed(drift[-1])] if drift else ["-", "-"]
        rows.append([name, *("-" if x is None else f"{x:.4g}" for x in (mean, positive, negative)), *ends])
    columns = [column for column in zip(*rows, strict=True) if set(column[1:]) != {"-"}]
    return list(map(list, zip(*columns, strict=True)))


def _series_sections(series: AuditSeries, width: int) -> list[Section]:
    checks = [(f" in {period}", check) for period, audit in series.results.items() for check in audit.limits]
    overview = [*_overview(series, width), sentences(_on_limits(checks), width)]
    sections = [Section("The groups that fared worst, by period", overview, periods_chart(series))]
    for period, audit in series.results.items():
        lead, worst = on_selection(audit)
        if _has(audit, "selection_rate") and width == UNWRAPPED:
            findings = [[lead], sentences(worst, width, BULLET), list(on_errors(audit))]
            rows = (_selection_rows(dict(table.groups)) for table in audit.tables.values() if table.groups)
            parts = [part for each in rows for part in tables(each[: 1 + _MOST_ON_A_PAGE], width)]
            sections.append(Section(harmless(period), [*findings, *parts]))
        for title, paragraphs, *_ in asked_sections(audit, width):
            heading = [] if width == UNWRAPPED else sentence(f"In {period}:", width)
            sections.append(
                Section(f"{harmless(period)}: {title}", [heading, *paragraphs] if paragraphs else [])
            )
    return [*sections, _basis(series, [*series.notes, *_period_notes(series)], width)]


def _overview(series: AuditSeries, width: int) -> Iterator[Sequence[str]]:
    first = next(iter(series.results.values()))
    for key, table in first.tables.items() if _has(first, "selection_rate") else ():
        rows = [["", "People", "Lowest group", "Impact ratio", "TPR gap", "FPR or TPR gap"]]
        for period, audit in series.results.items():
            own = audit.tables[key]
            ratios = own.counts.impact_ratios
            ratio = impact(own.impact_ratio) + between(own.intervals.get("impact_ratio"), as_share=False)
            gaps = [number(own.gaps[gap], 3) for gap in ("equal_opportunity", "equalised_odds")]
            lowest = "-" if own.impact_ratio is None else min(ratios, key=ratios.__getitem__)
            rows.append([period, amount(audit.profile.people), lowest, ratio, *gaps])
        yield sentence(f"By {title_of(table)}:", width)
        yield laid_out(rows, "<><>>>" if _has(first, "tpr") else "<><>")


def _period_notes(series: AuditSeries) -> list[Note]:
    """A note that every period has is given once."""
    periods: dict[Note, list[str]] = {}
    for period, audit in series.results.items():
        for note in audit.remarks:
            periods.setdefault(note, []).append(period)
    common = [note for note, where in periods.items() if len(where) == len(series.results)]
    own = [Note(n.code, f"{', '.join(where)}: {n.text}") for n, where in periods.items() if n not in common]
    if len(own) > _MOST_NOTES:
        own[_MOST_NOTES:] = [
            Note("more", f"The JSON has {len(own) - _MOST_NOTES:,} more notes on the periods.")
        ]
    return common + own


AUDIT = View("Audit of decisions", _sections, measures.method)
SERIES = View(
    "Audit of decisions", _series_sections, lambda s: measures.method(next(iter(s.results.values())))
)
