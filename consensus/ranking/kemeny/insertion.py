"""Good orders without proof: local search by moving one candidate at a time."""

import math

import numpy as np

from consensus._jit import kernel
from consensus._numbers import Ints

_MODULUS, _MULTIPLIER = 2**31 - 1, 48271  # Lehmer's generator, which is the same interpreted and compiled
_PASSES = 4  # that a descent usually takes


class Insertions:
    """Search on one matrix of margins, cut to 31 bits: only a guide, since orders are costed exactly."""

    def __init__(self, margins: Ints) -> None:
        excess_bits = max(0, int(margins.max()).bit_length() - 31)
        self._margins = (np.sign(margins) * (abs(margins) >> excess_bits) if excess_bits else margins).astype(
            np.int32
        )
        self._seed = np.ones(1, np.int64)
        self.typical_margin = float(np.abs(self._margins).sum()) / max(
            1, int(np.count_nonzero(self._margins))
        )

    def descend(self, order: Ints) -> Ints:
        """The order after moving candidates to their best places until no move gains."""
        order = order.astype(np.uint16)
        _descend(self._margins, order, 0, len(order))
        return order

    def wander(self, order: Ints, kicks: int, window: int, temperature: float) -> tuple[Ints, int]:
        """Shake and repair windows of `order`, in place. Returns the best order on the way, and the steps."""
        best, window = order.copy(), min(window, len(order))
        _wander(
            self._margins,
            order,
            order.copy(),
            best,
            kicks,
            window,
            temperature * self.typical_margin,
            self._seed,
        )
        return best, kicks * _PASSES * window * window


@kernel(steps=lambda _, order, low, high: _PASSES * (high - low) ** 2)
def _descend(margins: Ints, order: Ints, low: int, high: int) -> int:
    """Descend inside `order[low:high]` and return the gain. Moves up that gain nothing cross plateaus."""
    window, total, improved = order[low:high], 0, True
    while improved:
        improved = False
        for position in range(len(window)):
            row, best_gain, best_position = margins[window[position]], 0, position
            gain, above = 0, window[:position]
            for distance in range(1, position + 1):
                gain += row[above[position - distance]]
                if gain >= best_gain:
                    best_gain, best_position = gain, position - distance
            gain = 0
            for distance, rival in enumerate(window[position + 1 :]):
                gain -= row[rival]
                if gain > best_gain:
                    best_gain, best_position = gain, position + 1 + distance
            _move(margins, window, position, best_position)
            total += best_gain
            improved |= best_gain > 0
    return total


def _move(margins: Ints, order: Ints, source: int, target: int) -> int:
    """Move one candidate and return the rise in cost."""
    candidate, rise = order[source], 0
    row = margins[candidate]
    for position in range(source, target):
        order[position] = order[position + 1]
        rise += row[order[position]]
    for position in range(source, target, -1):
        order[position] = order[position - 1]
        rise -= row[order[position]]
    order[target] = candidate
    return rise


@kernel(steps=lambda margins, order, trial, best, kicks, window, *_: kicks * _PASSES * window * window)
def _wander(
    margins: Ints,
    order: Ints,
    trial: Ints,
    best: Ints,
    kicks: int,
    window: int,
    temperature: float,
    seed: Ints,
) -> None:
    """Iterated local search, accepting worse orders as simulated annealing does. `trial` equals `order`."""
    cost = least = 0
    for _ in range(kicks):
        # Windows that would overhang are pushed back in, so that the ends get their share.
        low = min(max(_draw(seed, len(order)) - window // 2, 0), len(order) - window)
        rise = 0
        for _ in range(min(10, 2 + window // 12)):
            rise += _move(margins, trial, low + _draw(seed, window), low + _draw(seed, window))
        rise -= _descend(margins, trial, low, low + window)
        if rise <= -temperature * math.log(_draw(seed, _MODULUS) / _MODULUS):
            _copy(trial, order, low, low + window)
            cost += rise
        else:
            _copy(order, trial, low, low + window)
        if cost < least:
            least = cost
            _copy(order, best, 0, len(order))


def _draw(seed: Ints, limit: int) -> int:
    seed[0] = seed[0] * _MULTIPLIER % _MODULUS
    return seed[0] % limit


def _copy(source: Ints, target: Ints, low: int, high: int) -> None:
    for position in range(low, high):
        target[position] = source[position]
