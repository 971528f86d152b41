"""The one table of rules and axioms, which the library, the command, the docs and the tests all read."""

import dataclasses
import functools
from collections.abc import Iterable, Mapping

from consensus.core.errors import InputError
from consensus.core.names import folded, suggestion
from consensus.request import Entry
from consensus.run.catalog import approval, axioms, packages, ranked, ranking, shortlist
from consensus.run.catalog.funding import FUNDING_RULES
from consensus.run.catalog.seats import APPORTIONMENT_RULES, LOTTERY_RULES


def _by_name(*entries: Entry) -> dict[str, Entry]:
    return {entry.name: entry for entry in entries}


RANKING_RULES: Mapping[str, Entry] = _by_name(*ranking.ENTRIES, *packages.RANKING)
COMMITTEE_RULES: Mapping[str, Entry] = _by_name(*approval.ENTRIES, *ranked.ENTRIES, *packages.COMMITTEE)
RULES: Mapping[str, Entry] = {**RANKING_RULES, **COMMITTEE_RULES}
SHORTLIST_RULES: Mapping[str, Entry] = _by_name(*shortlist.ENTRIES)
AXIOMS: Mapping[str, Entry] = _by_name(*axioms.ENTRIES)

# What `consensus rules` lists: a key for its JSON, a heading, and the entries.
SECTIONS = [
    ("ranking", "Ranking rules (with `elect`, each takes its top k)", RANKING_RULES),
    ("committee", "Committee rules", COMMITTEE_RULES),
    ("shortlist", "Shortlist rules", SHORTLIST_RULES),
    ("funding", "Rules for a budget, with `fund`", FUNDING_RULES),
    ("apportionment", "Seats by party, with `apportion`", APPORTIONMENT_RULES),
    ("lottery", "Lotteries: leximin with `draw`, and stable-lottery with `elect`", LOTTERY_RULES),
    ("axioms", "Axioms", AXIOMS),
]


def look_up(name: str, entries: Iterable[Entry], noun: str) -> Entry:
    """The entry with this name or alias, in any letter case, and with any text after a colon."""
    stem, colon, argument = name.partition(":")
    known = {spelling: entry for entry in entries for spelling in (entry.name, *entry.aliases)}
    entry = known.get(folded(stem).replace("_", "-").replace("é", "e"))
    if entry is None:
        raise InputError(f"there is no {noun} '{name}'", suggestion(stem, known))
    if not colon:
        return entry
    if entry.example is None:
        raise InputError(f"{entry.name} takes nothing after a colon", f"Write just {entry.name}.")
    return dataclasses.replace(entry, argument=argument.strip())


@functools.cache
def guarantees(entry: Entry) -> tuple[str, ...]:
    """A rule's or an axiom's promises, with all that follows from them."""
    found = set(entry.promises)
    for name in entry.promises:
        if name in AXIOMS:
            found.update(guarantees(AXIOMS[name]))
    return tuple(name for name in [*AXIOMS, "condorcet"] if name in found)
