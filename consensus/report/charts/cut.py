"""The scores on either side of a shortlist's last place, with their intervals."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from consensus.report.charts.canvas import (
    BLUE,
    GREY,
    MOST_ROWS,
    PALE_BLUE,
    PALE_GREY,
    ROW,
    canvas,
    label,
    name_rows,
)
from consensus.report.layout import Chart
from consensus.results.shortlist import Shortlist
from consensus.results.studies import Stability

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def cut_chart(
    result: Shortlist, stability: Stability, shown: Callable[[float], float], heading: str
) -> Chart:
    caption = (
        f"Each candidate's {heading.lower()} (the dot) and its likely range. The shortlisted are in "
        "blue, and the best of the others in grey. Where ranges overlap much, the order is in doubt."
    )
    return Chart("stability", caption, partial(_draw, result, stability, shown, heading))


def _draw(result: Shortlist, stability: Stability, shown: Callable[[float], float], heading: str) -> "Figure":
    others = result.plain_order[~np.isin(result.plain_order, result.order)][: MOST_ROWS // 3]
    inside = result.order[len(others) - MOST_ROWS :]
    numbers = np.r_[inside, others].tolist()
    names = result.profile.names(numbers)
    labels = list(map(label, names))
    with canvas(0.8 + ROW * len(names), labels) as (chart, axes):
        for row, (name, score) in enumerate(zip(names, result.all_scores[numbers].tolist(), strict=True)):
            dot, bar = (BLUE, PALE_BLUE) if row < len(inside) else (GREY, PALE_GREY)
            if name in stability.score_intervals:
                ends = list(map(shown, stability.score_intervals[name]))
                axes.plot(ends, [row, row], color=bar, linewidth=7, solid_capstyle="round")
            axes.plot(shown(score), row, "o", color=dot)
        name_rows(axes, labels)
        axes.set(xlabel=heading)
        axes.grid(axis="x")
    return chart
