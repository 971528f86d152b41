"""Where the votes of each surplus and each exclusion went."""

import heapq
import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from rich.cells import cell_len

from consensus.core.notes import figure
from consensus.report.charts.canvas import BLUE, INK, MUTED, PALE_GREY, canvas, label
from consensus.report.layout import Chart, harmless
from consensus.results.stages import Stages

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_MOVES = 12
_MOST_RECEIVERS = 6
_CHARACTERS = 47  # that fit across the chart
_PALE_ORANGE = "#f2cfb3"


class _Move(NamedTuple):
    """A surplus or an exclusion, over the stages from `first` to `last`, which count from 0."""

    first: int
    last: int
    votes: float


class _Share(NamedTuple):
    name: str
    votes: float
    colour: str


def flows_chart(stages: Stages) -> Chart | None:
    if len(stages) < 2 or np.array_equal(stages.steps[0].tallies, stages.steps[-1].tallies):
        return None
    caption = (
        "Each bar is all the votes of one transfer, split by where they went: blue to a winner, grey to "
        "another candidate, and orange to no one. Long names are shortened, and the tables have every figure."
    )
    if len(stages) > _MOST_MOVES + 1:
        caption += f" Up to {_MOST_MOVES} of the largest transfers are shown."
    return Chart("flows", caption, partial(_draw, stages))


def _moves(stages: Stages) -> list[_Move]:
    steps, moves = stages.steps, []
    for candidates, group in itertools.groupby(range(1, len(steps)), key=lambda n: steps[n].candidates):
        numbers = list(group)
        before, after = steps[numbers[0] - 1], steps[numbers[-1]]
        if votes := -sum(after.gain(candidate, before) for candidate in candidates):
            moves.append(_Move(numbers[0], numbers[-1], float(votes)))
    return sorted(heapq.nlargest(_MOST_MOVES, moves, key=lambda move: move.votes))


def _shares(stages: Stages, move: _Move, winners: set[int]) -> list[_Share]:
    before, after = stages.steps[move.first - 1], stages.steps[move.last]
    gains = np.maximum((after.tallies / after.unit - before.tallies / before.unit).astype(float), 0)
    order = np.argsort(-gains, kind="stable")
    shares = [
        _Share(stages.names[candidate], gains[candidate], BLUE if candidate in winners else PALE_GREY)
        for candidate in order[:_MOST_RECEIVERS].tolist()
    ]
    shares.append(_Share("Others", gains[order[_MOST_RECEIVERS:]].sum(), PALE_GREY))
    shares.append(
        _Share("No one", after.exhausted / after.unit - before.exhausted / before.unit, _PALE_ORANGE)
    )
    return [share for share in shares if share.votes > 0]


def _draw(stages: Stages) -> "Figure":
    moves = _moves(stages)
    winners = {winner for step in stages.steps for winner in step.elected}
    bars = [_shares(stages, move, winners) for move in moves]
    forms = _short_forms(stages.names)
    titles = [_title(stages, move) for move in moves]
    with canvas(0.15 + 0.8 * len(moves), [*titles, *(s.name for bar in bars for s in bar)]) as (chart, axes):
        for row, (move, title, shares) in enumerate(zip(moves, titles, bars, strict=True)):
            axes.text(0, row - 0.07, title, size=12, in_layout=False)
            axes.text(1, row - 0.07, f"{_votes(move.votes)} votes", size=11, color=MUTED, ha="right")
            _draw_bar(axes, row, shares, forms)
        axes.set(xlim=(0, 1), ylim=(len(moves) - 0.35, -0.35))
        axes.set_axis_off()
    return chart


def _draw_bar(axes: "Axes", row: int, shares: list[_Share], forms: Mapping[str, list[str]]) -> None:
    votes = np.array([share.votes for share in shares])
    widths = votes / votes.sum()
    lefts = widths.cumsum() - widths
    colours = [share.colour for share in shares]
    axes.broken_barh(
        list(zip(lefts, widths, strict=True)), (row, 0.56), facecolors=colours, edgecolor="white"
    )
    for share, left, width in zip(shares, lefts, widths, strict=True):
        room, amount = int(width * _CHARACTERS), _votes(share.votes)
        name = next(
            (form for form in forms.get(share.name, [share.name]) if cell_len(harmless(form)) <= room), ""
        )
        if name and len(amount) <= room:
            colour = "white" if share.colour == BLUE else INK
            text = f"{harmless(name)}\n{amount}"
            axes.text(left + width / 2, row + 0.29, text, size=11, color=colour, ha="center", va="center")


def _short_forms(names: Sequence[str]) -> dict[str, list[str]]:
    """For each name, the ways to write it that could mean no one else, longest first.

    >>> _short_forms(["Ada Lind", "Bo Lind"])
    {'Ada Lind': ['Ada Lind', 'Ada', 'AL'], 'Bo Lind': ['Bo Lind', 'Bo', 'BL']}
    """
    forms = {}
    for name in names:
        words = name.split()
        initials = "".join(word[0] for word in words)
        forms[name] = [name, words[-1], words[0], initials] if words[1:] else [name]
    uses = Counter(form for each in forms.values() for form in set(each))
    return {name: [name, *(form for form in each[1:] if uses[form] == 1)] for name, each in forms.items()}


def _title(stages: Stages, move: _Move) -> str:
    step = stages.steps[move.first]
    who = label(stages.names[step.candidates[0]], 22)
    if len(step.candidates) > 1:
        who = f"{len(step.candidates):,} candidates"
    return f"{who} excluded" if step.excludes else f"Surplus of {who}"


def _votes(amount: float) -> str:
    return figure(Fraction(amount), 0 if amount >= 100 else 1 if amount >= 1 else 3)
