"""From a scored list and a request to a shortlist, with its audit."""

import dataclasses

import numpy as np

from consensus.auditing.exposure import DEFAULT_ATTENTION, Scope, audited
from consensus.auditing.merit import Merit
from consensus.core.deadline import Deadline
from consensus.core.errors import InputError
from consensus.core.names import Names, Roster
from consensus.core.notes import Note, counted
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.core.ties import TieBreak, Tied, tie_break_order
from consensus.groups.cells import unknown_notes
from consensus.groups.personal import group_attributes, left_out_notes
from consensus.profile.scored import ScoredList
from consensus.request import Constraints, Quota, Request
from consensus.request.shortlist import Counterfactual, ShortlistSettings
from consensus.results.shortlist import Adjustment, Shortlist
from consensus.shortlisting.pool import Choice, Pool


def run_shortlist(
    scored: ScoredList,
    request: Request[ShortlistSettings],
    attention: float = DEFAULT_ATTENTION,
    counterfactual: Counterfactual | None = None,
) -> Shortlist:
    given, adjustment = scored, None
    if counterfactual is not None:
        from consensus.shortlisting.counterfactual import as_if

        scored, gains = as_if(given, counterfactual)
        adjustment = Adjustment(counterfactual, gains)
    with request.limits.deadline() as deadline:
        pool = pool_for(scored, request, deadline)
        scope = Scope(pool.merit, pool.k, attention).checked(pool.k)
        choice: Choice = request.rule.function(pool, request.settings)
    audited_pool, notes = for_audit(pool, bool(request.constraints.protect))
    proof = choice.proof
    if proof is not None and scored.sign < 0 and choice.objective != "distance":
        proof = proof._replace(score=-proof.score, bound=-proof.bound, lower_is_better=True)
    outcomes = [tuple(order.tolist()) for order in (choice.order, choice.rival) if order is not None]
    plain = pool.merit if scored is given else Merit.of(given.sign * given.scores, pool.favoured)
    scores = scored.scores if choice.scores is None else choice.scores
    return Shortlist(
        profile=scored,
        request=request,
        recorded={"attention": attention},
        remarks=(*choice.notes, *notes),
        order=choice.order,
        all_scores=scores,
        given_scores=given.scores,
        plain_order=plain.order,
        plain_places=plain.ranks[choice.order] + 1,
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
        weights=choice.weights,
        counterfactual=adjustment,
    )


def listed_by(
    scored: ScoredList, request: Request[ShortlistSettings], deadline: Deadline
) -> tuple[Ints, bool]:
    """The list alone, for those who need it many times; and whether any search ran to its end."""
    choice: Choice = request.rule.function(pool_for(scored, request, deadline), request.settings)
    return choice.order, choice.finished is not False and (choice.proof is None or choice.proof.optimal)


def pool_for(scored: ScoredList, request: Request[ShortlistSettings], deadline: Deadline) -> Pool:
    """Unless told what to protect, a rule with targets protects the attributes that they name."""
    constraints = request.constraints
    if not constraints.protect:
        aimed = tuple(name for target in request.settings.named_targets for name in target.group.terms)
        constraints = dataclasses.replace(constraints, protect=aimed)
    return pool_of(scored, constraints, request.ties.tie_break, deadline)


def pool_of(scored: ScoredList, constraints: Constraints, tie_break: TieBreak, deadline: Deadline) -> Pool:
    size, k, protect = len(scored.scores), constraints.seats, list(constraints.protect)
    if not isinstance(k, int | np.integer) or not 1 <= k <= size:
        raise InputError(
            f"cannot shortlist {k} of {counted(size, 'candidate')}", f"Give {option('k')} from 1 to {size}."
        )
    favoured = scored.favoured
    if not (isinstance(tie_break, str) and tie_break == "order"):
        favoured = np.array(tie_break_order(scored.roster, tie_break, list(scored.nominees.bystanders)))
    if scored.attributes:
        roster = Roster(list(scored.attributes), "attribute")
        protect = list(dict.fromkeys(roster.names[n] for value in protect for n in roster.numbers(value)))
    return Pool(
        scored,
        Merit.of(scored.sign * scored.scores, favoured),
        int(k),
        protect,
        [quota for quota in constraints.quotas if isinstance(quota, Quota)],
        scored.probabilities,
        deadline,
        favoured,
    )


def for_audit(pool: Pool, as_it_is: bool) -> tuple[Pool | None, tuple[Note, ...]]:
    """Unless told what to protect, the audit covers every attribute that it can."""
    if as_it_is:
        return pool, unknown_notes(pool.profile, pool.protected.attributes)
    protect = group_attributes(pool.profile)
    protect += [name for name in pool.protect if name not in protect]
    notes = left_out_notes(pool.profile, protect) + unknown_notes(pool.profile, protect)
    if not protect:
        return None, notes
    is_same = not pool.protect or protect == list(pool.protect)
    return pool if is_same else dataclasses.replace(pool, protect=protect), notes


def _tied_at_cut(pool: Pool, choice: Choice) -> Names:
    if choice.rival is None or choice.scores is not None:
        return ()
    leaving = np.setdiff1d(choice.order, choice.rival)
    entering = np.setdiff1d(choice.rival, choice.order)
    contested = np.intersect1d(pool.merit.scores[leaving], pool.merit.scores[entering])
    return pool.profile.names(pool.merit.order[np.isin(pool.merit.falling, contested)].tolist())
