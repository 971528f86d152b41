"""A request: the rule, its settings, the constraints, how ties go, and when to stop."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.names import Names, many
from consensus.core.ties import TieBreak
from consensus.request.entry import Entry
from consensus.request.parity import ParityLimits, ParitySpec
from consensus.request.quota import Quota, QuotaSpec, Requirement, parsed
from consensus.request.settings import Settings

AnySettings = TypeVar("AnySettings", bound=Settings, covariant=True)


@dataclass(frozen=True)
class Constraints:
    """What an outcome must meet. `seats` is its size, which a ranking does not have.

    `protect` names the attributes that `parity` and the measures of fairness cover; by default, all.
    `require` is an axiom that the committee must satisfy. `reopen` names the candidate whose seats stay
    vacant, or is "none"; by default, it is known by its name.
    """

    seats: int | None = None
    quotas: tuple[Quota | Requirement, ...] = ()
    sitting: Names = ()
    parity: ParityLimits | None = None
    protect: Names = ()
    require: Entry | None = None
    reopen: str | None = None

    @classmethod
    def of(
        cls,
        seats: int | None = None,
        *,
        quotas: QuotaSpec = (),
        sitting: str | Iterable[str] = (),
        parity: ParitySpec | None = None,
        protect: str | Iterable[str] | None = None,
        require: Entry | None = None,
        reopen: str | None = None,
    ) -> Self:
        """From the forms in which callers write them."""
        limits = None if parity is None else ParityLimits.parse(parity)
        return cls(
            seats, tuple(parsed(quotas)), tuple(many(sitting)), limits, tuple(many(protect)), require, reopen
        )

    def to_dict(self) -> dict[str, object]:
        """Those that were given."""
        keys = {
            "seats": self.seats and int(self.seats),
            "quotas": [str(quota) for quota in self.quotas],
            "sitting": list(self.sitting),
            "parity": self.parity and self.parity.as_texts(),
            "protect": list(self.protect),
            "require": self.require and self.require.name,
            "reopen": self.reopen,
        }
        return {key: value for key, value in keys.items() if value}


@dataclass(frozen=True)
class TiePolicy:
    """How ties are broken, and whether to list every tied outcome.

    With `top`, two rankings count as different only if other candidates hold that many first places.
    """

    tie_break: TieBreak = "order"
    all_tied: bool = False
    top: int | None = None

    def to_dict(self) -> dict[str, object]:
        order = self.tie_break if isinstance(self.tie_break, str) else [str(name) for name in self.tie_break]
        keys: dict[str, object] = {"tie_break": order, "all_tied": bool(self.all_tied)}
        if self.top is not None:
            keys["top"] = int(self.top)
        return keys


@dataclass(frozen=True)
class Limits:
    """A search stops after `time_limit` seconds, or once it is proven within the share `gap` of the best."""

    time_limit: float | None = DEFAULT_TIME_LIMIT
    gap: float = 0.0

    def __post_init__(self) -> None:
        Deadline.check(self.time_limit, self.gap)

    def deadline(self) -> Deadline:
        """A deadline that starts now."""
        return Deadline(self.time_limit, self.gap)


@dataclass(frozen=True)
class Request(Generic[AnySettings]):
    """All that was asked. A result keeps its request, so that a study can run it again on other voters.

    `axioms` are those that the outcome is then tested against.
    """

    rule: Entry
    settings: AnySettings
    constraints: Constraints = Constraints()
    ties: TiePolicy = TiePolicy()
    limits: Limits = Limits()
    axioms: tuple[Entry, ...] = ()

    def within(self, seconds: float | None) -> Self:
        """The same with another time limit."""
        return dataclasses.replace(self, limits=Limits(seconds, self.limits.gap))

    def to_dict(self) -> dict[str, object]:
        """The keywords that ask for it again, as JSON."""
        keys = self.constraints.to_dict() | self.settings.to_dict(self.rule) | self.ties.to_dict()
        seconds = self.limits.time_limit
        keys["time_limit"] = None if seconds is None else float(seconds)
        if self.rule.optimises:
            keys["gap"] = float(self.limits.gap)
        if self.axioms:
            keys["axioms"] = [axiom.spelling for axiom in self.axioms]
        return keys
