"""Groups' selection rates with their intervals, their calibration, and impact ratios over time."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from consensus.report.charts.canvas import BLUE, GREY, MOST_ROWS, MUTED, ORANGE, ROW, canvas, label, name_rows
from consensus.report.charts.lines import MOST_LINES, Line, draw_lines, largest
from consensus.report.fared import favoured, title_of
from consensus.report.layout import Chart
from consensus.results.counts import FOUR_FIFTHS
from consensus.results.decisions import AuditSeries
from consensus.results.group_tables import GroupTable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LEAST_IN_BIN = 5  # people; fewer say nothing about calibration, and too much about themselves
_MOST_TICKS = 6


def rates_chart(table: GroupTable, names: Sequence[str], place: int) -> Chart | None:
    if table.impact_ratio is None:
        return None
    verb = favoured(table)
    caption = (
        f"The share of each group that was {verb}, and as a line any 95% interval. The dashed line is four "
        "fifths of the highest rate. Orange squares are below it, and grey groups are too small to count."
    )
    if not table.counts.excluded:
        caption = caption.replace(", and grey groups are too small to count", "")
    return Chart(f"rates-{place}", caption, partial(_draw_rates, table, names[:MOST_ROWS], verb))


def calibration_chart(table: GroupTable, place: int) -> Chart | None:
    lines = {}
    for name in largest({name: group.size for name, group in table.groups.items()}):
        bins = [each for each in table.groups[name].scoring.calibration or () if each.size >= _LEAST_IN_BIN]
        if bins:
            lines[name] = Line([each.score for each in bins], [each.outcome for each in bins])
    if not lines:
        return None
    caption = (
        "How often the outcome was yes, at each score. If the lines agree, a score means the same in each "
        f"group. Points for under {_LEAST_IN_BIN} people are left out."
    )
    if len(table.groups) > MOST_LINES:
        caption += f" These are the {MOST_LINES} largest groups."
    return Chart(f"calibration-{place}", caption, partial(_draw_calibration, lines))


def periods_chart(series: AuditSeries) -> Chart | None:
    lines: dict[str, Line] = {}
    for position, audit in enumerate(series.results.values()):
        for table in list(audit.tables.values())[-MOST_LINES:]:
            if table.impact_ratio is not None:
                line = lines.setdefault(f"By {title_of(table)}", Line([], []))
                line.across.append(position)
                line.up.append(float(table.impact_ratio))
    caption = "The lowest group's impact ratio in each period. The dashed line is four fifths."
    return Chart("periods", caption, partial(_draw_periods, lines, list(series.results))) if lines else None


def _draw_rates(table: GroupTable, names: Sequence[str], verb: str) -> "Figure":
    highest = max(table.counts.favourable_rates.values())
    with canvas(0.7 + 1.15 * ROW * len(names), names) as (chart, axes):
        for row, name in enumerate(names):
            group = table.groups[name]
            rates = [float(group.selection_rate), *group.intervals.get("selection_rate", ())]
            rate, *ends = (1 - each if table.counts.harmful else each for each in rates)
            colour, marker = GREY, "o"
            if group.impact_ratio is not None:
                colour, marker = (ORANGE, "s") if group.impact_ratio < FOUR_FIFTHS else (BLUE, "o")
            axes.plot(ends, [row] * len(ends), color=colour, linewidth=1.5, clip_on=False)
            axes.plot(rate, row, color=colour, marker=marker, clip_on=False)
        axes.axvline(float(FOUR_FIFTHS * highest), color=MUTED, linestyle="--", linewidth=0.8)
        name_rows(axes, [label(name) for name in names])
        axes.set(xlim=(0, min(1, axes.get_xlim()[1])), xlabel=f"Share {verb}")
        axes.xaxis.set_major_formatter(lambda rate, _: f"{100 * rate:g}%")
        axes.locator_params(axis="x", nbins=5)
        axes.grid(axis="x")
    return chart


def _draw_calibration(lines: dict[str, Line]) -> "Figure":
    with canvas(3.4, list(lines)) as (chart, axes):
        draw_lines(chart, axes, lines, with_points=True)
        axes.set(xlabel="Score", ylabel="Outcome yes", ylim=(-0.02, 1.02))
        axes.yaxis.set_major_formatter("{x:.0%}")
    return chart


def _draw_periods(lines: dict[str, Line], periods: list[str]) -> "Figure":
    with canvas(3.0, [*lines, *periods]) as (chart, axes):
        draw_lines(chart, axes, lines, with_points=True)
        axes.axhline(float(FOUR_FIFTHS), color=MUTED, linestyle="--", linewidth=0.8)
        ticks = range(0, len(periods), 1 + (len(periods) - 1) // _MOST_TICKS)
        axes.set_xticks(ticks, [label(periods[tick], 10) for tick in ticks], parse_math=False, usetex=False)
        axes.set(ylabel="Impact ratio", ylim=(0, 1.02))
    return chart
