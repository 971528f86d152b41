"""A row for each candidate and a column for each judge or task: score sheets and leaderboards."""

import functools
import re
from collections.abc import Iterator

from consensus.errors import InputError
from consensus.formats.options import Options, Parsed
from consensus.formats.privacy import PRIVATE, quoted
from consensus.formats.table import scoring, words
from consensus.formats.table.cells import Cells, Table
from consensus.formats.table.grid import VOTES, forms_by_column
from consensus.formats.table.header import Heading
from consensus.formats.table.marks import marks_of
from consensus.formats.table.questions import Question
from consensus.names import Roster, folded
from consensus.notes import Note, listed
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
    named = [h for group in (words.ITEM, words.NAME) for h in table.headings if h.text in group]
    items = next((h for h in (*named, *table.headings) if "word" in forms[h]), table.headings[0])
    if named and items not in named:  # the candidates go by numbers
        items = named[0]

    roster = Roster([heading.text for heading in table.headings], "column")
    asked = {
        table.headings[roster.number(n)] for value in options.lower_is_better for n in roster.split(value)
    }
    marks = {*VOTES, "tick"} if options.kind == "approval" else VOTES
    scored = [
        h for h in table.headings if h != items and forms[h] & marks and (h in asked or not _is_other(h))
    ]
    judges = [
        heading for heading in scored if heading in asked or heading.text not in words.DERIVED
    ] or scored
    described = [h for h in table.headings if forms[h] & {"word", "tick"} and not _is_other(h)]
    attributes = sorted(h for h in set(described) - {items, *scored} if not _is_private(table.cells([h])))
    if judges:
        read = functools.partial(_read, items, judges, attributes)
        yield Question(items.text, _LAYOUT, [items, *judges, *attributes], read, weighted=False)


def _is_other(heading: Heading) -> bool:
    return heading.is_bookkeeping or heading.text in words.ITEM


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
