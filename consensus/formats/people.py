"""Columns about people: their groups, their yes or no, and their chances."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded
from consensus.core.numbers import Flags, Floats, index_type
from consensus.core.partition import Coded
from consensus.formats.columns import Columns
from consensus.formats.privacy import NO_NAME, quoted
from consensus.formats.table.marks import mark

MOST_VALUES = 1000  # of one attribute
_FEW_VALUES = 12  # a column with more, and over one for every two people, tells the people apart
_MOST_SPELLINGS = 100  # of yes and no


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
        """The values, sorted, with one spelling for those that differ only in case or spacing.

        The folded texts `blank` count as empty.
        """
        texts, codes = self.table.texts(self.name)
        spelling = dict.fromkeys(blank, "")
        spelt = [spelling.setdefault(folded(text), text) for text in texts]
        number_of = {value: number for number, value in enumerate(sorted(set(spelt)))}
        labels = np.array([number_of[value] for value in spelt], index_type(len(number_of)))
        return Coded(list(number_of), labels[codes])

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


def _value(text: str) -> float:
    read = mark(text)
    if read.form not in ("tick", "whole", "point", "comma"):
        return np.nan
    return read.value / 100 if text.endswith("%") else read.value
