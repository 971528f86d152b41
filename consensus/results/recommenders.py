"""The audit of a recommender."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from consensus.core.maybe import MaybeNone
from consensus.profile.decisions import Headcount
from consensus.results.base import Result
from consensus.results.counts import plain


class Bias(NamedTuple):
    """A category's share of a group's items over its share of the catalogue, if the group has any."""

    history: Fraction | None
    recommended: Fraction | None

    @property
    def disparity(self) -> Fraction | None:
        """How much the recommendations add to the bias, as a share of it."""
        if not self.history or self.recommended is None:
            return None
        return (self.recommended - self.history) / self.history


class RatingParity(NamedTuple):
    """How two groups' mean errors differ, on average over the items that both rated."""

    value: float
    absolute: float
    under: float
    over: float
    items: int


@dataclass(frozen=True, kw_only=True, eq=False)
class RecommenderAudit(Result):
    """`bias` is by group of users, such as `sex=F`, and then by category, such as `genre=drama`.

    `rating_parity` is by attribute, and is None for one whose two groups rated no item in common.
    """

    profile: Headcount = field(repr=False)
    bias: Mapping[str, Mapping[str, Bias]] = field(default_factory=dict)
    rating_parity: Mapping[str, RatingParity | MaybeNone] = field(default_factory=dict)

    @property
    def bias_disparity(self) -> dict[str, dict[str, Fraction | MaybeNone]]:
        return {
            group: {name: each.disparity for name, each in row.items()} for group, row in self.bias.items()
        }

    def rows(self) -> Iterator[dict[str, object]]:
        for group, row in self.bias.items():
            for category, bias in row.items():
                figures = {f"{when}_bias": value for when, value in bias._asdict().items()}
                for measure, value in (figures | {"bias_disparity": bias.disparity}).items():
                    yield {"measure": measure, "group": group, "category": category, "value": plain(value)}
        for attribute, parity in self.rating_parity.items():
            for form, value in (parity._asdict() if parity else {}).items():
                yield {
                    "measure": f"rating_parity_{form}",
                    "group": attribute,
                    "category": None,
                    "value": value,
                }

    def _outcome(self) -> dict[str, Any]:
        return {
            "bias_disparity": {
                group: {name: plain(each) for name, each in row.items()}
                for group, row in self.bias_disparity.items()
            },
            "bias": {
                group: {
                    name: {"history": plain(each.history), "recommended": plain(each.recommended)}
                    for name, each in row.items()
                }
                for group, row in self.bias.items()
            },
            "rating_parity": {name: each and each._asdict() for name, each in self.rating_parity.items()},
        }

    def _caption(self) -> str:
        return "Audit of a recommender"
