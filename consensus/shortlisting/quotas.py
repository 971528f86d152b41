"""The best list within quotas, on its k places or on its prefixes, by count or by expected count."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NoReturn

import numpy as np

from consensus.auditing.merit import discounts
from consensus.core.errors import InfeasibleError, InputError
from consensus.core.options import option
from consensus.groups.system import minimal, unmet
from consensus.request.shortlist import ShortlistSettings
from consensus.results import Proof
from consensus.shortlisting.bounds import Bounds, bounds_of, lawful
from consensus.shortlisting.contenders import Contenders
from consensus.shortlisting.exchanges import with_ties_broken
from consensus.shortlisting.pool import Choice, Pool
from consensus.shortlisting.scheduling import scheduled


def within_quotas(pool: Pool, settings: ShortlistSettings) -> Choice:
    """The lawful list of greatest total score or, if a quota binds a shorter prefix, of greatest DCG."""
    if not pool.quotas:
        raise InputError(
            "there is no quota to meet", f"Give one such as {option('quotas', 'gender=F >= 40%')}."
        )
    bounds, notes = bounds_of(pool, settings)
    by_place = any(each.lengths[0] < pool.k for each in bounds)
    try:
        return best_within(pool, bounds, by_place=by_place)._replace(notes=notes)
    except InfeasibleError as error:
        if not settings.every_prefix or settings.rounding == "outward":
            raise
        outward = option("rounding", "outward")
        hint = f"Shares round inward even in the shortest prefixes, unless you say {outward}."
        raise InfeasibleError(f"{error} {hint}", conflict=error.conflict) from None


def best_within(pool: Pool, bounds: Sequence[Bounds], *, by_place: bool) -> Choice:
    for each in bounds:
        if reason := each.shortage():
            _refuse(pool, [each], reason)
    choice, gap = _best(pool, bounds, by_place)
    assert lawful(bounds, choice.order), "an unlawful list must never be returned"
    points = pool.merit.points[pool.merit.ranks[choice.order]]
    value = float((points * discounts(pool.k) if by_place else points).sum())
    return choice._replace(
        proof=Proof(Fraction(value / pool.merit.unit), Fraction((value + gap) / pool.merit.unit), not gap),
        objective="dcg" if by_place else "total",
        quotas=tuple(group for each in bounds for group in each.report(choice.order)),
    )


def _best(pool: Pool, bounds: Sequence[Bounds], by_place: bool) -> tuple[Choice, float]:
    """By greed where that is exact, and otherwise by search. With how much better a list could be."""
    if (order := scheduled(bounds, pool.merit, pool.k)) is not None:
        choice = pool.with_rival(order, lambda merit: scheduled(bounds, merit, pool.k))
        if choice.settled:
            return choice, 0.0
    from consensus.shortlisting.search import Search  # the solver is slow to import

    contenders = Contenders(bounds, pool.merit, pool.k, by_place)
    known = None if order is None else np.searchsorted(contenders.ranks, pool.merit.ranks[order])
    search = Search(contenders, pool.deadline, known)
    if (listed := search.run() if known is None else known) is None:
        _refuse(pool, _conflict(pool, bounds, by_place))
    listed, rival = with_ties_broken(contenders, listed, pool.deadline)
    rival, settled = search.equal_to(listed) if rival is None and not search.gap else (rival, False)
    other = None if rival is None else contenders.candidates[rival]
    return Choice(contenders.candidates[listed], other, settled), search.gap


def _conflict(pool: Pool, bounds: Sequence[Bounds], by_place: bool) -> list[Bounds]:
    from consensus.shortlisting.search import Search

    def conflicts(some: list[Bounds]) -> bool:
        if scheduled(some, pool.merit, pool.k) is not None:
            return False
        return (
            Search(Contenders(some, pool.merit, pool.k, by_place), pool.deadline).run(any_list=True) is None
        )

    return minimal(bounds, conflicts)


def _refuse(pool: Pool, conflict: Sequence[Bounds], reason: str = "") -> NoReturn:
    texts = tuple(each.quota for each in conflict)
    raise unmet(f"no shortlist of {pool.k:,} meets", texts, reason, f"change {option('k')}")
