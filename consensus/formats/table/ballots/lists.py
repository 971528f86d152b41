"""A whole ballot in one cell: `Birch;Ash;Cedar`, `Ash, Cedar`, `Birch > Ash = Cedar` or just `Birch`."""

import re
from collections.abc import Collection, Set

import numpy as np

from consensus.formats.named import BELOW, LEVEL, Mentions, from_names
from consensus.formats.options import Options
from consensus.formats.table import words
from consensus.formats.table.ballots.rows import Rows
from consensus.formats.table.layout import Layout
from consensus.profile import Profile
from consensus.profile.weights import Weights

_COMMA = re.compile(r",(?!\d)|(?<!\d),")  # but not the one in `1,000 trees`
_INNER_COMMA = "\ufffe"  # which Unicode keeps for a program's own use
_QUOTED = re.compile(r"""'([^'\\]*)'|"([^"\\]*)\"""")
_PROGRAM_LIST = re.compile(rf"\[ ?(?:(?:{_QUOTED.pattern}|\d+)(?:, ?| ?(?=\])))*+\]")  # as pandas writes one


def separator(texts: Collection[str]) -> str:
    text = "\n".join(texts).replace(" | ", "")  # which is sooner between a name and a party
    return next((sign for sign in (";", ">", ", ", "|") if sign in text), ",")


def shielded(texts: Collection[str], whole_names: Set[str]) -> Collection[str]:
    """With a stand-in for each comma inside one of these names."""
    if not whole_names:
        return texts
    names = "|".join(map(re.escape, sorted(whole_names, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)(?:{names})(?!\w)", re.IGNORECASE)
    return [pattern.sub(lambda name: name[0].replace(",", _INNER_COMMA), text) for text in texts]


def split(
    texts: Collection[str], blanks: Set[str] = frozenset(), whole_names: Set[str] = frozenset()
) -> Mentions:
    """The names in each text, without the gaps."""
    texts = shielded(texts, whole_names)
    sign = separator(texts)
    if all(_PROGRAM_LIST.fullmatch(text) for text in texts if text):
        lists = (BELOW.join(map("".join, re.findall(rf"{_QUOTED.pattern}|(\d+)", text))) for text in texts)
    elif sign == ">":
        lists = (text.replace(">", BELOW).replace("=", LEVEL) for text in texts)
    else:
        lists = (_COMMA.sub(BELOW, text) if sign == ", " else text.replace(sign, BELOW) for text in texts)
    return _without_gaps(Mentions.of(lists), blanks).renamed(lambda name: name.replace(_INNER_COMMA, ","))


def _without_gaps(mentions: Mentions, blanks: Set[str]) -> Mentions:
    return mentions.renamed(lambda name: "" if words.is_gap(name) or name.casefold() in blanks else name)


def read_lists(rows: Rows, layout: Layout, options: Options) -> Profile:
    cells = rows.cells.columns(layout.votes).blanking(layout.blanks)
    texts = cells.uses()
    numbers = {text: number for number, text in enumerate(texts)}
    ballots = cells.mapped(numbers.__getitem__, np.int64)[:, 0]
    if layout.form == "choice":
        mentions = _without_gaps(Mentions.of(texts), layout.blanks)
    else:
        mentions = split(texts, layout.blanks, layout.whole_names)
    if rows.are_stakes or rows.weights.scale > 1:
        return from_names(layout.kind, mentions.repeated(ballots), rows.weights, are_stakes=rows.are_stakes)
    counts = np.zeros(len(texts), rows.weights.counts.dtype)
    np.add.at(counts, ballots, rows.weights.counts)
    return from_names(layout.kind, mentions, Weights(counts))
