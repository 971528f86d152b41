"""The outcomes of a table that was split by a column: a summary, the first few, and the long table."""

import collections
from collections.abc import Iterator

import numpy as np

from consensus.core.notes import counted, listed
from consensus.core.options import option
from consensus.report.layout import BULLET, Section, View, sentence, sentences, table
from consensus.results.by import STATUSES, Outcomes

_FIRST_VALUES = 3
_FIRST_PLACES = 5
_FIRST_PROBLEMS = 5
_MOST_DECIMALS = 12
_MEANINGS = {
    "optimal": "proven optimal",
    "bounded": "the best found within the time limit",
    "infeasible": "with constraints that cannot be met",
    "out-of-time": "with no outcome within the time limit",
    "error": "with rows that cannot be counted",
}


def by_sections(result: Outcomes, width: int) -> list[Section]:
    shown = [position for position in range(len(result)) if position not in result.problems][:_FIRST_VALUES]
    return [
        Section("Summary", [sentences(_summary(result), width)]),
        Section("The first few", [part for position in shown for part in _first(result, position, width)]),
        Section("Without an outcome", [sentences(_problems(result), width, BULLET)]),
        Section("Notes", [sentences((note.text for note in result.notes), width, BULLET)]),
    ]


def method(result: Outcomes) -> list[str]:
    if result.totals:
        return ["Each list makes up for the attention that its items lacked in the rounds before it."]
    return [f"Each {result.column} has the outcome that its rows would give alone."]


def _summary(result: Outcomes) -> list[str]:
    rules = list(result.rules)
    if len(rules) > 1:
        rules = [f"{rule} for {count:,}" for rule, count in result.rules.items()]
    found = len(result) - len(result.problems)
    by_rule = f", by the rule {listed(rules)}" if found else ""
    lines = [
        f"{counted(found, result.gives)} for {counted(len(result), 'value')} of '{result.column}'{by_rule}."
    ]
    counts = collections.Counter(result.statuses.tolist())
    kinds = [
        f"{counts[code]:,} {_MEANINGS[status]}"
        for code, status in enumerate(STATUSES)
        if counts[code] and status in _MEANINGS
    ]
    if kinds:
        lines.append(f"Of those values: {'; '.join(kinds)}.")
    if result.tied.any():
        lines.append(f"The tie-break decided something for {counted(int(result.tied.sum()), 'value')}.")
    if result.unfairness is not None:
        meaning = "the sum of each item's gap between attention and relevance"
        lines.append(f"Unfairness at the end is {result.unfairness:,.4f}: {meaning}.")
    if found > _FIRST_VALUES or int(result.listing.starts[-1]) > found * _FIRST_PLACES:
        lines.append(f"Only the first few are shown. {option('out')} writes them all.")
    return lines


def _first(result: Outcomes, position: int, width: int) -> list[list[str]]:
    outcome = result.at(position)
    names = outcome.names[:_FIRST_PLACES]
    more = f", the first {len(names)} of {len(outcome.names):,}" if len(outcome.names) > len(names) else ""
    figures = _figures([outcome.scores.get(name) for name in names])
    places = [str(place) if result.gives == "ranking" else "-" for place in range(1, len(names) + 1)]
    rows = list(zip(places, names, figures, strict=True))
    heading = sentence(f"{result.column} {_value(result, position)}{more}:", width)
    return [heading, table(rows, "><>", ["Place", "Item", "Score"])]


def _value(result: Outcomes, position: int) -> str:
    return result.values[position] or "(blank)"


def _figures(scores: list[float | None]) -> list[str]:
    """All with the decimals that show five digits of the one that needs most."""
    shown = [np.format_float_positional(score or 0, 5, fractional=False, trim="-") for score in scores]
    decimals = min(_MOST_DECIMALS, max((len(text.partition(".")[2]) for text in shown), default=0))
    return ["" if score is None else f"{score:,.{decimals}f}" for score in scores]


def _problems(result: Outcomes) -> list[str]:
    positions = sorted(result.problems)
    texts = [
        f"{_value(result, position)}: {result.problems[position]}" for position in positions[:_FIRST_PROBLEMS]
    ]
    if len(positions) > _FIRST_PROBLEMS:
        texts.append(f"The JSON has the other {len(positions) - _FIRST_PROBLEMS:,}.")
    return texts


def _rows(result: Outcomes) -> Iterator[dict[str, object]]:
    """The long table with each row's status, and then a row for each value that has no outcome."""
    for row, status in zip(result.rows(), result.statuses[result.owners].tolist(), strict=True):
        yield row | {"status": STATUSES[status]}
    for position in sorted(result.problems):
        row = dict.fromkeys(result.headings) | {result.headings[0]: result.values[position]}
        yield row | {"status": STATUSES[result.statuses[position]]}


OUTCOMES = View("Outcomes", by_sections, method, _rows)
