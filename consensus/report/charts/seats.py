"""Each party's share of the seats against its share of the votes."""

from functools import partial
from typing import TYPE_CHECKING

from consensus.report.charts.canvas import BLUE, MOST_ROWS, PALE_GREY, ROW, canvas, label, name_rows
from consensus.report.layout import Chart
from consensus.results.apportionment import Apportionment

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_PARTIES = MOST_ROWS * 2 // 3  # each has two bars
_BAR = 0.38


def seats_chart(result: Apportionment) -> Chart:
    caption = "Each party's share of the votes and of the seats, with its number of seats."
    if len(result.seats_by_party) > _MOST_PARTIES:
        caption += f" These are the {_MOST_PARTIES} with the most votes."
    return Chart("seats", caption, partial(_draw, result))


def _draw(result: Apportionment) -> "Figure":
    votes = result.profile.votes
    names = sorted(votes, key=lambda name: -votes[name])[:_MOST_PARTIES]
    labels, rows = list(map(label, names)), range(len(names))
    seats = [result.seats_by_party[name] for name in names]
    of_votes = [float(100 * votes[name] / result.profile.voters) for name in names]
    of_seats = [100 * own / result.seats for own in seats]
    with canvas(1.1 + 1.5 * ROW * len(names), labels) as (chart, axes):
        axes.barh([row - _BAR / 2 for row in rows], of_votes, _BAR, color=PALE_GREY, label="Votes")
        bars = axes.barh([row + _BAR / 2 for row in rows], of_seats, _BAR, color=BLUE, label="Seats")
        axes.bar_label(bars, [f"{own:,}" if own < 10**7 else "" for own in seats], padding=3, size=9)
        name_rows(axes, labels)
        axes.set(xlim=(0, 1.15 * max(*of_votes, *of_seats)), xlabel="Share (%)")
        axes.grid(axis="x")
        chart.legend(loc="outside upper center", ncols=2)
    return chart
