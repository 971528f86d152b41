"""Each candidate's votes, stage by stage, against the threshold."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from consensus.core.notes import figure
from consensus.report.charts.canvas import (
    BLUE,
    GREY,
    MOST_ROWS,
    MUTED,
    ORANGE,
    PALE_BLUE,
    PALE_GREY,
    canvas,
    label,
)
from consensus.report.layout import Chart
from consensus.results import Stage

if TYPE_CHECKING:
    from matplotlib.figure import Figure

EXCLUDING = ("exclusion", "doomed")
_MOST = 2 * MOST_ROWS // 3  # a name stands above its bar, so a row is taller than in other charts
_PALE = {BLUE: PALE_BLUE, GREY: PALE_GREY}


def stages_chart(stages: Sequence[Stage]) -> Chart:
    size = len(stages[0].tallies)
    caption = (
        "Each candidate's votes at their highest. The dark part is first preferences, and each pale part "
        "is what a later stage brought, with its number where there is room."
    )
    cut = f" These are the first {_MOST} of {size:,} candidates; the tables have all." * (size > _MOST)
    return Chart("stages", caption + cut, partial(_draw, stages))


def _draw(stages: Sequence[Stage]) -> "Figure":
    stages = list(stages)
    fates = _fates(stages)
    names = list(fates)[:_MOST]
    highest = np.maximum.accumulate([[float(stage.tallies[name]) for name in names] for stage in stages])
    first, last = float(stages[0].threshold), float(stages[-1].threshold)
    reach = 1.04 * max(highest.max(), first)
    winners = {name for stage in stages for name in stage.elected}
    with canvas(0.9 + 0.42 * len(names), names) as (chart, axes):
        for row, (name, tallies) in enumerate(zip(names, highest.T, strict=True)):
            colour, gains = BLUE if name in winners else GREY, np.diff(tallies, prepend=0)
            rising = np.flatnonzero(gains)
            axes.broken_barh(
                [(tallies[stage] - gains[stage], gains[stage]) for stage in rising],
                (row, 0.42),
                facecolors=[_PALE[colour] if stage else colour for stage in rising],
                edgecolor="white",
                linewidth=0.4,
            )
            for stage in rising[(rising > 0) & (gains[rising] > 0.045 * reach)]:
                middle = tallies[stage] - gains[stage] / 2
                axes.text(middle, row + 0.23, str(stage + 1), size=8, ha="center", va="center")
            axes.text(0, row - 0.1, label(name, 32), in_layout=False)
            axes.text(reach, row - 0.1, fates[name], size=9, color=MUTED, ha="right")
        axes.axvspan(last, first, color=ORANGE, alpha=0.15, linewidth=0)
        rows = np.arange(len(names))
        # The line is broken between the bars, to spare the names.
        axes.vlines([last] * len(rows), rows - 0.04, rows + 0.5, color=ORANGE, linewidth=1.6)
        level = ", falling to ".join(dict.fromkeys(figure(stages[n].threshold, 2) for n in (0, -1)))
        axes.set_title(f"Threshold {level}", x=last / reach, ha=_side(last / reach), size=10, color=ORANGE)
        axes.set(xlim=(0, reach), ylim=(len(names) - 0.35, -0.65), yticks=[], xlabel="Votes")
        axes.locator_params(axis="x", nbins=5)
        axes.spines["left"].set_visible(False)
    return chart


def _side(share: float) -> str:
    return "left" if share < 1 / 3 else "right" if share > 2 / 3 else "center"


def _fates(stages: Sequence[Stage]) -> dict[str, str]:
    """What became of each candidate: the elected in order, and then those who lasted longest."""
    numbered, last = list(enumerate(stages, 1)), stages[-1].tallies
    elected = {name: f"elected at stage {n}" for n, stage in numbered for name in stage.elected}
    excluded = {
        stage.candidate: f"excluded at stage {n}"
        for n, stage in reversed(numbered)
        if stage.candidate and stage.action in EXCLUDING
    }
    others = sorted((n for n in last if n not in elected and n not in excluded), key=lambda n: -last[n])
    return elected | dict.fromkeys(others, "not elected") | excluded
