"""A policy of cut-offs by group, and its effect over time."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

from consensus.core.maybe import MaybeNone
from consensus.request.audit import Equalise
from consensus.results.counts import plain

Trend: TypeAlias = Literal["improvement", "stagnation", "decline"]

CAUTION = (
    "Cut-offs that differ by protected group can be unlawful, so take legal advice before using them. Any "
    "equality holds on these rows, and will hold only roughly for new people."
)


class Impact(NamedTuple):
    """What one round does to a group's mean score, over all its members.

    There is `relative_harm` if the change is below the `unconstrained_change`, which has no parity. `curve`
    has the change if the top 0%, 1%, … 100% by score were selected.
    """

    mean_change: float
    verdict: Trend
    relative_harm: bool
    unconstrained_change: float
    curve: tuple[float, ...]


class GroupPolicy(NamedTuple):
    """With each chance, select those whose score reaches its threshold. What is left of 1 selects no one."""

    size: float
    selection_rate: float | MaybeNone
    tpr: float | None
    false_positive_rate: float | None
    thresholds: tuple[float, ...]
    chances: tuple[float, ...]
    impact: Impact | MaybeNone

    def to_dict(self) -> dict[str, Any]:
        keys = self._asdict() | {"thresholds": list(self.thresholds), "chances": list(self.chances)}
        keys["size"] = plain(self.size)
        del keys["impact"]
        if self.impact is not None:
            keys |= self.impact._asdict() | {"curve": list(self.impact.curve)}
        return keys


class Standing(NamedTuple):
    """A group's selection rate in a round, and its mean score after it."""

    selection_rate: float
    mean_score: float


class Round(NamedTuple):
    groups: Mapping[str, Standing]
    error: float
    utility: float | None

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"groups": {group: each._asdict() for group, each in self.groups.items()}}


class Policy(NamedTuple):
    """`error` is the share of wrong decisions. `utility` is the mean over everyone, if one was given."""

    equalise: Equalise
    groups: Mapping[str, GroupPolicy]
    error: float
    utility: float | MaybeNone
    rounds: tuple[Round, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        groups = {group: each.to_dict() for group, each in self.groups.items()}
        return self._asdict() | {"groups": groups, "rounds": [each.to_dict() for each in self.rounds]}
