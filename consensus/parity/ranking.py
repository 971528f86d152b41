"""Consensus rankings in which no group, and no intersection of groups, is favoured by more than Δ.

The measures and the rules are those of MANI-Rank (Cachel, Rundensteiner and Harrison, ICDE 2022).
"""

import dataclasses
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InputError
from consensus.core.ties import Outcome, TieBreak, Tied, distinct, how_many, take, tie_break_order
from consensus.parity.demand import Request
from consensus.parity.kemeny import FairBlock
from consensus.parity.limits import ParitySpec
from consensus.parity.windows import Parity
from consensus.profile import Input, Preferences
from consensus.ranking.borda import borda
from consensus.ranking.copeland import copeland
from consensus.ranking.kemeny import kemeny
from consensus.ranking.kemeny.block import margin_type, margins_of, solve
from consensus.ranking.kemeny.pace import has_time_for
from consensus.ranking.schulze import schulze
from consensus.results import Ranking

_MOST_SEARCHED = 2000
_PLAIN_SHARE = 0.25  # of the time limit, for the Kemeny ranking that the price of fairness is measured from
_FEW, _REPAIRS_OF_FEW = 30, 48  # candidates, and the tied plain rankings of so few that are repaired


def fair_kemeny(
    profile: Input,
    *,
    parity: ParitySpec,
    protect: str | Iterable[str] | None = None,
    tie_break: TieBreak = "order",
    all_tied: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    gap: float = 0.0,
) -> Ranking:
    """The ranking of least disagreement among those within the `parity` limit.

    >>> votes = RankedProfile.from_orders(["A B C D".split()]).with_attributes({"team": "XXYY"})
    >>> fair = fair_kemeny(votes, parity=0.5)
    >>> fair.ranking, fair.fairness.arp["team"], fair.status
    (('A', 'C', 'B', 'D'), Fraction(1, 2), 'optimal')
    """
    profile = Preferences.required(profile, "kemeny")
    if len(profile.candidates) > _MOST_SEARCHED:
        raise InputError(
            f"Fair-Kemeny takes up to {_MOST_SEARCHED:,} candidates", "Use --rule borda, which has no limit."
        )
    with Deadline(time_limit, gap) as deadline:
        request = Request(profile, parity, protect, deadline)
        favoured = np.array(tie_break_order(profile.roster, tie_break))
        limits = Parity.of(request.protected, request.limits, favoured)
        if not limits.windows:
            result = kemeny(
                profile, tie_break=tie_break, all_tied=all_tied, gap=gap, time_limit=deadline.seconds_left
            )
            return request.finish(result, result, result.ties, {"time_limit": time_limit})
        plain = kemeny(
            profile, tie_break=tie_break, gap=gap, time_limit=time_limit and time_limit * _PLAIN_SHARE
        )
        start, options = request.repair(plain.order), {"all_tied": all_tied, "time_limit": time_limit}
        if not has_time_for(len(start) ** 2, margin_type(profile), deadline):
            result = dataclasses.replace(plain, status="bounded")
            return request.finish(plain, result, Tied([tuple(start.tolist())], complete=False), options)
        unavoidable, margins = margins_of(profile)
        block = FairBlock(
            margins[np.ix_(favoured, favoured)], limits, np.argsort(favoured)[start], how_many(all_tied)
        )
        block.incumbent.prove(int((plain.bound or 0) * profile.scale) - unavoidable)
        bound, proven = solve([block], profile, unavoidable, deadline, patient=all_tied)
    orders = [tuple(favoured[list(order)].tolist()) for order in block.optima.orders()]
    result = dataclasses.replace(plain, bound=bound, status="optimal" if proven else "bounded")
    ties = take(orders, all_tied, block.optima.settled) if proven else Tied(orders[:1], complete=False)
    return request.finish(plain, result, ties, options)


def made_fair(
    rule: Callable[..., Ranking],
    profile: Input,
    *,
    parity: ParitySpec,
    protect: str | Iterable[str] | None = None,
    all_tied: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    **options: Any,
) -> Ranking:
    """Any ranking rule's outcome, repaired to meet `parity`. The order inside each cell is kept.

    >>> votes = RankedProfile.from_orders(["A B C D".split()]).with_attributes({"team": "XXYY"})
    >>> fair_borda(votes, parity=0.5).ranking
    ('A', 'C', 'B', 'D')
    """
    few = len(profile.candidates) <= _FEW
    plain = rule(profile, all_tied=all_tied or few, **options)
    starts = plain.ties.outcomes[: None if all_tied else _REPAIRS_OF_FEW]
    with Deadline(time_limit) as deadline:
        request, done = Request(plain.profile, parity, protect, deadline), 0

        def outcomes() -> Iterator[Outcome]:
            nonlocal done
            for start in starts:
                if done and deadline.passed:
                    return
                done += 1
                yield tuple(request.repair(np.array(start)).tolist())

        found, complete = take(distinct(outcomes()), all_tied)
    ties = Tied(found, complete and plain.ties.complete and done == len(plain.ties.outcomes))
    return request.finish(plain, plain, ties, {"all_tied": all_tied, "time_limit": time_limit})


fair_borda = partial(made_fair, borda)
fair_copeland = partial(made_fair, copeland)
fair_schulze = partial(made_fair, schulze)
