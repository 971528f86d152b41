"""`consensus.audit`: from its keywords to a request, and on to the audit of decisions or of a recommender."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypedDict, Unpack, overload

from consensus.auditing.decisions import MEASURES
from consensus.core.errors import InputError
from consensus.core.names import Roster, many
from consensus.core.notes import listed
from consensus.core.options import option
from consensus.formats.columns import Columns
from consensus.formats.decisions import SINGLE_ROLES, Given, Roles
from consensus.formats.options import role_pairs
from consensus.formats.recommendations import HEADINGS
from consensus.formats.table.sheets import Readable
from consensus.request.audit import (
    DEFAULT_PENALTY,
    DEFAULT_SAMPLES,
    MOST_SAMPLES,
    AuditRequest,
    Equalise,
    MeasureLimit,
    Pair,
    PolicyRequest,
    share,
    whole,
)
from consensus.results.decisions import AuditSeries, DecisionAudit
from consensus.results.recommenders import RecommenderAudit
from consensus.run.decisions import audit_decisions
from consensus.run.recommenders import audit_recommender

Table: TypeAlias = Readable | Mapping[str, Any]


class _Reading(TypedDict, total=False):
    protect: str | Iterable[str] | Mapping[str, Any]
    columns: str | Iterable[str] | Mapping[str, str]
    blank: str | Iterable[str]
    sheet: str | None
    encoding: str | None
    delimiter: str | None


class _OfRecommender(_Reading, total=False):
    history: Table | None
    candidates: Table | None


class _OfDecisions(_Reading, total=False):
    selected: Given | None
    outcome: Given | None
    score: Given | None
    weight: Given | None
    yes: str | Iterable[str]
    harmful: bool
    exclude_under: float | str
    limits: str | Iterable[str]
    samples: int
    seed: int
    scan: bool
    penalty: float
    equalise: Equalise | None
    utility: Pair | None
    change: Pair | None
    range: Pair | None
    rounds: int | None


class _Keywords(_OfDecisions, _OfRecommender, total=False):
    by: Given | None
    users: Table | None


@overload
def audit(table: Table | None = None, **options: Unpack[_OfDecisions]) -> DecisionAudit: ...
@overload
def audit(table: Table | None = None, *, by: Given, **options: Unpack[_OfDecisions]) -> AuditSeries: ...
@overload
def audit(table: Table, *, users: Table, **options: Unpack[_OfRecommender]) -> RecommenderAudit: ...
def audit(
    table: Table | None = None, **options: Unpack[_Keywords]
) -> DecisionAudit | AuditSeries | RecommenderAudit:
    """Measure how each group fared in a table of decisions about people, or under a recommender.

    Args:
        table: A path, a frame or a dict of columns, with a row for each person. It may be left out if
            arrays are given for all the columns.
        **options: The columns, each as its heading or as an array, and what to do with them:

            - protect: The headings of the protected attributes, or a dict of arrays.
            - selected: The decision, as yes or no; or "above-median", of the scores.
            - outcome: What then happened, as yes or no, or as a chance.
            - score: What the decision rested on, where higher means more likely to be selected.
            - weight: How many people each row stands for. `columns={"weight": heading}` says the same.
            - by: Repeat the audit for each value of this column, such as a period.
            - yes, blank: The words that mean yes; the values that mean that a group is unknown.
            - harmful: Being selected is a harm, so the impact ratios compare the rates of being spared.
            - exclude_under: Leave groups under this share, such as "2%", out of the impact ratios.
            - limits: Such as "equal_opportunity <= 0.1". The result `holds` if no table breaks one.
            - samples, seed: The draws behind the intervals and p-values. With 0 samples there are none.
            - scan, penalty: Find the subgroups that the scores misjudge most; the cost of naming a value.
            - equalise: Find the best cut-offs under a parity: "none", "selection", "tpr" or "odds".
            - utility: The gain and the loss from selecting someone who succeeds or fails, such as (1, -4).
            - change, range: What success and failure do to a selected person's score, and its bounds.
            - rounds: Apply the best policy so many times in a row.
            - users: For a recommender, whose table has the columns `user` and `item`: the users' attributes.
            - history, candidates: The items that the users chose before, and all the items' attributes.
            - sheet, encoding, delimiter: As for `read`.

    >>> people = {"sex": ["F", "F", "F", "M", "M"], "hired": [1, 0, 0, 1, 0]}
    >>> cs.audit(people, selected="hired", protect="sex").tables["sex"].impact_ratio
    Fraction(2, 3)
    """
    if unknown := [key for key in options if key not in _Keywords.__annotations__]:
        Roster(list(_Keywords.__annotations__), "option").number(unknown[0])
    given: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
    result = _of_recommender(table, given) if "users" in given else _of_decisions(table, given)
    return dataclasses.replace(
        result, recorded={key: each for key, each in given.items() if _is_plain(key, each)}
    )


def _of_decisions(table: Table | None, given: Mapping[str, Any]) -> DecisionAudit | AuditSeries:
    _go_with(given, "users", "history", "candidates")
    _go_with(given, "scan", "penalty")
    _go_with(given, "equalise", "utility", "change", "range", "rounds")
    policy = {key: given.get(key) for key in ("utility", "change", "range", "rounds")}
    request = AuditRequest(
        limits=tuple(MeasureLimit.parse(text, MEASURES) for text in many(given.get("limits"))),
        exclude_under=share(given.get("exclude_under", 0), "exclude_under"),
        harmful=bool(given.get("harmful")),
        samples=whole(given.get("samples", DEFAULT_SAMPLES), "samples", 0, MOST_SAMPLES),
        seed=whole(given.get("seed", 0), "seed", 0, 2**63),
        penalty=given.get("penalty", DEFAULT_PENALTY) if given.get("scan") else None,
        policy=PolicyRequest.of(given["equalise"], **policy) if "equalise" in given else None,
    )
    protect = given.get("protect", ())
    roles = Roles(
        protect=() if isinstance(protect, Mapping) else _texts(protect, "protect"),
        attributes=protect if isinstance(protect, Mapping) else {},
        selected=given.get("selected"),
        outcome=given.get("outcome"),
        score=given.get("score"),
        weight=given.get("weight", _headings(given, ["weight"]).get("weight")),
        by=given.get("by"),
        yes=many(given.get("yes")),
        blank=many(given.get("blank")),
        scores_are_chances=request.penalty is not None,
    )
    return audit_decisions(
        None if table is None else _opened(table, given, given.get("sheet")), roles, request
    )


def _of_recommender(table: Table | None, given: Mapping[str, Any]) -> RecommenderAudit:
    if needless := [option(key) for key in given if key not in {"users", *_OfRecommender.__annotations__}]:
        raise InputError("a recommender's table holds no decisions", f"Leave out {listed(needless)}.")
    if table is None:
        raise InputError("there are no recommendations", "Give a table with the columns 'user' and 'item'.")
    tables = {"recommended": _opened(table, given, given.get("sheet"))}
    tables |= {key: _opened(given[key], given) for key in ("history", "users", "candidates") if key in given}
    protect = _texts(given.get("protect", ()), "protect")
    return audit_recommender(tables, _headings(given, list(HEADINGS)), protect, many(given.get("blank")))


def _opened(table: Table, given: Mapping[str, Any], sheet: str | None = None) -> Columns:
    return Columns.of(table, sheet, given.get("encoding"), given.get("delimiter"))


def _go_with(given: Mapping[str, Any], leader: str, *followers: str) -> None:
    for follower in followers:
        if follower in given and given.get(leader, False) is False:
            raise InputError(f"{option(follower)} goes with {option(leader)}", "Add that, or leave this out.")


def _texts(headings: Any, keyword: str) -> list[str]:
    """An array of people's values must not be taken for headings, and then be quoted in a message."""
    if hasattr(headings, "__array__") or isinstance(headings, Mapping):
        remedy = "Give headings. For decisions, a dict of arrays by attribute will do too."
        raise InputError(f"{option(keyword)} cannot take a {type(headings).__name__}", remedy)
    return list(map(str, many(headings)))


def _headings(given: Mapping[str, Any], roles: Sequence[str]) -> dict[str, str]:
    pairs = role_pairs(given.get("columns", ()))
    return {roles[Roster(roles, "role").number(role)]: heading for role, heading in pairs}


def _is_plain(key: str, value: object) -> bool:
    """Whether an option may be recorded: arrays and frames hold people's rows."""
    if key in (*SINGLE_ROLES, "history", "users", "candidates"):
        return isinstance(value, str)
    if isinstance(value, Mapping):
        return key == "columns"
    return isinstance(value, str | int | float | list | tuple)
