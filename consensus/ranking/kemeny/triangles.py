"""The rows that make flips an order: 0 ≤ x_ij + x_jk − x_ik ≤ 1 for every triangle i < j < k.

A row is the slots of ij, jk and ik. Its dual is positive on the upper limit and negative on the lower.
It is *active* while its dual is not 0.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from consensus.core.jit import kernel
from consensus.core.lehmer import below
from consensus.core.numbers import Floats, Ints, to_integers
from consensus.ranking.kemeny.pairs import DOUBT, Pairs, Slots

_HALF = 4096  # separation sees each x in int16 steps of half this, so that it vectorises
_TOLERANCE = 8  # of those steps: a smaller violation is not worth a row
_ROWS_PER_PAIR = 5  # new ones in a round
_MOST_NEW_ROWS = 2_000_000  # in a round, so that one sweep stays short
_SLICE = 100_000_000  # comparisons between returns to Python
_MOST_CYCLES = 250_000  # offered for cuts, so that linking them stays short
_MOST_PARTNERS = 30  # of one doubtful pair, among those that share a candidate with it


class Triangles:
    def __init__(self, pairs: Pairs) -> None:
        self._pairs = pairs
        self._seed = np.ones(1, np.int64)
        self._rows = np.empty(0, np.uint32)
        self._duals = np.empty(0)
        later = ~np.tri(pairs.size, dtype=np.bool_)
        # For both orders of each pair: how far the first is ahead, from -_HALF to _HALF.
        self._ahead = (later.astype(np.int16) - later.T) * _HALF

    @property
    def mass(self) -> float:
        return 4 * float(abs(self._duals).sum())

    def renew(self) -> Iterator[int]:
        pairs = self._pairs
        flipped = int(np.count_nonzero(self._pairs.flips))
        room = len(self._duals) + _ROWS_PER_PAIR * flipped
        slots = pairs.used + 2 * _ROWS_PER_PAIR * flipped
        rows = np.empty(3 * room, np.uint32)
        duals = np.zeros(room)
        index = _RowIndex(np.full(slots, -1, np.int32), np.empty(room, np.int32), np.zeros(slots, np.uint8))
        count = kept = _keep_active(self._rows, self._duals, rows, duals, index)
        _show_flips(pairs.slots, pairs.used, self._ahead)
        in_turn = np.roll(np.flatnonzero(pairs.flips), -int(self._seed[0]))
        at_a_time = 1 + _SLICE // pairs.size
        for start in range(0, flipped, at_a_time):
            some = in_turn[start : start + at_a_time]
            count, used = _separate(
                pairs.slots, pairs.used, self._ahead, some, rows, count, index, self._seed
            )
            pairs.grow_to(used)
            yield len(some) * pairs.size // 4
            if count - kept >= _MOST_NEW_ROWS:
                break
        self._rows = rows[: 3 * count]
        self._duals = duals[:count]
        _shuffle(self._rows, self._duals, self._seed)  # ascent converges far faster in random order
        yield 20 * count

    def sweep(self, raw_flips: Floats, sweeps: int) -> int:
        _sweep(self._rows, self._duals, raw_flips, sweeps)
        return sweeps * len(self._rows)

    def charge(self, costs: Ints, scale: float | None = None) -> Any:
        duals = self._duals if scale is None else to_integers(self._duals * scale, costs.dtype)
        for column, signed in enumerate((duals, duals, -duals)):
            np.add.at(costs, self._rows[column::3], signed)
        return np.maximum(duals, 0).sum()

    def arcs(self, *, with_inactive: bool) -> Ints:
        """Rows as three arcs of which at most two hold. Arc 2s is x_s, and arc 2s + 1 is 1 − x_s."""
        rows = self.snapshot()[0].reshape(-1, 3)[:_MOST_CYCLES].astype(np.int64)
        if with_inactive:
            rows = np.r_[rows, _through_doubtful_pairs(self._pairs, np.unique(rows))][:_MOST_CYCLES]
        at_lower_limit = self._pairs.flips[rows] @ [1, 1, -1] < 0.5
        arcs: Ints = 2 * rows + (at_lower_limit[:, None] ^ [False, False, True])
        return arcs

    def cycles(self, scale: float, dtype: np.dtype[Any]) -> tuple[Ints, Ints]:
        """The active rows as cycles (a, b, c), of whose arcs an order keeps at most two, and their duals."""
        rows, duals = self.snapshot()
        _, upper, lower, _ = self._pairs.slots
        triangles = np.stack([upper[rows[::3]], lower[rows[::3]], lower[rows[1::3]]], axis=1)
        cycles = np.where((duals > 0)[:, None], triangles[:, ::-1], triangles)
        return cycles, abs(to_integers(duals * scale, dtype))

    def snapshot(self) -> tuple[Ints, Floats]:
        active = self._duals != 0
        return self._rows[np.repeat(active, 3)], self._duals[active]

    def restore(self, snapshot: tuple[Ints, Floats]) -> None:
        self._rows, self._duals = snapshot


def _through_doubtful_pairs(pairs: Pairs, slots: Ints) -> Ints:
    """Rows that hold two of these pairs whose flips are in doubt, and a third pair with a slot."""
    slots = slots[abs(pairs.flips[slots] - 0.5) < DOUBT]
    upper = pairs.slots.upper[slots]
    lower = pairs.slots.lower[slots]
    by_pivot = np.argsort(np.r_[upper, lower], kind="stable")
    pivots = np.r_[upper, lower][by_pivot]
    others = np.r_[lower, upper][by_pivot]
    triangles = []
    for distance in range(1, min(_MOST_PARTNERS, 2 + 2 * _MOST_CYCLES // (1 + len(pivots)))):
        same = np.flatnonzero(pivots[distance:] == pivots[:-distance])
        triangles.append(np.stack([pivots[same], others[same], others[same + distance]], axis=1))
    i, j, k = np.sort(np.concatenate(triangles), axis=1).T
    rows = np.stack([pairs.slots.of[i, j], pairs.slots.of[j, k], pairs.slots.of[i, k]], axis=1)
    slotted: Ints = rows[rows.all(axis=1)]
    return slotted


class _RowIndex(NamedTuple):
    """The rows that share a first slot, as linked lists, and how many new rows each slot is in."""

    latest: Ints
    earlier: Ints
    uses: Ints


@kernel(steps=lambda rows, *_: 2 * len(rows))
def _keep_active(rows: Ints, duals: Floats, kept_rows: Ints, kept_duals: Floats, index: _RowIndex) -> int:
    """Copy the active rows and their duals, enter them in the empty `index`, and return how many they are."""
    kept = 0
    for row in range(len(duals)):
        if duals[row] != 0:
            _put_row(kept_rows, kept, rows[3 * row], rows[3 * row + 1], rows[3 * row + 2], index)
            kept_duals[kept] = duals[row]
            kept += 1
    return kept


def _put_row(rows: Ints, row: int, first: int, second: int, across: int, index: _RowIndex) -> None:
    rows[3 * row] = first
    rows[3 * row + 1] = second
    rows[3 * row + 2] = across
    index.earlier[row] = index.latest[first]
    index.latest[first] = row


@kernel(steps=lambda slots, used, _: 5 * used)
def _show_flips(slots: Slots, used: int, ahead: Ints) -> None:
    """Write the flips of the `used` slots to both halves of the matrix `ahead`, which separation reads."""
    _, upper, lower, flips = slots
    for pair in range(1, used):
        lead = round(_HALF * (1 - 2 * flips[pair]))
        ahead[upper[pair]][lower[pair]] = lead
        ahead[lower[pair]][upper[pair]] = -lead


@kernel(steps=lambda slots, used, ahead, flipped, *_: len(flipped) * (len(ahead) + 20))
def _separate(
    slots: Slots, used: int, ahead: Ints, flipped: Ints, rows: Ints, count: int, index: _RowIndex, seed: Ints
) -> tuple[int, int]:
    """Append violated rows through some `flipped` pairs, and return the new numbers of rows and of slots.

    The start has no cycle, so every violated row goes through a flipped pair. `rows` holds `count`
    rows so far, all in `index`, and `used` slots are taken. A new row's pairs get slots if they lack them.
    """
    slot, upper, lower, _ = slots
    size = len(slot)
    for pair in flipped:
        if index.uses[pair] >= _ROWS_PER_PAIR:
            continue
        top = upper[pair]
        bottom = lower[pair]
        from_top = ahead[top]
        from_bottom = ahead[bottom]
        limit = _HALF + _TOLERANCE - from_bottom[top]
        if not _any_above(from_top, from_bottom, limit):
            continue
        third = below(seed, size)
        for _ in range(size):
            third = third + 1 if third + 1 < size else 0
            if from_top[third] - from_bottom[third] <= limit:
                continue
            i = min(top, third)
            j = max(top, min(bottom, third))
            k = max(bottom, third)
            if max(index.uses[slot[i][j]], index.uses[slot[j][k]], index.uses[slot[i][k]]) >= _ROWS_PER_PAIR:
                continue
            for a, b in ((i, j), (j, k), (i, k)):
                if not slot[a][b]:
                    slot[a][b] = used
                    upper[used] = a
                    lower[used] = b
                    used += 1
                index.uses[slot[a][b]] += 1
            if not _has_row(rows, slot[i][j], slot[j][k], index):
                _put_row(rows, count, slot[i][j], slot[j][k], slot[i][k], index)
                count += 1
            if index.uses[pair] >= _ROWS_PER_PAIR:
                break
    return count, used


def _any_above(first: Ints, second: Ints, limit: int) -> bool:
    found = False
    for item in range(len(first)):
        found |= first[item] - second[item] > limit
    return found


def _has_row(rows: Ints, first: int, second: int, index: _RowIndex) -> bool:
    row = index.latest[first]
    while row >= 0 and rows[3 * row + 1] != second:
        row = index.earlier[row]
    return bool(row >= 0)


@kernel(steps=lambda rows, *_: 3 * len(rows))
def _shuffle(rows: Ints, duals: Floats, seed: Ints) -> None:
    """Put the rows, each with its dual, in random order."""
    for row in range(len(duals)):
        other = below(seed, row + 1)
        duals[row], duals[other] = duals[other], duals[row]
        for column in range(3):
            rows[3 * row + column], rows[3 * other + column] = (
                rows[3 * other + column],
                rows[3 * row + column],
            )


@kernel(steps=lambda rows, duals, raw_flips, sweeps: 4 * sweeps * len(rows))
def _sweep(rows: Ints, duals: Floats, raw_flips: Floats, sweeps: int) -> None:
    """Move each dual by half its row's violation: over-relaxed, since a third would be the safe step.

    It goes through the rows so many times, and keeps `raw_flips` in step with the duals.
    """
    for _ in range(sweeps):
        for row in range(len(duals)):
            first = rows[3 * row]
            second = rows[3 * row + 1]
            across = rows[3 * row + 2]
            moved = duals[row] + 0.5 * (
                _clip(raw_flips[first]) + _clip(raw_flips[second]) - _clip(raw_flips[across])
            )
            dual = max(moved - 0.5, 0.0) + min(moved, 0.0)
            rise = dual - duals[row]
            duals[row] = dual
            raw_flips[first] -= rise
            raw_flips[second] -= rise
            raw_flips[across] += rise


def _clip(pull: float) -> float:
    return min(max(pull, 0.0), 1.0)
