"""Rows as a table in a notebook."""

import html
import itertools
from collections.abc import Iterable, Mapping

_MOST_ROWS = 200


def html_table(caption: str, rows: Iterable[Mapping[str, object]]) -> str:
    shown = list(itertools.islice(rows, _MOST_ROWS + 1))
    if len(shown) > _MOST_ROWS:
        caption += f" (the first {_MOST_ROWS} rows)"
    lines = [
        _line("th", shown[0] if shown else ()),
        *(_line("td", row.values()) for row in shown[:_MOST_ROWS]),
    ]
    # These classes keep MathJax away from names with dollar signs.
    opening = '<table class="tex2jax_ignore mathjax_ignore">'
    return f"{opening}<caption>{html.escape(caption)}</caption>{''.join(lines)}</table>"


def _line(tag: str, values: Iterable[object]) -> str:
    cells = (f"<{tag}>{html.escape('' if value is None else str(value))}</{tag}>" for value in values)
    return f"<tr>{''.join(cells)}</tr>"
