"""Reading a table: propose a layout, challenge it, and then read by the layout alone."""

import dataclasses
from collections.abc import Callable

from consensus.core.errors import InputError
from consensus.core.options import option
from consensus.formats.options import Options, Parsed
from consensus.formats.table import account
from consensus.formats.table.ballots import abstentions, lists, pairs, ranks
from consensus.formats.table.ballots.rows import Rows
from consensus.formats.table.ballots.scores import read_marked
from consensus.formats.table.cells import Table
from consensus.formats.table.challenge import challenge
from consensus.formats.table.challenge.names import check_candidates
from consensus.formats.table.layout import DESCRIPTIONS, MARKED, Form, Layout
from consensus.formats.table.propose import propose
from consensus.formats.table.sheets import Sheet
from consensus.formats.table.survey import Survey
from consensus.formats.write_ins import with_write_ins
from consensus.profile import Profile

_BY_NAMES: dict[Form, Callable[[Rows, Layout, Options], Profile]] = {
    "ranks": ranks.read_ranks,
    "boxes": ranks.read_boxes,
    "pairs": pairs.read_pairs,
    "lists": lists.read_lists,
    "choice": lists.read_lists,
}
_DECLARING: tuple[Form, ...] = ("grid", "judges", "boxes")  # these list their candidates


def read(sheet: Sheet, options: Options) -> Parsed:
    survey = survey_of(sheet, options)
    layout, settled = challenge(survey, propose(survey))
    _check_options_fit(layout, options)
    rows = survey.rows(layout)
    if layout.form in MARKED:
        profile = read_marked(survey.marked(layout), rows, layout, options)
    else:
        profile = _BY_NAMES[layout.form](rows, layout, options)
    if options.write_ins or not layout.is_verbatim:
        profile = with_write_ins(profile, options)
    profile = abstentions.with_abstentions(profile, rows, layout)
    is_declared = layout.form in _DECLARING
    if not is_declared and not layout.is_verbatim:
        check_candidates(profile, layout, options)
    provenance = account.provenance(profile, survey, layout, settled)
    seats = 1 if layout.form == "choice" else None
    return Parsed(dataclasses.replace(profile, seats=seats, provenance=provenance), is_declared)


def _check_options_fit(layout: Layout, options: Options) -> None:
    """An option that would change nothing shows that the user has another layout in mind."""
    if options.max_skips is not None and layout.form not in ("ranks", "boxes", "grid"):
        raise InputError("the table has no ranks to skip", f"Leave out {option('max_skips')}.")
    if layout.form not in MARKED and (options.best == "high" or options.lower_is_better or options.yes):
        remedy = f"Leave out {option('best')}, {option('lower_is_better')} and {option('yes')}."
        raise InputError(f"the table has {DESCRIPTIONS[layout.form]}, and no scores or ticks", remedy)


def survey_of(sheet: Sheet, options: Options) -> Survey:
    table = Table(sheet, has_header=options.header != "none")
    if sheet.source is not None and options.delimiter is None and (header := table.over_lists):
        table = Table(Sheet.of_lists(sheet.source, header))
    return Survey(table, options)
