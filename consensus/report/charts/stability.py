"""Each candidate's interval of places, or their chance of a seat."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from consensus.report.charts.canvas import BLUE, GREY, MOST_ROWS, PALE_BLUE, ROW, canvas, label, name_rows
from consensus.report.layout import Chart, percent
from consensus.results import Committee, Ranking
from consensus.results.studies import Stability

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def stability_chart(result: Stability) -> Chart:
    cut = len(result.order) > MOST_ROWS
    if isinstance(result.outcome, Ranking):
        caption = "Each candidate's place (the dot), and the middle 95% of their places in the recounts."
        if cut:
            caption += f" These are the first {MOST_ROWS}."
        return Chart("stability", caption, partial(_draw_intervals, result, result.intervals))
    caption, axis = "Each one's chance of a place. Those who have one are in blue.", "Chance of a place (%)"
    if isinstance(result.outcome, Committee):
        caption = "How often each candidate won a seat in the recounts. Those who were elected are in blue."
        axis = "Recounts with a seat (%)"
    if cut:
        caption += f" These are the {MOST_ROWS} nearest to the last place."
    return Chart("stability", caption, partial(_draw_chances, result, axis))


def _draw_intervals(result: Stability, intervals: Mapping[str, tuple[int, int]]) -> "Figure":
    names = result.order[:MOST_ROWS]
    labels, rows = list(map(label, names)), range(len(names))
    bests, worsts = zip(*(intervals[name] for name in names), strict=True)
    with canvas(0.8 + ROW * len(names), labels) as (chart, axes):
        axes.hlines(rows, bests, worsts, color=PALE_BLUE, linewidth=8, capstyle="round")
        axes.plot(range(1, len(names) + 1), rows, "o", color=BLUE)
        name_rows(axes, labels)
        axes.locator_params(axis="x", integer=True, nbins=8)
        last = max(len(names), *worsts)
        axes.set(xlabel="Place", xlim=(0.7 - 0.02 * last, 0.3 + 1.02 * last))
        axes.set_xticks([1, *(tick for tick in axes.get_xticks() if 1 < tick <= last)])
        axes.grid(axis="x")
    return chart


def _draw_chances(result: Stability, axis: str) -> "Figure":
    order, chances = result.order, result.chances
    if not isinstance(result.outcome, Committee):  # a long list has many who never come near
        order = order[
            : max(1, len(result.chosen)) + sum(chances[name] > 0 for name in order[len(result.chosen) :])
        ]
    first = max(0, min(result.top - MOST_ROWS // 2, len(order) - MOST_ROWS))
    names = order[first : first + MOST_ROWS]
    labels = list(map(label, names))
    colours = [BLUE if place < len(result.chosen) else GREY for place in range(first, first + len(names))]
    with canvas(0.8 + ROW * len(names), labels) as (chart, axes):
        bars = axes.barh(range(len(names)), [100 * float(chances[n]) for n in names], 0.65, color=colours)
        axes.bar_label(bars, [percent(chances[name]) for name in names], padding=3, size=9)
        name_rows(axes, labels)
        axes.set(xlim=(0, 118), xticks=[0, 25, 50, 75, 100], xlabel=axis)
    return chart
