"""The public face of a committee rule. Its options are written here, once for all the rules."""

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Generic

from consensus.committee.contest import Contest, Count, Kind, Options, decide
from consensus.core.deadline import DEFAULT_TIME_LIMIT
from consensus.core.ties import TieBreak
from consensus.groups import QuotaSpec
from consensus.profile import Profile
from consensus.results import Committee


class Rule(Generic[Kind]):
    """A function from a `Contest` to a `Count`, as users call it."""

    def __init__(
        self, kind: type[Kind], count: Callable[[Contest[Kind]], Count], steady: bool = True
    ) -> None:
        functools.update_wrapper(self, count)
        self.__signature__ = inspect.signature(self.__call__)
        self._kind, self._count, self._steady = kind, count, steady

    def __call__(
        self,
        profile: Profile,
        *,
        seats: int | None = None,
        quotas: QuotaSpec = (),
        sitting: str | Iterable[str] = (),
        tie_break: TieBreak = "order",
        all_tied: bool = False,
        time_limit: float | None = DEFAULT_TIME_LIMIT,
    ) -> Committee:
        return self._decide(profile, Options(seats, quotas, sitting, tie_break, all_tied, time_limit))

    def __repr__(self) -> str:
        return f"<rule {self._count.__name__}>"

    def __reduce__(self) -> str:
        return self._count.__name__

    def _decide(self, profile: Profile, options: Options) -> Committee:
        name = self._count.__name__.replace("_", "-")
        return decide(name, self._kind.required(profile, name), options, self._count, steady=self._steady)


class OptimisingRule(Rule[Kind]):
    def __call__(
        self,
        profile: Profile,
        *,
        seats: int | None = None,
        quotas: QuotaSpec = (),
        sitting: str | Iterable[str] = (),
        tie_break: TieBreak = "order",
        all_tied: bool = False,
        time_limit: float | None = DEFAULT_TIME_LIMIT,
        gap: float = 0.0,
    ) -> Committee:
        return self._decide(profile, Options(seats, quotas, sitting, tie_break, all_tied, time_limit, gap))


def counting(
    kind: type[Kind], *, steady: bool = True
) -> Callable[[Callable[[Contest[Kind]], Count]], Rule[Kind]]:
    """Make a rule that follows a procedure. See `decide` for `steady`."""
    return lambda count: Rule(kind, count, steady)


def optimising(kind: type[Kind]) -> Callable[[Callable[[Contest[Kind]], Count]], OptimisingRule[Kind]]:
    """Make a rule that has a score and a bound."""
    return lambda count: OptimisingRule(kind, count)
