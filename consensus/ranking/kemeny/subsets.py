"""Kemeny for a handful of candidates, by the dynamic program over subsets (after Held and Karp, 1962).

An order's *worth* is the margins that it agrees with, less those that it reverses. The best order of a set
puts someone first, who gains their lead over the rest of the set, and then orders the rest at its best.
Sets are bit sets.
"""

from collections.abc import Iterator

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Ints
from consensus.core.ties import Outcome
from consensus.profile.stack import TIED, UNDECIDED, Decided

MOST_STACKED = 12  # candidates; of more, a search is quicker


def best_orders(margins: Ints, top: int = 0) -> tuple[int, Iterator[Outcome]]:
    """The least sum of margins that an order reverses, and the orders that do so, in tie-break order.

    With `top`, only one order is given for each set that can hold the first `top` places.
    """
    size = len(margins)
    everyone = (1 << size) - 1
    worths = np.zeros(1 << size, margins.dtype)
    leads = np.zeros(size << size, margins.dtype)
    _fill_worths(margins, everyone, worths, leads)
    seen: set[int] = set()

    def orders_of(rest: int, placed: int) -> Iterator[Outcome]:
        if not rest:
            yield ()
        for first in range(size):
            without = rest & ~(1 << first)
            if without == rest or leads[rest * size + first] + worths[without] != worths[rest]:
                continue
            if placed < top:
                if without in seen:
                    continue
                seen.add(without)
            for order in orders_of(without, placed + 1):
                yield (first, *order)
            if 0 < top <= placed:
                return

    all_margins = int(abs(margins).sum()) // 2
    return (all_margins - int(worths[everyone])) // 2, orders_of(everyone, 0)


def kemeny_stacked(margins: Ints) -> Decided:
    """The first best order of each election, from an int64 array of elections by candidates by candidates.

    With more than `MOST_STACKED` candidates, all are left undecided.
    """
    elections, size, _ = margins.shape
    decided = Decided.blank(elections, size)
    if size > MOST_STACKED:
        decided.ties[:] = UNDECIDED
    else:
        rows = np.ascontiguousarray(margins).reshape(elections * size, size)
        _order_each(rows, decided, np.zeros(1 << size, np.int64), np.zeros(size << size, np.int64))
    return decided


@kernel(steps=lambda margins, members, worths, leads: 2 * len(leads))
def _fill_worths(margins: Ints, members: int, worths: Ints, leads: Ints) -> None:
    """For every subset S of `members`, write its best worth, and each candidate c's lead over it.

    They go to `worths[S]` and `leads[S * size + c]`. The entries of the empty set must be 0.
    """
    size = len(margins)
    subset = members & -members
    while subset:
        lowest = 0
        while not subset >> lowest & 1:
            lowest += 1
        before = (subset & subset - 1) * size
        against_lowest = margins[lowest]
        best = 0  # an order or its reverse is worth that much
        for candidate in range(size):
            lead = leads[before + candidate] - against_lowest[candidate]
            leads[subset * size + candidate] = lead
            if subset >> candidate & 1:
                best = max(best, lead + worths[subset ^ 1 << candidate])
        worths[subset] = best
        subset = (subset - members) & members  # the next in order of value, and 0 after the last


@kernel(steps=lambda rows, decided, worths, leads: len(decided.ties) * len(leads))
def _order_each(rows: Ints, decided: Decided, worths: Ints, leads: Ints) -> None:
    """Fill in `decided` from `rows`, which has each election's margins in turn. The rest is scratch space."""
    size = len(rows) // max(1, len(decided.ties))
    for election in range(len(decided.ties)):
        margins = rows[election * size : (election + 1) * size]
        order = decided.outcomes[election]
        rest, place = _place_clear_ends(margins, order)
        _fill_worths(margins, rest, worths, leads)
        while rest:
            choices = 0
            for first in range(size - 1, -1, -1):
                without = rest & ~(1 << first)
                if without != rest and leads[rest * size + first] + worths[without] == worths[rest]:
                    order[place] = first
                    choices += 1
            if choices > 1:
                decided.ties[election] = TIED
            rest ^= 1 << order[place]
            place += 1


def _place_clear_ends(margins: Ints, order: Ints) -> tuple[int, int]:
    """Place in turn whoever beats all the rest, or loses to them all, as every best order does.

    Returns the set that is left, and the first of its places.
    """
    size = len(margins)
    rest = (1 << size) - 1
    head = 0
    tail = size - 1
    before = 0
    while rest != before:
        before = rest
        for candidate in range(size):
            if not rest >> candidate & 1:
                continue
            row = margins[candidate]
            net_wins = 0
            for rival in range(size):
                net_wins += (rest >> rival & 1) * (int(row[rival] > 0) - int(row[rival] < 0))
            if net_wins == tail - head:
                order[head] = candidate
                head += 1
                rest ^= 1 << candidate
            elif net_wins == head - tail:
                order[tail] = candidate
                tail -= 1
                rest ^= 1 << candidate
    return rest, head
