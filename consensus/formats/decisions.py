"""A table of decisions: a row for each person, with their groups, the decision, the outcome and a score."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from consensus.core.errors import InputError
from consensus.core.names import Roster, folded
from consensus.core.notes import Note, counted, listed, quoted
from consensus.core.numbers import Floats
from consensus.core.options import option
from consensus.core.partition import Coded
from consensus.formats.columns import Columns
from consensus.formats.named import alike_groups
from consensus.formats.people import Column, check_groups, tells_apart
from consensus.formats.source import blamed
from consensus.formats.table import words
from consensus.profile import Provenance
from consensus.profile.decisions import Decisions

Given: TypeAlias = str | ArrayLike  # a column's heading, or a value for each row

_MEANINGS = {
    "selected": "whether someone was selected",
    "outcome": "the outcome",
    "score": "the score",
    "weight": "the people in each row",
    "by": "the period",
}
SINGLE_ROLES = tuple(_MEANINGS)  # each takes one column

_LARGEST_SCORE = 1e100  # so that no sum overflows
_MOST_PEOPLE = 1e15  # floats count that many without error
_LEAST_WEIGHT = 1e-100
_TOTALS = words.Words("(grand |sub ?)?totals?|sum|all( groups)?|overall|everyone")
_NO_GROUP = words.Words(
    "unknown|n a|null|-+|\\?|missing|un(specified|disclosed)|not (known|given|stated|specified|disclosed)",
    "(i )?(prefer not|declined?)( to .*)?",
)


@dataclass(frozen=True)
class Roles:
    """Which column is what. The texts `yes` mean yes, and the texts `blank` are unknown values."""

    protect: Sequence[str] = ()
    attributes: Mapping[str, ArrayLike] = field(default_factory=dict)  # protected, and not in the table
    selected: Given | None = None
    outcome: Given | None = None
    score: Given | None = None
    weight: Given | None = None
    by: Given | None = None
    yes: Sequence[str] = ()
    blank: Sequence[str] = ()
    scores_are_chances: bool = False

    @property
    def given(self) -> dict[str, Given]:
        roles = {role: getattr(self, role) for role in SINGLE_ROLES}
        return {role: given for role, given in roles.items() if given is not None}


class DecisionTable(NamedTuple):
    rows: Decisions
    periods: Coded | None
    provenance: Provenance


def read_decisions(table: Columns | None, roles: Roles) -> DecisionTable:
    """From a table, from the arrays in `roles`, or from both."""
    with blamed(table.file if table else None):
        protected, named = _found(table, roles)
        return _read(table, protected, named, roles)


def _found(table: Columns | None, roles: Roles) -> tuple[list[Column], dict[str, Column]]:
    """The protected attributes' columns, and the others by role."""
    arrays: dict[str, Any] = {role: each for role, each in roles.given.items() if not isinstance(each, str)}
    headings = {role: each for role, each in roles.given.items() if isinstance(each, str)}
    protected, named = [], {}
    if table is not None:
        typed = [name for value in roles.protect for name in Roster(table.names).split(value)]
        protected += [Column(table, name) for name in dict.fromkeys(map(table.find, typed))]
        named = {role: Column(table, table.find(heading)) for role, heading in headings.items()}
        table.keep([column.name for column in [*protected, *named.values()]])
    elif wanted := [*roles.protect, *headings.values()]:
        raise InputError(f"there is no table to hold {quoted(wanted)}", "Give one, or give arrays.")
    if roles.attributes:
        own = Columns.of(roles.attributes)
        protected += [Column(own, name) for name in own.names]
    named |= {role: Column(Columns.of({role: each}), role) for role, each in arrays.items()}
    if not protected:
        choices = f" The columns are {listed(table.names, 20)}." if table else ""
        raise InputError("no protected attribute is named", f"Name one with {option('protect')}.{choices}")
    first = protected[0]
    for column in [*protected, *named.values()]:
        if column.table.size != first.table.size:
            problem = f"'{column.name}' has {counted(column.table.size, 'value')}"
            raise InputError(
                f"{problem}, and '{first.name}' has {first.table.size:,}", "Give one for each row."
            )
    if not first.table.size:
        raise InputError("the table has no rows", "Give a row for each person.")
    return protected, named


def _read(
    table: Columns | None, protected: list[Column], named: Mapping[str, Column], roles: Roles
) -> DecisionTable:
    yes = set(map(folded, roles.yes))
    weights = _weights(named["weight"]) if "weight" in named else None
    people = protected[0].table.size if weights is None else max(len(weights), float(weights.sum()))
    attributes = {column.name: column.grouped(roles.blank) for column in protected}
    for column in protected:
        check_groups(column, attributes[column.name].values, people)
        if weights is not None:
            _refuse_totals(column, attributes[column.name].values)

    selected = outcomes = scores = periods = None
    name_yes = f"or name the word for yes with {option('yes')}"
    if yes:
        name_yes = f"or check {option('yes')}: no cell of that column is {quoted(list(yes))}"
    if "selected" in named:
        selected = named["selected"].answers(yes, f"Write yes or no, or 1 or 0, {name_yes}.")
    if "outcome" in named:
        remedy = f"Correct it, {name_yes}. Where it is not known for all, leave out {option('outcome')}."
        outcomes = named["outcome"].chances(yes, remedy)
    if "score" in named:
        scores = _scores(named["score"], roles.scores_are_chances)
    if "by" in named:
        periods = _periods(named["by"], people)

    rows = Decisions(attributes, selected, outcomes, scores, weights)
    notes = [*_on_answers(named, yes), *_doubts(attributes)]
    if table is not None:
        own = {role: column.name for role, column in named.items() if column.table is table}
        notes = [*table.notes, *_on_columns(table, own), *notes]
    if weights is not None and not (counts := weights > 0).all():
        rows, periods = rows.only(counts), periods and Coded(periods.values, periods.labels[counts])
    for name, attribute in rows.attributes.items():
        if not (attribute.values[0] or attribute.labels.any()):  # the empty value sorts first
            raise InputError(f"no one has a value for '{name}'", "Fill in the column, or protect another.")
    checksums = (table.sha256,) if table and table.sha256 else ()
    return DecisionTable(rows, periods, Provenance(checksums=checksums, notes=tuple(notes)))


def _refuse_totals(column: Column, values: Iterable[str]) -> None:
    """A table of counts often ends with their sums, which would count everyone twice."""
    for value in values:
        if value in _TOTALS:
            problem = f"in the column '{column.name}', '{value}' seems to be the sum of the other groups"
            raise InputError(problem, "Delete its rows or, if it is a group, rename it.")


def _weights(column: Column) -> Floats:
    weights = column.numbers()
    if (wrong := (weights < _LEAST_WEIGHT) & (weights != 0) | (weights > _MOST_PEOPLE)).any():
        raise column.error(wrong, f"{column.shown(wrong)} is not a number of people", "Write 0 or more.")
    if not 0 < weights.sum() <= _MOST_PEOPLE:
        problem = f"the weights in '{column.name}' add up to {weights.sum():g}"
        raise InputError(
            problem, "A weight is the number of people that a row stands for, up to 1e15 in all."
        )
    return weights


def _scores(column: Column, are_chances: bool) -> Floats:
    scores = column.numbers()
    if are_chances and (wrong := (scores <= 0) | (scores >= 1)).any():
        problem = f"{column.shown(wrong)} is not a chance strictly between 0 and 1, which the scan needs"
        remedy = f"Give each score as the predicted chance of the outcome, or leave out {option('score')}."
        raise column.error(wrong, problem, remedy)
    if max(scores.max(), -scores.min()) > _LARGEST_SCORE:
        raise column.error(
            np.abs(scores) > _LARGEST_SCORE, "the score is over 1e100", "Scale the scores down."
        )
    return scores


def _periods(column: Column, people: float) -> Coded:
    periods = column.grouped()
    if "" in periods.values:
        wrong = periods.labels == periods.values.index("")
        raise column.error(wrong, "the cell is empty", "Give each row its period.")
    check_groups(column, periods.values, people)
    return periods


def _on_answers(named: Mapping[str, Column], yes: set[str]) -> Iterator[Note]:
    for column in (named[role] for role in ("selected", "outcome") if role in named):
        if others := column.taken_as_no(yes):
            shown = [f"'{text}'" if text else "an empty cell" for text in others]
            which = "every other cell" if tells_apart(others, 0) else listed(shown, most=len(shown))
            yield Note("taken-as-no", f"In '{column.name}', no is {which}.")


def _doubts(attributes: Mapping[str, Coded]) -> list[Note]:
    notes = []
    for name, attribute in attributes.items():
        notes += alike_groups(attribute.values)
        if unknown := [value for value in attribute.values if value and value in _NO_GROUP]:
            text = (
                f"In '{name}', {quoted(unknown)} counts as a group. {option('blank', unknown)} leaves it out."
            )
            notes.append(Note("unknown-as-group", text))
    return notes


def _on_columns(table: Columns, used: Mapping[str, str]) -> list[Note]:
    """`used` has the headings by role."""
    notes = []
    if used:
        roles = listed([f"'{name}' as {_MEANINGS[role]}" for role, name in used.items()])
        notes.append(Note("layout", f"Read {roles}."))
    weights = [name for name in table.names if name in words.WEIGHT and name not in used.values()]
    if weights and "weight" not in used:
        how = option("columns", f"weight={weights[0]}")
        text = f"Each row counts as one person, and '{weights[0]}' is ignored. {how} makes it so many people."
        notes.append(Note("ignored-weights", text))
    return notes
