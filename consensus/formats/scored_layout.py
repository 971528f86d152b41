"""Which column of a scored list is what, and whether a table is such a list at all."""

from collections.abc import Sequence
from typing import NamedTuple

from consensus.core.errors import InputError
from consensus.core.notes import listed
from consensus.core.options import option
from consensus.formats.columns import Columns
from consensus.formats.options import Best
from consensus.formats.privacy import PRIVATE
from consensus.formats.source import blamed
from consensus.formats.table import words
from consensus.profile.criteria import Criteria

_FEW_GROUPS = 8  # a column with more values, and over one for every two rows, is free text
_ROW_NUMBER = words.Words(r"#|id|.* id|no|number|index")


class Layout(NamedTuple):
    """Which column is what. `grouping` columns are attributes, and with `or_words` so are the worded ones.

    With `criteria`, there is no one `score`. Any of the `measures` that the table has are read too.
    With `by`, the table holds a list for each value of that column, so a name may be repeated.
    """

    score: str | None = None
    name: str | None = None
    best: Best | None = None
    probabilities: Sequence[str] = ()
    grouping: Sequence[str] = ()
    or_words: bool = True
    criteria: Criteria | None = None
    measures: Sequence[str] = ()
    by: str | None = None


def holds_reviews(columns: Columns, layout: Layout) -> bool:
    """Whether the table has battles or judges' scores, and not one score for each candidate."""

    def headed(*groups: words.Words) -> int:
        return sum(any(name in group for group in groups) for name in columns.names)

    if layout.name is not None or layout.by is not None or layout.probabilities:
        return False
    if headed(words.VOTER, words.CRITERION) and headed(words.ITEM, words.NAME):
        # A list, too, may say who scored each candidate. But there no candidate has two rows.
        with blamed(columns.file):
            name = name_column(columns, [name for name in columns.names if name not in words.VOTER])
            if name is not None and len(columns.texts(name)[0]) < columns.size:
                return True
    if layout.score is not None or layout.criteria is not None:
        return False
    if headed(words.SCORE, words.DERIVED) == 1:
        return False
    return bool(headed(words.WINNER) or headed(words.NUMBERED_JUDGE) > 1 or layout.best)


def scoring_columns(columns: Columns, layout: Layout) -> list[str]:
    if layout.criteria is None:
        return [_score_column(columns) if layout.score is None else columns.find(layout.score)]
    if layout.score is not None:
        raise InputError("the criteria make the score", f"Leave out {option('score')}.")
    return [columns.find(name) for name in layout.criteria.names]


def _score_column(columns: Columns) -> str:
    headed = [name for name in columns.names if name in words.SCORE or name in words.DERIVED]
    if len(headed) == 1:
        return headed[0]
    numeric = [name for name in columns.names if columns.holds_numbers(name)]
    choices = f"The columns of numbers are {listed(numeric)}." if numeric else "No column holds numbers."
    raise InputError(
        "it is not clear which column is the score",
        f"Name it with {option('score')}, or several with {option('criteria')}. {choices} "
        f"If each is a judge, say {option('best', 'high')}. For ballots, give {option('rank_by')}.",
    )


def name_column(columns: Columns, others: Sequence[str]) -> str | None:
    """The one headed so, or else the first column if it tells the rows apart."""
    headed = [name for group in (words.NAME, words.ITEM, _ROW_NUMBER) for name in others if name in group]
    headed.sort(key=columns.holds_numbers)
    if headed:
        return headed[0]
    first = columns.names[0]
    is_key = (
        first in others and not columns.holds_numbers(first) and len(columns.texts(first)[0]) == columns.size
    )
    return first if is_key else None


def is_attribute(columns: Columns, column: str) -> bool:
    if column in words.CLERICAL or column in words.NO_ATTRIBUTE or columns.holds_numbers(column):
        return False
    texts = columns.texts(column)[0]
    repeats = len(texts) <= min(columns.size - 1, max(_FEW_GROUPS, columns.size // 2))
    return repeats and any(texts) and not any(map(PRIVATE.search, texts))
