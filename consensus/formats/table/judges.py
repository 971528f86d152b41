"""A row for each candidate and a column for each judge or task: score sheets and leaderboards."""

import functools
import re
from collections.abc import Iterator

from consensus.core.errors import InputError
from consensus.core.names import Roster, folded
from consensus.core.notes import Note, listed
from consensus.formats.options import Options, Parsed, numbers_in
from consensus.formats.privacy import PRIVATE, quoted
from consensus.formats.table import scoring, words
from consensus.formats.table.cells import Cells, Table
from consensus.formats.table.grid import VOTES, forms_by_column
from consensus.formats.table.header import Heading
from consensus.formats.table.marks import Form, marks_of
from consensus.formats.table.questions import Question
from consensus.profile.weights import exact_weights

_LAYOUT = "a row for each candidate and a column for each judge"


def has_voters_in_columns(table: Table, options: Options) -> bool:
    if options.voters is not None:
        return options.voters == "columns"
    first = next((h for h in table.headings if not _is_row_number(h)), table.headings[0])
    return first.text in words.ITEM or sum(h.text in words.ONE_JUDGE for h in table.headings) > 1


def _is_row_number(heading: Heading) -> bool:
    return words.plain(heading.text) in ("", "#", "id", "no", "index", "rank")


def find(table: Table, options: Options) -> Iterator[Question]:
    forms = forms_by_column(table, table.headings)
    items = _items(table.headings, forms)
    others = [h for h in table.headings if h != items]
    plain = [h for h in others if not h.is_bookkeeping and h.text not in words.ITEM]
    marks = {*VOTES, "tick"} if options.kind == "approval" else VOTES
    scored = [h for h in plain if forms[h] & marks and h.text not in words.PERSONAL]
    # A column that the user calls a judge is one, even if it is headed `Time`.
    named = Roster([h.text for h in others], "column")
    asked = {others[number] for number in numbers_in(options.lower_is_better, named)}
    judges = sorted(asked.union(h for h in scored if h.text not in words.DERIVED)) or scored
    worded = [h for h in sorted(set(plain) - {*scored, *judges}) if forms[h] & {"word", "tick"}]
    attributes = [h for h in worded if not _is_private(table.cells([h]))]
    if judges:
        read = functools.partial(_read, items, judges, attributes)
        yield Question(items.text, _LAYOUT, [items, *judges, *attributes], read, weighted=False)


def _items(headings: list[Heading], forms: dict[Heading, frozenset[Form]]) -> Heading:
    """The column of the candidates' names: the one headed so, by preference with words in it."""
    headed = [h for group in (words.ITEM, words.NAME) for h in headings if h.text in group] or headings
    return next((heading for heading in headed if "word" in forms[heading]), headed[0])


def _is_private(column: Cells) -> bool:
    return any(map(PRIVATE.search, [column.headings[0].text, *column.uses()]))


def _read(
    items: Heading,
    judges: list[Heading],
    attributes: list[Heading],
    table: Table,
    question: Question,
    options: Options,
) -> Parsed:
    cells = table.cells(question.headings)
    names, scores = _names(cells.column(items)), cells.columns(judges)
    marks = marks_of(scores)
    votes, weights = scoring.Votes.in_matrix(marks.values.T), exact_weights(None, len(judges))
    # Columns such as `Judge 1 score` and `Judge 2 score` share the word that gives the direction.
    shared = set.intersection(*(set(re.findall("[a-z]+", words.plain(judge.text))) for judge in judges))
    title = next((word for word in sorted(shared) if word in words.SCORE or word in words.RANK), "")
    if scoring.approves(scores, marks, title, options):
        profile = scoring.approvals(names, votes, weights)
    else:
        scale = scoring.Scale(title, marks.forms, is_score_sheet=True)
        profile = scoring.rankings(names, votes, weights, scale, options, [judge.text for judge in judges])
    columns = {heading.text: cells.column(heading).as_texts() for heading in attributes}
    if columns:
        profile = profile.noting(Note("attributes", f"Read as attributes, not judges: {listed([*columns])}."))
    return Parsed(profile.with_attributes(columns))


def _names(column: Cells) -> list[str]:
    names, lines = column.as_texts(), dict[str, int]()
    for name, line in zip(names, column.lines.tolist(), strict=True):
        if not name:
            problem = f"the row has no name in the column '{column.headings[0].shown}'"
            raise InputError(problem, "Name its candidate, or delete it.", line=line)
        if lines.setdefault(folded(name), line) != line:
            remedy = "Keep one row for each candidate. If each row is a voter, say --voters rows."
            raise InputError(f"{quoted(name)} is also on line {lines[folded(name)]}", remedy, line=line)
    return names
