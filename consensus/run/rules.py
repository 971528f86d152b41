"""A rule's name and options, checked before any counting."""

from collections.abc import Iterable

from consensus.core.errors import InputError
from consensus.core.notes import listed
from consensus.results import Committee, Ranking
from consensus.run.catalog import RULES, Entry, look_up

_FOR_ANY_RULE = ("time_limit", "gap")  # a rule that ends quickly and exactly meets these anyway


def rule_with(name: str, options: Iterable[str]) -> Entry[Ranking | Committee]:
    rule = look_up(name, RULES.values(), "rule")
    for option in options:
        if option not in rule.options + _FOR_ANY_RULE:
            raise InputError(f"{rule.name} has no option '{option}'", f"It takes {listed(rule.options)}.")
    return rule
