"""A scored list for each value of a column, from one table or one TREC run."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Names, many
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.core.partition import Coded, numbered
from consensus.core.rows import in_row_order, stable_order
from consensus.formats import runs
from consensus.formats.candidates import CandidatesTable
from consensus.formats.columns import Columns
from consensus.formats.scored_layout import Layout
from consensus.formats.scored_list import read_scores
from consensus.formats.table import words
from consensus.profile import Candidates, Input
from consensus.profile.criteria import Criteria
from consensus.profile.scored import ScoredList
from consensus.run.by.tables import are_trec, opened_all
from consensus.run.scored import Reading


class ScoredParts(NamedTuple):
    """`scored` has a candidate for each row, and row `r` is for item `items[r]` of the `catalogue`.

    Value `v` has the rows `rows[starts[v]:starts[v + 1]]`, in their order. `problems` has the values that
    list an item twice, or lack a score.
    """

    column: str
    values: Sequence[str]
    scored: ScoredList
    catalogue: Input
    items: Ints
    rows: Ints
    starts: Ints
    problems: Mapping[int, str]


def read_scored_parts(
    given: Any, by: str, reading: Reading, protect: Sequence[str], named: Sequence[str]
) -> ScoredParts:
    """The columns that are protected or `named` in a constraint are attributes, whatever they hold."""
    if reading.attributes or isinstance(reading.probabilities, Mapping):
        raise InputError("a table holds its own attributes and probabilities", "Name their columns.")
    inputs = opened_all(given, reading.encoding, reading.sheet)
    if are_trec(inputs):
        scored = _of_run(inputs, by)
    else:
        columns = Columns.of(inputs[0], delimiter=reading.delimiter)
        grouping = [*protect, *named] if reading.candidates is None else []
        scored = read_scores(columns, _layout(columns, by, reading, grouping, not (grouping and protect)))
        by = columns.find(by)
    assert scored.by is not None
    values, owners = in_row_order(*numbered(scored.by))
    names, items = in_row_order(*numbered(scored.candidates))
    catalogue = Input(nominees=Candidates(tuple(names)), provenance=scored.provenance)
    if reading.candidates is not None:
        people = CandidatesTable(reading.candidates, catalogue, reading.encoding, reading.delimiter)
        catalogue = people.describing(catalogue)
        scored = _described(scored, catalogue, items)
    pairs = np.sort(owners * len(names) + items)
    problems = {
        value: f"the list has '{names[item]}' twice. Keep one of its rows."
        for value, item in (divmod(pair, len(names)) for pair in pairs[1:][pairs[1:] == pairs[:-1]].tolist())
    }
    for row in np.flatnonzero(np.isnan(scored.scores)).tolist():
        problems[int(owners[row])] = f"'{names[items[row]]}' has no score. Fill it in, or delete the row."
    if len(problems) == len(values):  # the fault is then in the whole table, or in its column of names
        raise InputError(f"no '{by}' can be counted. In the first, {problems[0].removesuffix('.')}")
    starts = np.r_[0, np.cumsum(np.bincount(owners))]
    return ScoredParts(by, values, scored, catalogue, items, stable_order(owners), starts, problems)


def _layout(columns: Columns, by: str, reading: Reading, grouping: Sequence[str], or_words: bool) -> Layout:
    """A long table often has ranks beside its scores, as those that `rank` writes do."""
    criteria = None if reading.criteria is None else Criteria.parse(reading.criteria)
    headed = [name for name in columns.names if name in words.SCORE]
    score = reading.score
    if score is None and criteria is None and len(headed) == 1:
        score = headed[0]
    probabilities = many(reading.probabilities)
    return Layout(score, reading.name, reading.best, probabilities, grouping, or_words, criteria, by=by)


def _of_run(sources: Sequence[Any], by: str) -> ScoredList:
    found = runs.from_trec(sources, by)
    queries, systems, items, scores = found.rows
    if systems.max():
        raise InputError(
            "these are the runs of several systems", f"Fuse them first, with `rank` and {option('out')}."
        )
    return ScoredList(
        nominees=Candidates(cast(Names, Coded(found.candidates, items))),
        provenance=found.provenance._replace(
            notes=tuple(note for source in sources for note in source.notes)
        ),
        scores=scores,
        by=Coded(found.queries, queries),
    )


def _described(scored: ScoredList, catalogue: Input, items: Ints) -> ScoredList:
    attributes = dict(scored.attributes)
    for name, values in catalogue.attributes.items():
        texts, labels = numbered(values)
        attributes[name] = cast(Names, Coded(texts, labels[items]))
    nominees = Candidates(scored.candidates, attributes, bystanders=catalogue.nominees.bystanders)
    return dataclasses.replace(scored, nominees=nominees)
