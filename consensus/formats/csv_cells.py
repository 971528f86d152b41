"""Values as CSV cells that a spreadsheet takes for no formula, and back."""

import csv
import io

_FORMULA_SIGNS = ("=", "+", "-", "@")
_LISTS = (list, tuple)


def as_cell(value: object) -> str:
    """A list of names becomes a comma list, as the command's options take it.

    >>> [as_cell(value) for value in ("=1+1", -2, True, None, ["Ash", "Lind, Ada"])]
    ["'=1+1", '-2', 'true', '', 'Ash,"Lind, Ada"']
    """
    if isinstance(value, _LISTS):
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(value)
        value = line.getvalue()
    if isinstance(value, str):
        return f"'{value}" if _is_guarded(value) else value
    return "" if value is None else str(value).lower()


def text_in(cell: str) -> str:
    """The text that `as_cell` was given."""
    return cell.removeprefix("'") if _is_guarded(cell) else cell


def _is_guarded(text: str) -> bool:
    return text.lstrip("' \t\r\n").startswith(_FORMULA_SIGNS)
