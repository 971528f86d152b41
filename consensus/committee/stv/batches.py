"""The lowest candidates who cannot overtake the next, even with all of one another's votes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from consensus.committee.stv.field import Field
from consensus.committee.stv.papers import Papers
from consensus.committee.stv.statute import Statute
from consensus.core.numbers import Ints


class Batch(NamedTuple):
    size: int
    highest: int  # of its members' tallies


def largest_batch(statute: Statute, papers: Papers, field: Field, surpluses: Sequence[int]) -> Batch | None:
    """The batch that the statute excludes together, given the winners whose `surpluses` have not moved."""
    if statute.exclusion.batch == "none":
        return None
    tallies = np.sort(papers.tallies[field.continuing])
    unmoved = sum(int(papers.tallies[winner]) - papers.threshold for winner in surpluses)
    sizes = _sizes(tallies, field.spare, unmoved, strictly=statute.exclusion.batch == "below")
    return Batch(int(sizes[-1]), int(tallies[sizes[-1] - 1])) if len(sizes) else None


def go_in_any_order(statute: Statute, papers: Papers, field: Field, tied: int) -> bool:
    """Whether so many of the lowest are in a batch that leaves the same count in whatever order it goes.

    It must be the turn of an exclusion, with no surplus waiting.
    """
    if statute.ties.by != "lot" or not papers.forget_their_way or statute.last_seats.active_vote:
        return False
    if field.seating.quotas is not None or field.reserve:
        return False
    tallies = np.sort(papers.tallies[field.continuing])
    sizes = _sizes(tallies, field.spare, 0, strictly=True)
    sizes = sizes[sizes >= tied]
    if not len(sizes):
        return False
    threshold, one_seat = statute.threshold, field.vacancies == 1 and not field.seating.elected
    if one_seat and (threshold.share, threshold.rounding) == ("droop", "above"):
        return True  # whoever has a majority on the way would have won in the end
    no_one_wins = tallies[-1] + tallies[: sizes[0]].sum() < papers.threshold
    return threshold.falls == "never" and no_one_wins


def _sizes(ascending: Ints, spare: int, unmoved: int, *, strictly: bool) -> Ints:
    """Each number of the lowest, up to `spare`, who with the `unmoved` votes are behind the next."""
    spare = max(spare, 0)
    together, above = ascending[:spare].cumsum() + unmoved, ascending[1 : spare + 1]
    return np.flatnonzero(together < above if strictly else together <= above) + 1
