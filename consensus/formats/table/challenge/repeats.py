"""Is a voter on several rows, and does the right one count?"""

import re

import numpy as np

from consensus.core.notes import listed
from consensus.core.options import option
from consensus.formats.table.ballots.rows import row_keys, superseded, voter_numbers
from consensus.formats.table.challenge.doubt import Doubt
from consensus.formats.table.layout import Layout
from consensus.formats.table.shape import Column
from consensus.formats.table.survey import Survey, headings_of

_MOMENT = re.compile(
    r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4}),?[ T](\d\d?):(\d\d)(?::(\d\d))?(?: ?(?P<half>[ap])\.?m)?",
    re.IGNORECASE,
)


def unsettled(survey: Survey, layout: Layout) -> Doubt | None:
    """One person would be counted twice. The message gives their lines, and never their id."""
    voter = layout.column("voter")
    if voter is None or layout.form in ("long", "pairs") or survey.options.repeats is not None:
        return None
    cells = survey.rows(layout).cells
    if cells.ids is None or np.diff(np.sort(cells.ids)).all():
        return None
    ids = voter_numbers(cells)
    again = superseded(ids, "first")
    distinct = int((ids >= 0).sum() - again.sum())
    is_sure = voter in survey.roles or survey.options.roll is not None or survey[voter].holds_addresses
    if not again.any() or not (is_sure or distinct >= max(2, again.sum())):
        return None
    lines = cells.lines[ids == ids[again.argmax()]].tolist()
    problem = f"one voter is on lines {listed(list(map(str, lines)))}"
    if others := len(np.unique(ids[again])) - 1:
        problem += (
            f", and {others:,} more voters have several rows"
            if others > 1
            else ", and another has several rows too"
        )
    remedy = f"Say which of a voter's rows count, with {option('repeats')} first, last or all."
    return Doubt(problem, remedy, layout, {"repeats": "last"}, lines[1])


def against_the_times(survey: Survey, layout: Layout) -> Doubt | None:
    """First and last go by the order in the file, which must not be against the voters' times."""
    voter, times = layout.column("voter"), [column for column in survey.columns if column.holds_times]
    if voter is None or not times or survey.options.repeats not in ("first", "last"):
        return None
    keys = layout.columns("item", "criterion")
    cells = survey.table.cells([*headings_of(times), *keys], layout.namesakes, ids=voter)
    owners = row_keys(cells, keys)
    order = np.argsort(owners, kind="stable")
    again = np.flatnonzero((np.diff(owners[order]) == 0) & (owners[order][1:] >= 0))
    pairs = list(zip(order[again].tolist(), order[again + 1].tolist(), strict=True))
    # A form may have a time for the start and one for the end, and the last is the one that counts.
    texts = cells.column(times[-1].heading).as_texts()
    orders = _date_orders(times[-1])
    falls = [fall for order in orders if (fall := _first_fall(texts, pairs, day_first=order))]
    if not falls or len(falls) < len(orders):
        return None
    upper, lower = cells.lines[list(falls[0])].tolist()
    problem = f"one voter's row on line {upper} is later in time than their row on line {lower}"
    remedy = (
        f"{option('repeats')} goes by the order in the file, so sort the rows, oldest first. To keep their "
        f"order, say {option('ignore', [survey.table.reference(column.heading) for column in times])}."
    )
    return Doubt(problem, remedy, layout, line=upper)


def _date_orders(column: Column) -> list[bool]:
    """Whether 3/1/2026 may have its day first, its month first, or either."""
    moments = {order: [_moment(text, day_first=order) for text in column.uses] for order in (True, False)}
    return [order for order, found in moments.items() if all(m[1] <= 12 for m in found if m)]


def _first_fall(texts: list[str], pairs: list[tuple[int, int]], *, day_first: bool) -> tuple[int, int] | None:
    for upper, lower in pairs:
        earlier, later = (_moment(texts[row], day_first=day_first) for row in (upper, lower))
        if later and later < earlier:
            return upper, lower
    return None


def _moment(text: str, *, day_first: bool) -> tuple[int, ...]:
    """From the year down to the second, or empty if it is no such time."""
    match = _MOMENT.match(text)
    if not match:
        return ()
    first, second, third, hour, minute, seconds = (int(part or 0) for part in match.groups()[:6])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
    if len(match[1]) == 4:
        return first, second, third, hour, minute, seconds
    month, day = (second, first) if day_first else (first, second)
    return third, month, day, hour, minute, seconds
