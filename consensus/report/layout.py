"""What every view is made of: sections of tables and sentences, with users' names made harmless."""

import operator
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from rich.cells import cell_len

from consensus.core.notes import figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Control characters can drive a terminal, and direction overrides can make a line read differently.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
INDENT = GUTTER = "  "
BULLET = "- "
UNWRAPPED = sys.maxsize  # the width for a page, where each line is a whole text that the browser wraps
_ROOM_ON_A_PAGE = 76  # characters for the figures of one table, so that it prints beside long names


class Table(list[str]):
    """The lines of a table, which keeps its cells for a page to lay out in its own way."""

    def __init__(self, lines: Iterable[str], cells: Sequence[Sequence[str]], alignments: str) -> None:
        super().__init__(lines)
        self.cells, self.alignments = cells, alignments


class Chart(NamedTuple):
    """A chart that is drawn only if it is wanted. The caption says how to read it."""

    name: str
    caption: str
    draw: Callable[[], "Figure"]


class Section(NamedTuple):
    """A terminal shows the paragraphs. A page adds the title and the chart."""

    title: str
    paragraphs: Sequence[Sequence[str]]
    chart: Chart | None = None
    replaces: bool = False  # a study's section may take the place of the earlier one with its title


class View(NamedTuple):
    """How one kind of result is shown."""

    title: str
    sections: Callable[[Any, int], list[Section]]  # in lines of a given width
    method: Callable[[Any], list[str]]  # in plain words, for a page
    rows: Callable[[Any], Iterable[Mapping[str, object]]] = operator.methodcaller("rows")  # for a spreadsheet


def harmless(text: str) -> str:
    r"""The text, with what a terminal would act on spelt out.

    >>> print(harmless("Ash\x1b[2J"))
    Ash\x1b[2J
    """
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def width_of(cells: Iterable[str]) -> int:
    return max(cell_len(harmless(cell)) for cell in cells)


def table(rows: Sequence[Sequence[str]], alignments: str, headings: Sequence[str] = ()) -> Table:
    """Rows in columns, each aligned left (`<`) or right (`>`). No cell is ever cut short.

    The first row is the heading, unless there are `headings`, which only a page shows.
    """
    padded, kept, aligned = [], [], ""
    for number, (column, alignment) in enumerate(zip(zip(*rows, strict=True), alignments, strict=False)):
        cells = [harmless(cell) for cell in column]
        lengths = [cell_len(cell) for cell in cells]
        if not (widest := max(lengths)):
            continue
        paddings = (" " * (widest - length) for length in lengths)
        padded.append([c + p if alignment == "<" else p + c for c, p in zip(cells, paddings, strict=True)])
        kept.append([*map(harmless, headings[number : number + 1]), *cells])
        aligned += alignment
    lines = ((INDENT + GUTTER.join(row)).rstrip() for row in zip(*padded, strict=True))
    return Table(lines, list(zip(*kept, strict=True)), aligned)


def tables(rows: Sequence[Sequence[str]], width: int) -> list[Table]:
    """A table of figures, in as many parts as the width calls for. Each repeats the labels on the left."""
    labels, *columns = zip(*rows, strict=True)
    parts = in_turns(columns, labels, width)
    return [
        table(list(zip(labels, *map(columns.__getitem__, p), strict=True)), "<" + ">" * len(p)) for p in parts
    ]


def in_turns(columns: Sequence[Sequence[str]], labels: Sequence[str], width: int) -> list[list[int]]:
    """The columns' numbers, in runs that each fit beside the labels."""
    room = _ROOM_ON_A_PAGE if width == UNWRAPPED else width - len(INDENT) - width_of(labels)
    runs: list[list[int]] = []
    left = 0
    for number, column in enumerate(columns):
        needed = width_of(column) + len(GUTTER)
        if needed > left:
            runs.append([])
            left = room
        runs[-1].append(number)
        left -= needed
    return runs


def percent(share: Fraction, decimals: int = 1) -> str:
    """A share that never looks like all or none unless it is.

    >>> percent(Fraction(1)), percent(Fraction(9999, 10000)), percent(Fraction(1, 3))
    ('100%', '99.9%', '33.3%')
    """
    if share in (0, 1):
        return f"{100 * share}%"
    least = Fraction(1, 10**decimals)
    return f"{figure(min(max(100 * share, least), 100 - least), decimals, pad=True)}%"


def sentence(text: str, width: int, bullet: str = "") -> list[str]:
    hanging = " " * len(bullet)
    return textwrap.wrap(
        harmless(text), width, initial_indent=bullet, subsequent_indent=hanging, break_on_hyphens=False
    )


def sentences(texts: Iterable[str], width: int, bullet: str = "") -> list[str]:
    """Texts that each start a line."""
    return [line for text in texts for line in sentence(text, width, bullet)]


def page(*paragraphs: Sequence[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
