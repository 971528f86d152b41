"""A panel by lot: from a pool and its quotas to the fairest lottery, and a draw from it."""

import dataclasses
import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from consensus.core.deadline import DEFAULT_TIME_LIMIT, Deadline
from consensus.core.errors import InputError
from consensus.core.notes import Note, counted
from consensus.core.options import option
from consensus.formats.headed import Headed, joined
from consensus.formats.pool import read_lottery, read_pool, read_quotas, unmatched
from consensus.lottery.averaging import Mix
from consensus.lottery.leximin import Fairest, leximin
from consensus.lottery.pool import Pool
from consensus.profile.volunteers import Volunteers
from consensus.request import Constraints, Limits, Quota, Request, Settings
from consensus.request.quota import Requirement, Row, parsed, seats_of
from consensus.results.draws import Panel, PoolGroup
from consensus.results.lottery import PanelLottery, Seed, seed_text
from consensus.run.catalog import look_up
from consensus.run.catalog.seats import LEXIMIN

if TYPE_CHECKING:
    from consensus.formats.source import FilePath
    from consensus.formats.table.sheets import Readable

_SAME_CHANCE = 1e-6
_DIGITS = 12  # of a chance; the rest is rounding error


def draw(
    pool: "Readable | Volunteers",
    rule: str = "leximin",
    *,
    seats: int,
    quotas: str | Quota | Iterable[object] = (),
    quota_table: "Readable | None" = None,
    seed: Seed | None = None,
    lottery: "FilePath | Mapping[str, Any] | None" = None,
    id_column: str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
) -> Panel:
    """Find the fairest lottery over the panels that meet the quotas and, given a seed, draw one.

    Args:
        pool: A path or a frame with a row for each volunteer and an id first, or a result's `profile`.
        rule: "leximin": the least chance is as high as it can be, then the next least, and so on.
        seats: The size of the panel.
        quotas: Bounds on the seats of groups, such as "sex=F >= 10" or "address <= 1".
        quota_table: A path or a frame with more of them, in the columns category, feature, min and max.
        seed: Any number or text. It draws the `committee`, and does not change the lottery.
        lottery: The JSON of an earlier result, or its path. Its lottery is checked, and is drawn from.
        id_column: The column of ids, if it is not the first.
        time_limit: The seconds after which the search gives its fairest lottery so far; None for no limit.
        sheet: Which sheet of the pool's workbook to read.
        encoding: Of the text files, if it is not detected.
        delimiter: Of the tables, if it is not detected.

    >>> panel = cs.draw("elections/volunteers.csv", seats=8, quotas="sex=F == 4", seed=2027)
    >>> len(panel.committee), round(panel.least_chance, 3)
    (8, 0.167)
    """
    typed = [quota for quota in parsed(quotas) if isinstance(quota, Quota)]
    tabled: list[Quota] = []
    if quota_table is not None:
        with Headed.open(quota_table, None, encoding, delimiter) as table:
            tabled = read_quotas(table)
            of_quotas = table.provenance()
    if not isinstance(pool, Volunteers):
        with Headed.open(pool, sheet, encoding, delimiter) as table:
            pool = read_pool(table, [*tabled, *typed], id_column)
    if quota_table is not None:
        pool = dataclasses.replace(pool, provenance=joined(pool.provenance, of_quotas, "In the quotas"))
    size = len(pool.candidates)
    if not isinstance(seats, int | np.integer) or not 1 <= seats <= size:
        problem = f"cannot draw {seats} of {counted(size, 'volunteer')}"
        raise InputError(problem, f"Give a number of seats ({option('seats')}) from 1 to {size}.")
    empty, notes = unmatched(tabled, pool)
    binding: list[Quota | Requirement] = [
        *(quota for quota in tabled if quota not in empty),
        *_of_nobody(empty, pool, seats),
        *typed,
    ]
    request = Request(
        look_up(rule, [LEXIMIN], "rule for a panel"),
        Settings(),
        Constraints(int(seats), tuple(binding)),
        limits=Limits(time_limit),
    )
    saved = None if lottery is None else read_lottery(lottery)
    with request.limits.deadline() as deadline:
        return _panel(pool.noting(*notes), request, seed_text(seed), saved, deadline)


def _of_nobody(quotas: list[Quota], pool: Volunteers, seats: int) -> list[Requirement]:
    """The quotas on empty groups that ask for a seat, and so must show in the conflict."""
    nobody = np.zeros(len(pool.candidates), np.int64)
    rows = {
        str(quota): Row(" & ".join(map("{}={}".format, quota.terms, quota.terms.values())), nobody, least)
        for quota in quotas
        if (least := math.ceil(seats_of(quota.at_least or 0, seats)))
    }
    return [Requirement(text, [row]) for text, row in rows.items()]


def _panel(
    volunteers: Volunteers,
    request: Request[Settings],
    seed: str | None,
    saved: PanelLottery | None,
    deadline: Deadline,
) -> Panel:
    pool = Pool(volunteers, request.constraints.quotas, request.constraints.seats or 0, deadline)
    mix = None if saved is None else _checked(saved, pool)
    fairest = leximin(pool.lawful, deadline)
    if fairest is None:
        raise pool.impossible()
    if mix is None:
        mix = fairest.mix
    lottery = saved or PanelLottery(
        tuple(map(tuple, mix.panels.tolist())), tuple(mix.chances.tolist()), pool.types
    )
    chances = np.minimum(1, mix.mean / pool.lawful.high).round(_DIGITS)
    is_fairest = np.abs(chances - fairest.mix.mean / pool.lawful.high).max() < _SAME_CHANCE
    system = pool.system
    expected = (mix.mean @ pool.lawful.groups).round(_DIGITS - 4).tolist()
    result = Panel(
        profile=volunteers,
        request=request,
        remarks=_remarks(fairest, is_saved=saved is not None, is_fairest=is_fairest),
        lottery=lottery,
        selection_chances=dict(zip(volunteers.candidates, chances[system.kinds].tolist(), strict=True)),
        status="optimal" if fairest.finished and is_fairest else "bounded",
        seed=seed,
        on_no_panel=volunteers.names(np.flatnonzero(fairest.on_no_panel[system.kinds]).tolist()),
        bound=float(chances.min()) if fairest.finished and is_fairest else round(fairest.bound, _DIGITS),
        groups=tuple(
            PoolGroup(quota, row.group or "", int(row.weights.sum()), row.least, row.most, seats)
            for (quota, row), seats in zip(system.rows, expected, strict=True)
        ),
    )
    if result.committee is None:
        return result
    report = system.report(volunteers.roster.numbers(result.committee), ())
    assert report.holds, "the panel that was drawn is not lawful"
    return dataclasses.replace(result, quotas=report)


def _checked(saved: PanelLottery, pool: Pool) -> Mix:
    remedy = "Give the pool, the quotas and the seats that it was made for."
    if saved.types != pool.types:
        raise InputError("the saved lottery is over other volunteers, or other groups", remedy)
    panels = np.array(saved.outcomes, np.int64)
    for number, counts in enumerate(panels, 1):
        if not pool.lawful.holds(counts):
            raise InputError(f"panel {number} of the saved lottery is not lawful", remedy)
    return Mix(panels, np.array(saved.chances, float))


def _remarks(fairest: Fairest, *, is_saved: bool, is_fairest: bool) -> tuple[Note, ...]:
    if is_saved and fairest.finished and not is_fairest:
        return (Note("not-fairest", "The saved lottery is lawful, but there is a fairer one."),)
    if not (is_saved or fairest.finished):
        text = (
            "The search was stopped, so another run may give another lottery. To draw from this one later, "
            f"save its JSON, and give that with {option('lottery')}."
        )
        return (Note("stopped", text),)
    return ()
