"""The scan and the fairer policy, in words and tables."""

import itertools
from collections.abc import Iterator, Sequence

from consensus.core.notes import counted
from consensus.report.charts.impact import impact_chart, rounds_chart
from consensus.report.fared import amount, number, share, signed
from consensus.report.layout import BULLET, UNWRAPPED, Section, sentence, sentences, table, tables
from consensus.results.decisions import DecisionAudit
from consensus.results.group_tables import GroupTable
from consensus.results.policy import CAUTION, GroupPolicy, Policy
from consensus.results.scan import Scan, Subgroup

_SIGNIFICANT = 0.05
_MOST_GROUPS, _MOST_ROUNDS = 50, 10
_PARITIES = {
    "none": "with no parity required",
    "selection": "that select the same share of each group",
    "tpr": "that select the same share of each group's people whose outcome is yes",
    "odds": "that give each group the same rates of both kinds of error",
}


def asked_sections(audit: DecisionAudit, width: int) -> list[Section]:
    """The scan and the policy, if there are any."""
    *_, cells = audit.tables.values()
    sections = [] if audit.scan is None else [_scan_section(audit.scan, width)]
    return sections if audit.policy is None else sections + _policy_sections(audit.policy, cells, width)


def _scan_section(scan: Scan, width: int) -> Section:
    lead = (
        "Of all the subgroups that the attributes form, these differ most from what was predicted for them:"
    )
    findings = [_on_subgroup(scan.underpredicted, "more"), _on_subgroup(scan.overpredicted, "less")]
    return Section(
        "The most misjudged subgroups", [sentence(lead, width), sentences(findings, width, BULLET)]
    )


def _policy_sections(policy: Policy, cells: GroupTable, width: int) -> list[Section]:
    groups = dict(itertools.islice(policy.groups.items(), _MOST_GROUPS))
    rates = [["", "Selected", "Selected if yes", "Selected if no"]] + [
        [name, *map(share, (each.selection_rate, each.tpr, each.false_positive_rate))]
        for name, each in groups.items()
    ]
    result = f"{share(policy.error)} of the decisions would be wrong{_wrong_now(cells)}."
    if policy.utility is not None:
        result = f"The mean utility is {policy.utility:.4g} a person, and {result}"
    if len(groups) < len(policy.groups):
        result += f" These are {len(groups)} of {len(policy.groups):,} groups, and the JSON has them all."
    paragraphs = [
        sentence(f"The best cut-offs {_PARITIES[policy.equalise]}:", width),
        sentences((f"{name}: {_in_words(each)}." for name, each in groups.items()), width, BULLET),
        *tables(rates, width),
        sentence(result, width),
    ]
    if width == UNWRAPPED:  # on a page, the notes are far below
        paragraphs.append([CAUTION])
    sections = [Section("The best policy", paragraphs)]
    if all(each.impact for each in groups.values()):
        sections.append(Section("Its effect on scores", list(_impact(groups, width)), impact_chart(policy)))
    if policy.rounds:
        sections.append(
            Section("Round after round", list(_rounds(policy, groups, width)), rounds_chart(policy))
        )
    return sections


def _wrong_now(cells: GroupTable) -> str:
    if "accuracy" not in cells.counts.measured:
        return ""
    counts = cells.counts.groups.values()
    wrong, size = sum(each.fp + each.fn for each in counts), sum(each.size for each in counts)
    return f", against {share(wrong / size)} of those in the table"


def _on_subgroup(found: Subgroup, direction: str) -> str:
    if not found.subgroup and found.q == 1:
        return f"No subgroup has the outcome yes {direction} often than predicted, by enough to name it."
    whom = " and ".join(f"{name} is {' or '.join(values)}" for name, values in found.subgroup.items())
    where = f"where {whom}" if whom else "over everyone"
    text = (
        f"The outcome was yes {direction} often than predicted {where}: "
        f"{amount(found.observed)} of {amount(found.size)}, against {amount(found.predicted)} predicted."
    )
    if found.q:
        text += f" The true odds are {number(found.q)} times the predicted."
    if found.p_value is not None:
        verdict = "is unlikely to be" if found.p_value <= _SIGNIFICANT else "could be"
        text += f" That {verdict} chance (p = {found.p_value:.2g})."
    if found.status != "optimal":
        text += " There are too many subgroups to prove that none differs more."
    return text


def _in_words(policy: GroupPolicy) -> str:
    """A mixture of cut-offs is a chance of selection that rises with the score."""
    steps = zip(policy.thresholds, itertools.accumulate(policy.chances), strict=True)
    clauses = [
        f"{'everyone' if chance > 1 - 1e-9 else f'{share(chance)} by lot'} from a score of {threshold:.10g}"
        for threshold, chance in steps
    ]
    return f"select {', and '.join(clauses) or 'no one'}"


def _impact(groups: dict[str, GroupPolicy], width: int) -> Iterator[Sequence[str]]:
    yield sentence("One round changes each group's mean score, over all its members, by:", width)
    rows = [["", "Change", "Without parity", "Verdict"]]
    for name, group in groups.items():
        change, verdict, is_harmed, otherwise, _ = group.impact
        rows.append(
            [
                name,
                signed(change),
                signed(otherwise),
                f"{verdict}, relative harm" if is_harmed else verdict,
            ]
        )
    yield table(rows, "<>><")


def _rounds(policy: Policy, groups: dict[str, GroupPolicy], width: int) -> Iterator[Sequence[str]]:
    total = len(policy.rounds)
    yield sentence(
        f"Each group's mean score, if the best policy is found again for {counted(total, 'round')}:", width
    )
    shown = sorted({*range(total - 1, -1, -max(1, -(-total // _MOST_ROUNDS))), 0})
    rows = [[name, *(f"{policy.rounds[i].groups[name].mean_score:.4g}" for i in shown)] for name in groups]
    yield from tables([["After round", *(str(i + 1) for i in shown)], *rows], width)
