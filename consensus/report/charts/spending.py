"""What each group of projects asked for, and what it got."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from consensus.core.numbers import Number
from consensus.report.charts.canvas import BLUE, PALE_GREY, ROW, canvas, label, name_rows
from consensus.report.layout import Chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Spent(NamedTuple):
    """The number and cost of the projects with one `value` of an attribute, and of the funded ones."""

    value: str
    proposed: int
    asked: Number
    funded: int
    got: Number


def spending_chart(groups: Sequence[Spent], number: int) -> Chart:
    caption = "The cost of all the projects in each group (grey), and of those that were funded (blue)."
    return Chart(f"spending-{number + 1}", caption, partial(_draw, groups))


def _draw(groups: Sequence[Spent]) -> "Figure":
    labels, rows = [label(group.value) for group in groups], range(len(groups))
    with canvas(0.7 + ROW * len(groups), labels) as (chart, axes):
        axes.barh(rows, [float(group.asked) for group in groups], color=PALE_GREY)
        axes.barh(rows, [float(group.got) for group in groups], color=BLUE)
        name_rows(axes, labels)
        axes.locator_params(axis="x", nbins=4)
        axes.xaxis.set_major_formatter("{x:,.10g}")
        axes.grid(axis="x")
    return chart
