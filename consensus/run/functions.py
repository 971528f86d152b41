"""Each rule in the catalog as a function, such as `consensus.pav`. Their options are written here, once."""

import functools
import inspect
import textwrap
from collections.abc import Callable, Iterable
from typing import Any, ParamSpec, Protocol, TypeVar, Unpack

from consensus.core.deadline import DEFAULT_TIME_LIMIT
from consensus.core.ties import TieBreak
from consensus.request import Constraints, Entry, Limits, QuotaSpec, Request, RuleSettings, TiePolicy
from consensus.request.settings import SettingKeywords
from consensus.results import Committee, Ranking
from consensus.run.asking import Given, as_input
from consensus.run.catalog import RULES

Options = ParamSpec("Options")
Asked = TypeVar("Asked")

NAMED = {name.replace("-", "_"): entry for name, entry in RULES.items()}

_MEANINGS = {
    "profile": "The election, or a path or a frame that holds it.",
    "seats": "How many to elect; by default, as the file says.",
    "quotas": 'Bounds on the seats of groups, such as "gender=F >= 2".',
    "sitting": "Members who stay on, and who count toward the quotas.",
    "tie_break": '"order" (as listed), "random:SEED", or names, the most favoured first.',
    "all_tied": "Also list the tied outcomes.",
    "top": "Count only the ties that change who holds this many first places.",
    "time_limit": "The seconds after which a search gives its best so far; None for no limit.",
    "gap": "Stop once the outcome is proven within this share of the best.",
}


class RankingRule(Protocol):
    """The type of `consensus.kemeny` and the other ranking rules."""

    __name__: str

    def __call__(
        self,
        profile: Given,
        *,
        tie_break: TieBreak = ...,
        all_tied: bool = ...,
        top: int | None = ...,
        time_limit: float | None = ...,
        gap: float = ...,
        **settings: Unpack[SettingKeywords],
    ) -> Ranking: ...


class CommitteeRule(Protocol):
    """The type of `consensus.pav` and the other committee rules."""

    __name__: str

    def __call__(
        self,
        profile: Given,
        *,
        seats: int | None = ...,
        quotas: QuotaSpec = ...,
        sitting: str | Iterable[str] = ...,
        tie_break: TieBreak = ...,
        all_tied: bool = ...,
        time_limit: float | None = ...,
        gap: float = ...,
        **settings: Unpack[SettingKeywords],
    ) -> Committee: ...


def as_function(name: str) -> RankingRule | CommitteeRule:
    """The rule's function, with the name, signature and docstring that `help()` should show."""
    rule = NAMED[name]
    function: Any = _ranking_function(rule) if rule.gives == "ranking" else _committee_function(rule)
    function.__module__ = "consensus"
    function.__name__ = function.__qualname__ = name
    function.__signature__ = _signature(rule, function)
    function.__doc__ = _docstring(rule, function.__signature__.parameters)
    typed: RankingRule | CommitteeRule = function
    return typed


def options_of(rule: Entry) -> list[str]:
    """The keywords that mean something to a rule or a tester."""
    options = {
        "ranking": ["top", "tie_break", "all_tied", "time_limit"],
        "committee": ["seats", "quotas", "sitting", "tie_break", "all_tied", "time_limit"],
        "funding": ["quotas", "tie_break", "all_tied", "time_limit"],
        "verdict": ["time_limit"] if rule.timed else [],
    }.get(rule.gives, ["quotas"] if rule.takes_quotas else [])
    return [*options, *rule.settings, "gap"] if rule.optimises else [*options, *rule.settings]


def _ranking_function(rule: Entry) -> RankingRule:
    from consensus.run.rankings import ranked_by

    def ask(
        tie_break: TieBreak,
        all_tied: bool,
        top: int | None,
        time_limit: float | None,
        gap: float,
        **settings: object,
    ) -> Request[RuleSettings]:
        ties = TiePolicy(tie_break, all_tied, top)
        return Request(rule, RuleSettings.of(rule, settings), ties=ties, limits=Limits(time_limit, gap))

    request_for = _remembering(ask)

    def rank(
        profile: Given,
        *,
        tie_break: TieBreak = "order",
        all_tied: bool = False,
        top: int | None = None,
        time_limit: float | None = DEFAULT_TIME_LIMIT,
        gap: float = 0.0,
        **settings: Unpack[SettingKeywords],
    ) -> Ranking:
        request = request_for(tie_break, all_tied, top, time_limit, gap, **settings)
        return ranked_by(as_input(profile), request)

    return rank


def _committee_function(rule: Entry) -> CommitteeRule:
    from consensus.run.committees import run_election

    def ask(
        seats: int | None,
        quotas: QuotaSpec,
        sitting: str | Iterable[str],
        tie_break: TieBreak,
        all_tied: bool,
        time_limit: float | None,
        gap: float,
        **settings: object,
    ) -> Request[RuleSettings]:
        return Request(
            rule,
            RuleSettings.of(rule, settings),
            Constraints.of(seats, quotas=quotas, sitting=sitting),
            TiePolicy(tie_break, all_tied),
            Limits(time_limit, gap),
        )

    request_for = _remembering(ask)

    def elect(
        profile: Given,
        *,
        seats: int | None = None,
        quotas: QuotaSpec = (),
        sitting: str | Iterable[str] = (),
        tie_break: TieBreak = "order",
        all_tied: bool = False,
        time_limit: float | None = DEFAULT_TIME_LIMIT,
        gap: float = 0.0,
        **settings: Unpack[SettingKeywords],
    ) -> Committee:
        request = request_for(seats, quotas, sitting, tie_break, all_tied, time_limit, gap, **settings)
        return run_election(as_input(profile), request)

    return elect


def _remembering(ask: Callable[Options, Asked]) -> Callable[Options, Asked]:
    """A simulation asks for the same again and again, so the last few requests are kept."""
    kept: Callable[..., Asked] = functools.lru_cache(16, typed=True)(ask)

    def request_for(*options: Options.args, **settings: Options.kwargs) -> Asked:
        try:
            return kept(*options, **settings)
        except TypeError:  # a list or a dict is no key
            return ask(*options, **settings)

    return request_for


def _signature(rule: Entry, function: Callable[..., object]) -> inspect.Signature:
    """With the rule's own settings spelt out, and without the options that mean nothing to it."""
    whole = inspect.signature(function)
    wanted = ["profile", *options_of(rule)]
    shared = [
        parameter.replace(annotation=parameter.empty)
        for parameter in whole.parameters.values()
        if parameter.name in wanted
    ]
    own = [
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=getattr(RuleSettings(), key))
        for key in rule.settings
    ]
    return whole.replace(parameters=[*shared, *own])


def _docstring(rule: Entry, parameters: Iterable[str]) -> str:
    """The engine's own docstring, with the parameters put before its example."""
    description, prompt, example = (inspect.getdoc(rule.function) or "").partition(">>>")
    example = prompt + example or _plainest_example(rule)
    meanings = _MEANINGS | RuleSettings.meanings()
    arguments = "\n".join(f"{key}: {meanings[key]}" for key in parameters)
    return f"{description.strip()}\n\nArgs:\n{textwrap.indent(arguments, '    ')}\n\n{example}"


def _plainest_example(rule: Entry) -> str:
    """For a rule whose docstring has none. Every rule elects whom all the voters want."""
    if rule.ballots == "approval":
        votes = 'ApprovalProfile.from_sets([{"Ash", "Elm"}, {"Elm"}])'
    else:
        votes = 'RankedProfile.from_orders([["Elm", "Ash"], ["Elm"]])'
    call = "(votes).ranking[:1]" if rule.gives == "ranking" else "(votes, seats=1).committee"
    return f">>> votes = {votes}\n>>> cs.{rule.name.replace('-', '_')}{call}\n('Elm',)"
