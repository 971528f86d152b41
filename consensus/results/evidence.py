"""The parts of a result that explain it: stages and seats by group."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias, TypeVar

from consensus.core.names import Names
from consensus.core.numbers import Number, json_number, ratio

Value = TypeVar("Value")
Action: TypeAlias = Literal["first-preferences", "surplus", "exclusion", "doomed"]


class Deferred(Mapping[str, Value]):
    """Figures by candidate that are worked out when first read, since most callers want only the winners."""

    def __init__(self, work: Callable[[], Mapping[str, Value]]) -> None:
        self._work = work

    @cached_property
    def _values(self) -> dict[str, Value]:
        return dict(self._work())

    def __getitem__(self, name: str) -> Value:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self._values,)


@dataclass(frozen=True, repr=False)
class Stage:
    """One step of an STV count and the tallies after it, which with `exhausted` add up to the valid votes.

    `parts` has the tallies of the `candidates` as whole numbers, of which `unit` make a vote.
    """

    action: Action
    candidate: str | None
    elected: Names
    exhausted: Number
    threshold: Number
    candidates: Names
    parts: Sequence[int]
    unit: int

    def __repr__(self) -> str:
        return f"<Stage: {self.action} of {self.candidate!r}, elected {self.elected}, {self.tallies}>"

    @cached_property
    def tallies(self) -> dict[str, Number]:
        return self._by_name(lambda parts: ratio(parts, self.unit))

    def to_dict(self) -> dict[str, Any]:
        return {
            "action": self.action,
            "candidate": self.candidate,
            "tallies": self._by_name(
                lambda parts: parts / self.unit if parts % self.unit else parts // self.unit
            ),
            "exhausted": json_number(self.exhausted),
            "elected": list(self.elected),
            "threshold": json_number(self.threshold),
        }

    def _by_name(self, convert: Callable[[int], Value]) -> dict[str, Value]:
        converted = {parts: convert(parts) for parts in set(self.parts)}  # in a long count, most are equal
        return dict(zip(self.candidates, map(converted.__getitem__, self.parts), strict=True))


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
