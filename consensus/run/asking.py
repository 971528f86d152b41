"""From what a caller gives, to an input and a rule."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from consensus.core.errors import InputError
from consensus.core.options import in_command
from consensus.profile import Input, Profile
from consensus.request import Entry
from consensus.run.catalog import RULES, look_up

if TYPE_CHECKING:
    from consensus.formats.table.sheets import Readable

Given: TypeAlias = "Input | Readable"
# A name from the catalog, one of this library's rule functions, or a user's own function of a profile.
RuleSpec: TypeAlias = str | Entry | Callable[[Any], object]


def as_input(given: Given) -> Input:
    """An input as it is, or else the election in a file or a frame, read with no options."""
    if isinstance(given, Input):
        return given
    from consensus.formats import read

    try:
        return read(given)
    except InputError as error:
        if in_command() or "=" not in error.remedy:
            raise
        remedy = f"{error.remedy} Options for reading go to consensus.read, whose result can be given here."
        raise InputError(error.problem, remedy, error.file, error.line) from None


def entry_of(rule: RuleSpec) -> Entry:
    if isinstance(rule, Entry):
        return rule
    if isinstance(rule, str):
        return RULES.get(rule) or look_up(rule, RULES.values(), "rule")
    if not callable(rule):
        raise InputError(f"{rule!r} is not a rule", "Give a name from `consensus rules`, or a function.")
    name = _name_of(rule)
    if getattr(rule, "__module__", None) == "consensus" and name.replace("_", "-") in RULES:
        return RULES[name.replace("_", "-")]
    return own_rule(name, rule)


def own_rule(name: str, function: Callable[[Any], object]) -> Entry:
    summary = "a function that was supplied for this count"
    return Entry(name, name, function, summary, cost="unknown", gives="names", needs=Profile)


def _name_of(function: Callable[..., object]) -> str:
    if isinstance(function, functools.partial):
        return _name_of(function.func)
    return getattr(function, "__name__", type(function).__name__)
