"""How harsh the judges were, with none named."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from consensus.core.numbers import Floats
from consensus.report.charts.canvas import BLUE, MUTED, ORANGE, canvas
from consensus.report.layout import Chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BARS_A_SIDE = 6


def harshness_chart(harshness: Floats) -> Chart:
    caption = (
        "How far each judge's scores were from those that a typical judge would give the same candidates."
    )
    return Chart("harshness", caption, partial(_draw, -harshness))


def _draw(generosity: Floats) -> "Figure":
    reach = float(np.abs(generosity).max()) or 1.0
    counts, edges = np.histogram(generosity, 2 * _BARS_A_SIDE, (-reach, reach))
    colours = [ORANGE] * _BARS_A_SIDE + [BLUE] * _BARS_A_SIDE
    with canvas(1.9) as (chart, axes):
        axes.bar((edges[:-1] + edges[1:]) / 2, counts, 0.9 * np.diff(edges), color=colours)
        axes.axvline(0, color=MUTED, linewidth=0.8)
        axes.locator_params(axis="y", integer=True, nbins=4)
        axes.set(xlabel="Points worse (−) or better (+) than a typical judge", ylabel="Judges")
    return chart
