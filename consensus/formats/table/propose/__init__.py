"""Step 1: the layout that the options, the headings and the shape of the cells suggest."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from consensus.core.errors import InputError
from consensus.core.names import folded, suggestion
from consensus.core.notes import listed
from consensus.core.options import option
from consensus.formats.privacy import quoted
from consensus.formats.table import words
from consensus.formats.table.header import Heading
from consensus.formats.table.layout import MARKED, Layout
from consensus.formats.table.propose import grids, guesses, judged, named
from consensus.formats.table.shape import Column
from consensus.formats.table.survey import Survey, headings_of

Finder: TypeAlias = Callable[[Survey], Iterator[Layout]]

_MOST_LISTED = 50


def propose(survey: Survey) -> Layout:
    """The question that was asked for, or else the only one of the plainest kind."""
    wanted = survey.options.question
    tiers = _tiers(survey)
    found = next(tiers, [])
    if wanted is not None or len(found) > 1:
        found = _in_order([found, *tiers])
    if not found:
        raise _unrecognised(survey)
    if wanted is not None:
        found = _matching(found, wanted)
    if len(found) > 1:
        titles = listed([quoted(layout.title) for layout in found], _MOST_LISTED)
        remedy = f"To read one alone, name it with {option('question')}."
        if scores := [layout.title for layout in found if layout.form == "long"]:
            remedy = f"To make one score of them, say {option('criteria', ','.join(scores))}. {remedy}"
        raise InputError(f"the table holds several questions: {titles}", remedy)
    return completed(survey, found[0])


def questions(survey: Survey) -> list[Layout]:
    """Every question that the table seems to hold, from left to right."""
    return _in_order(list(_tiers(survey)))


def _in_order(tiers: Sequence[list[Layout]]) -> list[Layout]:
    return sorted((layout for tier in tiers for layout in tier), key=lambda layout: min(layout.votes))


def _tiers(survey: Survey) -> Iterator[list[Layout]]:
    """The layouts that each tier of finders has. No column is in two."""
    taken: set[Heading] = set()
    for finders in _finders(survey):
        tier = []
        for find in finders:
            found = [layout for layout in find(survey) if taken.isdisjoint(layout.votes)]
            taken.update(heading for layout in found for heading in layout.votes)
            tier += found
        if tier:
            yield tier


def _finders(survey: Survey) -> list[list[Finder]]:
    """Options outweigh headings that name a layout, and those outweigh cells that look like one."""
    if survey.options.criteria is not None:
        return [[judged.by_criteria]]
    if survey.given("rank", "list"):
        return [[named.given]]
    if survey.given("left", "right", "winner", "loser"):
        return [[named.pairs]]
    if survey.given("item", "value"):
        return [[judged.long], [judged.judges]]
    if judged.has_voters_in_columns(survey):
        return [[named.pairs], [judged.long], [guesses.long], [judged.judges], [named.ranks, named.series]]
    if survey.only:
        return [[grids.chosen]]
    return [
        [named.pairs],
        [named.boxes, named.ranks, named.series, grids.named, named.plain_lists],
        [judged.long],
        [guesses.headerless, guesses.ranks, guesses.ticks],
        [guesses.long],
        [grids.bare],
        [named.lone_ranks],
        [named.lists],
        [named.choices],
        [guesses.judges],
    ]


def completed(survey: Survey, layout: Layout) -> Layout:
    """With what every layout may have: marks for a gap, and columns for the weight and the voter."""
    options = survey.options
    says_approval = layout.form in MARKED and layout.title in words.APPROVAL and options.best is None
    kind = options.kind or ("approval" if says_approval else "ranked")
    layout = dataclasses.replace(layout, whole_names=survey.whole_names, is_verbatim=survey.table.is_ours)
    layout = dataclasses.replace(layout, kind=kind, blanks=survey.blanks, yes=survey.yes or layout.yes)
    layout = dataclasses.replace(layout, by_judges=any(c.heading.text in words.JUDGE for c in survey.columns))
    if layout.form == "judges":
        if survey.given("voter", "weight"):
            problem = "the judges are columns, so no column can name or weigh them"
            raise InputError(problem, f"For a row for each vote, give {option('columns', 'value=HEADING')}.")
        return layout
    weights = survey.given("weight") or _unused(layout, survey.headed(words.WEIGHT, words.STAKE))
    if len(weights) > 1:
        each = listed([quoted(column.heading.text) for column in weights])
        remedy = f"Name one, with {option('columns', 'weight=HEADING')}."
        raise InputError(f"{each} could each be the weight", remedy, line=survey.table.line)
    layout = layout.giving("weight", headings_of(weights))
    if layout.form == "long":
        return judged.with_attributes(survey, layout)
    if layout.form == "pairs":
        return layout
    return layout.giving("voter", headings_of(survey.given("voter") or _voters(survey, layout)[:1]))


def _unused(layout: Layout, columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if column.heading not in layout.roles]


def _voters(survey: Survey, layout: Layout) -> list[Column]:
    """The columns that may tell the voters apart, the surest first."""
    unused = survey.unused(layout)
    found = [column for column in unused if column.holds_addresses]
    found += [column for column in unused if column.heading.text in words.PERSON]
    for column in unused:
        is_code = column.holds_serials and min(map(len, column.uses)) > 3 and not column.is_numeric
        is_id = (is_code or column.holds_long_numbers) and 4 * len(column.uses) >= 3 * survey.size
        if is_id and survey.is_unknown(column) and column.heading.text not in words.PERSONAL:
            found.append(column)
    found += [column for column in unused if column.heading.text in words.RECORD and column.repeats]
    if survey.options.repeats or survey.options.roll:
        found += [column for column in unused if column.heading.text in words.NAME]
    return [column for column in found if column.uses]


def _matching(layouts: list[Layout], wanted: str) -> list[Layout]:
    same = [layout for layout in layouts if folded(layout.title) == folded(wanted)]
    near = same or [layout for layout in layouts if folded(wanted) in folded(layout.title)]
    if not near:
        titles = [layout.title for layout in layouts]
        raise InputError(f"there is no question '{wanted}'", suggestion(wanted, titles))
    return near


def _unrecognised(survey: Survey) -> InputError:
    columns = listed([quoted(column.heading.shown) for column in survey.columns])
    return InputError(
        f"no ballots were recognised under the columns {columns}",
        f"Name the candidates' columns with {option('only')}, or give roles with {option('columns')}: "
        "rank for each rank; list; voter, item and value; or left, right and winner. "
        f"If each line is a ballot and there is no header, say {option('header', 'none')}.",
        line=survey.table.line,
    )
