"""Each candidate's votes against the threshold."""

import itertools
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
from consensus.results.stages import Stages

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST = 2 * MOST_ROWS // 3  # a name stands above its bar, so a row is taller than in other charts


def stages_chart(stages: Stages) -> Chart:
    caption = (
        "Each candidate's votes at their highest. The dark part is first preferences, and the pale part "
        "is what transfers brought."
    )
    if len(stages.names) > _MOST:
        caption += f" These are the first {_MOST} of {len(stages.names):,} candidates."
    return Chart("stages", caption, partial(_draw, stages))


def fates(stages: Stages) -> dict[int, str]:
    """What became of each candidate: the elected in order, and then those who lasted longest."""
    elected: dict[int, str] = {}
    excluded: dict[int, str] = {}
    for number, step in enumerate(stages.steps, 1):
        elected |= dict.fromkeys(step.elected, f"elected at stage {number:,}")
        for candidate in step.candidates if step.excludes else ():
            excluded.setdefault(candidate, f"excluded at stage {number:,}")
    by_votes = np.argsort(-stages.steps[-1].tallies, kind="stable").tolist()
    others = {c: "not elected" for c in by_votes if c not in elected and c not in excluded}
    return elected | others | dict(reversed(excluded.items()))


def _draw(stages: Stages) -> "Figure":
    shown = dict(itertools.islice(fates(stages).items(), _MOST))
    candidates = np.array(list(shown))
    names = [stages.names[candidate] for candidate in shown]
    votes = np.array([step.tallies[candidates] / step.unit for step in stages.steps], float)
    highest = votes.max(axis=0)
    won = [fate.startswith("elected") for fate in shown.values()]
    first, last = float(stages[0].threshold), float(stages[-1].threshold)
    reach = 1.04 * max(highest.max(), first)
    rows = np.arange(len(names))
    with canvas(0.9 + 0.46 * len(names), names) as (chart, axes):
        axes.barh(rows, highest, 0.4, align="edge", color=[PALE_BLUE if w else PALE_GREY for w in won])
        axes.barh(rows, votes[0], 0.4, align="edge", color=[BLUE if w else GREY for w in won])
        for row, (name, fate) in enumerate(zip(names, shown.values(), strict=True)):
            axes.text(0, row - 0.1, label(name, 24), size=12, in_layout=False)
            axes.text(reach, row - 0.1, fate, size=11, color=MUTED, ha="right")
        axes.axvspan(last, first, color=ORANGE, alpha=0.15, linewidth=0)
        # The line is broken between the bars, to spare the names.
        axes.vlines([last] * len(rows), rows - 0.04, rows + 0.46, color=ORANGE, linewidth=1.6)
        level = ", falling to ".join(dict.fromkeys(figure(stages[n].threshold, 2) for n in (0, -1)))
        axes.set_title(f"Threshold {level}", x=last / reach, ha=_side(last / reach), size=12, color=ORANGE)
        axes.set(xlim=(0, reach), ylim=(len(names) - 0.35, -0.65), yticks=[])
        axes.set_xlabel("Votes", size=11)
        axes.tick_params(labelsize=11)
        axes.locator_params(axis="x", nbins=4)
        axes.spines["left"].set_visible(False)
    return chart


def _side(share: float) -> str:
    return "left" if share < 1 / 3 else "right" if share > 2 / 3 else "center"
