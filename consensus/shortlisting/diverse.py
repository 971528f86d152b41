"""The k candidates whose least distance apart, over the criteria, is greatest (max-min dispersion).

A set beats the record if it is a clique in the graph that joins those who are farther apart than that.
"""

import itertools
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.numbers import Flags, Floats, Ints
from consensus.core.progress import Progress, report
from consensus.request.shortlist import ShortlistSettings
from consensus.results import Proof
from consensus.shortlisting.directions import with_criteria
from consensus.shortlisting.pool import Choice, Pool, plain

_MOST_SEARCHED = 2000  # candidates; of more, that many who are spread over them all
_SAME = 1e-12  # the share by which two distances may differ and be equal
_STEPS_AMONG_EQUALS = 20_000  # to find the best scores among the equally diverse


def diverse(pool: Pool, settings: ShortlistSettings) -> Choice:
    """Among equally diverse lists, the higher scores win. The list is in order of score."""
    points = with_criteria(pool.profile, "diverse").parts[pool.merit.order]
    if pool.k in (1, len(points)):
        return plain(pool, settings)
    spread, reaches = _farthest_first(points, min(len(points), max(_MOST_SEARCHED, pool.k + 1)))
    ranks = np.sort(spread)
    distances = np.sqrt(sum(np.subtract.outer(column, column) ** 2 for column in points[ranks].T))
    along = np.argsort(points[ranks, points.std(axis=0).argmax()], kind="stable")
    best, finished = _widest(distances, np.searchsorted(ranks, spread[: pool.k]), along, pool.deadline)
    least = _least(distances, best)

    # No k are farther apart than twice the reach of k − 1, and everyone is near one who was searched.
    left_out = 0.0 if len(ranks) == len(points) else float(reaches[-1])
    bound = min(2 * float(reaches[pool.k - 1]), least + 2 * left_out if finished else np.inf)
    equals, settled = [best], False
    if finished:
        equals, settled = _equals(distances >= least * (1 - _SAME), best, pool.deadline)
    first, *others = (pool.merit.order[ranks[members]] for members in equals)
    return Choice(
        first,
        others[0] if others else None,
        settled and not left_out,
        proof=Proof(Fraction(least), Fraction(max(least, bound))),
        objective="distance",
    )


def _farthest_first(points: Floats, count: int) -> tuple[Ints, Floats]:
    """Each next one is the farthest from those before (after Gonzalez); and how far each was."""
    chosen, reaches = np.zeros(count, np.int64), np.full(count, np.inf)
    columns, nearest = points.T.copy(), np.full(len(points), np.inf)
    for turn in range(1, count):
        last = chosen[turn - 1]
        np.minimum(nearest, sum((column - column[last]) ** 2 for column in columns), out=nearest)
        nearest[last] = -1
        chosen[turn] = nearest.argmax()
        reaches[turn] = nearest[chosen[turn]]
    return chosen, np.sqrt(reaches)


def _least(distances: Floats, members: Ints) -> float:
    return float(distances[np.ix_(members, members)][np.triu_indices(len(members), 1)].min())


def _widest(distances: Floats, start: Ints, along: Ints, deadline: Deadline) -> tuple[Ints, bool]:
    """The best set found, and whether it is proven. Neighbours `along` an axis colour best."""
    best, in_turn = start, distances[np.ix_(along, along)]
    while True:
        best = _swapped(distances, best, deadline)
        report(Progress("Spreading the list"))
        cliques = _cliques(in_turn > _least(distances, best) * (1 + _SAME), len(best), deadline)
        try:
            better = next(cliques, None)
        except OutOfTimeError:
            return np.sort(best), False
        if better is None:
            return np.sort(best), True
        best = along[better]


def _swapped(distances: Floats, members: Ints, deadline: Deadline) -> Ints:
    """Move each member to whoever is farthest from the rest, for as long as that is farther."""
    members, moved = members.copy(), True
    while moved and not deadline.passed:
        moved = False
        for place in range(len(members)):
            room = distances[np.delete(members, place)].min(axis=0)
            if room.max() > room[members[place]]:
                members[place], moved = room.argmax(), True
    return members


def _equals(apart: Flags, known: Ints, deadline: Deadline) -> tuple[list[Ints], bool]:
    """The first two cliques in order of score, and whether the search for them ended."""
    found: list[Ints] = []
    try:
        found.extend(itertools.islice(_cliques(apart, len(known), deadline, _STEPS_AMONG_EQUALS), 2))
    except OutOfTimeError:
        if not any(np.array_equal(known, members) for members in found):
            found.append(known)
        return found, False
    return found, True


def _cliques(joined: Flags, size: int, deadline: Deadline, most_steps: float = np.inf) -> Iterator[Ints]:
    """Those of this size, in the order of their members' numbers. Sets are the bits of an integer."""
    rows = np.packbits(joined & ~np.eye(len(joined), dtype=np.bool_), axis=1, bitorder="little")
    neighbours = [int.from_bytes(row.tobytes(), "little") for row in rows]
    everyone = (1 << len(joined)) - 1
    members: list[int] = []
    stack = [(everyone, _starters(neighbours, everyone, size))]
    for step in itertools.count():
        if not stack:
            return
        if step > most_steps or (step % 256 == 255 and deadline.passed):
            raise OutOfTimeError("the search for a more diverse list stopped early")
        open_ones, starters = stack.pop()
        del members[len(stack) :]
        if not starters:
            continue
        lowest = starters & -starters
        members.append(lowest.bit_length() - 1)
        stack.append((open_ones, starters ^ lowest))
        if len(members) == size:
            yield np.array(members)
        else:
            later = open_ones & neighbours[members[-1]] & -lowest
            stack.append((later, _starters(neighbours, later, size - len(members))))


def _starters(neighbours: list[int], open_ones: int, wanted: int) -> int:
    """Those up to the last one who could be the first of `wanted` members.

    Colouring from the last one back, those above any who is left take fewer colours than a clique needs.
    """
    left = open_ones
    for _ in range(wanted - 1):
        free = left
        while free:
            last = free.bit_length() - 1
            left ^= 1 << last
            free &= ~neighbours[last] & ((1 << last) - 1)
    return open_ones & ((1 << left.bit_length()) - 1)
