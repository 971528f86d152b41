"""An STV count as a table whose columns add up."""

import functools
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from consensus.core.notes import figure, listed
from consensus.core.numbers import Number, ratio
from consensus.report.charts.stages import EXCLUDING
from consensus.report.layout import INDENT, in_turns, sentence, table
from consensus.results import Stage

_DECIMALS = 5
_OUT = "- "


def stage_paragraphs(stages: Sequence[Stage], threshold: Number, width: int) -> list[list[str]]:
    """The stages in as many tables as the width calls for, each followed by what happened in them."""
    stages = list(stages)
    rounded = any(_rounding(stage) for stage in stages)
    moving = any(stage.threshold != threshold for stage in stages)
    labels = ["", *stages[0].tallies, "Non-transferable", *["Rounding"] * rounded, "Total"]
    labels += ["Threshold"] * moving
    excluded: set[str | None] = set()
    columns = []
    for number, stage in enumerate(stages, 1):
        excluded |= {stage.candidate} if stage.action in EXCLUDING else set()
        columns.append(_column(number, stage, excluded, rounded, moving))

    level = "that falls as votes become non-transferable" if moving else f"of {figure(threshold)}"
    paragraphs = [sentence(f"The count, with a threshold {level} (* marks an election):", width)]
    for run in in_turns(columns, labels, width):
        rows = zip(labels, *map(columns.__getitem__, run), strict=True)
        paragraphs.append(table([row for row in rows if set(row[1:]) != {_OUT}], "<" + ">" * len(run)))
        events = ((f"{INDENT}Stage {n + 1}: ", _event(stages[n])) for n in run)
        paragraphs.append([line for bullet, event in events for line in sentence(event, width, bullet)])
    return paragraphs


def _total(stage: Stage) -> Number:
    return ratio(sum(stage.parts), stage.unit) + stage.exhausted


def _rounding(stage: Stage) -> Number:
    """What the figures as shown lack of the total as shown."""
    if 10**_DECIMALS % stage.unit == 0:
        return 0
    tallies = (
        times * round(Fraction(parts, stage.unit), _DECIMALS) for parts, times in Counter(stage.parts).items()
    )
    return (
        round(Fraction(_total(stage)), _DECIMALS) - sum(tallies) - round(Fraction(stage.exhausted), _DECIMALS)
    )


def _column(number: int, stage: Stage, excluded: set[str | None], rounded: bool, moving: bool) -> list[str]:
    rest = [
        stage.exhausted,
        *([_rounding(stage)] if rounded else []),
        _total(stage),
        *[stage.threshold] * moving,
    ]
    votes = {parts: ratio(parts, stage.unit) for parts in set(stage.parts)}
    whole = all(amount.denominator == 1 for amount in [*votes.values(), *rest])
    written = functools.partial(figure, decimals=0 if whole else _DECIMALS, pad=True)
    cells = {parts: written(amount) for parts, amount in votes.items()}
    tallies = [
        _OUT if name in excluded else cells[parts] + ("*" if name in stage.elected else " ")
        for name, parts in zip(stage.candidates, stage.parts, strict=True)
    ]
    return [f"Stage {number} ", *tallies, *(f"{written(amount)} " for amount in rest)]


def _event(stage: Stage) -> str:
    text = {
        "first-preferences": "First preferences.",
        "surplus": f"The surplus of {stage.candidate or 'each winner'} is transferred.",
        "exclusion": f"{stage.candidate} is excluded.",
        "doomed": f"{stage.candidate} is excluded, since the quotas leave no seat for them.",
    }[stage.action]
    if reached := [name for name in stage.elected if stage.tallies[name] >= stage.threshold]:
        text += f" Elected: {listed(reached, most=len(reached))}."
    if remaining := [name for name in stage.elected if name not in reached]:
        text += f" Elected as the last standing: {listed(remaining, most=len(remaining))}."
    return text
