"""One demand for parity: its limits, the repair of a ranking to meet them, and the reason if none can."""

import dataclasses
import math
from fractions import Fraction
from typing import NoReturn

import numpy as np

from consensus.auditing.exposure import Scope, audited
from consensus.core.deadline import Deadline
from consensus.core.errors import InfeasibleError, OutOfTimeError
from consensus.core.names import Roster
from consensus.core.notes import Note, figure, listed
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.core.ties import Tied
from consensus.groups.cells import Family, Protected, unknown_notes
from consensus.groups.personal import group_attributes, left_out_notes
from consensus.parity.patterns import least_limit, least_window
from consensus.parity.repair import repaired
from consensus.parity.windows import Parity
from consensus.profile import Input, Preferences
from consensus.ranking.kemeny.block import margins_of
from consensus.request import Constraints, Request, RuleSettings
from consensus.request.parity import ParityLimits
from consensus.results import Fairness, Proof, Ranking

_MOST_WITH_MARGINS = 1000  # candidates; a repair of more builds no matrix, and stays near the plain ranking


def measured(
    profile: Input, order: Ints, constraints: Constraints, deadline: Deadline, scope: Scope
) -> Fairness:
    """Any ranking's fairness, beside the limits that it should meet, if there are any."""
    if constraints.parity is None:
        return audited(Protected.of(profile, constraints.protect or None), order, scope)
    return Demand(profile, constraints, deadline).measure(order, scope)


class Demand:
    """The parity limits that were asked for, with `min` worked out."""

    def __init__(self, profile: Input, constraints: Constraints, deadline: Deadline) -> None:
        assert constraints.parity is not None
        self._profile, self._deadline = profile, deadline
        self.protected = Protected.of(profile, constraints.protect or _unasked(profile, constraints.parity))
        self.limits = constraints.parity.among(self.protected.attributes)
        self._known: Ints | None = None
        self._notes = () if constraints.protect else left_out_notes(profile, list(self.protected.attributes))
        if self.limits.least:
            least = least_limit(self.protected, self.limits, deadline.share(0.5)) or self._refuse()
            self.limits = self.limits._replace(general=least.limit)
            self._known = least.order
            if least.bound < least.limit:
                limit, bound = _exactly(least.limit), _exactly(least.bound)
                text = f"{limit} is the least limit found; none under {bound} can be met."
                self._notes += (Note("parity-not-least", text),)

    def repair(self, order: Ints) -> Ints:
        ranked = Preferences.required(self._profile, option("parity"))
        margins = margins_of(ranked)[1][np.ix_(order, order)] if len(order) <= _MOST_WITH_MARGINS else None
        known = None if self._known is None else np.argsort(order)[self._known]
        fair = repaired(Parity.of(self.protected, self.limits, order), margins, self._deadline, known)
        self._known = self._refuse() if fair is None else order[fair]
        return self._known

    def measure(self, order: Ints, scope: Scope) -> Fairness:
        limits = {name: self.limits.of(name) for name in self.protected.attributes}
        given = {name: limit for name, limit in limits.items() if limit is not None}
        fairness = audited(self.protected, order, scope)
        return dataclasses.replace(fairness, parity=self.limits.general, limits=given)

    def finish(
        self, request: Request[RuleSettings], plain: Ranking, ties: Tied, proof: Proof | None
    ) -> Ranking:
        """The first of the tied fair orders as a result, with what it changed from the `plain` ranking."""
        ranking = self._profile.names(ties.outcomes[0])
        fairness = self.measure(np.array(ties.outcomes[0]), Scope())
        assert fairness.holds, "an unfair ranking must never be returned"
        notes = [*self._notes, *unknown_notes(self._profile, fairness.unknown)]
        if plain.status == "bounded":
            text = "The price of fairness is from a ranking that is not proven optimal."
            notes.append(Note("price-estimated", text))
        result = dataclasses.replace(
            plain,
            request=request,
            remarks=(*plain.remarks, *notes),
            ranking=ranking,
            tiers=plain.tiers if ranking == plain.ranking else tuple((name,) for name in ranking),
            by_level=False,
            ties=ties,
            proof=proof,
        )
        before = self.protected.measure(plain.order)
        price = result.pd_loss - plain.pd_loss
        return result.with_fairness(
            dataclasses.replace(fairness, price=price, before=before, plain_ranking=plain.ranking)
        )

    def _refuse(self) -> NoReturn:
        """It is proven that no ranking meets the limits: say why, and what could be met."""
        limited = [
            (f, limit) for f in self.protected.families if (limit := self.limits.of(f.attribute)) is not None
        ]
        causes = (
            self._cause(family)
            for family, limit in limited
            if family.can_differ and least_window(family) > limit
        )
        cause = next(
            causes, "each attribute could meet it alone, but not all of them and their cells together"
        )
        protected = self.protected
        try:
            least = least_limit(protected, ParityLimits(None, {}), self._deadline)
        except OutOfTimeError:
            least = None
        remedy = f"Raise {option('parity')}."
        if least:
            kind = "possible" if least.limit == least.bound else "found"
            remedy = f"The least limit {kind} for all is {_exactly(least.limit)}; "
            remedy += f"{option('parity', 'min')} uses it."
        if self.limits.own:
            remedy += f" Raise or drop the limit for {listed(list(self.limits.own))} as well."
        raise InfeasibleError(f"no ranking meets the parity limit: {cause}. {remedy}", least and least.limit)

    def _cause(self, family: Family) -> str:
        alone = np.flatnonzero((family.bound & (family.sizes == 1))[family.labels]).tolist()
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
        sizes = listed([str(size) for size in sorted(family.sizes[family.bound].tolist())])
        return f"{groups} of sizes {sizes} always differ by at least {spread}"


def _unasked(profile: Input, limits: ParityLimits) -> list[str]:
    """The attributes that form groups, and any that has a limit of its own."""
    roster = Roster(list(profile.attributes))
    wanted = {roster.find(name) for name in [*group_attributes(profile), *limits.own]}
    return [name for number, name in enumerate(roster.names) if number in wanted]


def _exactly(limit: Fraction) -> str:
    """With a decimal that is rounded up, so that it can be met if the fraction can."""
    above = Fraction(math.ceil(limit * 10**4), 10**4)
    return figure(above) if above == limit else f"{limit} (just under {figure(above)})"
