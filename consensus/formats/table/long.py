"""A row for each vote: a voter, an item, and a rank or a score."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.core.numbers import Ints
from consensus.formats.named import spelled
from consensus.formats.options import Options, Parsed
from consensus.formats.privacy import quoted
from consensus.formats.table import scoring, words
from consensus.formats.table.cells import Cells, Table
from consensus.formats.table.grid import VOTES, forms_by_column
from consensus.formats.table.header import Heading
from consensus.formats.table.marks import Marks, marks_of
from consensus.formats.table.questions import Question
from consensus.formats.table.responses import Responses, responses
from consensus.profile.weights import Weights

_LAYOUT = "a row for each voter and candidate"


def find(table: Table, options: Options) -> Iterator[Question]:
    values = [
        h for h in table.headings if any(h.text in g for g in (words.RANK, words.SCORE, words.APPROVAL))
    ]
    voters = _named(table, words.VOTER) or (_named(table, words.EMAIL) if values else [])
    items = _named(table, words.ITEM)
    if options.voters == "columns" or not voters or not items:
        return
    keys = [max(voters, key=_is_id), min(items, key=_is_id)]  # ids tell voters apart; names read better
    others = [h for h in table.headings if not (h in voters or h in items or h.is_bookkeeping)]
    if not values:
        values = [
            heading for heading, forms in forms_by_column(table, others).items() if forms & {*VOTES, "tick"}
        ]
    for value in values:
        yield Question(value.text, _LAYOUT, [*keys, value], _read)
    if not others:
        yield Question(keys[1].text, _LAYOUT, keys, _read)


def _named(table: Table, group: words.Words) -> list[Heading]:
    return [heading for heading in table.headings if heading.text in group]


def _is_id(heading: Heading) -> bool:
    return words.plain(heading.text).endswith("id")


def _read(table: Table, question: Question, options: Options) -> Parsed:
    rows = responses(table, question.headings, one_row_each=False)
    cells, keys = rows.cells, rows.cells.columns(question.headings[:2])
    if (missing := keys.mapped(lambda text: not text, np.bool_)).any():
        raise keys.error(missing, "the cell is empty", "Give each row its voter and its candidate.")
    ids: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    voter_column, item_column = map(cells.column, question.headings[:2])
    voters = voter_column.mapped(lambda text: ids[folded(text)], np.int64)[:, 0]
    names, numbers, notes = spelled(item_column.uses())
    items = item_column.mapped(numbers.__getitem__, np.int64)[:, 0]
    _check_once(keys, voters * len(names) + items)
    first_rows = np.unique(voters, return_index=True)[1]
    weights = _weights(rows, voters, first_rows)

    column = cells.column(question.headings[-1])
    if len(question.headings) > 2:
        marks = marks_of(column)
    elif options.ballots == "approval":
        marks = Marks(np.ones((len(cells), 1)), frozenset())
    else:
        remedy = (
            "If each row is an approval, say --ballots approval. Otherwise add a column 'rank' or 'score'."
        )
        raise InputError("the rows give no rank or score", remedy, line=table.line)
    given = ~np.isnan(marks.values[:, 0])
    votes = scoring.Votes(voters[given], items[given], marks.values[given, 0])
    if scoring.approves(column, marks, question.title, options):
        profile = scoring.approvals(names, votes, weights)
    else:
        judges = [cells.texts[code] for code in voter_column.codes[first_rows, 0].tolist()]
        profile = scoring.rankings(
            names, votes, weights, scoring.Scale(question.title, marks.forms), options, judges
        )
    return Parsed(profile.noting(*rows.notes, *notes), declared=False)


def _check_once(keys: Cells, pairs: Ints) -> None:
    """A second row may be a slip, a revision or another criterion, and only the user knows which."""
    order = np.argsort(pairs, kind="stable")
    if (repeats := order[1:][np.diff(pairs[order]) == 0]).size:
        row = repeats.min()
        voter, item = (quoted(keys.texts[code]) for code in keys.codes[row])
        problem = f"{voter} also has {item} on line {keys.lines[(pairs == pairs[row]).argmax()]}"
        raise InputError(problem, "Keep one row for each voter and candidate.", line=int(keys.lines[row]))


def _weights(rows: Responses, voters: Ints, first_rows: Ints) -> Weights:
    counts = rows.weights.counts[first_rows]
    for row in np.flatnonzero(counts[voters] != rows.weights.counts)[:1]:
        problem = f"the voter has another weight on line {rows.cells.lines[first_rows[voters[row]]]}"
        raise InputError(problem, "Give all of a voter's rows one weight.", line=int(rows.cells.lines[row]))
    return Weights(counts, rows.weights.scale)
