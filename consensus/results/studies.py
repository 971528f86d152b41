"""Studies of one outcome: how firm it is, and what parity would cost."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from consensus.core.maybe import MaybeNone
from consensus.core.names import Names
from consensus.core.notes import counted
from consensus.core.numbers import json_number
from consensus.results.base import Decision, Result
from consensus.results.ranking import Ranking
from consensus.results.shortlist import Shortlist

BORDERLINE = Fraction(1, 5)

# What was drawn again: voters or judges or games, with repeats; a weight for each judge; scores from the
# fitted model; or the criteria's weights.
Varied: TypeAlias = Literal["voters", "judges", "games", "judge-weights", "model", "weights"]


class WeightStability(NamedTuple):
    """The share of the weights' directions that give the same list, and the least turn that changes it.

    The `margin` is in degrees, and None if no weights do. Unless it is exact, it is the least found.
    """

    stability: float
    margin: float | MaybeNone
    margin_is_exact: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class Stability(Result):
    """Each candidate's share of the `samples` in which they won, or held one of a ranking's `top` places.

    `chosen` did so in the `outcome` itself. `intervals` hold the middle 95% of each candidate's places in a
    ranking, and `score_intervals` of their scores. There are no samples if the `chances` are exact.
    """

    outcome: Decision = field(repr=False)
    varied: Varied
    samples: int
    seed: int
    top: int
    chosen: Names = field(repr=False)
    chances: Mapping[str, Fraction] = field(repr=False)
    intervals: Mapping[str, tuple[int, int]] | MaybeNone = field(default=None, repr=False)
    score_intervals: Mapping[str, tuple[float, float]] | MaybeNone = field(default=None, repr=False)
    weights: WeightStability | MaybeNone = field(default=None, repr=False)

    @cached_property
    def order(self) -> Names:
        """The ranking; or the winners and then the others, each by falling chance."""
        if isinstance(self.outcome, Ranking):
            return self.outcome.ranking
        winners = set(self.chosen)
        return tuple(sorted(self.chances, key=lambda name: (name not in winners, -float(self.chances[name]))))

    @property
    def borderline(self) -> Names:
        """Those whose outcome went the other way at least one time in five, by falling chance."""
        winners = set(self.chosen)
        doubtful = (
            name
            for name, chance in self.chances.items()
            if (chance <= 1 - BORDERLINE if name in winners else chance and chance >= BORDERLINE)
        )
        return tuple(sorted(doubtful, key=self.chances.__getitem__, reverse=True))

    def rows(self) -> Iterator[dict[str, object]]:
        for name in self.order:
            row: dict[str, object] = {"candidate": name}
            if self.intervals:
                row["best"], row["worst"] = self.intervals[name]
            if self.score_intervals:
                row["score_low"], row["score_high"] = self.score_intervals.get(name, (None, None))
            yield row | {"chance": float(self.chances[name])}

    def _outcome(self) -> dict[str, Any]:
        keys: dict[str, Any] = {"samples": self.samples, "top": self.top, "varied": self.varied}
        keys["chances"] = {name: float(chance) for name, chance in self.chances.items()}
        keys["borderline"] = list(self.borderline)
        for key, intervals in [("intervals", self.intervals), ("score_intervals", self.score_intervals)]:
            if intervals:
                keys[key] = {name: list(interval) for name, interval in intervals.items()}
        if self.weights is None:
            return {"stability": keys}
        weights = self.weights._asdict()
        if isinstance(self.outcome, Shortlist) and self.outcome.weights:  # this key replaces the outcome's
            weights |= vars(self.outcome.weights)
        return {"stability": keys, "weights": weights}

    def _caption(self) -> str:
        return f"The top {self.top} in {counted(self.samples, 'sample')}"


class Point(NamedTuple):
    """A rule's ranking within a parity limit, or with none."""

    limit: Fraction | None
    result: Ranking

    @property
    def spread(self) -> Fraction:
        """The least limit that the ranking meets."""
        assert self.result.fairness is not None
        return max(self.result.fairness.irp, *self.result.fairness.arp.values())


@dataclass(frozen=True, kw_only=True, eq=False)
class Frontier(Result):
    """The plain ranking, and then those within ever tighter limits."""

    points: tuple[Point, ...]

    def price(self, point: Point) -> Fraction:
        """The rise in PD loss from the plain ranking."""
        return point.result.pd_loss - self.points[0].result.pd_loss

    def rows(self) -> list[dict[str, object]]:
        return [
            {
                "parity": None if point.limit is None else json_number(point.limit),
                "parity_exact": None if point.limit is None else str(point.limit),
                "spread": json_number(point.spread),
                "disagreement": json_number(point.result.disagreement),
                "pd_loss": json_number(point.result.pd_loss),
                "price": json_number(self.price(point)),
                "status": point.result.status,
                "bound": None if point.result.bound is None else json_number(point.result.bound),
            }
            for point in self.points
        ]

    def _outcome(self) -> dict[str, Any]:
        pairs = zip(self.rows(), self.points, strict=True)
        return {"frontier": [row | {"ranking": list(point.result.ranking)} for row, point in pairs]}

    def _caption(self) -> str:
        return "Disagreement at each parity limit"
