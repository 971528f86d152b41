"""Plain text for a terminal: users' names made harmless, aligned columns and wrapped sentences."""

import re
import textwrap
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

# Control characters can drive a terminal, and direction overrides can make a line read differently.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
INDENT = GUTTER = "  "


def harmless(text: str) -> str:
    r"""The text, with what a terminal would act on spelt out.

    >>> print(harmless("Ash\x1b[2J"))
    Ash\x1b[2J
    """
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def width_of(cells: Iterable[str]) -> int:
    return max(cell_len(harmless(cell)) for cell in cells)


def table(rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    """Rows in columns, each aligned left (`<`) or right (`>`). No cell is ever cut short."""
    columns = []
    for column, alignment in zip(zip(*rows, strict=True), alignments, strict=False):
        cells = [harmless(cell) for cell in column]
        lengths = [cell_len(cell) for cell in cells]
        if not (widest := max(lengths)):
            continue
        paddings = (" " * (widest - length) for length in lengths)
        columns.append([c + p if alignment == "<" else p + c for c, p in zip(cells, paddings, strict=True)])
    return [(INDENT + GUTTER.join(row)).rstrip() for row in zip(*columns, strict=True)]


def sentence(text: str, width: int, bullet: str = "") -> list[str]:
    hanging = " " * len(bullet)
    return textwrap.wrap(
        harmless(text), width, initial_indent=bullet, subsequent_indent=hanging, break_on_hyphens=False
    )


def page(*paragraphs: Sequence[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
