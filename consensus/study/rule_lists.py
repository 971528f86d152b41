"""The rules and axioms of a comparison, from the ways in which a caller lists them."""

import dataclasses
import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from consensus.core.names import folded
from consensus.request import Entry
from consensus.request.funding import FundingSettings
from consensus.run.asking import RuleSpec, entry_of
from consensus.run.catalog import AXIOMS, RULES, look_up
from consensus.run.catalog.funding import FUNDING_RULES

Rules: TypeAlias = RuleSpec | Iterable[RuleSpec]

FOR_BUDGETS = {spelling: rule for rule in FUNDING_RULES.values() for spelling in (rule.name, *rule.aliases)}


def split_rules(rules: Rules) -> list[RuleSpec]:
    """One rule to an item. A text may be a comma list, though "thiele:1,1/2" stays whole."""
    given = [rules] if isinstance(rules, str | Entry) or callable(rules) else rules
    split: list[RuleSpec] = []
    for rule in given:
        if isinstance(rule, str):
            split += [name.strip() for name in re.split(r",(?!\s*[\d.])", rule) if name.strip()]
        else:
            split.append(rule)
    return split


def entries_of(rules: list[RuleSpec], settings: Mapping[str, object]) -> list[Entry]:
    """Equal shares both elects and funds. It funds if some other rule or a setting is for budgets."""
    names = [folded(rule) for rule in rules if isinstance(rule, str)]
    only_funds = any(name in FOR_BUDGETS and name not in (*RULES, "mes") for name in names)
    if only_funds or are_for_budgets(settings):
        return list(map(for_budgets, rules))
    return list(map(entry_of, rules))


def are_for_budgets(settings: Mapping[str, object]) -> bool:
    return not settings.keys().isdisjoint(FundingSettings.meanings())


def for_budgets(rule: RuleSpec) -> Entry:
    name = rule if isinstance(rule, str) else entry_of(rule).name
    return look_up(name, FUNDING_RULES.values(), "rule for a budget called")


def is_all(rule: RuleSpec) -> bool:
    return isinstance(rule, str) and folded(rule) == "all"


def each_once(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """Different functions of one name, such as lambdas, are told apart by a number."""
    named: dict[str, Entry] = {}
    for entry in dict.fromkeys(entries):
        name, number = entry.name, 1
        while entry.spelling in named:
            number += 1
            entry = dataclasses.replace(entry, name=f"{name} ({number})")
        named[entry.spelling] = entry
    return tuple(named.values())


def in_catalog_order(axioms: Iterable[Entry]) -> tuple[Entry, ...]:
    """So that a table's columns do not depend on the order of typing."""
    return each_once(sorted(axioms, key=lambda axiom: (list(AXIOMS).index(axiom.name), axiom.spelling)))
