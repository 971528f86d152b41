"""Cells that hold a rank, a score or a tick, as people type them."""

import functools
import re
import unicodedata
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.core.numbers import Floats, Number
from consensus.core.options import option
from consensus.formats.privacy import quoted
from consensus.formats.table import words
from consensus.formats.table.cells import Cells
from consensus.profile.weights import parse_weight

Form: TypeAlias = Literal[
    "gap", "unseen", "tick", "ordinal", "ordinals", "whole", "point", "comma", "thousands?", "word"
]
NUMBERS = frozenset({"whole", "point", "comma", "thousands?"})
RANKS = frozenset({"ordinal", "ordinals"})
VOTES = NUMBERS | RANKS

_TICKS = dict.fromkeys(["yes", "y", "true", "x", "✓", "✔", "approve", "checked", "selected"], 1.0)
_TICKS |= dict.fromkeys(["no", "n", "false", "disapprove", "unchecked", "not selected"], 0.0)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))")
_TOO_LARGE = 1e150  # so that no sum or square overflows
_PLAIN = re.compile(r"-?[0-9]{1,99}(\.[0-9]+)?(?:e-[0-9]{1,3})?")
_CAPTIONED = re.compile(
    r"(?P<number>[-+]?[\d.,]+(?:e[-+]?\d{1,3})?) ?%?"
    r"(?: ?(?:±|\+/?-) ?[\d.,]+ ?%?|(?: ?[-–(=:] ?(?=[^\W\d])| (?=[^\W\d]+\.?$))(?P<caption>[^,;]+))?",
)
_NUMERALS: dict[Form, re.Pattern[str]] = {
    "whole": re.compile(r"[-+]?\d+(?:e[-+]?\d+)?"),
    "thousands?": re.compile(r"[-+]?[1-9]\d{0,2},\d{3}"),
    "point": re.compile(r"[-+]?(?:(?:\d+\.\d*|\.\d+)(?:e[-+]?\d+)?|\d{1,3}(?:,\d{3})+(?:\.\d+)?)"),
    "comma": re.compile(r"[-+]?(?:\d*,\d+(?:e[-+]?\d+)?|\d{1,3}(?:\.\d{3})+(?:,\d+)?)"),
}


class Mark(NamedTuple):
    form: Form
    value: float = np.nan
    caption: str = ""  # the words after a number, as in `5 - best` and `3 points`


class Marks(NamedTuple):
    values: Floats  # NaN in the gaps
    forms: frozenset[Form]


@functools.lru_cache(maxsize=2**15)
def mark(cell: str) -> Mark:
    """What a cell says. A `thousands?` is valued as if its comma marked thousands.

    >>> [mark(cell).value for cell in ("7,5", "71.2 ± 0.3", "12%", "2nd choice", "1e-05", "N/A")]
    [7.5, 71.2, 12.0, 2.0, 1e-05, nan]
    """
    if plain := _PLAIN.fullmatch(cell):
        return Mark("point" if plain[1] else "whole", float(cell))
    text = folded(unicodedata.normalize("NFKC", cell)).replace("−", "-")
    if (match := _CAPTIONED.fullmatch(text)) and words.ordinal(cell) is None:
        number = match["number"]
        for form, pattern in _NUMERALS.items():
            if pattern.fullmatch(number):
                value = float(_digits(number, form))
                return Mark(form, value, match["caption"] or "") if abs(value) < _TOO_LARGE else Mark("word")
    if words.is_gap(text) or text in words.MISSING:
        return Mark("unseen" if text in words.NO_OPINION else "gap")
    if text in _TICKS:
        return Mark("tick", _TICKS[text])
    if (rank := words.ordinal(cell)) is not None:
        return Mark("ordinal", float(rank))
    ranks = [words.ordinal(label) for label in re.split("[;,]", cell)]  # a grid of checkboxes allows several
    return Mark("ordinals", min(filter(None, ranks))) if all(ranks) else Mark("word")


def exact(cell: str) -> Number:
    """A weight or an amount of money, however its decimals and thousands are marked.

    >>> [str(exact(cell)) for cell in ("0,1", "1 234,50", "1,234,567", "2/3")]
    ['1/10', '2469/2', '1234567', '2/3']
    """
    text = _SPACED_THOUSANDS.sub("", cell.strip())
    form = next((form for form, pattern in _NUMERALS.items() if pattern.fullmatch(text)), None)
    if form == "thousands?":
        remedy = "Write it without a thousands separator, or with a decimal point."
        raise InputError(f"the comma in {text} could mark thousands or decimals", remedy)
    return parse_weight(text if form is None else _digits(text, form))


def _digits(numeral: str, form: Form) -> str:
    return numeral.replace(".", "").replace(",", ".") if form == "comma" else numeral.replace(",", "")


def marks_of(cells: Cells) -> Marks:
    """Every cell must be a mark or a gap."""
    marks = {text: mark(text) for text in cells.uses()}
    if any(mark.form == "word" for mark in marks.values()):
        _check_only_own_labels(cells)
        marks |= {text: Mark("tick", 1.0) for text in marks if marks[text].form == "word"}
    values = cells.mapped(lambda text: marks[text].value, np.float64)
    forms = frozenset(mark.form for mark in marks.values())
    if "tick" in forms and (forms & RANKS or np.nanmax(values) > 1):
        is_tick = cells.mapped(lambda text: marks[text].form == "tick", np.bool_)
        raise cells.error(is_tick, "a yes or no stands among ranks or scores", "Correct or clear the cell.")
    if "thousands?" in forms:
        values = _with_commas_settled(cells, values, forms)
    return Marks(values, forms)


def _check_only_own_labels(cells: Cells) -> None:
    columns = {folded(heading.label): column for column, heading in enumerate(cells.headings)}
    is_word = cells.mapped(lambda text: mark(text).form == "word", np.bool_)
    belongs = cells.mapped(lambda text: columns.get(folded(text), -1), np.int64)
    if (wrong := is_word & (belongs != np.arange(len(cells.headings)))).any():
        remedy = (
            f"Correct or clear the cell. If it is a gap, say {option('blank')}; "
            f"if it approves, {option('yes')}. If the column holds no votes, {option('ignore')} it."
        )
        if belongs[wrong][0] >= 0:
            remedy = f"If each row is a ranking and there is no header, say {option('header', 'none')}."
        text = cells.texts[cells.codes[wrong][0]]
        raise cells.error(wrong, f"{quoted(text)} is not a rank or a score", remedy)


def _with_commas_settled(cells: Cells, as_thousands: Floats, forms: frozenset[Form]) -> Floats:
    """`1,234` follows the other cells. If they give no lead, the order must not depend on it."""
    doubtful = cells.mapped(lambda text: mark(text).form == "thousands?", np.bool_)
    as_decimals = np.where(doubtful, as_thousands / 1000, as_thousands)
    if ("comma" in forms) != ("point" in forms):
        return as_decimals if "comma" in forms else as_thousands
    one, other = (np.unique(values, return_inverse=True)[1] for values in (as_thousands, as_decimals))
    if (one != other).any():
        remedy = "Write the numbers without thousands separators, or with decimal points."
        raise cells.error(doubtful, "the comma could mark thousands or decimals", remedy)
    return as_thousands
