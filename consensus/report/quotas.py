"""Seats by group against the quotas, and what the quotas changed."""

from collections import Counter

from consensus.core.notes import figure, listed, quoted, significant
from consensus.core.numbers import Number
from consensus.report.layout import sentence, sentences, table
from consensus.results import CommitteeAudit, Names

_MOST_CAPPED = 12  # groups of one quota; of more, those with no seat and no need of one are left out


def quota_paragraphs(result: CommitteeAudit, width: int) -> list[list[str]]:
    report = result.quotas
    if report is None or not report.groups:
        return []
    sizes = Counter(group.quota for group in report.groups)
    shown = [g for g in report.groups if g.seats or g.least or sizes[g.quota] <= _MOST_CAPPED]
    rows = [
        ["Group", "Seats", "Allowed", ""],
        *([g.group, str(g.seats), allowed(g.least, g.most), "" if g.holds else "broken"] for g in shown),
    ]
    sitting = (
        f", counting {listed(report.sitting, most=len(report.sitting))} as sitting" if report.sitting else ""
    )
    heading = f"{'The quotas are met' if report.holds else 'A quota is broken'}{sitting}:"

    facts = []
    if report.without_quotas == result.committee:
        facts.append("The quotas did not change the outcome.")
    elif report.without_quotas:
        facts.append(f"Without quotas: {listed(report.without_quotas, most=result.seats)}.")
        facts += (
            [f"The score given up is {significant(report.score_given_up)}."] if report.score_given_up else []
        )
    for what, causes in [("Passed over", report.passed_over), ("Guarded from exclusion", report.guarded)]:
        by_cause: dict[Names, list[str]] = {}
        for name, quotas in causes.items():
            by_cause.setdefault(quotas, []).append(name)
        facts += [
            f"{what} because of {quoted(quotas)}: {listed(names, most=20)}."
            for quotas, names in by_cause.items()
        ]
    return [
        sentence(heading, width),
        table(rows, "<><<"),
        sentences(facts, width),
    ]


def allowed(least: Number, most: Number | None) -> str:
    if most is None:
        return f"at least {figure(least)}"
    if least == most:
        return f"exactly {figure(most)}"
    return f"{figure(least)} to {figure(most)}" if least else f"at most {figure(most)}"
