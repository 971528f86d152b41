"""TREC runs, in which each line is `query Q0 document rank score system`."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.numbers import Floats, Ints
from consensus.formats.privacy import quoted
from consensus.formats.source import Source, blamed

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_LINE = re.compile(
    rf"\s*(?:#.*\s+)*\S+[ \t]+(?:[Qq]0|0)[ \t]+\S+[ \t]+{_NUMBER}[ \t]+{_NUMBER}[ \t]+\S+[ \t\r]*(?:\n|\Z)"
)
_FIELDS = 6
_END = "\0"  # stands for the end of a line among the fields
_CHARACTERS_AT_ONCE = 2**18
_LARGEST_SCORE = 1e100


class Lines(NamedTuple):
    """The lines of some runs. Queries and documents are numbered as they first appear."""

    query_names: list[str]
    document_names: list[str]
    queries: Ints
    systems: Ints
    documents: Ints
    scores: Floats


def recognises(head: str) -> bool:
    """Whether a text starts as a run does. Six bare numbers could as well be a ballot.

    >>> recognises("301 Q0 FBIS3-1 1 12.5 bm25"), recognises("1 0 3 2 4 0")
    (True, False)
    """
    match = _LINE.match(head)
    return match is not None and any(map(str.isalpha, match[0]))


def read(sources: Sequence[Source]) -> Lines:
    """A system is a tag within one file, since runs often keep the tag that their toolkit gave them."""
    queries, documents, systems = _numbering(), _numbering(), itertools.count()
    blocks = []
    for source in sources:
        tags: defaultdict[str, int] = defaultdict(systems.__next__)
        with blamed(source.name):
            for fields, scores in _blocks(source):
                columns = ((queries, 0), (tags, 5), (documents, 2))
                numbers = [_numbered(names, fields[place :: _FIELDS + 1]) for names, place in columns]
                blocks.append((*numbers, scores))
    return Lines(list(queries), list(documents), *map(np.concatenate, zip(*blocks, strict=True)))


def written(queries: Ints, documents: Ints, ranks: Ints, scores: Floats, system: str) -> bytes:
    """`queries` and `documents` are arrays of names. A score has all its digits, as tools sort by it."""
    for names in (queries, documents):
        spaced = next((name for name in set(names.tolist()) if len(name.split()) != 1), None)
        if spaced is not None:
            raise InputError(
                f"a TREC run cannot hold {quoted(spaced)}, which has a space", "Write a .csv file."
            )
    rows = zip(queries.tolist(), documents.tolist(), ranks.tolist(), scores.tolist(), strict=True)
    return "".join(
        [f"{query} Q0 {name} {rank} {score!r} {system}\n" for query, name, rank, score in rows]
    ).encode()


def _numbering() -> defaultdict[str, int]:
    return defaultdict(itertools.count().__next__)


def _numbered(numbers: defaultdict[str, int], names: list[str]) -> Ints:
    return np.fromiter(map(numbers.__getitem__, names), np.int64, len(names))


def _blocks(source: Source) -> Iterator[tuple[list[str], Floats]]:
    """Some lines at a time: their fields, with _END after each line's, and their scores."""
    first_line = 1
    with source.stream() as stream:
        while text := stream.read(_CHARACTERS_AT_ONCE) + stream.readline():
            yield _plain(text.removesuffix("\n")) or _line_by_line(text, first_line)
            first_line += text.count("\n")


def _plain(text: str) -> tuple[list[str], Floats] | None:
    """Split all the lines at once. None unless each is a line of a run."""
    fields = f"{text}\n".replace("\n", f" {_END} ").split()
    lines = text.count("\n") + 1
    if len(fields) != lines * (_FIELDS + 1) or fields[_FIELDS :: _FIELDS + 1].count(_END) != lines:
        return None
    if _END in text or text.startswith("#") or "\n#" in text:
        return None
    try:
        scores = np.fromiter(map(float, fields[4 :: _FIELDS + 1]), np.float64, lines)
    except ValueError:
        return None
    return (fields, scores) if (abs(scores) <= _LARGEST_SCORE).all() else None


def _line_by_line(text: str, first_line: int) -> tuple[list[str], Floats]:
    """Pass over blank lines and comments, and name any line that is wrong."""
    kept, scores = [], []
    for number, line in enumerate(text.split("\n"), first_line):
        fields = line.split()
        if not fields or line.startswith("#"):
            continue
        if len(fields) != _FIELDS:
            remedy = "A line of a TREC run is: query Q0 document rank score system."
            raise InputError(f"the line has {len(fields)} fields, and not 6", remedy, line=number)
        try:
            score = float(fields[4])
        except ValueError:
            score = math.nan
        if not abs(score) <= _LARGEST_SCORE:
            remedy = "Give a number between -1e100 and 1e100, or delete the line."
            raise InputError(f"the score is {quoted(fields[4])}", remedy, line=number)
        kept += [*fields, _END]
        scores.append(score)
    return kept, np.array(scores, np.float64)
