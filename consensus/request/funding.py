"""The settings of the rules that spend a budget."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypedDict, get_args

from consensus.core.errors import InputError
from consensus.core.numbers import Number
from consensus.core.options import option
from consensus.profile.weights import parse_setting
from consensus.request.quota import Cap
from consensus.request.settings import Amount, Settings, one_of, setting

Utility: TypeAlias = Literal["cost", "approval"]
Completion: TypeAlias = Literal["add1", "add1-greedy", "greedy", "none"]
CapSpec: TypeAlias = str | Cap | Iterable[str | Cap]


def _caps(given: CapSpec) -> tuple[Cap, ...]:
    caps = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
    return tuple(Cap.parse(str(cap)) for cap in caps)


def _budget(given: Amount) -> Number:
    if isinstance(given, str) and re.fullmatch(r"[1-9]\d{0,2}\.\d\d0", given.strip()):
        remedy = f"Write {given.strip().replace('.', '')} or {float(given):g}."
        raise InputError(f"the budget '{given}' could mean two amounts", remedy)
    return parse_setting(given, "budget")


def _step(given: Amount) -> Number:
    step = parse_setting(given, "step")
    if not step:
        raise InputError("the step cannot be 0", "Give the money that each voter gains at a time, such as 1.")
    return step


@dataclass(frozen=True)
class FundingSettings(Settings):
    """`budget` and `least_votes` are None if the file's own are meant."""

    budget: Number | None = setting(None, _budget, "The money to spend.")
    caps: tuple[Cap, ...] = setting((), _caps, "Bounds on the money that groups of projects get.")
    least_votes: Number | None = setting(
        None,
        lambda given: parse_setting(given, "least votes"),
        "A project with fewer votes is removed first.",
    )
    utility: Utility = setting(
        "cost", one_of("utility", *get_args(Utility)), "What a funded project is worth to a supporter."
    )
    completion: Completion = setting(
        "add1", one_of("completion", *get_args(Completion)), "How equal shares spends what it leaves over."
    )
    step: Number | None = setting(
        None, _step, "The money that Add1 gives each voter at a time; by default, 1."
    )

    def __post_init__(self) -> None:
        if self.step is not None and "add1" not in self.completion:
            problem = f"{option('completion', self.completion)} has no use for {option('step')}"
            raise InputError(problem, "Leave one of them out.")


class FundingKeywords(TypedDict, total=False):
    """`FundingSettings` as a caller may write them."""

    budget: Amount | None
    caps: CapSpec
    least_votes: Amount | None
    utility: Utility | None
    completion: Completion | None
    step: Amount | None
