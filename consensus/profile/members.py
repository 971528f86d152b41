"""A score sheet as a group to recommend to: every member has an exact score, of 0 or more, for every item."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.limits import MOST_POINTS
from consensus.core.notes import Note, counted, figure, listed
from consensus.core.numbers import Ints, Number, exact_type
from consensus.core.options import option
from consensus.profile.sheet import ScoreSheet
from consensus.profile.weights import over_one_scale, parse_weight


class Members(NamedTuple):
    """Member `v` weighs `counts[v]`, and gives item `c` the score `scores[v][c] / unit`."""

    scores: Ints
    unit: int
    counts: Ints
    notes: tuple[Note, ...]

    @classmethod
    def of(cls, sheet: ScoreSheet, fill: Number | None) -> "Members":
        """`fill` stands in each gap. A decimal score is taken as it is written."""
        judges, items, values = sheet.scoring
        present = np.flatnonzero(sheet.judge_counts > 0)
        _check(sheet, len(present))
        distinct, codes = np.unique(values, return_inverse=True)
        wholes, unit = over_one_scale([*map(parse_weight, np.abs(distinct).tolist()), fill or 0])
        table = np.full((len(sheet.judge_counts), len(sheet.candidates)), len(distinct))
        table[judges, items] = codes
        table = table[present]
        gaps = table == len(distinct)
        notes: tuple[Note, ...] = ()
        if gaps.any():
            if fill is None:
                lacking = listed(sheet.names(np.flatnonzero(gaps.any(axis=0)).tolist()))
                remedy = f"Fill in the gaps, or give them a score with {option('fill')}."
                raise InputError(f"not every member has a score for {lacking}", remedy)
            notes = (
                Note("filled", f"A score of {figure(fill)} stands in {counted(int(gaps.sum()), 'gap')}."),
            )
        dtype = exact_type(int(wholes.max()) * len(sheet.candidates))
        return cls(wholes.astype(dtype)[table], unit, sheet.judge_counts[present], notes)

    def best_totals(self, k: int, among: Ints | slice = slice(None)) -> Ints:
        """The most that k of some items could score with each member."""
        totals: Ints = np.sort(self.scores[:, among])[:, -k:].sum(axis=1)
        return totals

    def satisfactions(self, package: list[int], among: Ints | slice = slice(None)) -> list[Fraction]:
        """Each member's total for the package over their best possible total, or 1 if that is 0."""
        totals = self.scores[:, package].sum(axis=1).tolist()
        bests = self.best_totals(len(package), among).tolist()
        return [
            Fraction(total, best) if best else Fraction(1) for total, best in zip(totals, bests, strict=True)
        ]


def _check(sheet: ScoreSheet, members: int) -> None:
    if (sheet.signs < 0).any():
        raise InputError("this rule needs scores of which high is best", "Turn the ranks into scores.")
    if sheet.scoring.values.min(initial=0) < 0:
        problem = f"the score {sheet.scoring.values.min():g} is negative"
        raise InputError(problem, "This rule needs scores of 0 or more. Add a constant to them all.")
    if not members:
        raise InputError("the group has no members", "Give someone's scores.")
    if members * len(sheet.candidates) > MOST_POINTS:
        problem = f"this rule pairs each of {members:,} members with each of {len(sheet.candidates):,} items"
        raise InputError(problem, f"The limit is {MOST_POINTS:,} pairs; mean and borda have none.")
