"""Columns of votes and of seats, read exactly however their thousands and decimals are marked."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction

import numpy as np

from consensus.core.errors import InputError
from consensus.core.limits import MOST_DIGITS
from consensus.core.notes import Note
from consensus.core.numbers import Number, ratio
from consensus.formats.privacy import quoted
from consensus.formats.table.cells import Cells

_SPACED = re.compile(r"\d{1,3}(?:[ '\u2019_]\d{3})+(?:[.,]\d+)?")
_EXPONENT = re.compile(r"(?P<first>[1-9])(?:[.,](?P<decimals>[0-9]+))?[eE]\+?(?P<exponent>[0-9]{1,2})")
# By the mark of thousands, and then of decimals. India groups by two above the first thousand.
_STYLES = {
    (group, point): re.compile(
        rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d\d)*(?:[{group}]\d{{3}})+)(?:[{point}]\d*)?|[{point}]\d+"
    )
    for group, point in (",.", ".,")
}


def votes_in(column: Cells, delimiter: str | None) -> tuple[list[Number], list[Note]]:
    """Every cell must hold a number of 0 or more, and all in one style. A text file has a `delimiter`."""
    cells = column.as_texts()
    numerals = column.mapped(_numeral, object).ravel().tolist()
    fits = {style: np.array([bool(form.fullmatch(n)) for n in numerals]) for style, form in _STYLES.items()}
    readings = [_values(numerals, *style) for style, fit in fits.items() if fit.all()]
    if not readings:
        wrong = ~max(fits.values(), key=np.count_nonzero)
        problem = f"{quoted(cells[wrong.argmax()])} does not mark thousands and decimals as the others do"
        raise column.error(wrong[:, None], problem, "Write plain numbers, such as 12345.")
    if readings[0] == readings[-1]:
        return readings[0], []
    if any(cell.endswith("%") for cell in cells):
        return min(readings, key=sum), []
    doubtful = np.array([one != other for one, other in zip(*readings, strict=True)])
    row = int(doubtful.argmax())
    values = _settled(readings[0], readings[1], delimiter)
    if values is None:
        problem = f"{quoted(cells[row])} could have a mark of thousands or of decimals"
        raise column.error(doubtful[:, None], problem, "Write whole numbers plainly, or give four decimals.")
    return values, [Note("marks", f"Votes such as {cells[row]} were read as {float(values[row]):.15g}.")]


def _settled(by_point: list[Number], by_comma: list[Number], delimiter: str | None) -> list[Number] | None:
    """One of the two readings of numbers such as `53.100`, by which mark is of decimals, if that is safe."""
    usual = by_comma if delimiter == ";" else by_point
    if delimiter is None or all(isinstance(value, int) for value in usual):
        return usual
    if len({Fraction(one, other) for one, other in zip(by_point, by_comma, strict=True) if other}) == 1:
        return max(by_point, by_comma, key=sum)  # the shares are the same either way
    return None


def seats_in(column: Cells) -> list[int | None]:
    """Whole numbers, and None for a blank."""
    seats: list[int | None] = column.mapped(_seats, object).ravel().tolist()
    return seats


def _numeral(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell).removesuffix("%").strip()
    if not text:
        raise InputError("the votes are missing", "Fill them in, or write 0.")
    if re.fullmatch(r"[-−–] ?[\d.,' ]+", text):
        raise InputError(f"{quoted(cell)} is negative", "Votes are 0 or more.")
    if _SPACED.fullmatch(text):
        text = re.sub(r"[^\d.,]", "", text)
    if match := _EXPONENT.fullmatch(text):
        decimals, exponent = match["decimals"] or "", int(match["exponent"])
        if 0 < len(decimals) < exponent:  # a spreadsheet rounds to 1.23E+07, whereas R's 1e+05 is exact
            raise InputError(f"{quoted(cell)} has lost its last digits", "Save the column as plain numbers.")
        text = format(Decimal(f"{match['first']}.{decimals}e{exponent}"), "f")
    if len(text) > MOST_DIGITS or not text.isascii() or not any(p.fullmatch(text) for p in _STYLES.values()):
        raise InputError(f"{quoted(cell)} is not a number of votes", "Write a number, such as 12345.")
    return text


def _values(numerals: list[str], group: str, point: str) -> list[Number]:
    return [
        int(numeral)
        if numeral.isdigit()
        else ratio(Fraction(numeral.replace(group, "").replace(point, ".")), 1)
        for numeral in numerals
    ]


def _seats(cell: str) -> int | None:
    if not cell:
        return None
    match = re.fullmatch(rf"([0-9]{{1,{MOST_DIGITS}}})(?:[.,]00?)?", unicodedata.normalize("NFKC", cell))
    if not match:
        raise InputError(f"{quoted(cell)} is not a whole number of 0 or more", "Write it in plain digits.")
    return int(match[1])
