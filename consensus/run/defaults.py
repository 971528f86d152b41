"""The rule that suits an input, when none is named.

Kemeny is right where most judges see most candidates. Where they do not, most pairs are never compared,
and the order of the names would decide.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus.core.limits import MOST_PAIRED
from consensus.core.notes import Note
from consensus.core.options import option
from consensus.profile import Input
from consensus.profile.reviews import Battles
from consensus.profile.sheet import ScoreSheet

_SPARSE_UNDER = Fraction(1, 2)  # of the judge × candidate cells


class Default(NamedTuple):
    rule: str
    notes: tuple[Note, ...] = ()


def ranking_default(profile: Input) -> Default:
    """For score sheets and battles, a note says why."""
    if isinstance(profile, Battles):
        return _because("bradley-terry", "each row is a game between two candidates")
    if not isinstance(profile, ScoreSheet):
        return Default("kemeny")
    if profile.unranked == "last":
        return _because("kemeny", "a gap counts as last, so every judge compares every candidate")
    if len(profile.signs) == 1 and not profile.are_ranks:
        return _because("mean", "each candidate has one score")
    if not is_sparse(profile):
        if len(profile.candidates) <= MOST_PAIRED:
            return _because("kemeny", "most judges saw most candidates")
        rule = "z-mean" if profile.are_ranks or profile.has_several_scales else "adjusted-mean"
        return _because(rule, "there are too many candidates to compare every pair")
    sparse = f"a judge saw on average {float(100 * _filled(profile)):.3g}% of the candidates"
    if profile.are_ranks:
        return _because("bradley-terry", f"{sparse}, and gave ranks")
    if profile.has_several_scales:
        return _because("bradley-terry", f"{sparse}, and their scales differ")
    return _because("adjusted-mean", f"{sparse}, and all used one scale")


def is_judged(profile: Input) -> bool:
    """Whether its seats go to the top of a ranking by default, and not to voters in proportion."""
    return isinstance(profile, Battles) or (isinstance(profile, ScoreSheet) and not profile.are_ballots)


def is_sparse(sheet: ScoreSheet) -> bool:
    return _filled(sheet) < _SPARSE_UNDER


def _filled(sheet: ScoreSheet) -> Fraction:
    """A judge with no score and a candidate with none add no cells, so listing them changes nothing."""
    cells = sheet.valid * int(np.count_nonzero(sheet.review_counts))
    return Fraction(sum(sheet.review_counts.tolist()), cells) if cells else Fraction(1)


def _because(rule: str, reason: str) -> Default:
    text = f"The rule is {rule}, since {reason} ({option('rule')} chooses another)."
    return Default(rule, (Note("default-rule", text),))
