"""Good orders without proof. All three searches move one candidate at a time to their best place.

Iterated local search and the memetic search are after Schiavinotto and Stützle (2004), and the spacing of
the population after Lugo, Segura and Miranda (2022).
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from consensus.core.jit import kernel
from consensus.core.lehmer import below
from consensus.core.numbers import Ints

_PASSES = 4  # that a descent usually takes
_LONGEST_DESCENT = 100_000_000  # steps, so that the time limit is seen soon
_WINDOW = 50  # candidates shaken at a time
_MOVES_PER_SHAKE = 6
_MOST_BRED = 400  # candidates; of more, a population works on one stretch
_FIRST_SPACING = 0.5  # the least distance between members at first, as a share of their usual distance
_SLICE = 5_000_000  # steps between returns to Python


class _Population(NamedTuple):
    orders: Ints
    positions: Ints
    worths: Ints  # the margins that each order agrees with, less those that it reverses


class Search:
    """The margins are cut so that a row's sum fits int32: only a guide, since orders are costed exactly."""

    def __init__(self, margins: Ints) -> None:
        excess_bits = max(0, (int(margins.max()) * len(margins)).bit_length() - 31)
        if excess_bits:
            margins = np.sign(margins) * (np.abs(margins) >> excess_bits)
        self._margins = margins.astype(np.int32)
        self._seed = np.ones(1, np.int64)
        self.steps = 0

    def descend(self, order: Ints) -> Ints:
        """The order once no move gains or, if it is very long, after a few passes."""
        order = order.astype(np.uint16)
        _descend(self._margins, order, 1 + _LONGEST_DESCENT // len(order) ** 2)
        self.steps += _PASSES * len(order) ** 2
        return order

    def shake(self, order: Ints, times: int) -> Ints:
        """The order after windows of it are shaken and repaired, keeping whatever is no worse."""
        order = order.astype(np.uint16)
        window = min(_WINDOW, len(order))
        _shake(self._margins, order, np.empty(window, np.uint16), times, self._seed)
        self.steps += times * _PASSES * window**2
        return order

    def breed(self, order: Ints, steps: int) -> Iterator[Ints]:
        """Evolve a population for about so many steps, giving its best order now and then.

        Members are kept apart by a distance that falls to 0, so that the search spreads before it settles.
        """
        size = min(_MOST_BRED, len(order))
        low = below(self._seed, len(order) - size + 1)
        stretch = order[low : low + size]
        margins = self._margins[np.ix_(stretch, stretch)]
        child_steps = size * size // 2 + 100 * size
        children = max(64, steps // child_steps)
        members = max(4, math.isqrt(children) // 5)
        at_a_time = max(_SLICE, 20 * len(order) ** 2) // child_steps
        identity = np.tile(np.arange(size, dtype=np.uint16), (members + 1, 1))  # a last row for the child
        population = _Population(
            identity, identity.astype(np.int16), np.full(members + 1, np.triu(margins).sum())
        )
        sums = np.zeros((3, size), np.int32)
        spread = 0.0
        for born in range(0, children, at_a_time):
            if born >= members and not spread:
                spread = abs(np.diff(population.positions[:members], axis=0)).sum() / (members - 1)
            spacing = int(_FIRST_SPACING * spread * (1 - born / children))
            count = min(at_a_time, children - born)
            _breed(margins, population, born, born + count, spacing, sums, self._seed)
            self.steps += count * child_steps
            best = population.orders[population.worths.argmax()]
            yield np.r_[order[:low], stretch[best], order[low + size :]]


@kernel(steps=lambda _, order, __: _PASSES * len(order) ** 2)
def _descend(margins: Ints, order: Ints, most_passes: int) -> int:
    """Move each in `order` to their best place, until a pass gains nothing. Returns the whole gain."""
    total = 0
    for _ in range(most_passes):
        before = total
        for position in range(len(order)):
            total += _reinsert(margins, order, position)
        if total == before:
            break
    return total


def _reinsert(margins: Ints, order: Ints, position: int) -> int:
    """Move a candidate to their best place, and return the gain. Free moves go up, across plateaus."""
    row = margins[order[position]]
    best_gain = 0
    best_position = position
    gain = 0
    for above in range(position - 1, -1, -1):
        gain += row[order[above]]
        if gain >= best_gain:
            best_gain = gain
            best_position = above
    gain = 0
    for distance, rival in enumerate(order[position + 1 :]):
        gain -= row[rival]
        if gain > best_gain:
            best_gain = gain
            best_position = position + 1 + distance
    return _move(margins, order, position, best_position)


def _move(margins: Ints, order: Ints, source: int, target: int) -> int:
    """Move the candidate at one position to another, and return the gain."""
    candidate = order[source]
    gain = 0
    row = margins[candidate]
    for position in range(source, target):
        order[position] = order[position + 1]
        gain -= row[order[position]]
    for position in range(source, target, -1):
        order[position] = order[position - 1]
        gain += row[order[position]]
    order[target] = candidate
    return gain


@kernel(steps=lambda margins, order, trial, times, _: times * _PASSES * len(trial) ** 2)
def _shake(margins: Ints, order: Ints, trial: Ints, times: int, seed: Ints) -> None:
    """So many times, disturb a window of `order` in `trial`, descend, and keep it unless it is worse."""
    size = len(trial)
    for _ in range(times):
        # Windows that would overhang are pushed back in, so that the ends get their share.
        low = min(max(below(seed, len(order)) - size // 2, 0), len(order) - size)
        _copy(order[low : low + size], trial)
        gain = 0
        for _ in range(_MOVES_PER_SHAKE):
            gain += _move(margins, trial, below(seed, size), below(seed, size))
        if gain + _descend(margins, trial, size) >= 0:
            _copy(trial, order[low : low + size])


@kernel(steps=lambda margins, population, first, last, *_: (last - first) * _PASSES * margins.size)
def _breed(
    margins: Ints, population: _Population, first: int, last: int, spacing: int, sums: Ints, seed: Ints
) -> None:
    """The first children are random and fill the population. Later ones are crossed from two members.

    This makes the children numbered from `first` up to `last`. Each is improved, and may replace a member:
    one within `spacing` of it, if there is one. `sums` is scratch space of three rows.
    """
    orders, positions, worths = population
    members = len(worths) - 1
    size = len(margins)
    child = orders[members]
    for born in range(first, last):
        if born < members - 1:
            for position in range(size):
                _move(margins, child, position, below(seed, position + 1))
        else:
            mother = below(seed, members)
            father = (mother + 1 + below(seed, members - 1)) % members
            _cross(
                orders[mother], positions[mother], orders[father], below(seed, size), below(seed, size), child
            )
        worths[members] = _descend_screened(margins, child, sums[0], sums[1], sums[2])
        for position in range(size):
            positions[members][child[position]] = position
        replaced = born + 1 if born < members - 1 else _rival(population, spacing)
        if born < members - 1 or worths[members] > worths[replaced]:
            _copy(child, orders[replaced])
            _copy(positions[members], positions[replaced])
            worths[replaced] = worths[members]


def _cross(mother: Ints, in_mother: Ints, father: Ints, one_end: int, other_end: int, child: Ints) -> None:
    """The mother's order, with one stretch of it rearranged as the father has those candidates."""
    _copy(mother, child)
    low = min(one_end, other_end)
    high = max(one_end, other_end)
    position = low
    for candidate in father:
        if low <= in_mother[candidate] <= high:
            child[position] = candidate
            position += 1


def _descend_screened(margins: Ints, order: Ints, running: Ints, at_best: Ints, at_own: Ints) -> int:
    """Descend, and return the order's worth. One vectorised pass finds all who would gain by moving."""
    while True:
        for candidate in range(len(order)):
            running[candidate] = at_best[candidate] = 0
        for above in order:
            at_own[above] = running[above]
            row = margins[above]
            for candidate in range(len(order)):
                running[candidate] += row[candidate]
                at_best[candidate] = max(at_best[candidate], running[candidate])
        worth = 0
        moved = False
        for position in range(len(order)):
            candidate = order[position]
            worth += at_own[candidate]
            if at_best[candidate] > at_own[candidate]:
                at_best[candidate] = at_own[candidate]
                moved = True
                _reinsert(margins, order, position)
        if not moved:
            return worth


def _rival(population: _Population, spacing: int) -> int:
    """Whom the child must beat: a close member that is no worse, else the closest one, else the worst."""
    _, positions, worths = population
    child = len(worths) - 1
    worst = 0
    for member in range(child):
        if worths[member] < worths[worst]:
            worst = member
    if worths[child] <= worths[worst]:
        return worst
    rival = worst
    least = spacing + 1
    own = positions[child]
    for member in range(child):
        distance = 0
        other = positions[member]
        for candidate in range(len(own)):
            distance += abs(own[candidate] - other[candidate])
        if distance <= spacing and worths[member] >= worths[child]:
            return member
        if distance < least:
            rival = member
            least = distance
    return rival


def _copy(source: Ints, target: Ints) -> None:
    for position in range(len(target)):
        target[position] = source[position]
