"""Rules and axioms explained, for a reader who knows no voting theory."""

from collections.abc import Iterable

from consensus.report.glossary import IN_FULL
from consensus.report.layout import BULLET
from consensus.request import Entry
from consensus.run.catalog import AXIOMS, look_up

SEARCH = "The outcome comes from a search, which also proves how much better any other could be."


def of_rule(rule: Entry) -> str:
    if _in_full(rule):
        return f"The rule is {rule.title}. {_in_full(rule)}"
    return f"The rule is {rule.title}: {rule.summary}."


def of_rules(rules: Iterable[Entry]) -> list[str]:
    return [_gloss(rule, rule.spelling) for rule in rules]


def of_axioms(names: Iterable[str]) -> list[str]:
    axioms = [look_up(name, AXIOMS.values(), "axiom") for name in names]
    if not axioms:
        return []
    lead = "The tests ask whether some voters got less than they deserve: their share of the seats."
    return [lead, *(_gloss(axiom, axiom.title) for axiom in axioms)]


def _gloss(entry: Entry, label: str) -> str:
    text = _in_full(entry) or f"{entry.summary}."
    return f"{BULLET}{label}: {text[0].lower()}{text[1:]}"


def _in_full(entry: Entry) -> str | None:
    """A user's own function may have any name, so it is never looked up."""
    return None if entry.gives == "names" else IN_FULL.get(entry.name)
