"""A list drawn from scored candidates, whether a rule chose it or someone brought it to be checked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np

from consensus.core.maybe import MaybeNone
from consensus.core.names import Names
from consensus.core.notes import counted
from consensus.core.numbers import Floats, Ints, Number, json_number
from consensus.profile.scored import ScoredList
from consensus.request import Request
from consensus.request.shortlist import Counterfactual, ShortlistSettings
from consensus.results.base import Decision, Result, Status
from consensus.results.fairness import Fairness
from consensus.results.lottery import ExposureLottery
from consensus.results.ranking import Ranking, RankingAudit

Objective: TypeAlias = Literal["total", "dcg", "expected-dcg", "distance"]


@dataclass(frozen=True)
class GroupPlaces:
    """One group's places among the `top`, or the expected number, against a quota's bounds there.

    `broken_at` is the shortest prefix in which the quota is broken, if there is one.
    """

    quota: str
    group: str
    top: int
    places: Number
    least: Number
    most: Number | None
    broken_at: int | None

    @property
    def holds(self) -> bool:
        return self.broken_at is None

    def to_dict(self) -> dict[str, Any]:
        most = self.most and json_number(self.most)
        return vars(self) | {
            "places": json_number(self.places),
            "least": json_number(self.least),
            "most": most,
            "holds": self.holds,
        }


@dataclass(frozen=True)
class BinomialTest:
    """FA*IR's test: the least of the group in each prefix, and the chance that a fair draw would fail it."""

    group: str
    alpha: float
    adjusted_alpha: float
    fail_probability: float
    minimums: tuple[int, ...] = field(repr=False)


@dataclass(frozen=True)
class Reweighting:
    """The `nearest` weights that meet the quotas, and their `angle` in degrees from those given."""

    nearest: Mapping[str, float]
    angle: float


@dataclass(frozen=True)
class Adjustment:
    """What was `asked` for counterfactual scores, and what it added to the scores in each cell."""

    asked: Counterfactual
    gains: Mapping[str, float]


@dataclass(frozen=True, kw_only=True, eq=False)
class ShortlistAudit(Result):
    """Some candidates, best first: `order` has their positions in the input.

    `all_scores` has everyone's, and NaN for the unrated. `plain_order` has the rated by score alone, and
    `plain_places` the listed ones' places in it, counting from 1.
    """

    order: Ints = field(repr=False)
    all_scores: Floats = field(repr=False)
    plain_order: Ints = field(repr=False)
    plain_places: Ints = field(repr=False)
    fairness: Fairness | MaybeNone = field(default=None, repr=False)
    quotas: tuple[GroupPlaces, ...] = field(default=(), repr=False)

    @cached_property
    def ranking(self) -> Names:
        return self.profile.names(self.order.tolist())

    @property
    def scores(self) -> Floats:
        """Those of the listed candidates."""
        return self.all_scores[self.order]

    @property
    def holds(self) -> bool:
        """Whether every quota and parity limit is met."""
        return all(group.holds for group in self.quotas) and not (
            self.fairness and self.fairness.holds is False
        )

    def rows(self) -> Iterator[dict[str, object]]:
        columns = zip(self.ranking, self.scores.tolist(), self.plain_places.tolist(), strict=True)
        for place, (name, score, plain) in enumerate(columns, 1):
            yield {"place": place, "candidate": name, "score": score, "place_by_score": plain}

    def _outcome(self) -> dict[str, Any]:
        keys: dict[str, Any] = {
            "ranking": list(self.ranking),
            "scores": dict(zip(self.ranking, self.scores.tolist(), strict=True)),
        }
        if self.fairness:
            keys["fairness"] = self.fairness.to_dict()
        if self.quotas:
            groups = [group.to_dict() for group in self.quotas]
            keys["quotas"] = {"holds": all(group.holds for group in self.quotas), "groups": groups}
        return keys

    def _caption(self) -> str:
        return counted(len(self.order), "place")


@dataclass(frozen=True, kw_only=True, eq=False)
class Shortlist(Decision, ShortlistAudit):
    """A rule's shortlist. `utility` is the value of its `objective`, and `shares` are what it aimed at.

    `tied_at_cut` are those of equal score among whom the tie-break decided who is on the list.
    `finished` says whether a search that has no one score ran to its end. `basis` is the consensus ranking
    that the scores came from, if any. `given_scores` are everyone's before any new `weights` or
    `counterfactual` changed them, and "by score alone" means by those.
    """

    request: Request[ShortlistSettings] = field(repr=False)
    objective: Objective | None = None
    finished: bool | None = field(default=None, repr=False)
    given_scores: Floats = field(repr=False)
    basis: RankingAudit | MaybeNone = field(default=None, repr=False)
    weights: Reweighting | MaybeNone = field(default=None, repr=False)
    counterfactual: Adjustment | MaybeNone = field(default=None, repr=False)
    tied_at_cut: Names = ()
    shares: Mapping[str, float] | MaybeNone = field(default=None, repr=False)
    fair_star: BinomialTest | MaybeNone = field(default=None, repr=False)
    lottery: ExposureLottery | MaybeNone = field(default=None, repr=False)

    @property
    def ranking_is_bounded(self) -> bool:
        """Whether the scores are places in a consensus ranking that is not proven optimal."""
        return isinstance(self.basis, Ranking) and self.basis.status == "bounded"

    @property
    def skyline(self) -> Names | MaybeNone:
        """Given criteria on a scored list, those whom no one else beats on all of them."""
        return self.profile.skyline if isinstance(self.profile, ScoredList) else None

    @property
    def displaced(self) -> Names:
        """Those whom score alone would have listed, and who are not."""
        plain = self.plain_order[: len(self.order)]
        return self.profile.names(plain[~np.isin(plain, self.order)].tolist())

    @property
    def utility(self) -> float | None:
        return None if self.proof is None else float(self.proof.score)

    @property
    def status(self) -> Status:
        if self.ranking_is_bounded or self.finished is False:
            return "bounded"
        return "optimal" if self.finished else super().status

    @property
    def options(self) -> dict[str, Any]:
        keys = super().options
        del keys["all_tied"]
        if self.counterfactual:
            keys |= self.counterfactual.asked.to_dict()
        return {"k": keys.pop("seats"), **keys}

    def _outcome(self) -> dict[str, Any]:
        particular: dict[str, object] = {
            "objective": self.objective,
            "utility": self.utility,
            "shares": self.shares,
            "fair_star": self.fair_star and dict(vars(self.fair_star)),
            "lottery": self.lottery and self.lottery.to_dict(),
            "weights": self.weights and dict(vars(self.weights)),
            "counterfactual": self.counterfactual and {"gains": dict(self.counterfactual.gains)},
            "skyline": self.skyline and list(self.skyline),
            "displaced": list(self.displaced),
        }
        if isinstance(self.basis, Ranking):
            particular["ranked_by"] = self.basis.rule
            if self.basis.estimate and self.basis.estimate.harshness is not None:
                particular["harshness"] = self.basis.estimate.harshness.tolist()
        keys = self._decision("rankings") | super()._outcome() | {"tied_at_cut": list(self.tied_at_cut)}
        return keys | {key: value for key, value in particular.items() if value is not None}
