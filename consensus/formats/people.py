"""Columns about people: their groups, their yes or no, and their chances."""

import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.core.numbers import Flags, Floats, index_type
from consensus.core.partition import Coded
from consensus.formats.columns import Columns
from consensus.formats.privacy import NO_NAME, quoted
from consensus.formats.table import words
from consensus.formats.table.marks import mark

MOST_VALUES = 1000  # of one attribute
_FEW_VALUES = 12  # a column with more, and over one for every two people, tells the people apart
_MOST_SPELLINGS = 100  # of yes and no
_YES_ABROAD = words.Words("ja|oui|s[iíì]|sim|tak|да|是|wahr|vrai|verdadero|vero|waar")
_NO_ABROAD = words.Words("nein|nee|ne[ij]|non|não|nie|нет|否|falsch|faux|falso|onwaar")


class Column(NamedTuple):
    table: Columns
    name: str

    def error(self, wrong: Flags, problem: str, remedy: str) -> InputError:
        """An error at the first of some rows."""
        return self.table.error(int(wrong.argmax()), f"in the column '{self.name}', {problem}", remedy)

    def shown(self, wrong: Flags) -> str:
        """The first of some cells, for a message."""
        texts, codes = self.table.texts(self.name)
        text = texts[codes[wrong.argmax()]]
        return quoted(text) if text else "an empty cell"

    def grouped(self, blank: Collection[str] = ()) -> Coded:
        """The values, sorted, each in its commonest spelling. The texts `blank` count as empty."""
        texts, codes = self.table.texts(self.name)
        keys, spelling = list(map(_bare, texts)), dict.fromkeys(["", *map(_bare, blank)], "")
        uses = np.bincount(codes).tolist() if len(set(keys)) < len(keys) else [1] * len(keys)
        for _, text, key in sorted(zip((-count for count in uses), texts, keys, strict=True)):
            spelling.setdefault(key, text)
        number_of = {value: number for number, value in enumerate(sorted({spelling[key] for key in keys}))}
        labels = np.array([number_of[spelling[key]] for key in keys], index_type(len(number_of)))
        return Coded(list(number_of), labels[codes])

    def taken_as_no(self, yes: Collection[str]) -> list[str]:
        """The other cells, if one of the folded texts `yes` is in the column."""
        texts = self.table.texts(self.name)[0] if yes else []
        others = sorted(text for text in texts if folded(text) not in yes)
        return others if len(others) < len(texts) else []

    def numbers(self) -> Floats:
        """With 45% as 0.45."""
        values = self.table.numbers(self.name, copy=False)
        if self.table.is_numeric(self.name):
            return values
        texts, codes = self.table.texts(self.name)
        percents = np.array([text.endswith("%") for text in texts])
        return np.where(percents[codes], values / 100, values) if percents.any() else values

    def answers(self, yes: Collection[str], remedy: str) -> Flags:
        """Yes or no, as 1 and 0 or in words. If one of the folded texts `yes` is there, all others are no."""
        values = self._answered(yes)
        if (wrong := (values != 0) & (values != 1)).any():
            raise self.error(wrong, f"{self.shown(wrong)} is not yes or no", remedy)
        flags: Flags = values == 1
        return flags

    def chances(self, yes: Collection[str], remedy: str) -> Flags | Floats:
        """As `answers`, or numbers from 0 to 1."""
        values = self._answered(yes)
        if (wrong := ~((values >= 0) & (values <= 1))).any():
            raise self.error(wrong, f"{self.shown(wrong)} is not yes, no, or a chance from 0 to 1", remedy)
        flags: Flags = values == 1
        return flags if (flags == values).all() else values

    def _answered(self, yes: Collection[str]) -> Floats:
        """1 for yes, 0 for no, any other number as it is, and NaN for the rest."""
        if self.table.is_numeric(self.name) and not yes:
            return self.table.numbers(self.name, copy=False)
        texts, codes = self.table.texts(self.name)
        if len(texts) > _MOST_SPELLINGS and self.table.holds_numbers(self.name):
            return self.numbers()
        says_yes = [folded(text) in yes for text in texts]
        return np.array(says_yes if any(says_yes) else list(map(_value, texts)), np.float64)[codes]


def tells_apart(values: Sequence[str], people: float) -> bool:
    """Whether a column's distinct values are those of individuals, such as names, and not of groups."""
    too_many = len(values) > min(MOST_VALUES, max(_FEW_VALUES, people / 2))
    return too_many or any(map(NO_NAME.search, values))


def check_groups(column: Column, values: Sequence[str], people: float) -> None:
    if tells_apart(values, people):
        raise InputError(
            f"the {len(values):,} values of '{column.name}' would tell individuals apart",
            f"Choose a column that puts people in at most {MOST_VALUES:,} groups, or band its values.",
        )


def _bare(text: str) -> str:
    """What the spellings of one value share, whatever their case, width, spacing or last full stop."""
    printable = "".join(filter(str.isprintable, unicodedata.normalize("NFKC", text)))
    return folded(printable).rstrip(". ") or folded(printable)


def _value(text: str) -> float:
    if text in _YES_ABROAD or text in _NO_ABROAD:
        return float(text in _YES_ABROAD)
    read = mark(text)
    if read.form not in ("tick", "whole", "point", "comma"):
        return np.nan
    return read.value / 100 if text.endswith("%") else read.value
