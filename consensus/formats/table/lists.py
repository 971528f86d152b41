"""A whole ballot in one cell: `Birch;Ash;Cedar`, `Ash, Cedar` or `Birch > Ash = Cedar`."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.core.notes import Note
from consensus.formats.named import BELOW, LEVEL, Mentions, from_names
from consensus.formats.options import Options, Parsed
from consensus.formats.privacy import PRIVATE, quoted
from consensus.formats.table import words
from consensus.formats.table.cells import Table
from consensus.formats.table.questions import Question
from consensus.formats.table.responses import about_rows, responses
from consensus.profile.weights import Weights

_COMMA = re.compile(r",(?!\d)|(?<!\d),")  # but not the one in `1,000 trees`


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
    mentions = _split(uses)
    lengths, times = np.diff(mentions.cast.starts), np.array(list(uses.values()))
    return bool(lengths @ times > max(len(_named(mentions)), times[lengths > 0].sum()))


def _named(mentions: Mentions) -> set[str]:
    return set(map(folded, mentions.uses()))


def _separator(texts: Collection[str]) -> str:
    return next((sign for sign in (";", ">", ", ") if any(sign in text for text in texts)), ",")


def _split(texts: Collection[str]) -> Mentions:
    separator = _separator(texts)
    lists = ("" if text.casefold() in words.NOBODY else text for text in texts)
    if separator == ">":
        return Mentions.of(text.replace(">", BELOW).replace("=", LEVEL) for text in lists)
    return Mentions.of(
        _COMMA.sub(BELOW, text) if separator == ", " else text.replace(separator, BELOW) for text in lists
    )


def _each_names_all(mentions: Mentions, everyone: set[str]) -> bool:
    """Blank lists aside."""
    number = {name: number for number, name in enumerate(everyone)}
    entries = np.array([number.get(folded(text), 0) for text in mentions.texts])[mentions.cast.entries]
    lengths = np.diff(mentions.cast.starts)
    pairs = np.sort(np.repeat(np.arange(len(lengths)), lengths) * len(everyone) + entries)
    return bool(np.count_nonzero(np.diff(pairs, prepend=-1)) == np.count_nonzero(lengths) * len(everyone))


def _read(table: Table, question: Question, options: Options) -> Parsed:
    rows = responses(table, question.headings)
    lists = rows.cells.uses()
    mentions = _split(lists)
    everyone = _named(mentions)
    if _named(_split([question.title])) <= everyone:
        raise InputError("the table has no header", "Add a first row that names the column.", line=table.line)
    notes, kind = rows.notes, options.kind or "ranked"
    if options.kind is None and _separator(lists) != ">":
        if len(everyone) < 2 or not _each_names_all(mentions, everyone):
            problem = f"the lists under {quoted(question.title)} could be rankings or ticked boxes"
            raise InputError(problem, "Say --ballots ranked or --ballots approval.", line=table.line)
        text = (
            "Every list names everyone, so each is a ranking, best first (--ballots approval changes this)."
        )
        notes.append(Note("direction", text))

    numbers = {text: number for number, text in enumerate(lists)}
    counts = np.zeros(len(lists), rows.weights.counts.dtype)
    np.add.at(counts, rows.cells.mapped(numbers.__getitem__, np.int64)[:, 0], rows.weights.counts)
    profile = from_names(kind, mentions, Weights(counts, rows.weights.scale))
    return Parsed(profile.noting(*notes), declared=False)
