"""From a table of decisions to its audit, whole or by period."""

import math
from dataclasses import replace

from consensus.auditing.decisions import audited
from consensus.auditing.tally import Tally, above_median
from consensus.core.errors import InputError
from consensus.core.options import option
from consensus.core.partition import members_of
from consensus.formats.columns import Columns
from consensus.formats.decisions import Roles, read_decisions
from consensus.formats.source import blamed
from consensus.profile import Provenance
from consensus.profile.decisions import ABOVE_MEDIAN, Decisions, Headcount
from consensus.request.audit import AuditRequest
from consensus.results.decisions import AuditSeries, DecisionAudit
from consensus.results.group_tables import INTERSECTIONS

_ON_DECISIONS_ALONE = ("demographic_parity", "impact_ratio", "differential_fairness", "mutual_information")


def audit_decisions(
    table: Columns | None, roles: Roles, request: AuditRequest
) -> DecisionAudit | AuditSeries:
    _check_enough(roles, request)
    by_median = isinstance(roles.selected, str) and roles.selected.casefold() == ABOVE_MEDIAN
    if by_median:
        _need(roles, option("selected", ABOVE_MEDIAN), "score")
        roles = replace(roles, selected=None)
    rows, periods, provenance = read_decisions(table, roles)
    if INTERSECTIONS in rows.attributes and len(rows.attributes) > 1:
        raise InputError(f"an attribute is called '{INTERSECTIONS}'", "Rename it.")

    def audit_of(rows: Decisions, provenance: Provenance) -> DecisionAudit:
        if by_median and rows.scores is not None:
            rows = rows._replace(selected=above_median(rows.scores, rows.weights))
        return audited(Tally.of(rows), request, provenance)

    with blamed(table.file if table else None):
        if periods is None:
            return audit_of(rows, provenance)
        results = {}
        filled = [members for members in members_of(periods.labels) if len(members)]
        for members in sorted(filled, key=lambda members: members[0]):
            period = periods[members[0]]
            try:
                results[period] = audit_of(rows.only(members), provenance._replace(title=period, notes=()))
            except InputError as error:
                raise InputError(f"in '{period}', {error.problem}", error.remedy) from None
    people = sum(audit.profile.people for audit in results.values())
    return AuditSeries(profile=Headcount(people=people, provenance=provenance), results=results)


def _check_enough(roles: Roles, request: AuditRequest) -> None:
    """Before the table is read, that it is to give all that the request needs."""
    if request.penalty is not None:
        _need(roles, "the scan", "outcome")
        if not 0 <= request.penalty < math.inf:
            raise InputError(f"the penalty is {request.penalty}", "Give a number, 0 or more.")
    if request.policy is not None:
        _need(roles, "a policy", "score", "outcome")
    if request.penalty is None and request.policy is None:
        _need(roles, "the audit", "selected")
    for limit in request.limits:
        _need(roles, f"the limit '{limit.text}'", "selected")
        if limit.measure not in _ON_DECISIONS_ALONE:
            _need(roles, f"the limit '{limit.text}'", "outcome")


def _need(roles: Roles, user: str, *needed: str) -> None:
    nouns = {"selected": "the decisions", "outcome": "the outcomes", "score": "the scores"}
    for role in needed:
        if role not in roles.given:
            raise InputError(f"{user} needs {nouns[role]}", f"Name their column with {option(role)}.")
