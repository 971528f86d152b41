"""Outcomes that are lotteries: a panel by lot, and a stable lottery over committees."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from consensus.core.maybe import MaybeNone
from consensus.core.names import Names
from consensus.core.notes import counted
from consensus.profile import Profile
from consensus.profile.volunteers import Volunteers
from consensus.request import Request, Settings
from consensus.results.base import Result, Status
from consensus.results.lottery import CommitteeLottery, Lottery, PanelLottery
from consensus.results.quotas import QuotaReport


@dataclass(frozen=True, kw_only=True, eq=False)
class Draw(Result):
    """A `lottery`, with each candidate's chance of a seat. If there is a `seed`, it draws the `committee`."""

    request: Request[Settings] = field(repr=False)
    lottery: Lottery[Any] = field(repr=False)
    selection_chances: Mapping[str, float] = field(repr=False)
    status: Status
    seed: str | None

    @property
    def rule(self) -> str:
        return self.request.rule.name

    @property
    def seats(self) -> int:
        return self.request.constraints.seats or 0

    @cached_property
    def committee(self) -> Names | MaybeNone:
        """In the candidates' order."""
        if self.seed is None:
            return None
        return self.profile.names(sorted(self.profile.roster.numbers(self.lottery.draw(self.seed))))

    @property
    def options(self) -> dict[str, Any]:
        keys = self.request.to_dict() | {"seed": self.seed}
        return {key: value for key, value in keys.items() if key not in self.request.ties.to_dict()}

    def rows(self) -> Iterator[dict[str, object]]:
        """A row for each candidate, with any who were drawn first."""
        drawn = dict.fromkeys(self.committee or ())
        for name in drawn | dict.fromkeys(self.selection_chances):
            row: dict[str, object] = {"candidate": name, "chance": self.selection_chances[name]}
            yield row if self.seed is None else row | {"drawn": name in drawn}

    def _outcome(self) -> dict[str, Any]:
        keys: dict[str, Any] = {"rule": self.rule, "status": self.status, "seats": self.seats}
        if self.committee is not None:
            keys["committee"] = list(self.committee)
        return keys | {"selection_chances": dict(self.selection_chances), "lottery": self.lottery.to_dict()}

    def _caption(self) -> str:
        return f"{counted(self.seats, 'seat')} by lot"


class PoolGroup(NamedTuple):
    """One group of a quota: its `volunteers`, its bounds, and the seats that it gets on average."""

    quota: str
    group: str
    volunteers: int
    least: int
    most: int | None
    expected_seats: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Panel(Draw):
    """A lottery over lawful panels. Its `status` is "optimal" if it is proven the fairest.

    Attributes:
        on_no_panel: The volunteers who are proven to be on no lawful panel.
        bound: No lottery has a `least_chance` above it.
        groups: The groups of the quotas.
        quotas: The seats of each on the panel that was drawn.
    """

    profile: Volunteers = field(repr=False)
    lottery: PanelLottery = field(repr=False)
    on_no_panel: Names = field(repr=False)
    bound: float = field(repr=False)
    groups: tuple[PoolGroup, ...] = field(repr=False)
    quotas: QuotaReport | MaybeNone = field(default=None, repr=False)

    def __repr__(self) -> str:
        return (
            f"Panel(committee={self.committee}, least_chance={self.least_chance:.6g}, status={self.status!r})"
        )

    @property
    def least_chance(self) -> float:
        return min(self.selection_chances.values())

    def _outcome(self) -> dict[str, Any]:
        keys = super()._outcome() | {
            "least_chance": self.least_chance,
            "bound": self.bound,
            "on_no_panel": list(self.on_no_panel),
            "groups": [group._asdict() for group in self.groups],
        }
        return keys if self.quotas is None else keys | {"quotas": self.quotas.to_dict()}


@dataclass(frozen=True, kw_only=True, eq=False)
class StableLottery(Draw):
    """A lottery that no set of up to `stable_up_to` candidates blocks. Below `seats`, that is "bounded".

    Attributes:
        objection: The set of those sizes that comes nearest to blocking it.
        blocking_ratio: The voters who are expected to prefer that set, over those who could claim it.
        ratio_is_exact: If not, the search for that set stopped early, and another may come nearer to 1.
    """

    profile: Profile = field(repr=False)
    lottery: CommitteeLottery = field(repr=False)
    stable_up_to: int
    objection: Names = field(repr=False)
    blocking_ratio: Fraction
    ratio_is_exact: bool = field(repr=False)

    def __repr__(self) -> str:
        return f"StableLottery(committee={self.committee}, stable_up_to={self.stable_up_to})"

    def _outcome(self) -> dict[str, Any]:
        return super()._outcome() | {
            "blocking_ratio": float(self.blocking_ratio),
            "ratio_is_exact": self.ratio_is_exact,
            "objection": list(self.objection),
            "stable_up_to": self.stable_up_to,
        }
