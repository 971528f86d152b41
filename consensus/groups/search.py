"""A depth-first search for counts of each kind that meet the quotas, scarcest group first."""

from typing import NamedTuple

import numpy as np

from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints

FOUND, NONE, UNKNOWN = range(3)


class Rows(NamedTuple):
    """The rows of each kind, with its weight in them. Rows of one family have no member in common."""

    starts: Ints
    rows: Ints
    weights: Ints
    largest: Ints
    family: Ints

    @classmethod
    def of(cls, weights: Ints) -> "Rows":
        kinds, rows = np.nonzero(weights)
        covered = np.zeros(weights.shape[::-1], np.bool_)
        family = np.zeros(weights.shape[1], np.int64)
        for row, members in enumerate(weights.T > 0):
            clashes = covered[: family.max() + 2] @ members
            family[row] = clashes.argmin()  # the first with no member in common, which may be a new one
            covered[family[row]] |= members
        starts = np.searchsorted(kinds, np.arange(len(weights) + 1))
        largest = np.maximum(1, weights.max(axis=0))
        return cls(starts, rows.copy(), weights[kinds, rows], largest, family)


class _State(NamedTuple):
    counts: Ints
    high: Ints
    usable: Ints
    need: Ints  # by row from here on, but for `spare`
    room: Ints
    supply: Ints
    suppliers: Ints
    spare: Ints  # by family: the seats left beyond what its rows need
    urgency: Floats
    trail: Ints  # kinds taken and, as -1 - kind, kinds closed
    closed_at: Ints


def search(
    rows: Rows, least: Ints, most: Ints, seats: int, low: Ints, high: Ints, nodes: int
) -> tuple[int, Ints]:
    """How the search ended, and the counts from `low` to `high` if it found some."""
    usable, closed_at = np.zeros((2, len(low)), np.int64)
    supply, suppliers, spare = np.zeros((3, len(least)), np.int64)
    urgency = np.zeros(len(least))
    trail = np.zeros(seats + len(low), np.int64)
    counts = low.copy()
    high = high.copy()
    need = least.copy()
    room = most.copy()
    state = _State(counts, high, usable, need, room, supply, suppliers, spare, urgency, trail, closed_at)
    return _search(rows, state, seats, nodes), state.counts


@kernel(steps=lambda rows, state, seats, _: 4 * seats * (len(rows.rows) + len(state.need)))
def _search(rows: Rows, state: _State, left: int, nodes: int) -> int:
    """Take one more of the most helpful kind; on failure, take no more of it.

    `left` is the seats to fill, and `state.counts` begins at each kind's least. Returns FOUND, with the
    answer in those counts; NONE; or UNKNOWN after so many `nodes`. `need` and `room` allow for the counts.
    """
    counts = state.counts
    high = state.high
    trail = state.trail
    for kind in range(len(counts)):
        _shift(rows, state, kind, counts[kind])
        left -= counts[kind]
    depth = 0
    for _ in range(nodes):
        if _viable(rows, state, left):
            if not left:
                return FOUND
            for kind in range(len(counts)):
                if high[kind] > counts[kind] and not state.usable[kind]:  # and so it stays, below this node
                    trail[depth] = -1 - kind
                    state.closed_at[kind] = high[kind]
                    high[kind] = counts[kind]
                    depth += 1
            trail[depth] = _most_helpful(rows, state)
            change = 1
            kind = trail[depth]
        else:
            while depth and trail[depth - 1] < 0:
                depth -= 1
                high[-1 - trail[depth]] = state.closed_at[-1 - trail[depth]]
            if not depth:
                return NONE
            depth -= 1
            kind = trail[depth]
            change = -1
            trail[depth] = -1 - kind
            state.closed_at[kind] = high[kind]
            high[kind] = counts[kind] - 1
        _shift(rows, state, kind, change)
        counts[kind] += change
        left -= change
        depth += 1
    return UNKNOWN


def _shift(rows: Rows, state: _State, kind: int, count: int) -> None:
    for entry in range(rows.starts[kind], rows.starts[kind + 1]):
        state.need[rows.rows[entry]] -= count * rows.weights[entry]
        state.room[rows.rows[entry]] -= count * rows.weights[entry]


def _viable(rows: Rows, state: _State, left: int) -> bool:
    """Work out who could still be taken, and whether counting leaves any hope."""
    need = state.need
    room = state.room
    spare = state.spare
    tight_families = 0
    for row in range(len(need)):
        spare[row] = left
        state.supply[row] = 0
        state.suppliers[row] = 0
    for row in range(len(need)):
        spare[rows.family[row]] -= (max(need[row], 0) + rows.largest[row] - 1) // rows.largest[row]
        if room[row] < max(need[row], 0) or spare[rows.family[row]] < 0:
            return False
    for seats in spare:
        tight_families += seats == 0
    if left <= 0:
        return left == 0

    available = 0
    for kind in range(len(state.counts)):
        usable = min(state.high[kind] - state.counts[kind], left)
        helps_tight = 0
        if not usable:
            state.usable[kind] = 0
            continue
        for entry in range(rows.starts[kind], rows.starts[kind + 1]):
            row = rows.rows[entry]
            if rows.weights[entry] > room[row]:
                usable = 0
            helps_tight += need[row] > 0 and spare[rows.family[row]] == 0
        if helps_tight < tight_families:  # a family with no seat to spare must get something from every seat
            usable = 0
        state.usable[kind] = usable
        available += usable
        for entry in range(rows.starts[kind], rows.starts[kind + 1] if usable else 0):
            state.supply[rows.rows[entry]] += usable * rows.weights[entry]
            state.suppliers[rows.rows[entry]] += usable

    # From here on, `spare` is how many of the available each family can do without.
    for row in range(len(need)):
        spare[row] = available - left
    for row in range(len(need)):
        spare[rows.family[row]] -= max(0, state.suppliers[row] - room[row])
        if state.supply[row] < need[row] or spare[rows.family[row]] < 0:
            return False
    return available >= left


def _most_helpful(rows: Rows, state: _State) -> int:
    """Among the members of the needy row with the fewest, the kind that best serves all the needy rows."""
    scarcest = -1
    for row in range(len(state.need)):
        needy = state.need[row] > 0
        state.urgency[row] = state.need[row] / state.supply[row] if needy else -0.01 / (1 + state.room[row])
        if needy and (scarcest < 0 or state.urgency[row] > state.urgency[scarcest]):
            scarcest = row
    best = 0
    best_help = -np.inf
    for kind in range(len(state.counts)):
        if state.usable[kind]:
            help_ = 0.0
            member = scarcest < 0
            for entry in range(rows.starts[kind], rows.starts[kind + 1]):
                help_ += state.urgency[rows.rows[entry]] * rows.weights[entry]
                member |= rows.rows[entry] == scarcest
            if member and help_ > best_help:
                best = kind
                best_help = help_
    return best
