"""Shortlists from any kind of scored list, with their audit."""

import dataclasses
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from consensus.auditing.exposure import DEFAULT_ATTENTION, Scope, audited
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InputError
from consensus.core.names import Names, suggestion
from consensus.core.notes import Note
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.core.ties import TieBreak, Tied
from consensus.formats import read_ranking
from consensus.groups.cells import stated_attributes, unknown_notes
from consensus.parity.demand import measured
from consensus.profile import Input
from consensus.profile.scored import ScoredList
from consensus.request import Constraints, Entry, Limits, Quota, Request, TiePolicy
from consensus.request.parity import ParitySpec
from consensus.request.shortlist import Rounding, ShortlistKeywords, ShortlistSettings
from consensus.results import Ranking, RankingAudit
from consensus.results.shortlist import Shortlist, ShortlistAudit
from consensus.run.catalog import SHORTLIST_RULES, look_up
from consensus.run.scored import Reading, ReadingKeywords, pool_of, scored_by
from consensus.shortlisting.bounds import bounds_of
from consensus.shortlisting.pool import Choice, Pool

_MOST_RANKINGS = 50  # of those that tie under a shortlist, to try for another list


class _Keywords(ReadingKeywords, ShortlistKeywords, total=False):
    pass


def shortlist(
    scores: Any,
    k: int,
    *,
    rule: str | None = None,
    protect: str | Iterable[str] | None = None,
    quotas: str | Quota | Iterable[str | Quota] | None = (),
    tie_break: TieBreak = "order",
    attention: float = DEFAULT_ATTENTION,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    **options: Unpack[_Keywords],
) -> Shortlist:
    """Choose a fair top k, best first, and audit it.

    Args:
        scores: A path, a frame, a dict of columns, an array, or a consensus ranking.
        k: How many to shortlist.
        rule: A name from `consensus rules`. The default is "quotas" given any, or else "detconstsort".
        protect: The attributes to be fair to; by default, all.
        quotas: Bounds on groups' places, such as "gender=F >= 40%" or "region=North >= 1 in top 5".
        tie_break: "order" (as listed), "random:SEED", or names, the most favoured first.
        attention: The first place's share of all attention, in the audit.
        time_limit: The seconds after which a search gives its best so far; None for no limit.
        **options: How to read the scores, and the rule's own settings:

            - score, name: A table's columns of scores and of names.
            - best: Whether "high" or "low" scores win.
            - attributes: Beside an array, a dict of arrays.
            - probabilities: The columns that hold chances of being in a group; beside an array, a dict.
            - candidates, sheet, encoding, delimiter: As for `read`.
            - targets: Each group's share, such as {"gender=F": 0.4}, or "equal".
            - every_prefix, rounding: Whether a quota's share binds each top p too, and how it rounds there.
            - alpha: The significance of the test of "fair-star".
            - igf: What "leximin" balances: "ratio" or "aggregated".
            - calibration: The weight that "calibrated" gives to the targets.
            - exposure, seed: What each group is due under "exposure", and the seed of its draw.

    >>> cs.shortlist([9, 8, 7, 6], 2, attributes={"gender": ["M", "M", "F", "F"]}).order.tolist()
    [0, 2]
    """
    reading, others = Reading.taken_from(options)
    constraints = Constraints.of(k, quotas=quotas or (), protect=protect)
    entry = _rule(rule, constraints, others)
    settings = ShortlistSettings.of(entry, {key: value for key, value in others.items() if value != ()})
    request = Request(entry, settings, constraints, TiePolicy(tie_break), Limits(time_limit))
    if isinstance(scores, RankingAudit):
        reading.refuse_for_a_ranking()
        return _from_ranking(scores, request, attention)
    aimed = [name for target in settings.named_targets for name in target.group.terms]
    scored = reading.read(scores, constraints.protect, [*_named_in(constraints), *aimed])
    result = run_shortlist(scored, request, attention)
    return dataclasses.replace(result, recorded={**result.recorded, **reading.columns})


def run_shortlist(
    scored: ScoredList, request: Request[ShortlistSettings], attention: float = DEFAULT_ATTENTION
) -> Shortlist:
    with request.limits.deadline() as deadline:
        pool = _pool(scored, request, deadline)
        scope = Scope(pool.merit, pool.k, attention).checked(pool.k)
        choice: Choice = request.rule.function(pool, request.settings)
    audited_pool, notes = _for_audit(pool, bool(request.constraints.protect))
    proof = choice.proof
    if proof is not None and scored.sign < 0:
        proof = proof._replace(score=-proof.score, bound=-proof.bound, lower_is_better=True)
    outcomes = [tuple(order.tolist()) for order in (choice.order, choice.rival) if order is not None]
    return Shortlist(
        profile=scored,
        request=request,
        recorded={"attention": attention},
        remarks=(*choice.notes, *notes),
        order=choice.order,
        scores=scored.scores[choice.order],
        plain_places=pool.merit.ranks[choice.order] + 1,
        fairness=audited(audited_pool.protected, choice.order, scope) if audited_pool else None,
        quotas=choice.quotas,
        ties=Tied(outcomes, choice.settled and choice.rival is None),
        tied_at_cut=_tied_at_cut(pool, choice),
        proof=proof,
        finished=choice.finished,
        objective=choice.objective,
        shares=choice.shares,
        fair_star=choice.fair_star,
        lottery=choice.lottery,
    )


def check_shortlist(
    scores: Any,
    ranking: Iterable[object] | Path,
    *,
    k: int | None = None,
    protect: str | Iterable[str] | None = None,
    quotas: str | Quota | Iterable[str | Quota] = (),
    every_prefix: bool = False,
    rounding: Rounding = "inward",
    parity: ParitySpec | None = None,
    attention: float = DEFAULT_ATTENTION,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    **reading: Unpack[ReadingKeywords],
) -> ShortlistAudit:
    """Audit anyone's list of some or all of the candidates.

    Args:
        scores: As for `shortlist`.
        ranking: Names, an integer array of positions, or the Path of a file of names.
        k: How many first places are the selected, whom any quotas bind.
        protect: The attributes that count; by default, all.
        quotas: Bounds that the list should meet.
        every_prefix: Whether a quota's share also binds each top p.
        rounding: How shares are rounded in those prefixes: "inward" or "outward".
        parity: A limit that the list should meet, as for `rank`.
        attention: The first place's share of all attention.
        time_limit: The seconds that finding the least limit may take, for `parity="min"`.
        **reading: How to read the scores, as for `shortlist`.

    >>> audit = cs.check_shortlist([9, 8, 7], ["0", "2"], attributes={"gender": list("MMF")})
    >>> audit.fairness.audit.utility_lost
    1.0
    """
    how, unknown = Reading.taken_from(reading)
    if unknown:
        raise InputError(f"there is no option '{next(iter(unknown))}'", "See help(check_shortlist).")
    constraints = Constraints.of(k, quotas=quotas, parity=parity, protect=protect)
    settings = ShortlistSettings.of(
        SHORTLIST_RULES["quotas"], {"every_prefix": every_prefix, "rounding": rounding}
    )
    if isinstance(scores, RankingAudit):
        how.refuse_for_a_ranking()
        scored = scored_by(scores, scores.order)
    else:
        scored = how.read(scores, constraints.protect, _named_in(constraints))
    if isinstance(ranking, Path):
        ranking = read_ranking(ranking, scored, how.encoding)
    order = _positions(scored, ranking)
    # Among equal scores, the list that is checked is taken to be in order.
    scored = dataclasses.replace(
        scored, favoured=np.r_[order, np.delete(np.arange(len(scored.scores)), order)]
    )
    with Deadline(time_limit) as deadline:
        selected = dataclasses.replace(constraints, seats=len(order) if k is None else k)
        pool = pool_of(scored, selected, "order", deadline)
        scope = Scope(pool.merit, pool.k if pool.quotas else k, attention).checked(len(order))
        bounds, remarks = bounds_of(pool, settings)
        audited_pool, notes = _for_audit(pool, bool(protect) or parity is not None)
        fairness = None
        if audited_pool:
            protected = dataclasses.replace(constraints, protect=tuple(audited_pool.protect))
            fairness = measured(scored, order, protected, deadline, scope)
    recorded = dataclasses.replace(constraints, seats=None).to_dict() | settings.to_dict(
        SHORTLIST_RULES["quotas"]
    )
    return ShortlistAudit(
        profile=scored,
        recorded={**recorded, "k": k, "attention": attention, **how.columns},
        remarks=(*remarks, *notes),
        order=order,
        scores=scored.scores[order],
        plain_places=pool.merit.ranks[order] + 1,
        fairness=fairness,
        quotas=tuple(group for each in bounds for group in each.report(order)),
    )


def _rule(name: str | None, constraints: Constraints, settings: Mapping[str, object]) -> Entry:
    """An option that the rule would ignore is refused, with the rules that take it."""
    rules = SHORTLIST_RULES.values()
    rule = look_up(name or ("quotas" if constraints.quotas else "detconstsort"), rules, "shortlist rule")
    known = [
        *ShortlistSettings.meanings(),
        *ReadingKeywords.__annotations__,
        "quotas",
        "protect",
        "tie_break",
    ]
    for key in settings:
        if key not in known:
            raise InputError(f"there is no option '{key}'", suggestion(key, known))
    users = {key: [each for each in rules if key in each.settings] for key in settings if settings[key]}
    if constraints.quotas:
        users["quotas"] = [each for each in rules if each.takes_quotas]
    for key, taking in users.items():
        if taking and rule not in taking:
            remedy = f"It goes with {' or '.join(option('rule', each.name) for each in taking)}."
            raise InputError(f"{rule.name} has no use for {option(key)}", remedy)
    return rule


def _pool(scored: ScoredList, request: Request[ShortlistSettings], deadline: Deadline) -> Pool:
    """Unless told what to protect, a rule with targets protects the attributes that they name."""
    constraints = request.constraints
    if not constraints.protect:
        aimed = tuple(name for target in request.settings.named_targets for name in target.group.terms)
        constraints = dataclasses.replace(constraints, protect=aimed)
    return pool_of(scored, constraints, request.ties.tie_break, deadline)


def _from_ranking(ranking: RankingAudit, request: Request[ShortlistSettings], attention: float) -> Shortlist:
    """A shortlist is no more certain than the ranking under it, so that ranking's ties and status carry."""
    result = run_shortlist(scored_by(ranking, ranking.order), request, attention)
    result = dataclasses.replace(
        result, profile=ranking.profile, remarks=result.notes[len(ranking.profile.notes) :]
    )
    if not isinstance(ranking, Ranking):
        return result
    result = dataclasses.replace(result, ranking_is_bounded=ranking.status == "bounded")
    if ranking.by_level or result.tied:  # the ranking's ties were equal scores, which the rule has tried
        return result
    others = ranking.ties.outcomes[1:]
    complete = result.ties.complete and ranking.ties.complete and len(others) <= _MOST_RANKINGS
    with request.limits.deadline() as deadline:
        for order in others[:_MOST_RANKINGS]:
            if deadline.passed:
                complete = False
                break
            pool = _pool(scored_by(ranking, np.array(order)), request, deadline)
            rival = tuple(request.rule.function(pool, request.settings).order.tolist())
            if rival != result.ties.outcomes[0]:
                return dataclasses.replace(result, ties=Tied([*result.ties.outcomes, rival], complete=False))
    return dataclasses.replace(result, ties=result.ties._replace(complete=complete))


def _named_in(constraints: Constraints) -> list[str]:
    return [name for quota in constraints.quotas if isinstance(quota, Quota) for name in quota.terms]


def _for_audit(pool: Pool, as_it_is: bool) -> tuple[Pool | None, tuple[Note, ...]]:
    """Unless told what to protect, the audit covers every attribute that it can."""
    if as_it_is:
        return pool, unknown_notes(pool.profile, pool.protected.attributes)
    protect = stated_attributes(pool.profile)
    notes = unknown_notes(pool.profile, protect)
    if not protect:
        return None, notes
    is_same = protect == list(pool.protect or pool.profile.attributes)
    return pool if is_same else dataclasses.replace(pool, protect=protect), notes


def _tied_at_cut(pool: Pool, choice: Choice) -> Names:
    if choice.rival is None:
        return ()
    leaving = np.setdiff1d(choice.order, choice.rival)
    entering = np.setdiff1d(choice.rival, choice.order)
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
