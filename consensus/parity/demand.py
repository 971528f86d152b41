"""One request for parity: its limits, the repair of a ranking to meet them, and the reason if none can."""

import dataclasses
import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NoReturn

import numpy as np

from consensus.auditing.exposure import Scope, audited
from consensus.core.deadline import Deadline
from consensus.core.errors import InfeasibleError, OutOfTimeError
from consensus.core.notes import Note, figure, listed
from consensus.core.numbers import Ints
from consensus.core.ties import Tied
from consensus.groups.cells import Family, Protected
from consensus.parity.limits import Limits, ParitySpec
from consensus.parity.patterns import least_limit, least_window
from consensus.parity.repair import repaired
from consensus.parity.windows import Parity
from consensus.profile import Input, Preferences
from consensus.ranking.kemeny.block import margins_of
from consensus.results import Fairness, Ranking

_MOST_WITH_MARGINS = 1000  # candidates; a repair of more builds no matrix, and stays near the plain ranking


def measured(
    profile: Input,
    order: Ints,
    parity: ParitySpec | None,
    protect: str | Iterable[str] | None,
    deadline: Deadline,
    scope: Scope,
) -> Fairness:
    """Any ranking's fairness, beside the limits that it should meet, if there are any."""
    if parity is None:
        return audited(Protected.of(profile, protect), order, scope)
    return Request(profile, parity, protect, deadline).measure(order, scope)


class Request:
    """The limits that were asked for, with `min` worked out."""

    def __init__(
        self, profile: Input, parity: ParitySpec, protect: str | Iterable[str] | None, deadline: Deadline
    ) -> None:
        self._profile, self._deadline = profile, deadline
        self.protected = Protected.of(profile, protect)
        self.limits = Limits.parse(parity, self.protected)
        self._known: Ints | None = None
        self._notes: tuple[Note, ...] = ()
        if self.limits.least:
            least = least_limit(self.protected, self.limits, deadline.share(0.5)) or self._refuse()
            self.limits, self._known = self.limits._replace(general=least.limit), least.order
            if least.bound < least.limit:
                limit, bound = _exactly(least.limit), _exactly(least.bound)
                text = f"{limit} is the least limit found; none under {bound} can be met."
                self._notes = (Note("parity-not-least", text),)

    def repair(self, order: Ints) -> Ints:
        ranked = Preferences.required(self._profile, "--parity")
        margins = margins_of(ranked)[1][np.ix_(order, order)] if len(order) <= _MOST_WITH_MARGINS else None
        known = None if self._known is None else np.argsort(order)[self._known]
        fair = repaired(Parity.of(self.protected, self.limits, order), margins, self._deadline, known)
        self._known = self._refuse() if fair is None else order[fair]
        return self._known

    def measure(self, order: Ints, scope: Scope) -> Fairness:
        limits = {name: self.limits.of(family) for name, family in self.protected.attributes.items()}
        given = {name: limit for name, limit in limits.items() if limit is not None}
        fairness = audited(self.protected, order, scope)
        return dataclasses.replace(fairness, parity=self.limits.general, limits=given)

    def finish(self, plain: Ranking, result: Ranking, ties: Tied, options: Mapping[str, object]) -> Ranking:
        ranking, limits = self._profile.names(ties.outcomes[0]), self.limits
        fairness = self.measure(np.array(ties.outcomes[0]), Scope())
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
            least = least_limit(protected, Limits(None, {}), self._deadline)
        except OutOfTimeError:
            least = None
        remedy = "Raise --parity."
        if least:
            kind = "possible" if least.limit == least.bound else "found"
            remedy = f"The least limit {kind} for all is {_exactly(least.limit)}; --parity min uses it."
        if self.limits.own:
            remedy += f" Raise or drop the limit for {listed(list(self.limits.own))} as well."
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
    """With a decimal that is rounded up, so that it can be met if the fraction can."""
    above = Fraction(math.ceil(limit * 10**4), 10**4)
    return figure(above) if above == limit else f"{limit} (just under {figure(above)})"
