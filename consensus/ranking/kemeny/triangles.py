"""The linear relaxation of the ordering program, solved by proximal dual ascent on the rows that matter.

Number the candidates along a good order. For i < j, x_ij = 1 flips that pair, at the cost of its
margin c_ij. The flips form an order when 0 ≤ x_ij + x_jk − x_ik ≤ 1 for every triangle i < j < k.
With any price y on each of these rows, no order costs less than

    the start's cost + Σ_pairs min(0, c + Aᵀy) − Σ_rows max(y, 0).

Floats look for good prices, and `certify` evaluates that sum in integers. Few pairs are ever flipped
or in a priced row; only those get a *slot* in the arrays.
"""

from typing import NamedTuple

import numpy as np

from consensus._jit import kernel
from consensus._numbers import Floats, Ints, exact_type, to_integers

FREE = -1  # in `fixed`, beside 0 and 1

_HALF = 4096  # separation sees each x in int16 steps of half this, so that it vectorises
_TOLERANCE = 8  # of those steps: a smaller violation is not worth a row
_ROWS_PER_PAIR = 5  # new ones in a round
_SWEEPS_PER_CENTRE = 3
_PRICE_BITS = 30  # kept below a typical margin when prices are rounded
_FAR = 1e30
_MODULUS, _MULTIPLIER = 2**31 - 1, 48271


class Certificate(NamedTuple):
    """Whole-number prices, in 1/`scale` of a margin's unit, and the bound that they prove in those units.

    Each cycle (a, b, c) carries its price: an order agrees with at most two of a > b, b > c and c > a.
    """

    scale: int
    scaled_bound: int
    cycles: Ints
    prices: Ints


class _Pairs(NamedTuple):
    slot: Ints  # by upper and lower candidate; 0 means none, and slot 0 is never used
    upper: Ints
    lower: Ints
    flips: Floats
    ahead: Ints  # for both orders of each pair: how much the first is ahead, from -_HALF to _HALF


class Snapshot(NamedTuple):
    flips: Floats
    rows: Ints
    prices: Floats


class Relaxation:
    def __init__(self, margins: Ints, start: Ints, start_cost: int) -> None:
        size, self._start, self._start_cost = len(start), start, start_cost
        self._margins = margins[np.ix_(start, start)]
        self._typical = max(1, int(abs(margins).sum()) // max(1, int(np.count_nonzero(margins))))
        room, triangle = size * size // 2 + 1, ~np.tri(size, dtype=np.bool_)
        ahead = (triangle.astype(np.int16) - triangle.T) * _HALF
        slot, ends = np.zeros((size, size), np.uint32), np.zeros((2, room), np.uint16)
        self._pairs = _Pairs(slot, ends[0], ends[1], np.zeros(room), ahead)
        self._costs, self.fixed = np.zeros(room), np.full(room, FREE, np.int8)
        self._rows, self._prices = np.empty((0, 3), np.uint32), np.empty(0)
        self._seed = np.ones(1, np.int64)

        upper, lower = np.nonzero(triangle & (self._margins < 0))
        self._used = len(upper) + 1
        slots = np.arange(1, self._used)
        slot[upper, lower], ends[0, slots], ends[1, slots], self._pairs.flips[slots] = slots, upper, lower, 1
        self._costs[slots] = self._exact_costs(1) / self._typical

    @property
    def flips(self) -> Floats:
        return self._pairs.flips[: self._used]

    @property
    def costs(self) -> Floats:
        """Of each flip, in typical margins."""
        return self._costs[: self._used]

    def tighten(self, centres: int) -> tuple[float, int]:
        """Renew the rows and move the proximal centre so many times. Returns the bound and the steps taken."""
        scanned = int(np.count_nonzero(self.flips))
        self._renew_rows(scanned)
        rows, pulls = self._rows.reshape(-1), np.empty(self._used)
        gain = _ascend(self.costs, self.fixed, self.flips, rows, self._prices, pulls, centres)
        steps = scanned * len(self._start) // 8 + centres * (_SWEEPS_PER_CENTRE * len(rows) + self._used)
        return self._start_cost + gain * self._typical, steps

    def rounded(self) -> Ints:
        """The order nearest to the flips."""
        size, (_, upper, lower, _, _) = len(self._start), self._pairs
        fall = np.bincount(upper[: self._used], self.flips, size) - np.bincount(
            lower[: self._used], self.flips, size
        )
        order: Ints = self._start[np.argsort(np.arange(size) + fall, kind="stable")]
        return order

    def certify(self) -> Certificate:
        scale = max(1, 2**_PRICE_BITS // self._typical)
        priced = self._prices != 0
        rows, prices, costs = (
            self._rows[priced],
            self._prices[priced] * (self._typical * scale),
            self._exact_costs(0),
        )
        dtype = exact_type(int(abs(costs).sum()) * scale + 8 * (int(abs(prices).sum()) + len(prices)))
        prices, reduced = to_integers(prices, dtype), costs.astype(dtype) * scale
        for column, signed in enumerate((prices, prices, -prices)):
            np.add.at(reduced, rows[:, column], signed)
        fixed = self.fixed[: self._used]
        gain = reduced[np.where(fixed == FREE, reduced < 0, fixed == 1)].sum() - prices[prices > 0].sum()

        triangles = np.c_[
            self._pairs.upper[rows[:, 0]], self._pairs.lower[rows[:, 0]], self._pairs.lower[rows[:, 1]]
        ]
        cycles = self._start[np.where((prices > 0)[:, None], triangles[:, ::-1], triangles)]
        return Certificate(scale, self._start_cost * scale + int(gain), cycles, abs(prices))

    def snapshot(self) -> Snapshot:
        priced = self._prices != 0
        return Snapshot(self.flips.copy(), self._rows[priced], self._prices[priced])

    def restore(self, snapshot: Snapshot) -> None:
        self.flips[:] = 0
        self.flips[: len(snapshot.flips)] = snapshot.flips
        self._rows, self._prices = snapshot.rows, snapshot.prices

    def _exact_costs(self, first_slot: int) -> Ints:
        slots = slice(first_slot, self._used)
        costs: Ints = self._margins[self._pairs.upper[slots], self._pairs.lower[slots]]
        return costs

    def _renew_rows(self, flipped: int) -> None:
        """Drop the rows without a price, add violated ones, and shuffle."""
        room, known = len(self._prices) + _ROWS_PER_PAIR * flipped, self._used
        rows, prices = np.empty((room, 3), np.uint32), np.zeros(room)
        slots = min(known + 2 * _ROWS_PER_PAIR * flipped, len(self._costs))
        index = _RowIndex(np.full(slots, -1, np.int32), np.empty(room, np.int32), np.zeros(slots, np.uint8))
        kept = _keep_priced(self._rows.reshape(-1), self._prices, rows.reshape(-1), prices, index)
        count, self._used = _separate(self._pairs, known, rows.reshape(-1), kept, index, self._seed)
        self._rows, self._prices = rows[:count], prices[:count]
        _shuffle(self._rows.reshape(-1), self._prices, self._seed)
        self._costs[known : self._used] = self._exact_costs(known) / self._typical


class _RowIndex(NamedTuple):
    """The rows that share a first slot, as linked lists, and how many new rows each slot is in."""

    latest: Ints
    earlier: Ints
    uses: Ints


@kernel(steps=lambda rows, *_: 2 * len(rows))
def _keep_priced(rows: Ints, prices: Floats, kept_rows: Ints, kept_prices: Floats, index: _RowIndex) -> int:
    kept = 0
    for row in range(len(prices)):
        if prices[row] != 0:
            _put_row(kept_rows, kept, rows[3 * row], rows[3 * row + 1], rows[3 * row + 2], index)
            kept_prices[kept] = prices[row]
            kept += 1
    return kept


def _put_row(rows: Ints, row: int, first: int, second: int, across: int, index: _RowIndex) -> None:
    rows[3 * row], rows[3 * row + 1], rows[3 * row + 2] = first, second, across
    index.earlier[row], index.latest[first] = index.latest[first], row


@kernel(steps=lambda pairs, used, *_: used * (len(pairs.slot) + 20))
def _separate(
    pairs: _Pairs, used: int, rows: Ints, count: int, index: _RowIndex, seed: Ints
) -> tuple[int, int]:
    """Append violated rows, and return the new numbers of rows and of slots.

    The start has no cycle, so a violated one goes through a flipped pair: only those are scanned.
    """
    slot, upper, lower, flips, ahead = pairs
    size, known = len(slot), used
    for pair in range(1, known):
        lead = round(_HALF * (1 - 2 * flips[pair]))
        ahead[upper[pair]][lower[pair]], ahead[lower[pair]][upper[pair]] = lead, -lead
    offset = _draw(seed, known)
    for turn in range(known):
        pair = (turn + offset) % known
        if flips[pair] == 0 or index.uses[pair] >= _ROWS_PER_PAIR:
            continue
        top, bottom = upper[pair] + 0, lower[pair] + 0
        from_top, from_bottom = ahead[top], ahead[bottom]
        limit = _HALF + _TOLERANCE - from_bottom[top]
        if not _any_above(from_top, from_bottom, limit):
            continue
        third = _draw(seed, size)
        for _ in range(size):
            third = third + 1 if third + 1 < size else 0
            if from_top[third] - from_bottom[third] <= limit:
                continue
            i, j, k = min(top, third), max(top, min(bottom, third)), max(bottom, third)
            if max(index.uses[slot[i][j]], index.uses[slot[j][k]], index.uses[slot[i][k]]) >= _ROWS_PER_PAIR:
                continue
            for a, b in ((i, j), (j, k), (i, k)):
                if not slot[a][b]:
                    slot[a][b], upper[used], lower[used] = used, a, b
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
    return row >= 0


@kernel(steps=lambda rows, *_: 3 * len(rows))
def _shuffle(rows: Ints, prices: Floats, seed: Ints) -> None:
    for row in range(len(prices)):
        other = _draw(seed, row + 1)
        prices[row], prices[other] = prices[other], prices[row]
        for column in range(3):
            rows[3 * row + column], rows[3 * other + column] = (
                rows[3 * other + column],
                rows[3 * row + column],
            )


def _draw(seed: Ints, limit: int) -> int:
    seed[0] = seed[0] * _MULTIPLIER % _MODULUS
    return seed[0] * limit >> 31


@kernel(
    steps=lambda costs, fixed, flips, rows, prices, pulls, centres: (
        (centres + 1) * (12 * len(rows) + 4 * len(costs))
    )
)
def _ascend(
    costs: Floats, fixed: Ints, flips: Floats, rows: Ints, prices: Floats, pulls: Floats, centres: int
) -> float:
    """Minimise cost plus half the squared distance from `flips`, row by row, and recentre. Returns the gain.

    A pair's pull is its centre less its reduced cost; clipped to [0, 1], that is its best value.
    """
    _reduce(costs, rows, prices, pulls)
    for pair in range(len(costs)):
        pulls[pair] = flips[pair] - pulls[pair] if fixed[pair] == FREE else _FAR * (2 * fixed[pair] - 1)
    for _ in range(centres):
        for _ in range(_SWEEPS_PER_CENTRE):
            for row in range(len(prices)):
                first, second, across = rows[3 * row], rows[3 * row + 1], rows[3 * row + 2]
                moved = prices[row] + 0.5 * (
                    _clip(pulls[first]) + _clip(pulls[second]) - _clip(pulls[across])
                )
                price = max(moved - 0.5, 0.0) + min(moved, 0.0)
                rise, prices[row] = price - prices[row], price
                pulls[first] -= rise
                pulls[second] -= rise
                pulls[across] += rise
        for pair in range(len(costs)):
            flip = _clip(pulls[pair])
            pulls[pair] += flip - flips[pair]
            flips[pair] = flip

    _reduce(costs, rows, prices, pulls)
    gain = 0.0
    for pair in range(len(costs)):
        gain += min(pulls[pair], 0.0) if fixed[pair] == FREE else pulls[pair] * fixed[pair]
    for price in prices:
        gain -= max(price, 0.0)
    return gain


def _reduce(costs: Floats, rows: Ints, prices: Floats, reduced: Floats) -> None:
    for pair in range(len(costs)):
        reduced[pair] = costs[pair]
    for row in range(len(prices)):
        reduced[rows[3 * row]] += prices[row]
        reduced[rows[3 * row + 1]] += prices[row]
        reduced[rows[3 * row + 2]] -= prices[row]


def _clip(value: float) -> float:
    return min(max(value, 0.0), 1.0)
