"""A ranking, whether a rule chose it or someone brought it to be checked."""

import copy
import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np

from consensus.core.maybe import MaybeNone
from consensus.core.names import Names
from consensus.core.notes import Note, figure
from consensus.core.numbers import Ints, Number, json_number
from consensus.profile import Preferences
from consensus.profile.reviews import Reviews
from consensus.request import Request, RuleSettings
from consensus.results.base import Decision, Result
from consensus.results.estimate import Estimate
from consensus.results.evidence import json_numbers
from consensus.results.fairness import Fairness
from consensus.results.head_to_head import head_to_head_keys


@dataclass(frozen=True, kw_only=True, eq=False)
class RankingAudit(Result):
    """A strict ranking, best first, measured against the ballots."""

    profile: Preferences = field(repr=False)
    ranking: Names
    fairness: Fairness | MaybeNone = field(default=None, repr=False)

    @cached_property
    def order(self) -> Ints:
        """`ranking`, as positions in the profile's candidates."""
        return np.array(self.profile.roster.numbers(self.ranking))

    @cached_property
    def disagreement(self) -> Number:
        """The weight, over all pairs, of the ballots that prefer the one ranked lower."""
        return self.profile.disagreement(self.order)

    @property
    def pd_loss(self) -> Fraction:
        """`disagreement` as a share of all voters' pairs."""
        pairs = self.profile.voters * len(self.ranking) * (len(self.ranking) - 1)
        return Fraction(2 * self.disagreement, pairs or 1)

    @property
    def has_estimates(self) -> bool:
        """Whether it is in the order of real scores, and not only of places."""
        return False

    @property
    def reversed_share(self) -> Fraction:
        """`disagreement` as a share of the pairs that the voters compared."""
        return Fraction(self.disagreement, self.profile.compared or 1)

    def remarking(self, notes: tuple[Note, ...]) -> Self:
        """With these remarks before its own."""
        return dataclasses.replace(self, remarks=notes + self.remarks) if notes else self

    def with_fairness(self, fairness: Fairness) -> Self:
        """A copy that need not measure the disagreement again."""
        result = copy.copy(self)
        object.__setattr__(result, "fairness", fairness)
        return result

    def rows(self) -> Iterator[dict[str, object]]:
        columns = self._columns()
        if isinstance(self.profile, Reviews):
            columns["reviews"] = json_numbers(self.profile.reviews)
        if self.fairness and self.fairness.plain_ranking:
            columns["place_before"] = {name: n for n, name in enumerate(self.fairness.plain_ranking, 1)}
        for place, name in enumerate(self.ranking, 1):
            figures = {key: values.get(name) for key, values in columns.items()}
            yield {"place": place, "candidate": name} | figures

    def _columns(self) -> dict[str, Mapping[str, object]]:
        return {}

    def _outcome(self) -> dict[str, Any]:
        keys = {
            "ranking": list(self.ranking),
            "disagreement": json_number(self.disagreement),
            "pd_loss": json_number(self.pd_loss),
            "reversed_share": json_number(self.reversed_share),
        }
        return keys | {"fairness": self.fairness.to_dict()} if self.fairness else keys

    def _caption(self) -> str:
        return f"Disagreement {figure(self.disagreement)}"


@dataclass(frozen=True, kw_only=True, eq=False)
class Ranking(Decision, RankingAudit):
    """A consensus ranking. `tiers` are its levels before ties were broken.

    If it is `by_level`, the tied rankings are just the ways to order each tier. A rule for scores
    gives an `estimate`, and its `scores` are floats. The unrated have no score.
    """

    profile: Preferences = field(repr=False)
    request: Request[RuleSettings] = field(repr=False)
    tiers: tuple[Names, ...] = field(repr=False)
    by_level: bool = field(default=False, repr=False)
    scores: Mapping[str, Number | float] | MaybeNone = field(default=None, repr=False)
    estimate: Estimate | MaybeNone = field(default=None, repr=False)

    def __repr__(self) -> str:
        return f"Ranking(ranking={self.ranking}, rule={self.rule!r}, status={self.status!r})"

    @property
    def rankings(self) -> tuple[Names, ...] | MaybeNone:
        """Every tied ranking, given `all_tied`."""
        return self._listed

    @property
    def has_estimates(self) -> bool:
        return self.by_level and self.estimate is not None

    def _columns(self) -> dict[str, Mapping[str, object]]:
        tiers = {name: number for number, tier in enumerate(self.tiers, 1) for name in tier}
        if not self.scores:
            return {"tier": tiers}
        return {"tier": tiers, "score" if self.estimate else "points": self._json_scores()}

    def _json_scores(self) -> dict[str, float]:
        scores = self.scores.items()
        return {name: score if isinstance(score, float) else json_number(score) for name, score in scores}

    def _outcome(self) -> dict[str, Any]:
        keys = self._decision("rankings") | super()._outcome()
        keys["tiers"] = [list(tier) for tier in self.tiers]
        if self.scores is not None:
            keys["scores"] = self._json_scores()
        if self.estimate and self.estimate.harshness is not None:
            keys["harshness"] = self.estimate.harshness.tolist()
        return keys | head_to_head_keys(self)
