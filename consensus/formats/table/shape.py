"""What cells look like, in any language."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from consensus.core.numbers import Flags, Floats
from consensus.formats.privacy import ADDRESS, PRIVATE, TIMESTAMP
from consensus.formats.table import words
from consensus.formats.table.header import Heading
from consensus.formats.table.marks import VOTES, Form, mark

_MOST = 0.9  # of the ballots, since real voters make slips
_SHORTEST_ID = 5  # digits
_ENOUGH_IDS = 5  # that stakes are not all of one length by chance
_SERIAL = re.compile(r"\D{0,12}\d+")
_YEARS = range(1900, 2101)


class Column:
    """The first rows of one column. `blanks` are folded texts that are gaps."""

    def __init__(self, heading: Heading, texts: list[str], blanks: frozenset[str]) -> None:
        self.heading, self.texts = heading, texts
        keys = {text: text.casefold() for text in set(texts)}
        keys = {text: "" if words.is_gap(key) or key in blanks else key for text, key in keys.items()}
        self.names = list(map(keys.__getitem__, texts))  # each cell, folded, and empty if it is a gap
        self.uses = Counter(filter(None, self.names))

    @cached_property
    def forms(self) -> frozenset[Form]:
        """Of the cells that are no gaps. A checkbox may be exported as its own column's label."""
        label = self.heading.label.casefold()
        forms = ((key, mark(key).form) for key in self.uses)
        found = frozenset("tick" if form == "word" and key == label else form for key, form in forms)
        return found - {"gap"}

    @cached_property
    def numbers(self) -> Floats:
        """NaN where a cell holds none."""
        values = {key: mark(key).value for key in self.uses}
        return np.array([values.get(name, np.nan) for name in self.names])

    @property
    def has_votes(self) -> bool:
        """Whether any cell holds a rank or a score."""
        return bool(self.forms & VOTES)

    @property
    def is_numeric(self) -> bool:
        return bool(self.forms) and self.forms <= VOTES

    @cached_property
    def is_worded(self) -> bool:
        """Whether it holds words, and at most a few numbers, which may be names or padding."""
        if "word" not in self.forms or self.is_private:
            return False
        return 2 * sum(mark(key).form in VOTES for key in self.uses) <= len(self.uses)

    @property
    def is_full(self) -> bool:
        return self.uses.total() == len(self.texts)

    @property
    def is_constant(self) -> bool:
        return len(self.uses) == 1 and self.is_full and len(self.texts) > 1

    @property
    def is_distinct(self) -> bool:
        """Whether every row has a value of its own."""
        return len(set(self.texts)) == len(self.texts) > 1 and self.is_full

    @property
    def repeats(self) -> bool:
        """Whether it sorts the rows into groups."""
        return 1 < len(self.uses) < self.uses.total()

    @property
    def counts_rows(self) -> bool:
        first = self.texts[0] if len(self.texts) > 1 else ""
        if not (first.isdecimal() and len(first) < 19):
            return False
        return all(
            text.lstrip("0") == str(number).lstrip("0") for number, text in enumerate(self.texts, int(first))
        )

    @property
    def holds_long_numbers(self) -> bool:
        """Whole numbers of one length, as ids are."""
        lengths = set(map(len, self.uses))
        return len(lengths) == 1 and min(lengths) >= _SHORTEST_ID and all(map(str.isdecimal, self.uses))

    @property
    def holds_serials(self) -> bool:
        """Such as v1, v2 and v17."""
        stems = {key.rstrip("0123456789") for key in self.uses}
        return len(stems) == 1 and all(map(_SERIAL.fullmatch, self.uses))

    @property
    def holds_years(self) -> bool:
        return bool(self.uses) and all(len(k) == 4 and k.isdecimal() and int(k) in _YEARS for k in self.uses)

    @property
    def is_label(self) -> bool:
        """Whether its numbers are an index, years or ids."""
        is_index = self.counts_rows and len(self.texts) > 2
        return is_index or self.holds_years or (self.holds_long_numbers and self.is_full)

    @property
    def may_be_weights(self) -> bool:
        if not (self.is_numeric and self.is_full) or np.nanmin(self.numbers) < 0 or self.holds_years:
            return False
        if self.heading.text in words.LIKELY_WEIGHT:
            return True
        is_id = self.holds_long_numbers and len(self.texts) >= _ENOUGH_IDS
        return not (is_id or self.counts_rows or self.uses.keys() <= {"0", "1"})

    @cached_property
    def is_private(self) -> bool:
        return self._mostly(PRIVATE)

    @cached_property
    def holds_addresses(self) -> bool:
        return self._mostly(ADDRESS)

    @cached_property
    def holds_times(self) -> bool:
        return self._mostly(TIMESTAMP)

    def _mostly(self, pattern: re.Pattern[str]) -> bool:
        """A list may start with a time, as in a poll for a meeting."""
        texts = [text for text in list(filter(None, self.texts))[:20] if ";" not in text]
        return 2 * sum(bool(pattern.match(text)) for text in texts) > len(texts)


def matrix(columns: Sequence[Column]) -> Floats:
    """The numbers, with a row for each row of the table."""
    return np.array([column.numbers for column in columns], ndmin=2).T


def skipped_ranks(ranks: Floats) -> Floats:
    """How many ranks are missing before each one of a row, once the row is sorted.

    After a tie, the next rank may follow on or count all the candidates above it.

    >>> skipped_ranks(np.array([[1, 1, 3], [1, 1, 2], [5, 2, 1]])).tolist()
    [[0, 0, 0], [0, 0, 0], [0, 0, 2]]
    """
    ordered = np.sort(ranks, axis=1)
    steps = np.diff(ordered, axis=1, prepend=0)
    beyond = ordered - np.arange(1, ranks.shape[1] + 1)
    skipped: Floats = np.where((steps > 1) & (beyond > 0), np.minimum(steps - 1, beyond), 0)
    return skipped


def are_ranks(values: Floats, *, ties: bool = False) -> bool:
    """Whether nearly every row that has numbers counts 1, 2, 3 and so on, in some order."""
    ordered = np.sort(values, axis=1)
    given = ~np.isnan(ordered)
    fits: Flags = ordered == np.arange(1, values.shape[1] + 1)
    if ties:
        fits = (ordered >= 1) & (ordered == np.rint(ordered)) & (skipped_ranks(values) == 0)
    filled = given.any(axis=1)
    fitting = np.count_nonzero((fits | ~given).all(axis=1) & filled)
    return bool(fitting and fitting >= _MOST * np.count_nonzero(filled))


def share_names(one: Column, others: Sequence[Column]) -> bool:
    """Whether a good part of a column's cells hold names that the others hold too."""
    shared = sum(uses for name, uses in one.uses.items() if any(name in other.uses for other in others))
    return shared > 0 and 3 * shared >= one.uses.total()


def differ_within_rows(one: Column, other: Column) -> bool:
    """As two ranks of a ballot do, and the answers to two questions need not."""
    pairs = [pair for pair in zip(one.names, other.names, strict=True) if all(pair)]
    return 10 * sum(a != b for a, b in pairs) >= 7 * len(pairs)


def rows_differ(columns: Sequence[Column]) -> bool:
    """Whether no two rows are alike in these columns."""
    rows = list(zip(*(column.names for column in columns), strict=True))
    return len(set(rows)) == len(rows)


def is_summary(totals: Floats, parts: Floats) -> bool:
    """Whether each of the totals is the sum of its column of parts, or each is the mean, once rounded."""
    given = ~np.isnan(totals)
    sums, sizes = np.nansum(parts, axis=0), np.maximum(1, (~np.isnan(parts)).sum(axis=0))
    decimals = next(
        (places for places in range(1, 7) if (np.round(totals, places) == totals)[given].all()), 7
    )
    return bool(given.any()) and any(
        np.allclose(totals[given], wanted[given], rtol=0, atol=0.51 * 10.0**-decimals)
        for wanted in (sums, sums / sizes)
    )
