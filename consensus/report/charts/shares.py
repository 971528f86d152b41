"""Each group's share of the top of a ranking, as the top grows."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from consensus.report.charts.canvas import BLUE, INK, MUTED, ORANGE, canvas, label, name_rows
from consensus.report.layout import Chart
from consensus.results.audit import Treatment

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_GROUPS, _MOST_POINTS = 12, 400
_HEIGHT = 0.85  # of a group's strip, in rows


def shares_chart(treatment: Treatment, top: int, number: int) -> Chart:
    caption = (
        "Each group's share of the first places, on a strip from 0 to 100%. The dashed line is its "
        "share of all the candidates: blue is above that, and orange below."
    )
    if top < len(treatment.along):
        caption += " The upright line ends the selected."
    if len(treatment.size) > _MOST_GROUPS:
        caption += f" These are the {_MOST_GROUPS} largest groups."
    return Chart(f"shares-{number + 1}", caption, partial(_draw, treatment, top))


def _draw(treatment: Treatment, top: int) -> "Figure":
    names, sizes, places = list(treatment.size), np.array(list(treatment.size.values())), len(treatment.along)
    shown = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_GROUPS]).tolist()
    is_long = places > _MOST_POINTS
    lengths = (
        np.unique(np.geomspace(1, places, _MOST_POINTS).round()) if is_long else np.arange(1, places + 1)
    )
    edges, overall = np.r_[lengths[0] - 0.5, lengths + 0.5], sizes / sizes.sum()
    labels = [f"{label(names[group], 18)}\n{overall[group]:.0%} of all" for group in shown]
    with canvas(0.7 + (0.9 if len(shown) < 4 else 0.6) * len(shown), names) as (chart, axes):
        for row, group in enumerate(shown):
            shares = np.searchsorted(np.flatnonzero(treatment.along == group), lengths) / lengths
            foot = row + _HEIGHT / 2
            line, even = foot - _HEIGHT * shares, foot - _HEIGHT * overall[group]
            axes.axhspan(foot - _HEIGHT, foot, color="#f4f6f8", linewidth=0)
            for side, colour in [(np.minimum, BLUE), (np.maximum, ORANGE)]:
                axes.stairs(side(line, even), edges, baseline=even, fill=True, color=colour, linewidth=0)
            axes.axhline(even, color=MUTED, linestyle="--", linewidth=0.7)
        if top < places:
            axes.axvline(top + 0.5, color=INK, linewidth=0.8)
        name_rows(axes, labels)
        axes.set(xlim=(edges[0], edges[-1]), xlabel="The first so many places")
        if is_long:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:,.0f}")
        else:
            axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    return chart
