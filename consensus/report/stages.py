"""An STV count as tables whose columns add up. A very long count is abridged."""

import itertools
from fractions import Fraction
from typing import NamedTuple

from consensus.core.notes import figure
from consensus.core.numbers import ratio
from consensus.core.options import in_command, option
from consensus.report.charts.flows import flows_chart
from consensus.report.charts.stages import fates, stages_chart
from consensus.report.events import event
from consensus.report.layout import INDENT, Section, in_turns, sentence, table
from consensus.results.stages import Stages, Step

_MOST_DECIMALS = 5
_MOST_TALLIES = 20_000  # candidates × stages, in a count that is shown whole
_MOST_ROWS = 200
_FEW_CANDIDATES = 30
_FEW_STAGES = 12
_OUT = "- "


class _Column(NamedTuple):
    """The figures after the stages `numbers`, as whole numbers of the last decimal shown."""

    numbers: range
    tallies: list[int]  # with any sum for the candidates not shown
    exhausted: int
    total: int
    threshold: int

    @property
    def rounding(self) -> int:
        return self.total - sum(self.tallies) - self.exhausted


def stage_sections(stages: Stages, width: int) -> list[Section]:
    return [
        Section("The count", _Sheet(stages).paragraphs(width), stages_chart(stages)),
        Section("Where the votes went", [], flows_chart(stages)),
    ]


class _Sheet:
    def __init__(self, stages: Stages) -> None:
        self._stages = stages
        steps = stages.steps
        self._whole = len(stages.names) <= _MOST_ROWS and len(stages.names) * len(steps) <= _MOST_TALLIES
        self._shown = list(range(len(stages.names)))
        lasts = list(range(len(steps)))
        if not self._whole:
            self._shown = sorted(itertools.islice(fates(stages), _FEW_CANDIDATES))
            electing = [number for number, step in enumerate(steps) if step.elected]
            lasts = sorted({0, *electing[:_FEW_STAGES], *lasts[-_FEW_STAGES:]})
        runs = [range(before + 1, last + 1) for before, last in itertools.pairwise([-1, *lasts])]
        self._columns = [self._column(numbers, steps[numbers[-1]]) for numbers in runs]
        self._rounded = any(column.rounding for column in self._columns)
        self._falling = len({column.threshold for column in self._columns}) > 1
        self._decimals = _decimals_needed([n for column in self._columns for n in self._figures(column)])
        self._out_at: dict[int, int] = {}
        for number, step in enumerate(steps):
            for candidate in step.candidates if step.excludes else ():
                self._out_at.setdefault(candidate, number)

    def paragraphs(self, width: int) -> list[list[str]]:
        """The stages in as many tables as the width calls for, each followed by what happened in them."""
        labels = self._labels()
        pairs = list(map(self._cells, self._columns, [None, *self._columns]))
        joined = [[f"{moved}  {held}" for moved, held in _padded(pair)] for pair in pairs]
        paragraphs = [sentence(self._heading(pairs), width)]
        for run in in_turns(joined, labels, width):
            columns = [cells for index in run for cells in zip(*pairs[index], strict=True)]
            rows = [row for row in zip(labels, *columns, strict=True) if not set(row[1:]) <= {_OUT, ""}]
            paragraphs.append(table(rows, "<" + ">" * len(columns)))
            paragraphs.append([line for index in run for line in self._told(self._columns[index], width)])
        if lost := self._stages[-1].lost:
            text = f"The non-transferable votes include {figure(lost, 9)} that rounding cut from transfers."
            paragraphs.append(sentence(text, width))
        return paragraphs

    def _heading(self, pairs: list[list[tuple[str, str]]]) -> str:
        level = f"of {figure(self._stages[-1].threshold)}"
        if self._falling:
            level = "that falls as votes become non-transferable"
        marks = "* marks an election"
        if any(held.endswith("x") for pair in pairs for _, held in pair):
            marks += ", and x the excluded who still hold votes"
        text = f"The count, with a threshold {level} ({marks}):"
        if self._whole:
            return text
        where = f"{option('csv')} and {option('json')} have" if in_command() else "`stages` has"
        return f"The count is abridged, and {where} every candidate at every stage. {text}"

    def _labels(self) -> list[str]:
        names = self._stages.names
        labels = ["", *(names[candidate] for candidate in self._shown)]
        if len(self._shown) < len(names):
            labels.append(f"{len(names) - len(self._shown):,} others")
        labels.append("Non-transferable")
        if self._rounded:
            labels.append("Rounding")
        return [*labels, "Total", "Threshold"] if self._falling else [*labels, "Total"]

    def _column(self, numbers: range, step: Step) -> _Column:
        def shown(parts: int) -> int:
            return round(ratio(parts * 10**_MOST_DECIMALS, step.unit))

        tallies = step.tallies[self._shown].tolist()
        held = int(step.tallies.sum())
        if len(tallies) < len(step.tallies):
            tallies.append(held - sum(tallies))
        total = shown(held + step.exhausted)
        return _Column(
            numbers, list(map(shown, tallies)), shown(step.exhausted), total, shown(step.threshold)
        )

    def _figures(self, column: _Column) -> list[int]:
        figures = [*column.tallies, column.exhausted]
        if self._rounded:
            figures.append(column.rounding)
        return [*figures, column.total, column.threshold] if self._falling else [*figures, column.total]

    def _cells(self, column: _Column, before: _Column | None) -> list[tuple[str, str]]:
        """For each row, the votes transferred and the votes then held."""
        held = self._figures(column)
        decimals = self._decimals if any(amount % 10**_MOST_DECIMALS for amount in held) else 0
        totals = [f"{_written(amount, decimals)} " for amount in held]
        elected = {winner for number in column.numbers for winner in self._stages.steps[number].elected}
        for row, candidate in enumerate(self._shown):
            if candidate in elected:
                totals[row] = f"{totals[row][:-1]}*"
            elif self._out_at.get(candidate, len(self._stages)) <= column.numbers[-1]:
                totals[row] = f"{totals[row][:-1]}x" if held[row] else _OUT
        heading = f"Stage {column.numbers[-1] + 1:,} "
        if before is None:
            return [("", total) for total in [heading, *totals]]
        changes = [now - then for now, then in zip(held, self._figures(before), strict=True)]
        if self._falling:
            changes[-1] = 0
        decimals = self._decimals if any(change % 10**_MOST_DECIMALS for change in changes) else 0
        moved = [
            f"{'+' if change > 0 else ''}{_written(change, decimals)}" if change else "" for change in changes
        ]
        return list(zip(["Transfer" if any(moved) else "", *moved], [heading, *totals], strict=True))

    def _told(self, column: _Column, width: int) -> list[str]:
        first, last = column.numbers[0] + 1, column.numbers[-1] + 1
        which = f"Stage {last:,}" if first == last else f"Stages {first:,} to {last:,}"
        return sentence(event(self._stages, column.numbers), width, f"{INDENT}{which}: ")


def _decimals_needed(amounts: list[int]) -> int:
    distinct = set(amounts)
    return next(
        decimals
        for decimals in range(_MOST_DECIMALS + 1)
        if not any(amount % 10 ** (_MOST_DECIMALS - decimals) for amount in distinct)
    )


def _written(amount: int, decimals: int) -> str:
    return figure(Fraction(amount, 10**_MOST_DECIMALS), decimals, pad=True)


def _padded(pair: list[tuple[str, str]]) -> list[tuple[str, str]]:
    widest = max(len(held) for _, held in pair)
    return [(moved, held.rjust(widest)) for moved, held in pair]
