"""A line for each of a few groups, told apart by colour and by pattern."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from consensus.core.numbers import Number
from consensus.report.charts.canvas import BLUE, GREY, INK, ORANGE, PALE_BLUE, label
from consensus.report.layout import width_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

STYLES = [(BLUE, "-", "o"), (ORANGE, "--", "s"), (INK, ":", "^"), (GREY, "-.", "D"), (PALE_BLUE, "-", "v")]
MOST_LINES = len(STYLES)
_WIDEST_IN_PAIRS = 18  # characters of the labels in a legend of two columns


class Line(NamedTuple):
    across: list[float]
    up: list[float]


def largest(sizes: Mapping[str, Number | float]) -> list[str]:
    """The groups that get a line."""
    return sorted(sizes, key=lambda name: -sizes[name])[:MOST_LINES]


def draw_lines(
    chart: "Figure", axes: "Axes", lines: Mapping[str, Line], *, with_points: bool = False
) -> None:
    handles = []
    for line, (colour, pattern, marker) in zip(lines.values(), STYLES, strict=False):
        handles += axes.plot(
            *line, color=colour, linestyle=pattern, marker=marker if with_points else "", ms=4
        )
    labels = [label(name, 36) for name in lines]
    columns = 2 if width_of(labels) <= _WIDEST_IN_PAIRS else 1
    chart.legend(handles, labels, loc="outside upper left", ncols=columns)
    axes.grid(axis="y")
