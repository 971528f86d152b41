"""The charts of a result, for the library."""

from typing import TYPE_CHECKING

from consensus.report.kinds import Shown, sections
from consensus.report.layout import UNWRAPPED

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def figures(result: Shown) -> dict[str, "Figure"]:
    """The charts on the result's page, as matplotlib figures by name.

    Args:
        result: Any result.

    >>> result = cs.borda(RankedProfile.from_orders([["Elm", "Ash"]]))
    >>> list(figures(result))
    ['pairwise']
    """
    return {part.chart.name: part.chart.draw() for part in sections([result], UNWRAPPED) if part.chart}
