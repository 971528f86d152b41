"""Studies of one outcome: how firm it is, and what parity would cost."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from consensus.core.maybe import MaybeNone
from consensus.core.names import Names
from consensus.core.notes import counted
from consensus.core.numbers import json_number
from consensus.results.base import Result
from consensus.results.committee import Committee
from consensus.results.ranking import Ranking


@dataclass(frozen=True, kw_only=True, eq=False)
class Stability(Result):
    """In how many of the `samples` each candidate won a seat, or one of a ranking's `top` places.

    For a ranking, `intervals` hold the middle 95% of each candidate's places.
    """

    outcome: Ranking | Committee = field(repr=False)
    samples: int
    seed: int
    top: int
    successes: Mapping[str, int] = field(repr=False)
    intervals: Mapping[str, tuple[int, int]] | MaybeNone = field(repr=False)

    @property
    def chances(self) -> dict[str, Fraction]:
        return {name: Fraction(count, self.samples) for name, count in self.successes.items()}

    @property
    def order(self) -> Names:
        """The ranking; or the winners and then the others, each by falling chance."""
        if isinstance(self.outcome, Ranking):
            return self.outcome.ranking
        winners = set(self.outcome.committee)
        return tuple(sorted(self.successes, key=lambda name: (name not in winners, -self.successes[name])))

    def rows(self) -> list[dict[str, object]]:
        def interval(name: str) -> dict[str, int]:
            return dict(zip(("best", "worst"), self.intervals[name], strict=True)) if self.intervals else {}

        return [
            {"candidate": name, **interval(name), "chance": self.successes[name] / self.samples}
            for name in self.order
        ]

    def _outcome(self) -> dict[str, Any]:
        keys: dict[str, Any] = {"samples": self.samples, "top": self.top}
        keys["chances"] = {name: float(chance) for name, chance in self.chances.items()}
        if self.intervals:
            keys["intervals"] = {name: list(interval) for name, interval in self.intervals.items()}
        return {"stability": keys}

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
