"""Consensus rankings in which no group, and no intersection of groups, is favoured by more than Δ.

The measures and the rules are those of MANI-Rank (Cachel, Rundensteiner and Harrison, ICDE 2022).
"""

import dataclasses
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import InputError
from consensus.core.options import option
from consensus.core.ties import Outcome, Tied, how_many, take, tie_break_order
from consensus.parity.demand import Demand
from consensus.parity.kemeny import FairBlock
from consensus.parity.windows import Parity
from consensus.profile import Input, Preferences
from consensus.ranking.kemeny import kemeny, proof_of
from consensus.ranking.kemeny.block import margin_type, margins_of, solve
from consensus.ranking.kemeny.pace import has_time_for
from consensus.request import Request, RuleSettings, TiePolicy
from consensus.results import Ranking

_MOST_SEARCHED = 2000
_PLAIN_SHARE = 0.25  # of the time limit, for the Kemeny ranking that the price of fairness is measured from
_FEW, _REPAIRS_OF_FEW = 30, 48  # candidates, and the tied plain rankings of so few that are repaired


def least_disagreement(profile: Input, request: Request[RuleSettings]) -> Ranking:
    """Fair-Kemeny: the ranking of least disagreement among those within the request's parity limit."""
    profile = Preferences.required(profile, "kemeny")
    if len(profile.candidates) > _MOST_SEARCHED:
        raise InputError(
            f"Fair-Kemeny takes up to {_MOST_SEARCHED:,} candidates",
            f"Use {option('rule', 'borda')}, which has no limit.",
        )
    policy, seconds = request.ties, request.limits.time_limit
    with request.limits.deadline() as deadline:
        demand = Demand(profile, request.constraints, deadline)
        favoured = np.array(tie_break_order(profile.roster, policy.tie_break))
        parity = Parity.of(demand.protected, demand.limits, favoured)
        if not parity.windows:
            plain = kemeny(profile, request.within(deadline.seconds_left))
            return demand.finish(request, plain, plain.ties, plain.proof)
        once = dataclasses.replace(request, ties=TiePolicy(policy.tie_break))
        plain = kemeny(profile, once.within(seconds and seconds * _PLAIN_SHARE))
        start, bound = demand.repair(plain.order), plain.bound or 0
        if not has_time_for(len(start) ** 2, margin_type(profile), deadline):
            ties = Tied([tuple(start.tolist())], complete=False)
            return demand.finish(
                request, plain, ties, proof_of(profile, ties.outcomes[0], bound, proven=False)
            )
        unavoidable, margins = margins_of(profile)
        wanted = how_many(policy.all_tied or policy.top is not None)
        block = FairBlock(margins[np.ix_(favoured, favoured)], parity, np.argsort(favoured)[start], wanted)
        block.incumbent.prove(int(bound * profile.scale) - unavoidable)
        bound, proven = solve([block], profile, unavoidable, deadline, patient=policy.all_tied)
    orders = [tuple(favoured[list(order)].tolist()) for order in block.optima.orders()]
    if proven:
        ties = take(
            _unlike(orders, policy.top), policy.all_tied, block.optima.settled and len(orders) < wanted
        )
    else:
        ties = Tied(orders[:1], complete=False)
    return demand.finish(request, plain, ties, proof_of(profile, orders[0], bound, proven))


def repaired_ranking(
    rank: Callable[[Request[RuleSettings]], Ranking], request: Request[RuleSettings], size: int
) -> Ranking:
    """The outcome of `rank` on so many candidates, repaired to meet the request's parity limit.

    The order inside each cell is kept.
    """
    policy = request.ties
    plain = rank(
        dataclasses.replace(request, ties=TiePolicy(policy.tie_break, policy.all_tied or size <= _FEW))
    )
    starts = plain.ties.outcomes[: None if policy.all_tied else _REPAIRS_OF_FEW]
    done = 0
    with Deadline(request.limits.time_limit) as deadline:
        demand = Demand(plain.profile, request.constraints, deadline)

        def repairs() -> Iterator[Outcome]:
            nonlocal done
            for start in starts:
                if done and deadline.passed:
                    return
                done += 1
                yield tuple(demand.repair(np.array(start)).tolist())

        found, complete = take(_unlike(repairs(), policy.top), policy.all_tied)
    ties = Tied(found, complete and plain.ties.complete and done == len(plain.ties.outcomes))
    return demand.finish(request, plain, ties, None)


def _unlike(orders: Iterable[Outcome], top: int | None) -> Iterator[Outcome]:
    """The orders that differ from all before them or, given `top`, in who holds those places."""
    seen: set[object] = set()
    for order in orders:
        key = order if top is None else frozenset(order[:top])
        if key not in seen:
            seen.add(key)
            yield order
