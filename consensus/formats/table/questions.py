"""A table may hold several questions. Which one is the election?"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from consensus.core.errors import InputError
from consensus.core.names import folded, suggestion
from consensus.core.notes import listed
from consensus.formats.options import Options, Parsed
from consensus.formats.privacy import quoted
from consensus.formats.table.cells import Table
from consensus.formats.table.header import Heading


class Question(NamedTuple):
    """Some columns that hold ballots, and the layout that reads them."""

    title: str
    layout: str
    headings: Sequence[Heading]
    read: Callable[[Table, "Question", Options], Parsed]
    weighted: bool = True  # by a column of weights, if there is one


Finder: TypeAlias = Callable[[Table, Options], Iterator[Question]]


def choose(table: Table, options: Options, tiers: Sequence[Sequence[Finder]]) -> Question:
    """The question that was asked for, or else the only one in the first tier that finds any."""
    found: list[Question] = []
    for finders in tiers:
        taken = {heading.position for question in found for heading in question.headings}
        questions = [question for find in finders for question in find(table, options)]
        found += [q for q in questions if taken.isdisjoint(heading.position for heading in q.headings)]
        if found and options.question is None:
            break
    if not found:
        columns = listed([quoted(heading.shown) for heading in table.headings])
        raise InputError(
            f"no ballots were recognised under the columns {columns}",
            "Give the table a header, and a column for each candidate or each rank (rank1, rank2), one of "
            "lists (Ash;Birch), the columns voter, item and score, or the columns winner and loser.",
            line=table.line,
        )
    if options.question is not None:
        found = _matching(found, options.question)
    if len(found) > 1:
        titles = listed([quoted(question.title) for question in found], most=20)
        raise InputError(f"the table holds several questions: {titles}", "Choose one with --question.")
    return found[0]


def _matching(questions: list[Question], wanted: str) -> list[Question]:
    same = [question for question in questions if folded(question.title) == folded(wanted)]
    if not (near := same or [question for question in questions if folded(wanted) in folded(question.title)]):
        titles = [question.title for question in questions]
        raise InputError(f"there is no question '{wanted}'", suggestion(wanted, titles))
    return near


def grouped(headings: Iterable[Heading], key: Callable[[Heading], str]) -> list[list[Heading]]:
    groups: dict[str, list[Heading]] = {}
    for heading in headings:
        groups.setdefault(folded(key(heading)), []).append(heading)
    return list(groups.values())
