"""What the quotas did to a committee."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from consensus.core.names import Names
from consensus.core.numbers import Number, json_number


@dataclass(frozen=True)
class GroupSeats:
    """One group's seats against a quota's bounds, all with the sitting members counted."""

    quota: str
    group: str
    seats: int
    least: int
    most: int | None

    @property
    def holds(self) -> bool:
        return self.least <= self.seats and (self.most is None or self.seats <= self.most)


@dataclass(frozen=True)
class QuotaReport:
    """What the quotas did. `passed_over` and `guarded` give, by candidate, the quotas that were the cause."""

    groups: tuple[GroupSeats, ...]
    sitting: Names = ()
    without_quotas: Names | None = None
    score_given_up: Number | None = None
    passed_over: Mapping[str, Names] = field(default_factory=dict)
    guarded: Mapping[str, Names] = field(default_factory=dict)

    @property
    def holds(self) -> bool:
        return all(group.holds for group in self.groups)

    def to_dict(self) -> dict[str, Any]:
        return {
            "holds": self.holds,
            "groups": [vars(group) | {"holds": group.holds} for group in self.groups],
            "sitting": list(self.sitting),
            "without_quotas": self.without_quotas and list(self.without_quotas),
            "score_given_up": None if self.score_given_up is None else json_number(self.score_given_up),
            "passed_over": {name: list(quotas) for name, quotas in self.passed_over.items()},
            "guarded": {name: list(quotas) for name, quotas in self.guarded.items()},
        }
