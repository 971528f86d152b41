"""A score sheet: ranked ballots, with the numbers that their order came from."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from consensus.core.errors import InputError
from consensus.core.numbers import Flags, Floats, Ints
from consensus.profile import building
from consensus.profile.ballots import Cast
from consensus.profile.candidates import Candidates
from consensus.profile.criteria import Criteria
from consensus.profile.ranked import RankedProfile, Unranked
from consensus.profile.reviews import Reviews
from consensus.profile.weights import Weights, exact_weights

_LARGEST_SCORE = 1e100  # so that no sum of squares overflows
_SCALES_DIFFER_BY = 5


class Scoring(NamedTuple):
    """Judge `judges[i]` gives candidate `candidates[i]` the score `values[i]`. No judge scores one twice."""

    judges: Ints
    candidates: Ints
    values: Floats

    def keeping(self, kept: Flags | Ints) -> "Scoring":
        return Scoring(self.judges[kept], self.candidates[kept], self.values[kept])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ScoreSheet(Reviews):
    """Judges' scores. Each judge's order is also a ballot, so a sheet serves wherever ranked ballots do.

    `scoring` runs judge by judge, from each one's best down. Judge `j` weighs `judge_counts[j] / scale`,
    and `signs[j]` is -1 if their low numbers are best. The judges have no names.

    If the numbers `are_ranks`, only their order means anything. If they `are_ballots`, the judges are
    the voters in an election, and seats are by default shared among them in proportion.
    """

    holds = "judges' scores"
    review = "score"
    about_gaps = "Where a judge gave no score, that counts neither for the candidate nor against them."

    scoring: Scoring
    judge_counts: Ints
    signs: Ints
    are_ranks: bool = False
    are_ballots: bool = False
    criteria: Criteria | None = None

    @classmethod
    def from_scoring(
        cls,
        candidates: Sequence[str],
        scoring: Scoring,
        weights: Weights,
        *,
        signs: Ints | None = None,
        criteria: Criteria | None = None,
        **fields: Any,
    ) -> Self:
        """A sheet from numbered scores, in any order, and a weight for each judge. NaN is a gap.

        With `criteria`, the values have a column for each. By default, high scores are best.
        """
        notes = []
        if criteria is not None:
            notes = criteria.gap_notes(scoring.values, scoring.candidates, candidates)
            scoring = scoring._replace(values=criteria.combined(scoring.values))
        scoring = Scoring(
            scoring.judges.astype(np.intp), scoring.candidates.astype(np.intp), scoring.values.astype(float)
        )
        scoring = scoring.keeping(~np.isnan(scoring.values) & (weights.counts > 0)[scoring.judges])
        if np.abs(scoring.values).max(initial=0) > _LARGEST_SCORE:
            raise InputError("a score is over 1e100", "Scale the scores down.")
        signs = np.ones(len(weights.counts), np.int8) if signs is None else signs.astype(np.int8)
        distinct, levels = np.unique(-signs[scoring.judges] * scoring.values, return_inverse=True)
        levels = scoring.judges * len(distinct) + levels
        order = np.argsort(levels)
        scoring = scoring.keeping(order)
        starts = np.searchsorted(scoring.judges, np.arange(len(signs) + 1))
        sheet = cls.from_cast(
            candidates,
            Cast(starts, scoring.candidates, levels[order]),
            weights,
            scoring=scoring,
            judge_counts=weights.counts,
            signs=signs,
            criteria=criteria,
            **fields,
        )
        return sheet.noting(*notes)

    @classmethod
    def from_scores(
        cls,
        scores: Iterable[Any],
        *,
        weights: Iterable[object] | None = None,
        candidates: building.Named = None,
        unranked: Unranked = "ignore",
    ) -> Self:
        """A sheet from each judge's row or dict of scores. High is best; None and NaN are gaps.

        Args:
            scores: A row or a dict for each judge.
            weights: How much each judge counts; by default, 1.
            candidates: Their names, or how many there are.
            unranked: Whether a candidate whom a judge did not score is "last", or not compared ("ignore").

        >>> cs.ScoreSheet.from_scores([{"Ash": 7.5, "Elm": 9}, {"Ash": 4}]).review_counts.tolist()
        [2, 1]
        """
        names, table = building.table_of(scores, candidates)
        judges, scored = np.nonzero(~np.isnan(table))
        scoring = Scoring(judges, scored, table[judges, scored])
        return cls.from_scoring(names, scoring, exact_weights(weights, len(table)), unranked=unranked)

    @classmethod
    def pooled(cls, ballots: RankedProfile, sheets: Sequence["ScoreSheet"]) -> Self:
        """The `ballots` of several sheets, with their scores. No two sheets share a judge.

        Any candidate who is not among those of `ballots` is left out.
        """
        parts, judges = [], 0
        for sheet in sheets:
            found = map(ballots.roster.find, sheet.candidates)
            numbers = np.array([-1 if number is None else number for number in found])
            own = sheet.scoring
            part = Scoring(own.judges + judges, numbers[own.candidates], own.values)
            parts.append(part.keeping(part.candidates >= 0))
            judges += len(sheet.signs)
        counts = [sheet.judge_counts.astype(object) * (ballots.scale // sheet.scale) for sheet in sheets]
        return cls(
            **_fields_of(ballots),
            scoring=Scoring(*map(np.concatenate, zip(*parts, strict=True))),
            judge_counts=np.concatenate(counts).astype(ballots.counts.dtype),
            signs=np.concatenate([sheet.signs for sheet in sheets]),
            are_ranks=any(sheet.are_ranks for sheet in sheets),
            are_ballots=all(sheet.are_ballots for sheet in sheets),
            criteria=sheets[0].criteria,
        )

    @cached_property
    def merits(self) -> Floats:
        """The values of `scoring`, turned so that high is best."""
        merits: Floats = self.scoring.values * self.signs[self.scoring.judges]
        return merits

    @cached_property
    def judge_weights(self) -> Floats:
        weights: Floats = self.judge_counts.astype(float) / self.scale
        return weights

    @cached_property
    def review_weights(self) -> Floats:
        """For each candidate, the weight of the judges who scored them."""
        weights: Floats = self.review_counts.astype(float) / self.scale
        return weights

    @property
    def largest(self) -> float:
        """The size of the largest score."""
        return float(np.abs(self.scoring.values).max(initial=0))

    @property
    def has_several_scales(self) -> bool:
        """Whether judges count in opposite directions, or one's largest score is over five times another's.

        Only a judge with three different scores shows a scale.
        """
        judges, _, values = self.scoring
        if len(np.unique(self.signs[judges])) > 1:
            return True
        is_new = np.r_[True, (values[1:] != values[:-1]) | (judges[1:] != judges[:-1])]
        largest = np.zeros(len(self.signs))
        np.maximum.at(largest, judges, np.abs(values))
        largest = largest[np.bincount(judges, is_new[: len(judges)], len(largest)) >= 3]
        return bool(len(largest) and largest.max() > _SCALES_DIFFER_BY * largest.min())

    def mean_of(self, values: Floats) -> Floats:
        """Each candidate's mean of some values, one for each score. It is NaN for the unrated."""
        totals = np.bincount(self.scoring.candidates, values * self._score_weights, len(self.candidates))
        means: Floats = totals / self._divisors
        return means

    @cached_property
    def _score_weights(self) -> Floats:
        return self.judge_weights[self.scoring.judges]

    @cached_property
    def _divisors(self) -> Floats:
        return np.where(self.review_weights > 0, self.review_weights, np.nan)

    @property
    def sign(self) -> int:
        """-1 if low numbers are best for every judge. A mean of `merits`, times this, is in their units."""
        return -1 if (self.signs < 0).all() else 1

    def as_ballots(self) -> RankedProfile:
        """The judges' orders, without their numbers."""
        return RankedProfile(**_fields_of(self))

    def with_judges(self, weights: Weights) -> Self:
        """This sheet with other weights for its judges. Those that get 0 are left out."""
        again = self.from_scoring(self.candidates, self.scoring, Weights.fitted(*weights), signs=self.signs)
        changed = ("ballots", "counts", "scale", "scoring", "judge_counts")
        return dataclasses.replace(self, rows=None, **{name: getattr(again, name) for name in changed})

    def without(self, names: str | Iterable[object]) -> Self:
        """This sheet after some candidates withdraw, with their scores struck out.

        Args:
            names: Those who withdraw.

        >>> cs.ScoreSheet.from_scores([{"Ash": 7.5, "Elm": 9}]).without(["Ash"]).scoring.values.tolist()
        [9.0]
        """
        return self.pooled(self.as_ballots().without(names), [self])

    # Equal ballots with different scores were merged, so a change to the ballots leaves the scores behind.

    def reweighted(self, counts: Ints, scale: int) -> RankedProfile:  # type: ignore[override]
        return self.as_ballots().reweighted(counts, scale)

    def recast(self, cast: Cast, nominees: Candidates) -> RankedProfile:  # type: ignore[override]
        return self.as_ballots().recast(cast, nominees)


def _fields_of(ballots: RankedProfile) -> dict[str, Any]:
    return {field.name: getattr(ballots, field.name) for field in dataclasses.fields(RankedProfile)}
