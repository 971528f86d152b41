"""Marks as approvals, as ranked ballots or as a score sheet."""

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Roster
from consensus.core.notes import Note, listed
from consensus.core.options import option
from consensus.formats.named import profile_of
from consensus.formats.options import Options, numbers_in
from consensus.formats.table import words
from consensus.formats.table.ballots.attributes import by_owner
from consensus.formats.table.ballots.marked import Marked
from consensus.formats.table.ballots.rows import Rows
from consensus.formats.table.header import Heading
from consensus.formats.table.layout import Layout
from consensus.formats.table.marks import RANKS
from consensus.profile import Profile
from consensus.profile.ballots import Cast
from consensus.profile.sheet import ScoreSheet, Scoring


def read_marked(marked: Marked, rows: Rows, layout: Layout, options: Options) -> Profile:
    if layout.kind == "approval":
        marked = marked.keeping(marked.values == 1)
        cast = Cast(marked.starts, marked.items[np.argsort(marked.voters, kind="stable")])
        profile = profile_of("approval", marked.names, cast, marked.weights, are_stakes=rows.are_stakes)
    else:
        profile = _rankings(marked, rows, layout, options)
    attributes = {heading.text: _attribute(rows, layout, heading) for heading in layout.columns("attribute")}
    if attributes:
        note = Note("attributes", f"Read as attributes, not judges: {listed(list(attributes))}.")
        profile = profile.with_attributes(attributes).noting(note)
    return profile.noting(*marked.notes)


def _attribute(rows: Rows, layout: Layout, heading: Heading) -> list[str] | dict[str, str]:
    column = rows.cells.column(heading)
    if layout.form == "judges":
        return column.as_texts()
    return by_owner(rows.cells.columns(layout.columns("item")), column) or {}


def _rankings(marked: Marked, rows: Rows, layout: Layout, options: Options) -> Profile:
    """Voters' ranks are plain ballots. Scores, and whatever judges give, keep their numbers."""
    if not marked.names:
        raise InputError("no ballot names a candidate", "Check that the file is complete.")
    signs = np.full(len(marked.weights.counts), -1 if layout.best == "low" else 1)
    signs[lower_is_better(marked, layout, options)] = -1
    by_judges = layout.form == "judges" or layout.by_judges or options.criteria is not None
    are_ranks = layout.best == "low" and bool((marked.values == np.rint(marked.values)).all())
    if by_judges and not (marked.forms & RANKS or layout.title in words.RANK):
        are_ranks &= bool(((marked.values >= 1) & (marked.values <= len(marked.names))).all())
    voter = layout.column("voter")
    by_voters = (
        layout.form == "grid" or voter is None or voter.text in words.VOTER or voter.text in words.EMAIL
    )
    sheet = ScoreSheet.from_scoring(
        marked.names,
        Scoring(marked.voters, marked.items, marked.values if marked.parts is None else marked.parts),
        marked.weights,
        signs=signs,
        criteria=options.criteria,
        are_ranks=are_ranks,
        are_ballots=by_voters and not by_judges,
        are_stakes=rows.are_stakes,
    )
    if by_judges or not are_ranks:
        return sheet
    return sheet.as_ballots().with_unranked("ignore" if "unseen" in marked.forms else "last")


def lower_is_better(marked: Marked, layout: Layout, options: Options) -> list[int]:
    """The voters whose low scores win. `#3` is the third column, or a long table's third voter."""
    if not options.lower_is_better:
        return []
    if layout.form == "grid":
        remedy = f"If the voters are the columns, add {option('voters', 'columns')}."
        raise InputError(f"{option('lower_is_better')} names a judge, and here each row is a voter", remedy)
    places = [heading.position for heading in layout.columns("judge")] or range(len(marked.judges))
    roster = Roster([*marked.judges, *(f"#{place + 1}" for place in places)], "judge or task")
    return sorted({number % len(marked.judges) for number in numbers_in(options.lower_is_better, roster)})
