"""Runs from TREC files, or from a long table with a row for each query, judge and item."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.notes import Note, listed
from consensus.core.numbers import Ints
from consensus.core.rows import in_row_order
from consensus.formats import trec
from consensus.formats.columns import Columns
from consensus.formats.options import Best, Roles, roles_in
from consensus.formats.source import Source
from consensus.formats.table import words
from consensus.profile import Candidates, Provenance
from consensus.profile.runs import Rows, Runs

_SYSTEM = words.Words("(system|run|ranker|retriever|engine|tag)( (id|name|tag))?")
_DOCUMENT = words.Words("(doc|document|passage|chunk|url)( (id|no|name))?|pid")
_FILLER = words.Words("q0|iter(ation)?")
_LARGEST_SCORE = 1e100


def from_trec(sources: Sequence[Source], column: str) -> Runs:
    lines = trec.read(sources)
    names, items = _sorted(lines.document_names, lines.documents)
    text = (
        "Read as TREC runs. Scores give each system's order, whatever the ranks say, "
        "and a document that a system does not list is below those that it does."
    )
    notes = (*(note for source in sources for note in source.notes), Note("layout", text))
    return Runs(
        nominees=Candidates(names),
        provenance=Provenance(checksums=tuple(source.sha256 or "" for source in sources), notes=notes),
        column=column,
        queries=lines.query_names,
        rows=Rows(lines.queries, lines.systems, items, lines.scores),
    )


class _Roles(NamedTuple):
    judge: str
    item: str
    value: str


def from_table(columns: Columns, by: str, given: Roles = (), best: Best | None = None) -> Runs | None:
    """None unless the table is plainly long. It then has nothing for the reader of ballots to settle."""
    roles = _roles(columns, by, given)
    if roles is None or not columns.size:
        return None
    are_searches = roles.judge in _SYSTEM or roles.item in _DOCUMENT
    try:
        values = columns.numbers(roles.value)
    except InputError:
        if are_searches:
            raise
        return None  # a gap or a word
    queries, query_numbers = in_row_order(*columns.texts(by))
    judge_names, judges = in_row_order(*columns.texts(roles.judge))
    names, items = _sorted(*columns.texts(roles.item))
    if "" in judge_names or "" in names[:1] or np.abs(values).max() > _LARGEST_SCORE:
        return None
    if not are_searches and (
        _has_variants(names) or _has_variants(judge_names) or np.isin(values, (0, 1)).all()
    ):
        return None
    best = best or ("low" if roles.value in words.RANK else "high")
    sign = -1 if best == "low" else 1
    are_ballots = roles.judge in words.VOTER and roles.judge not in words.JUDGE
    text = f"Each '{roles.judge}' gives each '{roles.item}' a '{roles.value}', and {best} is best."
    notes = [*columns.notes, Note("layout", text)]
    if ignored := [name for name in columns.names if name != by and name not in roles]:
        notes.append(Note("ignored-columns", f"Columns ignored: {listed(ignored)}."))
    return Runs(
        nominees=Candidates(names),
        provenance=Provenance(checksums=(columns.sha256,) if columns.sha256 else (), notes=tuple(notes)),
        column=by,
        queries=queries,
        rows=Rows(query_numbers, judges, items, sign * values),
        sign=sign,
        unranked="last" if are_searches or (are_ballots and roles.value in words.RANK) else "ignore",
        are_searches=are_searches,
        are_ballots=are_ballots,
    )


def _roles(columns: Columns, by: str, given: Roles) -> _Roles | None:
    """Each role must have one column, and no other column may mean anything."""
    named: dict[str, str] = {role: columns.find(heading) for role, heading in roles_in(given)}
    if not named.keys() <= {"voter", "item", "value"}:
        return None
    free = [name for name in columns.names if name != by and name not in named.values()]
    found = []
    for role, kinds in (
        ("voter", (_SYSTEM, words.VOTER)),
        ("item", (_DOCUMENT, words.ITEM)),
        ("value", (words.SCORE, words.RANK)),
    ):
        headed = [name for kind in kinds for name in free if name in kind]
        if role not in named and not headed:
            return None
        found.append(named.get(role) or headed[0])
        free = [name for name in free if name != found[-1]]
    roles = _Roles(*found)
    is_run = roles.judge in _SYSTEM or roles.item in _DOCUMENT
    if any(not is_run or not (name in _FILLER or name in words.RANK) for name in free):
        return None
    return roles


def _sorted(texts: Sequence[str], codes: Ints) -> tuple[tuple[str, ...], Ints]:
    """The distinct names in the order of the alphabet, so that no row sets the tie-break order."""
    order = sorted(range(len(texts)), key=texts.__getitem__)
    folded = list(map(str.casefold, texts))
    if folded != texts:
        order.sort(key=folded.__getitem__)
    names = list(map(texts.__getitem__, order))
    is_new = np.fromiter(map(str.__ne__, names, ["\0", *names]), np.bool_, len(names))
    numbers = np.empty(len(order), np.int64)
    numbers[order] = np.cumsum(is_new) - 1
    return tuple(dict.fromkeys(names) if not is_new.all() else names), numbers[codes]


def _has_variants(names: Sequence[str]) -> bool:
    return len(set(map(str.casefold, names))) < len(names)
