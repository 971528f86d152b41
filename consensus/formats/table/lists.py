"""A whole ballot in one cell: `Birch;Ash;Cedar`, `Ash, Cedar` or `Birch > Ash = Cedar`."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

import numpy as np

from consensus.errors import InputError
from consensus.formats.named import Tiers, from_names
from consensus.formats.options import Options, Parsed
from consensus.formats.privacy import PRIVATE, quoted
from consensus.formats.table import words
from consensus.formats.table.cells import Table
from consensus.formats.table.questions import Question
from consensus.formats.table.responses import about_rows, responses
from consensus.names import folded
from consensus.notes import Note
from consensus.profile.weights import Weights

_COMMA = r",(?!\d)|(?<!\d),"  # but not the one in `1,000 trees`


def find(table: Table, options: Options) -> Iterator[Question]:
    """Columns of lists whose names recur, as the phrases of free text do not. Failing that, a lone column."""
    headings = [heading for heading in table.headings if not heading.is_bookkeeping]
    if not headings:
        return
    cells = table.cells([*headings, *about_rows(table.headings)])
    columns = {heading: cells.column(heading).uses() for heading in headings}
    public = [
        h
        for h, uses in columns.items()
        if not all(PRIVATE.match(text) and ";" not in text for text in uses if text)
    ]
    lists = [heading for heading in public if _recurs(columns[heading])]
    for heading in public if options.question is not None or len(public) == 1 else lists:
        yield Question(heading.text, "a list in each cell", [heading], _read)


def _recurs(uses: Counter[str]) -> bool:
    ballots = _split(uses)
    mentions = sum(uses[text] * len(tier) for text, tiers in ballots.items() for tier in tiers)
    return mentions > max(len(_named(ballots.values())), sum(uses[text] for text in uses if ballots[text]))


def _named(ballots: Iterable[Tiers]) -> set[str]:
    return set(map(folded, {name for tiers in ballots for tier in tiers for name in tier}))


def _separator(texts: Collection[str]) -> str:
    signs = {";": ";", ">": ">", ", ": _COMMA}
    return next((pattern for sign, pattern in signs.items() if any(sign in text for text in texts)), ",")


def _split(texts: Collection[str]) -> dict[str, Tiers]:
    separator = _separator(texts)
    ballots = {}
    for text in texts:
        parts = [] if folded(text) in words.NOBODY else re.split(separator, text)
        tiers = [part.split("=") if separator == ">" else [part] for part in parts]
        ballots[text] = [names for tier in tiers if (names := [n for name in tier if (n := name.strip())])]
    return ballots


def _read(table: Table, question: Question, options: Options) -> Parsed:
    rows = responses(table, question.headings)
    ballots = _split(rows.cells.uses())
    everyone = _named(ballots.values())
    if _named([_split([question.title])[question.title]]) <= everyone:
        raise InputError("the table has no header", "Add a first row that names the column.", line=table.line)
    notes, kind = rows.notes, options.kind or "ranked"
    if options.kind is None and _separator(ballots) != ">":
        if len(everyone) < 2 or any(tiers and _named([tiers]) != everyone for tiers in ballots.values()):
            problem = f"the lists under {quoted(question.title)} could be rankings or ticked boxes"
            raise InputError(problem, "Say --ballots ranked or --ballots approval.", line=table.line)
        text = (
            "Every list names everyone, so each is a ranking, best first (--ballots approval changes this)."
        )
        notes.append(Note("direction", text))

    numbers = {text: number for number, text in enumerate(ballots)}
    counts = np.zeros(len(ballots), rows.weights.counts.dtype)
    np.add.at(counts, rows.cells.mapped(numbers.__getitem__, np.int64)[:, 0], rows.weights.counts)
    profile = from_names(kind, list(ballots.values()), Weights(counts, rows.weights.scale))
    return Parsed(profile.noting(*notes), declared=False)
