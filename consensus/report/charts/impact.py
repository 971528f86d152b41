"""What a policy does to each group's mean score: against the selection rate, and round after round."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from consensus.report.charts.canvas import MUTED, canvas
from consensus.report.charts.lines import MOST_LINES, STYLES, Line, draw_lines, largest
from consensus.report.layout import Chart
from consensus.results.policy import Policy

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def impact_chart(policy: Policy) -> Chart:
    caption = (
        "How a group's mean score changes as more of it is selected, highest scores first. The mark is this "
        "policy. Below zero, the group declines. Relative harm is doing worse than without parity."
    )
    return Chart("impact", caption + _on_size(policy), partial(_draw_impact, policy))


def rounds_chart(policy: Policy) -> Chart:
    caption = "Each group's mean score after each round."
    return Chart("rounds", caption + _on_size(policy), partial(_draw_rounds, policy))


def _on_size(policy: Policy) -> str:
    return f" These are the {MOST_LINES} largest groups." if len(policy.groups) > MOST_LINES else ""


def _shown(policy: Policy) -> list[str]:
    return largest({name: group.size for name, group in policy.groups.items()})


def _draw_impact(policy: Policy) -> "Figure":
    groups = {name: policy.groups[name] for name in _shown(policy)}
    curves = {name: list(group.impact.curve) for name, group in groups.items()}
    lines = {name: Line(np.linspace(0, 1, len(curve)).tolist(), curve) for name, curve in curves.items()}
    with canvas(3.6, list(groups)) as (chart, axes):
        draw_lines(chart, axes, lines)
        for group, (colour, _, marker) in zip(groups.values(), STYLES, strict=False):
            axes.plot(
                group.selection_rate, group.impact.mean_change, color=colour, marker=marker, clip_on=False
            )
        axes.axhline(0, color=MUTED, linewidth=0.8)
        axes.set(xlim=(0, 1), xlabel="Share selected", ylabel="Change in mean score")
        axes.xaxis.set_major_formatter("{x:.0%}")
    return chart


def _draw_rounds(policy: Policy) -> "Figure":
    numbers = list(map(float, range(1, len(policy.rounds) + 1)))
    lines = {
        name: Line(numbers, [each.groups[name].mean_score for each in policy.rounds])
        for name in _shown(policy)
    }
    with canvas(3.2, list(lines)) as (chart, axes):
        draw_lines(chart, axes, lines, with_points=len(numbers) <= 25)
        axes.set(xlabel="Round", ylabel="Mean score")
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    return chart
