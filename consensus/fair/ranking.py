"""Consensus rankings in which no group, and no intersection of groups, is favoured by more than Δ.

The measures and the rules are those of MANI-Rank (Cachel, Rundensteiner and Harrison, ICDE 2022).
"""

import dataclasses
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any, NoReturn

import numpy as np

from consensus._numbers import Ints
from consensus.budget import DEFAULT_TIME_LIMIT, Budget
from consensus.errors import InfeasibleError, InputError, OutOfTimeError
from consensus.fair.groups import Family, Protected
from consensus.fair.kemeny import FairBlock
from consensus.fair.limits import Limits, ParitySpec
from consensus.fair.patterns import least_limit, least_window
from consensus.fair.repair import repaired
from consensus.fair.windows import Parity
from consensus.notes import Note, figure, listed
from consensus.profile import Profile, RankedProfile
from consensus.ranking.borda import borda
from consensus.ranking.copeland import copeland
from consensus.ranking.kemeny import kemeny
from consensus.ranking.kemeny.block import margins_of, solve
from consensus.ranking.schulze import schulze
from consensus.results import Fairness, Ranking
from consensus.ties import Outcome, TieBreak, Tied, distinct, how_many, take, tie_break_order

_MOST_WITH_MARGINS = 1000  # candidates; a repair of more builds no matrix, and stays near the plain ranking
_MOST_SEARCHED = 2000
_PLAIN_SHARE = 0.25  # of the time limit, for the Kemeny ranking that the price of fairness is measured from
_FEW, _REPAIRS_OF_FEW = 30, 48  # candidates, and the tied plain rankings of so few that are repaired


def fair_kemeny(
    profile: Profile,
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
    profile = RankedProfile.required(profile, "kemeny")
    if len(profile.candidates) > _MOST_SEARCHED:
        raise InputError(
            f"Fair-Kemeny takes up to {_MOST_SEARCHED:,} candidates", "Use --rule borda, which has no limit."
        )
    with Budget(time_limit, gap) as budget:
        request = _Request(profile, parity, protect, budget)
        plain = kemeny(
            profile, tie_break=tie_break, gap=gap, time_limit=time_limit and time_limit * _PLAIN_SHARE
        )
        favoured, start = np.array(tie_break_order(profile.roster, tie_break)), request.repair(plain.order)
        unavoidable, margins = margins_of(profile)
        limits = Parity.of(request.protected, request.limits, favoured)
        if not limits.windows:
            result = kemeny(
                profile, tie_break=tie_break, all_tied=all_tied, gap=gap, time_limit=budget.seconds_left
            )
            return request.finish(result, result, result.ties, {"time_limit": time_limit})
        block = FairBlock(
            margins[np.ix_(favoured, favoured)], limits, np.argsort(favoured)[start], how_many(all_tied)
        )
        block.incumbent.prove(int((plain.bound or 0) * profile.scale) - unavoidable)
        bound, proven = solve([block], profile, unavoidable, budget, patient=all_tied)
    orders = [tuple(favoured[list(order)].tolist()) for order in block.optima.orders()]
    result = dataclasses.replace(plain, bound=bound, status="optimal" if proven else "bounded")
    ties = take(orders, all_tied, block.optima.settled) if proven else Tied(orders[:1], complete=False)
    return request.finish(plain, result, ties, {"all_tied": all_tied, "time_limit": time_limit})


def made_fair(
    rule: Callable[..., Ranking],
    profile: Profile,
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
    with Budget(time_limit) as budget:
        request, done = _Request(plain.profile, parity, protect, budget), 0

        def outcomes() -> Iterator[Outcome]:
            nonlocal done
            for start in starts:
                if done and budget.spent:
                    return
                done += 1
                yield tuple(request.repair(np.array(start)).tolist())

        found, complete = take(distinct(outcomes()), all_tied)
    ties = Tied(found, complete and plain.ties.complete and done == len(plain.ties.outcomes))
    return request.finish(plain, plain, ties, {"all_tied": all_tied, "time_limit": time_limit})


fair_borda = partial(made_fair, borda)
fair_copeland = partial(made_fair, copeland)
fair_schulze = partial(made_fair, schulze)


def measured(
    profile: Profile,
    order: Ints,
    parity: ParitySpec | None,
    protect: str | Iterable[str] | None,
    budget: Budget,
) -> Fairness:
    """Any ranking's fairness, beside the limits that it should meet, if there are any."""
    if parity is None:
        return Protected.of(profile, protect).measure(order)
    return _Request(RankedProfile.required(profile, "--parity"), parity, protect, budget).measure(order)


class _Request:
    """The limits that were asked for, with `min` worked out."""

    def __init__(
        self, profile: RankedProfile, parity: ParitySpec, protect: str | Iterable[str] | None, budget: Budget
    ) -> None:
        self._profile, self._budget = profile, budget
        self.protected = Protected.of(profile, protect)
        self.limits = Limits.parse(parity, self.protected)
        self._known: Ints | None = None
        self._notes: tuple[Note, ...] = ()
        if self.limits.least:
            least = least_limit(self.protected, self.limits, budget.share(0.5)) or self._refuse()
            self.limits, self._known = self.limits._replace(general=least.limit), least.order
            if least.bound < least.limit:
                limit, bound = _exactly(least.limit), _exactly(least.bound)
                text = f"{limit} is the least limit found; none under {bound} can be met."
                self._notes = (Note("parity-not-least", text),)

    def repair(self, order: Ints) -> Ints:
        margins = (
            margins_of(self._profile)[1][np.ix_(order, order)] if len(order) <= _MOST_WITH_MARGINS else None
        )
        known = None if self._known is None else np.argsort(order)[self._known]
        fair = repaired(Parity.of(self.protected, self.limits, order), margins, self._budget, known)
        self._known = self._refuse() if fair is None else order[fair]
        return self._known

    def measure(self, order: Ints) -> Fairness:
        limits = {name: self.limits.of(family) for name, family in self.protected.attributes.items()}
        given = {name: limit for name, limit in limits.items() if limit is not None}
        return dataclasses.replace(self.protected.measure(order), parity=self.limits.general, limits=given)

    def finish(self, plain: Ranking, result: Ranking, ties: Tied, options: dict[str, object]) -> Ranking:
        ranking, limits = self._profile.names(ties.outcomes[0]), self.limits
        fairness = self.measure(np.array(ties.outcomes[0]))
        assert fairness.holds, "an unfair ranking must never be returned"
        written = [*["min" if limits.least else str(limits.general)] * (limits.general is not None)]
        written += [f"{attribute}={limit}" for attribute, limit in limits.own.items()]
        notes = self._notes
        if plain.status == "bounded":
            notes += (
                Note(
                    "price-estimated", "The price of fairness is from a ranking that is not proven optimal."
                ),
            )
        result = dataclasses.replace(
            result,
            options={
                **plain.options,
                **options,
                "parity": written,
                "protect": list(self.protected.attributes),
            },
            remarks=plain.remarks + notes,
            ranking=ranking,
            tiers=plain.tiers if ranking == plain.ranking else tuple((name,) for name in ranking),
            ties=ties,
        )
        before = self.protected.measure(plain.order)
        price = result.pd_loss - plain.pd_loss
        return result.with_fairness(
            dataclasses.replace(fairness, price=price, before=before, plain_ranking=plain.ranking)
        )

    def _refuse(self) -> NoReturn:
        """It is proven that no ranking meets the limits: say why, and what could be met."""
        limited = [(f, limit) for f in self.protected.families if (limit := self.limits.of(f)) is not None]
        causes = (
            self._cause(family)
            for family, limit in limited
            if len(family.names) > 1 and least_window(family) > limit
        )
        cause = next(
            causes, "each attribute could meet it alone, but not all of them and their cells together"
        )
        protected = self.protected
        try:
            least = least_limit(protected, Limits(None, {}), self._budget)
        except OutOfTimeError:
            least = None
        remedy = "Raise --parity."
        if least:
            kind = "possible" if least.limit == least.bound else "found"
            remedy = f"The least limit {kind} for all is {_exactly(least.limit)}; --parity min uses it."
        raise InfeasibleError(f"no ranking meets the parity limit: {cause}. {remedy}", least and least.limit)

    def _cause(self, family: Family) -> str:
        alone = np.flatnonzero(family.sizes[family.labels] == 1).tolist()
        groups = "cells" if family.attribute is None else f"{family.attribute} groups"
        spread = _exactly(least_window(family))
        if len(alone) > 1:
            people = listed(
                [f"{self._profile.candidates[c]} ({family.names[family.labels[c]]})" for c in alone], 5
            )
            return (
                f"{len(alone)} {groups} hold one person each, {people}; "
                f"they cannot share a place, so the {groups} differ by at least {spread}"
            )
        sizes = listed([str(size) for size in sorted(family.sizes.tolist())])
        return f"{groups} of sizes {sizes} always differ by at least {spread}"


def _exactly(limit: Fraction) -> str:
    short = figure(limit, 4)
    return short if Fraction(short) == limit else f"{limit} (about {short})"
