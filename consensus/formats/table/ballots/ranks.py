"""Cast vote records: a column for each rank with names in it, or a box for each candidate and rank."""

import numpy as np

from consensus.core.notes import Note, counted
from consensus.core.numbers import Flags, Ints
from consensus.core.options import option
from consensus.formats.csv_cells import text_in
from consensus.formats.named import profile_of, spelled
from consensus.formats.options import Options
from consensus.formats.table import words
from consensus.formats.table.ballots.rows import Rows
from consensus.formats.table.cells import Cells
from consensus.formats.table.layout import Layout
from consensus.formats.table.marks import marks_of
from consensus.profile import Profile
from consensus.profile.ballots import Cast

GAP, _OVERVOTE = -1, -2


def read_ranks(rows: Rows, layout: Layout, options: Options) -> Profile:
    cells = rows.cells.columns(layout.votes).blanking(layout.blanks)
    names, choices, notes = named_in(cells, is_verbatim=layout.is_verbatim)
    return _profile(names, choices, rows, options).noting(*notes)


def named_in(cells: Cells, *, is_verbatim: bool = False) -> tuple[list[str], Ints, tuple[Note, ...]]:
    """The candidates, the number of the one in each cell or else a marker, and notes on their spelling."""
    uses = cells.uses()
    keys = {text.casefold() for text in uses}
    if keys & words.FORMULA_ERRORS:
        broken = cells.mapped(lambda text: text.casefold() in words.FORMULA_ERRORS, np.bool_)
        raise cells.error(broken, "a formula has failed", "Correct or clear the cell.")
    markers = {text: marker for text in uses if (marker := _marker(text.casefold(), keys))}
    if is_verbatim:
        markers = {"": GAP}
    spelt = {text: text_in(text) for text in uses if text not in markers}
    names, number, notes = spelled({name: uses[text] for text, name in spelt.items()})
    dtype = np.min_scalar_type(-len(names) - 2)
    return names, cells.mapped(lambda text: markers.get(text) or number[spelt[text]], dtype), notes


def _marker(key: str, cells: set[str]) -> int | None:
    if words.is_gap(key):
        return GAP
    names_several = "|" in key and any(part.strip() in cells for part in key.split("|") if part.strip())
    return _OVERVOTE if key in words.OVERVOTE or names_several else None


def read_boxes(rows: Rows, layout: Layout, options: Options) -> Profile:
    cells = rows.cells.columns(layout.votes).blanking(layout.blanks)
    boxes = [heading.box for heading in layout.votes if heading.box]
    numbers = {name: number for number, name in enumerate(dict.fromkeys(box.name for box in boxes))}
    choices = np.full(
        (len(cells), max(box.rank for box in boxes)), GAP, np.min_scalar_type(-len(numbers) - 2)
    )
    is_printed = np.zeros(len(cells), np.bool_)
    has_zeros = False
    for heading, box in zip(layout.votes, boxes, strict=True):
        column = cells.column(heading)
        values = marks_of(column).values
        if (wrong := (values < 0) | (values % 1 > 0) | (values > 1)).any():
            raise column.error(wrong, "a box must hold 1, 0 or nothing", "Correct the cell.")
        ticked, at_rank = values[:, 0] == 1, choices[:, box.rank - 1]
        at_rank[ticked] = np.where(at_rank[ticked] == GAP, numbers[box.name], _OVERVOTE)
        is_printed |= ~np.isnan(values[:, 0])
        has_zeros |= bool((values == 0).any())

    notes = []
    if has_zeros and not is_printed.all():  # where a blank ballot has zeros, an empty row is another ballot
        rows = rows._replace(weights=rows.weights._replace(counts=rows.weights.counts * is_printed))
        others = counted(int((~is_printed).sum()), "row")
        notes.append(Note("other-ballots", f"Skipped {others} on which this contest is empty."))
    return _profile(list(numbers), choices, rows, options).noting(*notes)


def _profile(names: list[str], choices: Ints, rows: Rows, options: Options) -> Profile:
    overvotes, gaps, counts = choices == _OVERVOTE, choices == GAP, choices >= 0
    if options.overvote == "skip":
        notes = rows.note("overvotes", overvotes, "Passed over an overvote on {}.")
    else:
        fate = f"An overvote ended {{}} early ({option('overvote', 'skip')} reads on)."
        notes = rows.note("overvotes", overvotes, fate)
        counts &= ~np.logical_or.accumulate(overvotes, axis=1)
    if options.max_skips is not None:
        lost = counts & _after_skips(gaps, options.max_skips)
        notes += too_many_skips(rows, lost, options.max_skips)
        counts &= ~lost
    notes += skips_closed(rows, np.logical_or.accumulate(gaps, axis=1) & counts)
    cast = Cast(np.concatenate([[0], np.cumsum(counts.sum(axis=1))]), choices[counts])
    return profile_of("ranked", names, cast, rows.weights, are_stakes=rows.are_stakes).noting(*notes)


def _after_skips(gaps: Flags, most: int) -> Flags:
    """The ranks at which a ballot has had more than `most` gaps in a row."""
    ended, run = np.zeros_like(gaps), np.zeros(len(gaps), np.int32)
    for rank in range(gaps.shape[1]):
        run = np.where(gaps[:, rank], run + 1, 0)
        ended[:, rank] = run > most
    return np.logical_or.accumulate(ended, axis=1)


def skips_closed(rows: Rows, cells: Flags) -> list[Note]:
    return rows.note("skipped-ranks", cells, "{} skipped a rank; the later ones move up.")


def too_many_skips(rows: Rows, cells: Flags, most: int) -> list[Note]:
    return rows.note("max-skips", cells, f"Skipping more than {counted(most, 'rank')} ended {{}} early.")
