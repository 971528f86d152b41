"""Shortlists from any kind of scored list, with their audit."""

import dataclasses
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias, Unpack

import numpy as np

from consensus.auditing.exposure import DEFAULT_ATTENTION, Scope
from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InputError
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.core.ties import TieBreak
from consensus.formats import read_ranking
from consensus.groups.personal import group_attributes
from consensus.parity.demand import measured
from consensus.profile import Election, Input
from consensus.profile.scored import ScoredList
from consensus.request import Constraints, Limits, Quota, Request
from consensus.request.parity import ParitySpec
from consensus.request.shortlist import Counterfactual, Rounding, ShortlistKeywords, ShortlistSettings
from consensus.results import RankingAudit
from consensus.results.shortlist import Shortlist, ShortlistAudit
from consensus.run.asking import RuleSpec, entry_of
from consensus.run.catalog import SHORTLIST_RULES
from consensus.run.from_ranking import from_ranking, scored_by
from consensus.run.listing import for_audit, pool_of, run_shortlist
from consensus.run.rankings import rank
from consensus.run.scored import Reading, ReadingKeywords, with_measures
from consensus.run.shortlist_requests import named_in, request_for
from consensus.run.splitting import takes_by
from consensus.shortlisting.bounds import bounds_of

Source: TypeAlias = ScoredList | Election | RankingAudit

_MOST_WITH_TIES_LISTED = 500  # candidates; of more, a thousand tied rankings would outweigh the input


class _Keywords(ReadingKeywords, ShortlistKeywords, total=False):
    pass


@takes_by("lists:shortlist_by")
def shortlist(
    scores: Any,
    k: int,
    *,
    rule: str | None = None,
    protect: str | Iterable[str] | None = None,
    quotas: str | Quota | Iterable[str | Quota] | None = (),
    rank_by: RuleSpec | None = None,
    counterfactual: str | None = None,
    mediators: str | Iterable[str] = (),
    resolving: str | Iterable[str] = (),
    tie_break: TieBreak = "order",
    attention: float = DEFAULT_ATTENTION,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    **options: Unpack[_Keywords],
) -> Shortlist:
    """Choose a fair top k, best first, and audit it.

    Args:
        scores: A path, a frame, a dict of columns, an array, ballots, or a consensus ranking. A table
            has a row for each candidate, or else judges' scores or battles.
        k: How many to shortlist.
        rule: A name from `consensus rules`. The default is "quotas" given any, or else "detconstsort".
            It is "plain" for counterfactual scores, and for judges' scores or criteria with no attributes.
        protect: The attributes to be fair to; by default, all.
        quotas: Bounds on groups' places, such as "gender=F >= 40%" or "region=North >= 1 in top 5".
        rank_by: The rule that ranks ballots or judges' scores; by default, as for `rank`.
        counterfactual: Score everyone as if they were in this group, such as "sex=M & race=White".
        mediators: Columns that its attributes may have influenced.
        resolving: Such columns whose effect is accepted as legitimate.
        tie_break: "order" (as listed), "random:SEED", or names, the most favoured first.
        attention: The first place's share of all attention, in the audit.
        time_limit: The seconds after which a search gives its best so far; None for no limit.
        by: A table's column. Each of its values then gets a list, and the result is an `Outcomes`.
            An `executor` may go with it and, for "amortised", the `totals` of earlier rounds.
        **options: How to read the scores, and the rule's own settings:

            - score, name: A table's columns of scores and of names.
            - criteria: Several columns and their weights, such as "merit=2,impact=1", in place of a score.
            - best: Whether "high" or "low" scores win.
            - attributes: Beside an array, a dict of arrays.
            - probabilities: The columns that hold chances of being in a group; beside an array, a dict.
            - candidates, sheet, encoding, delimiter: As for `read`.
            - targets: Each group's share, such as {"gender=F": 0.4}, or "equal".
            - every_prefix, rounding: Whether a quota's share binds each top p too, and how it rounds there.
            - alpha: The significance of the test of "fair-star".
            - igf: What "leximin" balances: "ratio" or "aggregated".
            - calibration: The weight that "calibrated" gives to the targets.
            - quality: The share of the best DCG that "amortised" keeps.
            - exposure, seed: What each group is due under "exposure", and the seed of any draw.

    >>> cs.shortlist([9, 8, 7, 6], 2, attributes={"gender": ["M", "M", "F", "F"]}).order.tolist()
    [0, 2]
    """
    reading, settings = Reading.taken_from(options)
    request = request_for(k, rule, protect, quotas, tie_break, time_limit, settings)
    as_if = Counterfactual.of(counterfactual, mediators, resolving)
    named, measures = named_in(request), list[str]()
    if as_if is not None:
        named += as_if.reference.terms
        measures += as_if.columns
    source = _source(scores, reading, rank_by, request.constraints.protect, named, measures)
    asks_for_fairness = (
        rule or request.constraints.quotas or request.constraints.protect or any(settings.values())
    )
    if not asks_for_fairness and (as_if or _has_nothing_to_protect(source)):
        request = request_for(k, "plain", None, (), tie_break, time_limit, {})
    if isinstance(source, ScoredList):
        result = run_shortlist(with_measures(source, measures), request, attention, as_if)
    else:
        result = from_ranking(_ranked(source, rank_by, request), request, attention, as_if)
    recorded = {**result.recorded, **reading.columns}
    if rank_by is not None:
        recorded["rank_by"] = entry_of(rank_by).spelling
    return dataclasses.replace(result, recorded=recorded)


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
    request = Request(SHORTLIST_RULES["quotas"], settings, constraints, limits=Limits(time_limit))
    scored = _source(scores, how, None, constraints.protect, named_in(request))
    if not isinstance(scored, ScoredList):
        basis = _ranked(scored, None, request)
        scored = scored_by(basis, basis.order)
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
        audited_pool, notes = for_audit(pool, bool(protect) or parity is not None)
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
        all_scores=scored.scores,
        plain_order=pool.merit.order,
        plain_places=pool.merit.ranks[order] + 1,
        fairness=fairness,
        quotas=tuple(group for each in bounds for group in each.report(order)),
    )


def _source(
    scores: Any,
    reading: Reading,
    rank_by: RuleSpec | None,
    protect: Sequence[str],
    named: Sequence[str],
    measures: Sequence[str] = (),
) -> Source:
    if not isinstance(scores, Source):
        return reading.read(scores, protect, named, measures) if rank_by is None else reading.ballots(scores)
    reading.refuse_if_given()
    if rank_by is not None and not isinstance(scores, Election):
        raise InputError("this is ranked already", f"Leave out {option('rank_by')}.")
    return scores


def _ranked(
    source: Election | RankingAudit, rule: RuleSpec | None, request: Request[ShortlistSettings]
) -> RankingAudit:
    """With the tied rankings, which may give other lists."""
    if isinstance(source, RankingAudit):
        return source
    all_tied = len(source.candidates) <= _MOST_WITH_TIES_LISTED
    tie_break, seconds = request.ties.tie_break, request.limits.time_limit
    return rank(source, rule, tie_break=tie_break, all_tied=all_tied, time_limit=seconds)


def _has_nothing_to_protect(source: Source) -> bool:
    """A bare column of scores is brought here to be made fair, so there a lack of attributes is an error."""
    profile = source.profile if isinstance(source, RankingAudit) else source
    is_bare = isinstance(profile, ScoredList) and profile.criteria is None
    return not (group_attributes(profile) or is_bare)


def _positions(profile: Input, ranking: Iterable[object]) -> Ints:
    is_numbered = isinstance(ranking, np.ndarray) and ranking.dtype.kind in "iu"
    order = np.array(ranking if is_numbered else profile.roster.numbers(ranking), np.int64)
    if not order.size:
        raise InputError("the ranking is empty", "Name at least one candidate.")
    last = len(profile.candidates) - 1
    if order.ndim != 1 or order.min() < 0 or order.max() > last or np.bincount(order).max() > 1:
        raise InputError("the ranking is not a list of positions", f"Give them from 0 to {last}, each once.")
    return order
