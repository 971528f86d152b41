"""Results as text for a terminal."""

from collections.abc import Sequence

from consensus.report.kinds import Shown, sections
from consensus.report.layout import page


def as_text(result: Shown, width: int = 100, studies: Sequence[Shown] = ()) -> str:
    """What the command prints for a result, followed by any studies of it.

    Args:
        result: Any result.
        width: The most characters on a line of prose.
        studies: Studies of it, such as its stability.

    >>> result = cs.borda(RankedProfile.from_orders([["Elm", "Ash"]]))
    >>> as_text(result).splitlines()[0]
    'Ranking by Borda, with points:'
    """
    return page(*(lines for part in sections([result, *studies], width) for lines in part.paragraphs))
