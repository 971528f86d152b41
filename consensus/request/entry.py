"""What the catalog says of one rule or axiom: where its function is, and what it can do."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

from consensus.profile import Input

# The kind of outcome decides how the function is called; docs/architecture.md has the signatures.
# A user's own function gives "names", which may be a ranking or a committee.
Gives: TypeAlias = Literal[
    "ranking", "committee", "shortlist", "funding", "apportionment", "lottery", "verdict", "names"
]

# Costs, as `consensus rules` shows them.
LINEAR = "linear"
POLYNOMIAL = "polynomial"
SEARCH = "NP-hard; anytime, with a bound"
HARD_TO_TEST = "coNP-hard"


@dataclass(frozen=True)
class Entry:
    """A rule or an axiom.

    Attributes:
        name: As it is typed.
        title: As it is written in a sentence.
        source: Its function. Given as "module:function" inside this package, it is imported when first used.
        summary: What it does, in a phrase.
        cost: How its time grows.
        gives: The kind of outcome.
        needs: The kind of input.
        promises: The strongest axioms that it satisfies or implies.
        aliases: Other names for it.
        optimises: Whether it has a score and a bound, and so can stop at a gap or meet a required axiom.
        steady: Whether quotas that its outcome already meets could not have changed that outcome.
        takes_quotas: Whether it can be held to quotas.
        one_seat: Whether it fills just one seat, and so need not be told how many.
        pools: Whether it can count pooled write-ins.
        timed: Whether a tester takes a time limit.
        settings: The settings that it takes.
        example: How its first setting may be typed after a colon, as in "rrf:20".
        needs_setting: Whether that setting has no default.
        argument: What was typed after the colon.
    """

    name: str
    title: str
    source: str | Callable[..., Any]
    summary: str
    cost: str
    gives: Gives
    needs: type[Input]
    promises: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    optimises: bool = False
    steady: bool = True
    takes_quotas: bool = True
    one_seat: bool = False
    pools: bool = False
    timed: bool = False
    settings: tuple[str, ...] = ()
    example: str | None = None
    needs_setting: bool = False
    argument: str | None = None

    @cached_property
    def function(self) -> Callable[..., Any]:
        if callable(self.source):
            return self.source
        function: Callable[..., Any] = pkgutil.resolve_name(f"consensus.{self.source}")
        return function

    @property
    def ballots(self) -> str:
        """The kind of ballots that it needs, such as "ranked", or "any"."""
        return getattr(self.needs, "kind", "any")

    @property
    def spelling(self) -> str:
        return self.name if self.argument is None else f"{self.name}:{self.argument}"
