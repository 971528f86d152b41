"""Step 2: checks that look at the shape of the cells, and so work in any language."""

from consensus.core.errors import InputError
from consensus.core.notes import Note
from consensus.formats.table.challenge import direction, forms, lost, names, repeats, rows, strays
from consensus.formats.table.challenge.doubt import Check, Doubt, refusal
from consensus.formats.table.layout import Layout
from consensus.formats.table.survey import Survey

# The weightiest come first. Each sees the layout as those before it would have it.
_CHECKS: tuple[Check, ...] = (
    forms.no_header,
    forms.guessed,
    strays.row_numbers,
    forms.sideways,
    strays.among_candidates,
    strays.among_judges,
    strays.among_ranks,
    forms.two_contests,
    forms.criteria,
    lost.candidates,
    lost.marks,
    lost.ranks,
    lost.weights,
    lost.numbers,
    rows.totals,
    repeats.unsettled,
    repeats.against_the_times,
    names.padding,
    names.list_order,
    names.single_choice,
    direction.zeros,
    direction.direction,
)


def challenge(survey: Survey, layout: Layout) -> tuple[Layout, list[Note]]:
    """The layout to read by, and notes on what the shape settled. Any other doubt is an InputError."""
    doubts: list[Doubt] = []
    notes = []
    for check in _CHECKS:
        try:
            finding = check(survey, layout)
        except InputError:
            if doubts:  # which may well be the cause
                break
            raise
        if finding is None:
            continue
        if isinstance(finding, Doubt):
            doubts.append(finding)
        elif finding.note:
            notes.append(finding.note)
        if finding.likeliest is None:
            break
        layout = finding.likeliest
    if doubts:
        raise refusal(doubts)
    return layout, notes
