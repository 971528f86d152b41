"""Runs from TREC files, or from a long table with a row for each query, judge and item."""

from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.notes import Note, listed
from consensus.core.numbers import Floats, Ints
from consensus.core.partition import compact, numbered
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
_BEARING = (words.VOTER, words.WEIGHT, words.STAKE, words.CRITERION, words.SCORE)
_LARGEST_SCORE = 1e100
_LONGEST_ID = 32  # characters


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
        rows=Rows.of(lines.queries, lines.systems, items, lines.scores),
    )


class _Roles(NamedTuple):
    judge: str
    item: str
    value: str

    @property
    def are_searches(self) -> bool:
        return self.judge in _SYSTEM or self.item in _DOCUMENT


def from_table(
    columns: Columns, by: str, given: Roles = (), best: Best | None = None, ignore: Sequence[str] = ()
) -> Runs | None:
    """None unless the table is plainly long. It then has nothing for the reader of ballots to settle."""
    roles = _roles(columns, {by, *map(columns.find, ignore)}, given)
    if roles is None or not columns.size:
        return None
    are_searches = roles.are_searches
    try:
        values = columns.numbers(roles.value, gaps=are_searches, copy=False)
        _check(columns, roles, values)
    except InputError:
        if are_searches:
            raise
        return None
    listed_rows = np.flatnonzero(values == values) if np.isnan(values).any() else slice(None)

    def texts(column: str) -> tuple[Sequence[str], Ints]:
        """A system does not list a document for which it has no score."""
        names, codes = columns.texts(column)
        if isinstance(listed_rows, slice):
            return names, codes
        used, codes = compact(codes[listed_rows])
        return [names[code] for code in used.tolist()], codes

    queries, query_numbers = in_row_order(*texts(by))
    judge_names, judges = in_row_order(*texts(roles.judge))
    names, items = _sorted(*texts(roles.item))
    values = values[listed_rows]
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
        rows=Rows.of(query_numbers, judges, items, sign * values),
        sign=sign,
        unranked="last" if are_searches or (are_ballots and roles.value in words.RANK) else "ignore",
        are_searches=are_searches,
        are_ballots=are_ballots,
    )


def _check(columns: Columns, roles: _Roles, values: Floats) -> None:
    if np.isnan(values).all():
        raise InputError(f"the column '{roles.value}' is empty", "Check that the file is complete.")
    huge = np.abs(values) > _LARGEST_SCORE
    if huge.any():
        raise columns.error(int(huge.argmax()), "the score is over 1e100", "Scale the scores down.")
    for column in (roles.judge, roles.item):
        texts, codes = columns.texts(column)
        if "" in texts:
            row = int((codes == texts.index("")).argmax())
            raise columns.error(row, f"the row has no '{column}'", "Fill it in, or delete the row.")


def _roles(columns: Columns, passed_over: Set[str], given: Roles) -> _Roles | None:
    """Each role must have one column. Only runs may have others, and none that could bear on the count."""
    named: dict[str, str] = {role: columns.find(heading) for role, heading in roles_in(given)}
    if not named.keys() <= {"voter", "item", "value"}:
        return None
    free = [name for name in columns.names if name not in passed_over and name not in named.values()]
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
    if any(not roles.are_searches or any(name in kind for kind in _BEARING) for name in free):
        return None
    return roles


def _sorted(texts: Sequence[str], codes: Ints) -> tuple[tuple[str, ...], Ints]:
    """The distinct names in the order of the alphabet, so that no row sets the tie-break order."""
    if len(set(texts)) < len(texts):  # two spellings were tidied into one
        texts, merged = numbered(texts)
        codes = merged[codes]
    order = _by_character(texts)
    joined = "".join(texts)
    if joined != joined.casefold():
        order = order[_by_character([texts[number].casefold() for number in order.tolist()])]
    numbers = np.empty(len(order), np.int32)
    numbers[order] = np.arange(len(order))
    return tuple(np.array(texts, object)[order].tolist()), numbers[codes]


def _by_character(texts: Sequence[str]) -> Ints:
    """Their stable order. Short ids are sorted by radix, two characters at a time, in a fifth of the time."""
    longest = max(map(len, texts))
    if longest > _LONGEST_ID or not "".join(texts).isascii():
        return np.array(sorted(range(len(texts)), key=texts.__getitem__))
    pairs = np.array(texts, f"S{longest + 2 - longest % 2}").view(">u2").reshape(len(texts), -1)
    return np.lexsort(pairs.T[::-1])


def _has_variants(names: Sequence[str]) -> bool:
    return len(set(map(str.casefold, names))) < len(names)
