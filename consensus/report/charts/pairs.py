"""Every head-to-head contest as a heat map, in the order of the ranking."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from consensus.report.charts.canvas import BLUE, INK, ORANGE, canvas, label, name_rows
from consensus.report.layout import Chart
from consensus.results import RankingAudit

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST = 1000  # candidates: more cells than this cannot be seen, and some rules never build the matrix
_MOST_NAMED, _MOST_NUMBERED = 20, 10


def pairwise_chart(result: RankingAudit) -> Chart | None:
    size = len(result.ranking)
    if not 2 <= size <= _MOST:
        return None
    caption = (
        "Of the voters who prefer one of two candidates, the percentage for the one in the row. Rows and "
        "columns follow the ranking, so orange above the diagonal is a majority that the ranking overrules."
    )
    if size > _MOST_NAMED:
        caption += " Only some rows are named."
    return Chart("pairwise", caption, partial(_draw, result))


def _draw(result: RankingAudit) -> "Figure":
    from matplotlib.colors import LinearSegmentedColormap

    size = len(result.ranking)
    pairs = result.profile.pair_counts[np.ix_(result.order, result.order)].astype(float)
    with np.errstate(invalid="ignore"):
        shares = 100 * pairs / (pairs + pairs.T)
    step = next(step for step in (1, 2, 5, 10, 20, 50) if size <= step * _MOST_NAMED)
    named = sorted({0, *range(step - 1, size, step)} - ({1} if step == 2 else set()))
    labels = [f"{label(result.ranking[place], 20)} · {place + 1}" for place in named]
    colours = LinearSegmentedColormap.from_list("", [ORANGE, "#f7f7f7", BLUE]).with_extremes(bad="white")
    with canvas(min(4.9, 1.6 + 0.36 * size), labels) as (chart, axes):
        image = axes.imshow(shares, colours, vmin=0, vmax=100, aspect="auto", interpolation="none")
        name_rows(axes, labels, named)
        columns = named if size <= _MOST_NUMBERED else named[:1] + named[3::4]
        axes.set_xticks(columns, [str(place + 1) for place in columns])
        axes.tick_params(top=False, labeltop=True, bottom=False, labelbottom=False)
        axes.spines["bottom"].set_visible(False)
        for row, column in np.argwhere(~np.isnan(shares)) if size <= _MOST_NUMBERED else ():
            share = shares[row, column]
            ink = "white" if share > 80 or share < 8 else INK
            axes.text(column, row, f"{share:.0f}", size=11, color=ink, ha="center", va="center")
        bar = chart.colorbar(image, location="bottom", aspect=30, pad=0.03)
        bar.set_ticks([0, 50, 100], labels=["0%", "even", "100%"])
        bar.outline.set_visible(False)
    return chart
