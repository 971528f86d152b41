"""The volunteers' chances, and a panel against its quotas."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from consensus.report.charts.canvas import (
    BLUE,
    INK,
    MOST_ROWS,
    ORANGE,
    PALE_BLUE,
    ROW,
    canvas,
    label,
    name_rows,
)
from consensus.report.layout import Chart
from consensus.results.draws import Panel

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARGIN = 0.4  # seats on each side of a quota's range, so that an exact one shows


def chances_chart(result: Panel) -> Chart:
    caption = (
        "Each volunteer's chance of selection, from the least to the greatest. The dashed line is the chance "
        "that all would have without quotas."
    )
    return Chart("chances", caption, partial(_draw_chances, result))


def quotas_chart(result: Panel, shown: Sequence[int]) -> Chart:
    """`shown` are the numbers of the groups."""
    seats = "on average" if result.quotas is None else "on the panel"
    caption = (
        f"The seats that each group is allowed, its seats {seats}, and the seats that it would get in "
        "proportion to its volunteers."
    )
    if len(shown) > MOST_ROWS:
        caption += f" These are the first {MOST_ROWS} groups."
    return Chart("quotas", caption, partial(_draw_quotas, result, shown[:MOST_ROWS]))


def _draw_chances(result: Panel) -> "Figure":
    chances, people = np.unique(np.round(list(result.selection_chances.values()), 6), return_counts=True)
    size = int(people.sum())
    with canvas(2.6) as (chart, axes):
        axes.stairs(100 * chances, np.r_[0, people.cumsum()], fill=True, color=BLUE)
        axes.axhline(100 * result.seats / size, color=ORANGE, linestyle="--", linewidth=1.2)
        axes.set(xlim=(0, size), ylim=(0, None), xlabel="Volunteers", ylabel="Chance (%)")
        axes.locator_params(axis="x", integer=True, nbins=6)
        axes.grid(axis="y")
    return chart


def _draw_quotas(result: Panel, shown: Sequence[int]) -> "Figure":
    groups = [result.groups[number] for number in shown]
    labels, rows = [label(group.group) for group in groups], range(len(groups))
    least = np.array([group.least for group in groups])
    most = np.array(
        [result.seats if group.most is None else min(group.most, result.seats) for group in groups]
    )
    in_pool = [result.seats * group.volunteers / len(result.selection_chances) for group in groups]
    if result.quotas is None:
        seats, legend = [group.expected_seats for group in groups], "Average"
    else:
        seats, legend = [result.quotas.groups[number].seats for number in shown], "Panel"
    with canvas(1.1 + ROW * len(groups), labels) as (chart, axes):
        axes.barh(rows, most - least + 2 * _MARGIN, 0.7, least - _MARGIN, color=PALE_BLUE, label="Allowed")
        axes.plot(seats, rows, "o", color=INK, markersize=5, label=legend)
        axes.plot(in_pool, rows, "|", color=ORANGE, markersize=10, markeredgewidth=2, label="As the pool")
        name_rows(axes, labels)
        axes.set(xlim=(-2 * _MARGIN, None), xlabel="Seats")
        axes.locator_params(axis="x", integer=True, nbins=6)
        axes.grid(axis="x")
        chart.legend(loc="outside upper center", ncols=3)
    return chart
