"""How an intersection of groups is named."""

from collections.abc import Iterable


def cell_name(values: Iterable[str]) -> str:
    """Quotes keep the names of two cells apart, whatever their values hold.

    >>> print(cell_name(["Female", "Asian"]), "/", cell_name(["Male", "R&D"]))
    Female & Asian / Male & "R&D"
    """
    return " & ".join(map(_quoted, values))


def _quoted(value: str) -> str:
    return '"{}"'.format(value.replace('"', '""')) if "&" in value or '"' in value else value
