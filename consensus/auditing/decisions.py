"""The whole audit of one table of decisions, and the cautions that go with its figures."""

from collections.abc import Iterator, Mapping

from consensus.auditing.impact import policy
from consensus.auditing.scan import scan
from consensus.auditing.summaries import generalised_entropy
from consensus.auditing.tables import tables
from consensus.auditing.tally import Tally
from consensus.core.notes import Note, counted, listed
from consensus.core.options import option
from consensus.profile import Provenance
from consensus.profile.decisions import Headcount, so_many_people
from consensus.request.audit import AuditRequest
from consensus.results.counts import RATES
from consensus.results.decisions import DecisionAudit, LimitCheck
from consensus.results.group_tables import TABLE_MEASURES, GroupTable
from consensus.results.policy import CAUTION

MEASURES = (*TABLE_MEASURES, "generalised_entropy")  # those that a limit may name
_FEW_PEOPLE = 5
_SMALL_SHARE = 0.02


def audited(tally: Tally, request: AuditRequest, provenance: Provenance) -> DecisionAudit:
    measured, everyone = tables(tally, request), tally.total()
    entropy = generalised_entropy(everyone) if tally.measured == RATES else None
    checks = []
    for limit in request.limits:
        if limit.measure in TABLE_MEASURES:
            checks += [
                LimitCheck(limit, name, each.measure(limit.measure)) for name, each in measured.items()
            ]
        else:
            checks.append(LimitCheck(limit, None, entropy))
    scanned = best = None
    if request.penalty is not None:
        scanned = scan(tally, request.penalty, request.samples, request.seed)
    if request.policy is not None and tally.spreads is not None:
        best = policy({name: tally.spreads[cell] for name, cell in tally.known_cells.items()}, request.policy)
    return DecisionAudit(
        profile=Headcount(people=everyone.size, provenance=provenance),
        tables=measured,
        generalised_entropy=entropy,
        limits=tuple(checks),
        scan=scanned,
        policy=best,
        remarks=(*_on_groups(measured, request), *_on_methods(tally, measured, checks, request)),
    )


def _on_groups(measured: Mapping[str, GroupTable], request: AuditRequest) -> Iterator[Note]:
    tiny = 0
    for table in measured.values():
        title = listed(table.attributes)
        if table.unknown:
            missing = " or no ".join(table.attributes)
            people = so_many_people(table.unknown)
            yield Note("unknown", f"The figures by {title} leave out {people} with no {missing}.")
        if excluded := sorted(table.counts.excluded):
            names = listed([f"'{name}'" for name in excluded])
            yield Note("excluded", f"Too small to count in the impact ratios by {title}: {names}.")
        sizes = {name: group.size for name, group in table.groups.items()}
        highest = [name for name, ratio in table.counts.impact_ratios.items() if ratio == 1]
        if highest and sum(sizes[name] for name in highest) < _SMALL_SHARE * sum(sizes.values()):
            text = (
                f"The impact ratios by {title} are set against {listed(highest)}, under 2% of the people. "
                f"{option('exclude_under', '2%')} leaves out groups so small."
            )
            yield Note("small-reference", text)
        tiny += sum(size < _FEW_PEOPLE for size in sizes.values())
    if tiny:
        text = (
            f"{counted(tiny, 'group')} of under {_FEW_PEOPLE} people could be identified from these figures."
        )
        yield Note("tiny-groups", f"{text} Merge small groups before you publish.")


def _on_methods(
    tally: Tally, measured: Mapping[str, GroupTable], checks: list[LimitCheck], request: AuditRequest
) -> Iterator[Note]:
    for check in checks:
        if check.holds is None:
            where = f" by {check.table}" if check.table else ""
            yield Note("limit-unchecked", f"'{check.limit.text}' cannot be checked{where}: it has no value.")
    rates_differ = any(len(set(each.counts.known("base_rate").values())) > 1 for each in measured.values())
    if tally.spreads is not None and rates_differ and not _are_perfect(measured):
        text = (
            "The outcome is yes more often in some groups than in others. So scores that are not perfect "
            "cannot both mean the same in each group and have the same mean in each among people with the "
            "same outcome (Kleinberg, Mullainathan and Raghavan)."
        )
        yield Note("trade-off", text)
    *_, cells = measured.values()
    if cells.unknown and (request.policy or request.penalty is not None):
        yield Note("unknown", "A scan or a policy covers only the people who have every attribute.")
    if request.policy:
        yield Note("policy", CAUTION)


def _are_perfect(measured: Mapping[str, GroupTable]) -> bool:
    """Whether everyone with the outcome yes has one score, and everyone else another."""
    groups = (group for table in measured.values() for group in table.groups.values())
    bins = {(each.score, each.outcome) for group in groups for each in group.scoring.calibration or ()}
    return sorted(outcome for _, outcome in bins) == [0, 1]
