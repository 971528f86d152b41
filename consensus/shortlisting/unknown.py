"""The rules that share places among cells, on a pool in which some candidates lack a value.

A share would bind them, and no share would shut them out. So they keep the places that their scores give
them, and the rule fills the others. But where many lack only some of the values, they stay a cell of their
own, or the attributes that they do have would no longer be balanced.
"""

import dataclasses
from collections.abc import Callable
from typing import cast

import numpy as np

from consensus.auditing.merit import Merit
from consensus.core.names import Names
from consensus.core.notes import Note, counted
from consensus.core.numbers import Flags, Ints
from consensus.core.partition import Coded, compact, numbered
from consensus.profile import Candidates, Input
from consensus.request.shortlist import ShortlistSettings
from consensus.shortlisting import calibration, constrained_sort
from consensus.shortlisting.pool import Choice, Pool, plain


def detconstsort(pool: Pool, settings: ShortlistSettings) -> Choice:
    return _among_known(constrained_sort.detconstsort, pool, settings)


def calibrated(pool: Pool, settings: ShortlistSettings) -> Choice:
    return _among_known(calibration.calibrated, pool, settings)


def _among_known(
    rule: Callable[[Pool, ShortlistSettings], Choice], pool: Pool, settings: ShortlistSettings
) -> Choice:
    if pool.protected.cells.bound.all():
        return rule(pool, settings)
    is_known = ~_placed_by_score(pool)
    if is_known.all():
        return rule(pool, settings)
    if not is_known.any():
        return plain(pool, settings)
    known, profile = np.flatnonzero(is_known), _only(pool.profile, is_known)

    def choice_of(merit: Merit) -> Choice:
        order = merit.order[: pool.k].copy()
        open_places = is_known[order]
        if not open_places.any():
            return Choice(order)
        among = Merit(merit.scores[known], np.searchsorted(known, merit.order[is_known[merit.order]]))
        fewer = dataclasses.replace(
            pool,
            profile=profile,
            protect=list(pool.protected.attributes),
            merit=among,
            k=int(open_places.sum()),
        )
        choice = rule(fewer, settings)
        order[open_places] = known[choice.order]
        return choice._replace(order=order)

    choice = choice_of(pool.merit)
    kept = int(np.count_nonzero(~is_known[choice.order]))
    notes = choice.notes
    if kept:
        text = (
            f"The list has {counted(kept, 'candidate')} of unknown group, placed by score alone. "
            "The targets apply to the other places."
        )
        notes += (Note("unknown-by-score", text),)
    tied = pool.with_rival(choice.order, lambda merit: choice_of(merit).order)
    return tied._replace(shares=choice.shares, notes=notes)


def _placed_by_score(pool: Pool) -> Flags:
    """Those who have no value at all, and those in a cell with a gap that is too small to be due a place."""
    cells, families = pool.protected.cells, pool.protected.attributes.values()
    has_some = np.any([family.bound[family.labels] for family in families], axis=0)
    is_small = ~cells.bound & (cells.sizes * pool.k < len(cells.labels))
    by_score: Flags = ~has_some | is_small[cells.labels]
    return by_score


def _only(profile: Input, stays: Flags) -> Input:
    def kept(values: Names) -> Names:
        texts, labels = numbered(values)
        used, labels = compact(labels[stays])
        return cast(Names, Coded([texts[label] for label in used.tolist()], labels))

    staying: Ints = np.flatnonzero(stays)
    attributes = {name: kept(values) for name, values in profile.attributes.items()}
    return Input(nominees=Candidates(cast(Names, Coded(profile.candidates, staying)), attributes))
