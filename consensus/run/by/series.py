"""Amortised attention: the values of a column are rounds, and each list allows for those before it."""

from collections.abc import Callable, Mapping

import numpy as np

from consensus.core.errors import InputError
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.request import Request
from consensus.request.shortlist import ShortlistSettings
from consensus.results.by import BOUNDED, ERROR, OPTIMAL, Listing, Outcomes, Totals
from consensus.run.by.scored import ScoredParts
from consensus.shortlisting.amortised import attentions, fairest


def amortised_lists(
    parts: ScoredParts,
    request: Request[ShortlistSettings],
    rows_of: Callable[[Ints], Ints],
    first: float,
    earlier: Mapping[str, tuple[float, float]],
) -> Outcomes:
    """`first` is as `attention` in `shortlist`. A round with a problem changes no totals."""
    k, quality, scored = request.constraints.seats or 0, request.settings.quality, parts.scored
    _check(k, first, quality, scored.sign)
    names = parts.catalogue.candidates
    totals = _as_totals(earlier)
    had, earned = np.array([totals.get(name, (0.0, 0.0)) for name in names], float).T
    statuses, tied = np.full(len(parts.values), ERROR, np.int8), np.zeros(len(parts.values), np.bool_)
    problems, lists = dict(parts.problems), list[Ints]()
    for position in range(len(parts.values)):
        rows = rows_of(np.array([position]))[0]
        scores, items = scored.scores[rows], parts.items[rows]
        if scores.min() < 0 or not scores.any():
            problems[position] = "relevance is a share of the scores. Give scores of 0 or more, not all 0."
        if position in problems:
            lists.append(rows[:0])
            continue
        relevances: Floats = scores / scores.sum()
        attention = attentions(min(k, len(rows)), first)
        earned[items] += relevances
        with request.limits.deadline() as deadline:
            chosen = fairest(earned[items] - had[items], relevances, attention, quality, deadline)
        had[items[chosen.order]] += attention
        statuses[position] = OPTIMAL if chosen.proven else BOUNDED
        tied[position] = chosen.tied
        lists.append(rows[chosen.order])
    listed = np.concatenate(lists)
    return Outcomes(
        profile=parts.catalogue,
        column=parts.column,
        values=parts.values,
        gives="ranking",
        rules={request.rule.name: len(lists) - len(problems)},
        listing=Listing(np.cumsum([0, *map(len, lists)]), parts.items[listed], scored.scores[listed]),
        statuses=statuses,
        tied=tied,
        problems=problems,
        totals=totals | dict(zip(names, map(Totals, had.tolist(), earned.tolist()), strict=True)),
    )


def _check(k: int, first: float, quality: float, sign: int) -> None:
    if not isinstance(k, int | np.integer) or k < 1:
        raise InputError(f"cannot shortlist {k}", f"Give {option('k')} of 1 or more.")
    for key, value in (("attention", first), ("quality", quality)):
        if not 0 <= value <= 1:
            raise InputError(f"{option(key)} is {value:g}", "Give a share from 0 to 1.")
    if sign < 0:
        raise InputError("amortised compares scores as ratios", "Give scores of 0 or more, with high best.")


def _as_totals(given: Mapping[str, tuple[float, float]]) -> dict[str, Totals]:
    """From an earlier result's `totals`, or from the same as its JSON has them."""
    try:
        totals = {
            str(name): Totals(**pair) if isinstance(pair, Mapping) else Totals(*pair)
            for name, pair in given.items()
        }
        if np.isfinite(np.array(list(totals.values()), float)).all():
            return totals
    except (AttributeError, TypeError, ValueError):
        pass
    raise InputError(f"{option('totals')} cannot be read", "Give each item's attention and relevance so far.")
