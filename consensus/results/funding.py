"""What a budget buys, whether a rule chose it or someone brought it to be checked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from consensus.core.maybe import MaybeNone
from consensus.core.names import Names
from consensus.core.notes import counted, figure
from consensus.core.numbers import Number, json_number
from consensus.profile import Profile
from consensus.request import Request
from consensus.request.funding import FundingSettings
from consensus.results.base import Decision, Result
from consensus.results.evidence import json_numbers
from consensus.results.verdicts import Verdict

Cause: TypeAlias = Literal[
    "no-support", "too-few-votes", "over-budget", "limit", "no-room", "stopped", "spent", "less-welfare"
]


class Purse(NamedTuple):
    """What a project's supporters `had` in all, had `left` at the end, and spent on each winner, most first.

    The figures explain a decision and do not make it, so they are floats.
    """

    had: float
    left: float
    spent_on: Mapping[str, float]


class Reason(NamedTuple):
    """Why a project was not funded.

    Attributes:
        cause: It was removed before the count (`no-support`, `too-few-votes`, `over-budget`); it would break
            a `limit`; there was `no-room` in the budget at its turn; the count had `stopped`; its supporters'
            money was `spent`; or any set that holds it has `less-welfare`, or no more.
        limit: The cap or quota that it would break.
        room: What was left of the budget when it did not fit.
        stopped_at: The project that ended the count, by not fitting.
        purse: Its supporters' money, under a rule that gives them some.
    """

    cause: Cause
    limit: str | None = None
    room: Number | None = None
    stopped_at: str | None = None
    purse: Purse | MaybeNone = None

    def to_dict(self) -> dict[str, Any]:
        keys = self._asdict() | {
            "room": None if self.room is None else json_number(self.room),
            "purse": self.purse and self.purse._asdict(),
        }
        return {key: value for key, value in keys.items() if value is not None}


class GroupTotal(NamedTuple):
    """What one group of projects got against a limit: money for a cap, and a number for a quota."""

    limit: str
    group: str
    is_money: bool
    total: Number
    least: Number
    most: Number | None

    @property
    def holds(self) -> bool:
        return self.least <= self.total and (self.most is None or self.total <= self.most)

    def to_dict(self) -> dict[str, Any]:
        most = None if self.most is None else json_number(self.most)
        figures = {"total": json_number(self.total), "least": json_number(self.least), "most": most}
        return self._asdict() | figures | {"holds": self.holds}


@dataclass(frozen=True, kw_only=True, eq=False)
class FundingAudit(Result):
    """The funded projects, and the verdicts on them. `votes` and `costs` have every project."""

    profile: Profile = field(repr=False)
    funded: Names
    budget: Number
    votes: Mapping[str, Number] = field(repr=False)
    costs: Mapping[str, Number] = field(repr=False)
    limits: tuple[GroupTotal, ...] = field(default=(), repr=False)
    axioms: Mapping[str, Verdict] = field(default_factory=dict)

    @property
    def cost(self) -> Number:
        return sum(self.costs[name] for name in self.funded)

    @property
    def holds(self) -> bool:
        """Whether it keeps to the budget, every limit, and every axiom that was tested."""
        within_limits = all(group.holds for group in self.limits)
        return self.cost <= self.budget and within_limits and all(self.axioms.values())

    @property
    def unfunded(self) -> Names:
        """The other projects, most votes first."""
        funded = set(self.funded)
        return tuple(
            sorted((name for name in self.votes if name not in funded), key=lambda n: -self.votes[n])
        )

    def rows(self) -> Iterator[dict[str, object]]:
        """A row for each project, with the funded first."""
        for number, name in enumerate([*self.funded, *self.unfunded]):
            yield {
                "candidate": name,
                "funded": number < len(self.funded),
                "votes": json_number(self.votes[name]),
                "cost": json_number(self.costs[name]),
            }

    def _outcome(self) -> dict[str, Any]:
        return {
            "funded": list(self.funded),
            "cost": json_number(self.cost),
            "budget": json_number(self.budget),
            "votes": json_numbers(self.votes),
            "costs": json_numbers(self.costs),
            "limits": [group.to_dict() for group in self.limits],
            "axioms": {name: verdict.to_dict() for name, verdict in self.axioms.items()},
        }

    def _caption(self) -> str:
        return f"{counted(len(self.funded), 'project')} for {figure(self.cost)} of {figure(self.budget)}"


@dataclass(frozen=True, kw_only=True, eq=False)
class Funding(Decision, FundingAudit):
    """The projects that a rule funds, in the order chosen.

    Attributes:
        least_votes: The votes below which a project was removed.
        reasons: Why each of the others was not funded.
        got_nothing: The voters who support no funded project, by rule: under this one, and under "greedy".
        endowment: Under equal shares, each voter's share in the count that was kept.
        payments: Under equal shares, what each winner's supporters pay for each point that they gave it,
            unless they have less. A project that the greedy completion added has none.
    """

    profile: Profile = field(repr=False)
    request: Request[FundingSettings] = field(repr=False)
    least_votes: Number = field(repr=False)
    reasons: Mapping[str, Reason] = field(repr=False)
    got_nothing: Mapping[str, Number] = field(repr=False)
    endowment: Number | MaybeNone = field(default=None, repr=False)
    payments: Mapping[str, Number] | MaybeNone = field(default=None, repr=False)

    def __repr__(self) -> str:
        return f"Funding(funded={self.funded}, rule={self.rule!r}, status={self.status!r})"

    @property
    def winners(self) -> Names:
        """The funded projects in the listed order, as studies of any kind of outcome take them."""
        return self.profile.names(self.ties.outcomes[0])

    @property
    def outcomes(self) -> tuple[Names, ...] | MaybeNone:
        """Every tied set of projects, given `all_tied`."""
        return self._listed

    @property
    def score(self) -> Number | MaybeNone:
        """The welfare, under the rule that maximises it."""
        return self.proof and self.proof.score

    def rows(self) -> Iterator[dict[str, object]]:
        for row in super().rows():
            name = str(row["candidate"])
            if self.payments is not None:
                row["payment"] = json_number(self.payments[name]) if name in self.payments else None
            yield row | {"reason": None if row["funded"] else self.reasons[name].cause}

    def _outcome(self) -> dict[str, Any]:
        keys = self._decision("outcomes") | super()._outcome()
        if self.proof is not None:
            keys["score"] = json_number(self.proof.score)
        if self.payments is not None:
            keys |= {"endowment": json_number(self.endowment), "payments": json_numbers(self.payments)}
        reasons = {name: reason.to_dict() for name, reason in self.reasons.items()}
        return keys | {"reasons": reasons, "got_nothing": json_numbers(self.got_nothing)}
