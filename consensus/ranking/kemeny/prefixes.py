"""Every order within a given cost, in tie-break order, by extending prefixes in exact arithmetic.

Under a certificate, an order's cost is the bound plus its *slack*: the reduced margins that it
reverses, and the duals of the cycles of which it keeps only one arc. Slack only grows along a prefix,
so a good certificate leaves few prefixes to try. With none, this is the dynamic program over subsets.
"""

from typing import NamedTuple

import numpy as np

from consensus.core.numbers import Ints, exact_type
from consensus.core.ties import Outcome
from consensus.ranking.kemeny.walk import DONE, FOUND, WORD, Balance, Path, Problem, extend

_TURNS = np.array([[0, 1, 2], [1, 2, 0], [2, 0, 1]])  # a cycle, as seen from each of its candidates


class Certificate(NamedTuple):
    """Whole-number duals on cycles, and the bound that they prove, in 1/`scale` of a margin's unit."""

    scaled_bound: int
    scale: int
    cycles: Ints
    duals: Ints
    win_duals: Ints = np.zeros(1, np.int64)  # by candidate, on each pair that they are above in


_NOTHING = np.zeros(0, np.int64)
_NO_BALANCE = Balance(np.zeros(0, np.uint32), _NOTHING, _NOTHING, _NOTHING, _NOTHING, _NOTHING.reshape(0, 0))


def _memo_size(candidates: int, groups: int) -> int:
    """A prime. Of very many candidates, the same set is seldom reached twice."""
    if candidates + groups <= 8:
        return 251
    if candidates + groups <= 12 or candidates >= 64:
        return 4093
    return 65521


class Prefixes:
    """With `top`, only one order is given for each set that can hold the first `top` places."""

    def __init__(
        self, margins: Ints, certificate: Certificate | None, top: int, balance: Balance | None
    ) -> None:
        size = len(margins)
        balance = balance or _NO_BALANCE
        no_duals = Certificate(0, 1, np.empty((0, 3), np.int64), np.empty(0, np.int64))
        self._scaled_bound, self._scale, cycles, duals, win_duals = certificate or no_duals
        dtype = exact_type(
            int(abs(margins).sum()) * self._scale
            + 8 * int(duals.sum())
            + 4 * size * sum(abs(win_duals).tolist())
        )
        first, second, third = cycles.T.astype(np.int64)[_TURNS].transpose(0, 2, 1).reshape(3, -1)
        duals = np.repeat(duals.astype(dtype), 3)
        reduced = margins.astype(dtype) * self._scale
        reduced += (win_duals - win_duals[:, None]).astype(dtype)
        np.subtract.at(reduced.reshape(-1), first * size + second, duals)
        np.add.at(reduced.reshape(-1), second * size + first, duals)
        by_first = np.argsort(first.astype(np.uint16), kind="stable")
        self._problem = Problem(
            margins,
            reduced,
            against=np.maximum(reduced, 0).sum(axis=0),
            lead=margins.sum(axis=1),
            cycle_starts=np.searchsorted(first[by_first], np.arange(size + 1)),
            second=second[by_first].astype(np.uint16),
            third=third[by_first].astype(np.uint16),
            duals=duals[by_first],
            balance=balance,
        )
        words = size // WORD + 2 + int(balance.cells.max(initial=-1))
        memo = _memo_size(size, len(balance.sizes))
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
        self._top = top
        self._depth = 0
        self.done = False
        self.steps = 0

    def next(self, most: int, steps: int) -> Outcome | None:
        """The next order that costs at most `most`, if one turns up within so many steps.

        Orders that one move would improve are skipped. `most` may fall between calls, but never rise.
        """
        allowed = max(-1, most * self._scale - self._scaled_bound)
        ending, self._depth, taken = extend(
            self._problem, self._path, self._depth, most, allowed, self._top, steps
        )
        self.steps += taken
        self.done = ending == DONE
        return tuple(self._path.chosen.tolist()) if ending == FOUND else None
