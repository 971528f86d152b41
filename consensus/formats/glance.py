"""A glance at what a file holds, for pointing to the command that takes it. Nothing is counted by it."""

import os
from typing import Literal, TypeAlias

from consensus.formats import pabulib
from consensus.formats.party_lists import PARTY
from consensus.formats.reading import grammar_of
from consensus.formats.source import Source
from consensus.formats.table import words
from consensus.formats.table.cells import Table
from consensus.formats.table.sheets import Sheet, opened

Holding: TypeAlias = Literal[
    "published", "agenda", "budget", "ballots", "judgements", "totals", "decisions", "scores", "people"
]

_VOTES = words.Words("((total|valid|party|list) )?votes|population")
_DECISION = words.Words("selected|hired|shortlisted|admitted|accepted|approved|flagged|decision|offered")
_TOTAL = words.Words("(total|final|overall)( (score|mark|points))?")
_WINNER = words.Words("winner")


def held_in(path: str) -> Holding | None:
    if os.path.isdir(path):
        return "published" if os.path.isfile(os.path.join(path, "result.json")) else None
    if path.lower().endswith(".toml"):
        return "agenda"
    source = opened(path, None, None)
    grammar = grammar_of(source) if isinstance(source, Source) else None
    if grammar is not None:
        return "budget" if grammar is pabulib else "ballots"
    return _by_headings([heading.text for heading in Table(Sheet.of(source, None)).headings])


def _by_headings(headings: list[str]) -> Holding | None:
    def has(*kinds: words.Words) -> bool:
        return any(heading in kind for heading in headings for kind in kinds)

    if has(*PARTY) and has(_VOTES):
        return "totals"
    if has(_WINNER) or (has(words.JUDGE) and has(words.ITEM)):
        return "judgements"
    if has(_DECISION) and has(words.KNOWN):
        return "decisions"
    if has(words.SCORE, _TOTAL) and not has(words.VOTER):
        return "scores"
    if has(words.NAME, words.RECORD) and 2 * sum(heading in words.KNOWN for heading in headings) >= len(
        headings
    ):
        return "people"
    return None
