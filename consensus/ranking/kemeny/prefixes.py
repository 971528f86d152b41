"""Every order within a given cost, in tie-break order, by extending prefixes in exact arithmetic.

Under a certificate, an order's cost is the bound plus its *slack*: the reduced margins that it
reverses, and the prices of the cycles of which it keeps only one arc. Slack only grows along a prefix,
so a good certificate leaves few prefixes to try. With none, this is the dynamic program over subsets.
"""

from typing import NamedTuple

import numpy as np

from consensus.core.numbers import Ints, exact_type
from consensus.core.ties import Outcome
from consensus.ranking.kemeny.walk import DONE, FOUND, WORD, Balance, Path, Problem, extend

_TURNS = np.array([[0, 1, 2], [1, 2, 0], [2, 0, 1]])  # a cycle, as seen from each of its candidates
_MEMO_SIZES = (251, 4093, 65521)  # primes, for few, some and many candidates


class Certificate(NamedTuple):
    """Whole-number prices on cycles, and the bound that they prove, in 1/`scale` of a margin's unit."""

    scaled_bound: int
    scale: int
    cycles: Ints
    prices: Ints
    win_prices: Ints = np.zeros(1, np.int64)  # by candidate, on each pair that they are above in


_NOTHING = np.zeros(0, np.int64)
_NO_BALANCE = Balance(np.zeros(0, np.uint32), _NOTHING, _NOTHING, _NOTHING, _NOTHING, _NOTHING.reshape(0, 0))


class Prefixes:
    """With `top`, only one order is given for each set that can hold the first `top` places."""

    def __init__(
        self, margins: Ints, certificate: Certificate | None, top: int, balance: Balance | None
    ) -> None:
        size, balance = len(margins), balance or _NO_BALANCE
        no_prices = Certificate(0, 1, np.empty((0, 3), np.int64), np.empty(0, np.int64))
        self._scaled_bound, self._scale, cycles, prices, win_prices = certificate or no_prices
        dtype = exact_type(
            int(abs(margins).sum()) * self._scale
            + 8 * int(prices.sum())
            + 4 * size * sum(abs(win_prices).tolist())
        )
        first, second, third = cycles.T.astype(np.int64)[_TURNS].transpose(0, 2, 1).reshape(3, -1)
        prices, reduced = np.repeat(prices.astype(dtype), 3), margins.astype(dtype) * self._scale
        reduced += (win_prices - win_prices[:, None]).astype(dtype)
        np.subtract.at(reduced.reshape(-1), first * size + second, prices)
        np.add.at(reduced.reshape(-1), second * size + first, prices)
        by_first = np.argsort(first.astype(np.uint16), kind="stable")
        self._problem = Problem(
            margins,
            reduced,
            against=np.maximum(reduced, 0).sum(axis=0),
            lead=margins.sum(axis=1),
            cycle_starts=np.searchsorted(first[by_first], np.arange(size + 1)),
            second=second[by_first].astype(np.uint16),
            third=third[by_first].astype(np.uint16),
            prices=prices[by_first],
            balance=balance,
        )
        words = size // WORD + 2 + int(balance.cells.max(initial=-1))
        memo = _MEMO_SIZES[(size + len(balance.sizes) > 8) + (size + len(balance.sizes) > 12 and size < 64)]
        self._path = Path(
            chosen=np.zeros(size, np.int64),
            untried=np.zeros(size + 1, np.int64),
            slack=np.zeros(size + 1, dtype),
            fruitful=np.zeros(size + 1, np.bool_),
            placed=np.zeros(size, np.bool_),
            members=np.zeros(words, np.int64),
            group_wins=np.zeros_like(balance.sizes),
            group_unplaced=balance.sizes.copy(),
            memo_members=np.zeros(memo * words, np.int64),
            memo_slack=np.zeros(memo, dtype),
        )
        self._top, self._depth = top, 0
        self.done, self.steps = False, 0

    def next(self, most: int, steps: int) -> Outcome | None:
        """The next order that costs at most `most`, if one turns up within so many steps.

        Orders that one move would improve are skipped. `most` may fall between calls, but never rise.
        """
        allowed = max(-1, most * self._scale - self._scaled_bound)
        ending, self._depth, taken = extend(
            self._problem, self._path, self._depth, most, allowed, self._top, steps
        )
        self.steps, self.done = self.steps + taken, ending == DONE
        return tuple(self._path.chosen.tolist()) if ending == FOUND else None
