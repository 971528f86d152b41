"""Does a row only sum up the others?"""

import dataclasses

import numpy as np

from consensus.core.names import folded
from consensus.core.notes import Note
from consensus.core.options import option
from consensus.formats.privacy import quoted
from consensus.formats.table.challenge.doubt import Doubt, Settled
from consensus.formats.table.layout import Layout
from consensus.formats.table.marks import mark
from consensus.formats.table.shape import is_summary, matrix
from consensus.formats.table.survey import Survey

_ENOUGH_MARKS = 8  # that a row is not the sum of the others by chance


def totals(survey: Survey, layout: Layout) -> Doubt | Settled | None:
    """A row called `Total` may be a candidate, and a last row of sums may go by any name."""
    if layout.form not in ("grid", "judges") or not survey.table.is_short or not survey.size:
        return None
    columns = survey.of(layout.columns("candidate", "judge"))
    values, lines = matrix(columns), survey.table.glance.lines
    previous = 0
    for line, cells in survey.table.totals if layout.form == "judges" else ():
        name = cells[layout.columns("item")[0].position].strip()
        marks = np.array([mark(cells[column.heading.position]).value for column in columns])
        # It may stand over all the rows, or under them, or under those since the last such row.
        parts = [lines > 0] if line < lines[0] else [lines < line, (lines < line) & (lines > previous)]
        previous = line
        if not name or np.isnan(marks).all() or any(is_summary(marks, values[part]) for part in parts):
            continue
        likeliest = dataclasses.replace(layout, namesakes=layout.namesakes | {line})
        if survey.given("item") or folded(name) in map(folded, survey.options.withdraw):
            layout = likeliest
            continue
        problem = f"the row {quoted(name)} is neither the sum nor the mean of the others"
        remedy = f"If it is no candidate, say {option('withdraw', [name])}."
        item = survey.table.reference(layout.columns("item")[0])
        return Doubt(problem, remedy, likeliest, {"columns": [f"item={item}"]}, line)

    last, others = values[-1], values[:-1]
    if len(others) < 3 or others.size < _ENOUGH_MARKS or not np.allclose(np.nansum(others, axis=0), last):
        return Settled(layout)
    if 2 * (last > np.nan_to_num(others).max(axis=0)).sum() <= len(last):
        return Settled(layout)
    note = Note("totals-rows", f"Skipped line {lines[-1]}, which is the sum of the rows above it.")
    return Settled(dataclasses.replace(layout, totals=frozenset({int(lines[-1])})), note)
