"""Columns that describe the candidates, on their one row or on each of their rows."""

import numpy as np

from consensus.core.numbers import Ints
from consensus.formats.table.cells import Cells


def numbered(column: Cells) -> tuple[Ints, list[str]]:
    """Each row's number among the texts that differ in more than case, and those texts."""
    numbers: dict[str, int] = {}
    texts: list[str] = []

    def number(text: str) -> int:
        if numbers.setdefault(text.casefold(), len(texts)) == len(texts):
            texts.append(text)
        return numbers[text.casefold()]

    return column.mapped(number, np.int64)[:, 0], texts


def by_owner(owners: Cells, column: Cells) -> dict[str, str] | None:
    """The value that each name has on all its rows that have one. It is None if some name has two."""
    (names, spellings), (values, texts) = numbered(owners), numbered(column)
    filled = np.array(list(map(bool, texts)), np.bool_)[values]
    names, values = np.divmod(np.unique((names * len(texts) + values)[filled]), len(texts))
    if not np.diff(names).all():
        return None
    return {
        spellings[name]: texts[value] for name, value in zip(names.tolist(), values.tolist(), strict=True)
    }
