"""Shortlists by the name of their method, from any kind of scored list, with their audit."""

import dataclasses
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from consensus.auditing.exposure import DEFAULT_ATTENTION, Scope, audited
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InputError
from consensus.core.names import Names, many, suggestion
from consensus.core.notes import Note
from consensus.core.numbers import Ints
from consensus.core.ties import TieBreak, Tied
from consensus.formats import read_ranking
from consensus.groups.cells import complete_attributes
from consensus.parity.demand import measured
from consensus.parity.limits import ParitySpec, as_texts
from consensus.profile import Input
from consensus.profile.scored import ScoredList
from consensus.results import RankingAudit
from consensus.results.shortlist import Shortlist, ShortlistAudit
from consensus.run.catalog import SHORTLIST_RULES, Entry, look_up
from consensus.run.scored import Reading, pool_of
from consensus.shortlisting.bounds import ListQuotas, Rounding, as_list, bounds_of, parsed_quotas
from consensus.shortlisting.pool import Choice, Pool
from consensus.shortlisting.targets import parsed_targets, written

_FLAGS = {"quotas": "--quota", "targets": "--target"}


def shortlist(
    scores: Any,
    k: int,
    *,
    rule: str | None = None,
    protect: str | Iterable[str] | None = None,
    tie_break: TieBreak = "order",
    attention: float = DEFAULT_ATTENTION,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    **options: Any,
) -> Shortlist:
    """A fair top `k`, best first, with its audit. The default rule is `quotas` given any, or `detconstsort`.

    `scores` is a path, a frame, a dict of columns, a consensus ranking, or an array. Among the options:

    - `score`, `name`: a table's columns. `best`: whether "high" or "low" scores win.
    - `attributes`: beside an array, a dict of arrays.
    - `probabilities`: the columns that hold chances of being in a group; beside an array, a dict of arrays.
    - `candidates`, `sheet`, `encoding`, `delimiter`: as for `read`.
    - The rule's own, such as `quotas` and `targets`.

    >>> shortlist([9, 8, 7, 6], 2, attributes={"gender": ["M", "M", "F", "F"]}).order.tolist()
    [0, 2]
    """
    reading = Reading.taken_from(options)
    quotas, targets = as_list(options.pop("quotas", None) or ()), written(options.pop("targets", None) or ())
    options = {key: value for key, value in options.items() if value is not None}
    options |= {key: value for key, value in [("quotas", quotas), ("targets", targets)] if value}
    method = _method(rule or ("quotas" if quotas else "detconstsort"), options)
    aimed = [name for target in parsed_targets(targets) for name in target.group.terms]
    scored = reading.read(scores, protect := many(protect), [*_named_in(quotas), *aimed])
    with Deadline(time_limit) as deadline:
        pool = pool_of(scored, k, protect or aimed, tie_break, deadline)
        scope = Scope(pool.merit, pool.k, attention).checked(pool.k)
        choice = method.function(pool, **options)
    details, (audited_pool, notes) = dict(choice.details), _for_audit(pool, bool(protect))
    details |= {key: scored.sign * details[key] for key in ("utility", "bound") if key in details}
    outcomes = [tuple(order.tolist()) for order in (choice.order, choice.rival) if order is not None]
    options = (method.function.__kwdefaults__ or {}) | options
    options |= {"quotas": list(map(str, quotas))} if quotas else {}
    options |= reading.columns | {"attention": attention, "time_limit": time_limit}
    return Shortlist(
        **_listed(scores, scored, pool, choice.order),
        rule=method.name,
        options={"k": pool.k, "protect": list(pool.protect), "tie_break": tie_break, **options},
        remarks=(*_carried(scores, scored), *details.pop("remarks", ()), *notes),
        fairness=audited(audited_pool.protected, choice.order, scope) if audited_pool else None,
        ties=Tied(outcomes, choice.settled and choice.rival is None),
        tied_at_cut=_tied_at_cut(pool, choice),
        **details,
    )


def check_shortlist(
    scores: Any,
    ranking: Iterable[object] | Path,
    *,
    k: int | None = None,
    protect: str | Iterable[str] | None = None,
    quotas: ListQuotas = (),
    every_prefix: bool = False,
    rounding: Rounding = "inward",
    parity: ParitySpec | None = None,
    attention: float = DEFAULT_ATTENTION,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    **reading: Any,
) -> ShortlistAudit:
    """The audit of anyone's list of some or all of the candidates, against `scores` as for `shortlist`.

    `ranking` is names, an integer array of positions, or the Path of a file of names. Its top
    `k` are the selected, whom any quotas bind.

    >>> check_shortlist([9, 8, 7], ["0", "2"], attributes={"gender": list("MMF")}).fairness.audit.utility_lost
    1.0
    """
    quotas = as_list(quotas)
    scored = Reading(**reading).read(scores, protect := many(protect), _named_in(quotas))
    if isinstance(ranking, Path):
        ranking = read_ranking(ranking, scored, reading.get("encoding"))
    order = _positions(scored, ranking)
    # Among equal scores, the list that is checked is taken to be in order.
    scored = dataclasses.replace(
        scored, favoured=np.r_[order, np.delete(np.arange(len(scored.scores)), order)]
    )
    with Deadline(time_limit) as deadline:
        pool = pool_of(scored, len(order) if k is None else k, protect, "order", deadline)
        scope = Scope(pool.merit, pool.k if quotas else k, attention).checked(len(order))
        bounds, remarks = bounds_of(pool, parsed_quotas(quotas), every_prefix, rounding)
        audited_pool, notes = _for_audit(pool, bool(protect) or parity is not None)
        fairness = None
        if audited_pool:
            fairness = measured(pool.profile, order, parity, audited_pool.protect, deadline, scope)
    options: dict[str, object] = {
        "k": k,
        "attention": attention,
        "every_prefix": every_prefix,
        "rounding": rounding,
    }
    options |= {"parity": None if parity is None else as_texts(parity), **Reading(**reading).columns}
    return ShortlistAudit(
        **_listed(scores, scored, pool, order),
        options={"protect": list(pool.protect), "quotas": list(map(str, quotas)), **options},
        remarks=(*_carried(scores, scored), *remarks, *notes),
        fairness=fairness,
        quotas=tuple(group for each in bounds for group in each.report(order)),
    )


def _method(rule: str, options: Iterable[str]) -> Entry[Choice]:
    """An option that the rule would ignore is refused, since the list would seem to honour it."""
    method = look_up(rule, SHORTLIST_RULES.values(), "shortlist rule")
    for option in options:
        if option not in method.options:
            users = [entry.name for entry in SHORTLIST_RULES.values() if option in entry.options]
            if not users:
                known = [name for entry in SHORTLIST_RULES.values() for name in entry.options]
                raise InputError(
                    f"there is no option '{option}'", suggestion(option, [*vars(Reading()), *known])
                )
            flag = _FLAGS.get(option, f"--{option.replace('_', '-')}")
            raise InputError(
                f"{method.name} has no use for {flag}", f"It goes with --rule {' or '.join(users)}."
            )
    return method


def _named_in(quotas: ListQuotas) -> list[str]:
    return [name for given in parsed_quotas(quotas) for name in given.quota.terms]


def _for_audit(pool: Pool, as_it_is: bool) -> tuple[Pool | None, tuple[Note, ...]]:
    """Unless told what to protect, the audit covers every attribute that it can."""
    if as_it_is:
        return pool, ()
    protect, notes = complete_attributes(pool.profile)
    if not protect:
        return None, notes
    is_same = protect == list(pool.protect or pool.profile.attributes)
    return pool if is_same else dataclasses.replace(pool, protect=protect), notes


def _listed(scores: object, scored: ScoredList, pool: Pool, order: Ints) -> dict[str, Any]:
    places = pool.merit.ranks[order] + 1
    return {
        "profile": scores.profile if isinstance(scores, RankingAudit) else scored,
        "order": order,
        "scores": scored.scores[order],
        "plain_places": places,
    }


def _carried(scores: object, scored: ScoredList) -> tuple[Note, ...]:
    return scored.notes if isinstance(scores, RankingAudit) else ()


def _tied_at_cut(pool: Pool, choice: Choice) -> Names:
    if choice.rival is None:
        return ()
    leaving, entering = np.setdiff1d(choice.order, choice.rival), np.setdiff1d(choice.rival, choice.order)
    contested = np.intersect1d(pool.merit.scores[leaving], pool.merit.scores[entering])
    return pool.profile.names(pool.merit.order[np.isin(pool.merit.falling, contested)].tolist())


def _positions(profile: Input, ranking: Iterable[object]) -> Ints:
    is_numbered = isinstance(ranking, np.ndarray) and ranking.dtype.kind in "iu"
    order = np.array(ranking if is_numbered else profile.roster.numbers(ranking), np.int64)
    if not order.size:
        raise InputError("the ranking is empty", "Name at least one candidate.")
    last = len(profile.candidates) - 1
    if order.ndim != 1 or order.min() < 0 or order.max() > last or np.bincount(order).max() > 1:
        raise InputError("the ranking is not a list of positions", f"Give them from 0 to {last}, each once.")
    return order
