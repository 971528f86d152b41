"""A scored list: a row for each candidate, with a name, a score and attributes."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import cast

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Names, Roster, folded
from consensus.core.notes import Note, listed, quoted
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.core.partition import Coded, numbered, turns
from consensus.formats.columns import Columns
from consensus.formats.named import alike_groups
from consensus.formats.options import Best, Options, numbers_in
from consensus.formats.scored_layout import Layout, is_attribute, name_column, scoring_columns
from consensus.formats.source import blamed
from consensus.formats.table import words
from consensus.profile import Candidates, Provenance
from consensus.profile.criteria import Criteria
from consensus.profile.scored import CERTAIN, ScoredList

_LARGEST_SCORE = 1e100  # so that no sum overflows
_MOST_WORDS = 100  # of a column in a regression


def read_scores(columns: Columns, layout: Layout) -> ScoredList:
    with blamed(columns.file):
        if not columns.size:
            raise InputError("the list has no candidates", "Give a row for each.")
        return _read(columns, layout)


def _read(columns: Columns, layout: Layout) -> ScoredList:
    roster = Roster(columns.names, "column")

    def found(values: Iterable[str]) -> list[str]:
        return [columns.names[number] for number in numbers_in(values, roster)]

    scoring = scoring_columns(columns, layout)
    uncertain = found(layout.probabilities)
    measured = {name: columns.find(name) for name in layout.measures if roster.find(name) is not None}
    grouping = [column for column in found(layout.grouping) if column not in uncertain]
    by = None if layout.by is None else columns.find(layout.by)
    used = [*scoring, *uncertain, *measured.values(), *filter(None, [by])]
    others = [column for column in columns.names if column not in {*used, *grouping}]
    name = name_column(columns, others) if layout.name is None else columns.find(layout.name)
    if name is None and by is not None:
        name = next((column for column in others if not columns.holds_numbers(column)), None)
    if layout.or_words:
        grouping += [column for column in others if column != name and is_attribute(columns, column)]

    best = Options(best=layout.best).best or ("low" if all(c in words.RANK for c in scoring) else "high")
    notes = [*columns.notes, *_layout_notes(columns, name, scoring, best, [*used, *grouping])]
    criteria, parts = None, None
    if layout.criteria is None:
        scores = _scores(columns, scoring[0], gaps=by is not None)  # a gap then fails only its own list
        if by is None and (columns.lines is not None or np.abs(scores).max() >= 2**53):
            _check_told_apart(columns, scoring[0], scores)
    else:
        criteria = layout.criteria._replace(names=tuple(scoring))
        scores, parts = _combined(columns, criteria)
    # The names and values may be `Coded`, which saves making a million strings that no one reads.
    names = cast(Names, _names(columns, name, may_repeat=by is not None))
    if criteria is not None and parts is not None:
        notes += criteria.gap_notes(parts, np.arange(len(parts)), names)
        parts = np.where(np.isnan(parts), scores[:, None], parts)
    attributes = {
        column: _attribute(columns, column, notes) for column in columns.names if column in grouping
    }
    probabilities = {column: _probabilities(columns, column, notes) for column in uncertain}
    return ScoredList(
        nominees=Candidates(names, cast(dict[str, Names], attributes)),
        provenance=Provenance(checksums=(columns.sha256,) if columns.sha256 else (), notes=tuple(notes)),
        scores=scores,
        sign=-1 if best == "low" else 1,
        probabilities=probabilities,
        criteria=criteria,
        parts=parts,
        measures={typed: measure(columns, column)[0] for typed, column in measured.items()},
        by=None if by is None else Coded(*columns.texts(by)),
    )


def measure(columns: Columns, column: str) -> tuple[Floats, list[str]]:
    """A column for a regression: its numbers, or else a 0 or 1 for each word but the first; and the words."""
    if columns.holds_numbers(column):
        return _scores(columns, column, gaps=False)[:, None], []
    values = _attribute(columns, column, [])
    if "" in values:
        row = int((values.labels == values.values.index("")).argmax())
        raise columns.error(row, f"in the column '{column}', a value is missing", "Fill it in.")
    if len(values.values) > _MOST_WORDS:
        problem = f"the column '{column}' has {len(values.values):,} different words"
        raise InputError(problem, f"Give numbers, or up to {_MOST_WORDS} words.")
    others = np.arange(1, max(2, len(values.values)))
    return np.equal.outer(values.labels, others).astype(float), list(values.values)


def _combined(columns: Columns, criteria: Criteria) -> tuple[Floats, Floats]:
    """The scores, and a column for each criterion with NaN in its gaps."""
    parts = np.column_stack([_scores(columns, column, gaps=True) for column in criteria.names])
    scores = criteria.combined(parts)
    if np.isnan(scores).any():
        row = int(np.isnan(scores).argmax())
        raise columns.error(row, "every criterion is missing", "Fill them in, or delete the row.")
    return scores, parts


def _scores(columns: Columns, column: str, *, gaps: bool) -> Floats:
    scores = columns.numbers(column, gaps=gaps)
    if (huge := np.abs(scores) > _LARGEST_SCORE).any():
        raise columns.error(int(huge.argmax()), "the score is over 1e100", "Scale the scores down.")
    return scores


def _check_told_apart(columns: Columns, column: str, scores: Floats) -> None:
    """Scores are floats, in which two long numbers could become a false tie."""
    texts, codes = columns.texts(column)
    if max(map(len, texts)) <= sys.float_info.dig:
        return
    order = np.lexsort((codes, scores))
    equal = (scores[order[1:]] == scores[order[:-1]]) & (codes[order[1:]] != codes[order[:-1]])
    for row, other in zip(order[1:][equal].tolist(), order[:-1][equal].tolist(), strict=True):
        digits = [re.sub(r"[eE].*|\D", "", texts[codes[each]]).strip("0") for each in (row, other)]
        if digits[0] != digits[1]:
            problem = f"the score is too close to that on {columns.place(other)} to tell them apart"
            raise columns.error(row, problem, "Round the scores to 15 digits, or subtract a constant.")


def _names(columns: Columns, column: str | None, *, may_repeat: bool) -> Sequence[str]:
    if column is None and columns.lines is None:
        return Coded(range(columns.size), np.arange(columns.size))
    if column is None:
        return tuple(map(columns.place, range(columns.size)))
    texts, codes = columns.texts(column)
    if "" in texts:
        row = int((codes == texts.index("")).argmax())
        raise columns.error(row, "the row has no name", "Name its candidate, or delete it.")
    if may_repeat:
        return Coded(texts, codes)
    names = tuple(map(texts.__getitem__, codes.tolist()))
    if len(set(map(str.casefold, texts))) < len(names):
        labels = numbered(list(map(str.casefold, names)))[1]
        row = int(turns(labels).astype(np.bool_).argmax())
        problem = f"'{names[row]}' is also on {columns.place(int((labels == labels[row]).argmax()))}"
        raise columns.error(
            row, problem, f"Keep one row for each candidate, or choose ids with {option('name')}."
        )
    return names


def _attribute(columns: Columns, column: str, notes: list[Note]) -> Coded:
    """Values that differ only in case or spacing are one value."""
    texts, codes = columns.texts(column)
    spelling: dict[str, str] = {}
    values, labels = numbered([spelling.setdefault(folded(text), text) for text in texts])
    notes += alike_groups(values)
    return Coded(values, labels[codes])


def _probabilities(columns: Columns, column: str, notes: list[Note]) -> Ints:
    values = columns.numbers(column)
    if any(text.endswith("%") for text in columns.sample(column)):
        values = values / 100
    if (wrong := (values < 0) | (values > 1)).any():
        problem = f"in the column '{column}', {values[wrong][0]:g} is not a probability"
        raise columns.error(int(wrong.argmax()), problem, "Write it from 0 to 1, such as 0.8, or as 80%.")
    parts: Ints = np.rint(values * CERTAIN).astype(np.int64)
    if not np.allclose(parts / CERTAIN, values, rtol=0, atol=1e-12):
        notes.append(Note("rounded", f"The probabilities in '{column}' were rounded to four decimals."))
    return parts


def _layout_notes(
    columns: Columns, name: str | None, scoring: Sequence[str], best: Best, used: Sequence[str]
) -> list[Note]:
    named = f"names from '{name}'" if name else f"no column has names ({option('name')} chooses one)"
    notes = [Note("layout", f"Scores are from {quoted(scoring)}, where {best} is best, and {named}.")]
    if ignored := [column for column in columns.names if column not in {name, *used}]:
        notes.append(Note("ignored-columns", f"Columns ignored: {listed(ignored, 20)}."))
    return notes
