"""Each group's share of wins, before and after a ranking is made fair."""

from functools import partial
from typing import TYPE_CHECKING

from consensus.report.charts.canvas import BLUE, FAINT, GREY, MOST_ROWS, ROW, canvas, label, name_rows
from consensus.report.layout import Chart
from consensus.results import Fairness

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def parity_chart(fairness: Fairness) -> Chart:
    caption = "Each group's share of wins in pairs with outsiders. The nearer to 0.5, the more even."
    if len(_groups(fairness)) > MOST_ROWS:
        caption += f" These are the {MOST_ROWS} furthest from it."
    return Chart("parity", caption, partial(_draw, fairness))


def _groups(fairness: Fairness) -> list[tuple[str, float]]:
    shares = [
        (f"{attribute}: {group}", share)
        for attribute, groups in fairness.fpr.items()
        for group, share in groups.items()
    ]
    shares += fairness.cells.items() if len(fairness.fpr) > 1 else ()
    return [(name, float(share)) for name, share in shares]


def _draw(fairness: Fairness) -> "Figure":
    after, before = _groups(fairness), _groups(fairness.before or fairness)
    shown = sorted(sorted(range(len(after)), key=lambda group: -abs(before[group][1] - 0.5))[:MOST_ROWS])
    labels, rows = [label(after[group][0]) for group in shown], range(len(shown))
    was, now = ([shares[group][1] for group in shown] for shares in (before, after))
    with canvas(1.0 + ROW * len(shown), labels) as (chart, axes):
        axes.axvline(0.5, color=GREY, linewidth=0.8)
        if fairness.before:
            axes.hlines(rows, was, now, color=FAINT, linewidth=3)
            axes.plot(was, rows, "o", color=GREY, markerfacecolor="white", label="Before")
        else:
            axes.hlines(rows, 0.5, now, color=FAINT, linewidth=3)
        axes.plot(now, rows, "o", color=BLUE, label="After")
        name_rows(axes, labels)
        axes.set(xlim=(-0.03, 1.03), xticks=[0, 0.25, 0.5, 0.75, 1], xlabel="Share of wins")
        if fairness.before:
            chart.legend(loc="outside upper right", ncols=2)
    return chart
