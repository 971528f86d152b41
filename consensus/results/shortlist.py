"""A list drawn from scored candidates, whether a rule chose it or someone brought it to be checked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias

from consensus.core.maybe import MaybeNone
from consensus.core.names import Names
from consensus.core.notes import counted
from consensus.core.numbers import Floats, Ints, Number, json_number
from consensus.request import Request
from consensus.request.shortlist import ShortlistSettings
from consensus.results.base import Decision, Result, Status
from consensus.results.fairness import Fairness
from consensus.results.lottery import ExposureLottery

Objective: TypeAlias = Literal["total", "dcg", "expected-dcg"]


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


@dataclass(frozen=True, kw_only=True, eq=False)
class ShortlistAudit(Result):
    """Some candidates, best first: `order` has their positions in the input.

    `scores` are theirs, and `plain_places` their places by score alone, counting from 1.
    """

    order: Ints = field(repr=False)
    scores: Floats = field(repr=False)
    plain_places: Ints = field(repr=False)
    fairness: Fairness | MaybeNone = field(default=None, repr=False)
    quotas: tuple[GroupPlaces, ...] = field(default=(), repr=False)

    @cached_property
    def ranking(self) -> Names:
        return self.profile.names(self.order.tolist())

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
    `finished` says whether a search that has no one score ran to its end. `ranking_is_bounded` says that
    the scores are places in a consensus ranking that is not proven optimal.
    """

    request: Request[ShortlistSettings] = field(repr=False)
    objective: Objective | None = None
    finished: bool | None = field(default=None, repr=False)
    ranking_is_bounded: bool = field(default=False, repr=False)
    tied_at_cut: Names = ()
    shares: Mapping[str, float] | MaybeNone = field(default=None, repr=False)
    fair_star: BinomialTest | MaybeNone = field(default=None, repr=False)
    lottery: ExposureLottery | MaybeNone = field(default=None, repr=False)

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
        return {"k": keys.pop("seats"), **keys}

    def _outcome(self) -> dict[str, Any]:
        particular = {
            "objective": self.objective,
            "utility": self.utility,
            "shares": self.shares,
            "fair_star": self.fair_star and dict(vars(self.fair_star)),
            "lottery": self.lottery and self.lottery.to_dict(),
        }
        keys = self._decision("rankings") | super()._outcome() | {"tied_at_cut": list(self.tied_at_cut)}
        return keys | {key: value for key, value in particular.items() if value is not None}
