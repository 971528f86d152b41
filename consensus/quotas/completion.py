"""The exact test for a lawful completion.

Candidates in the same groups are of one *kind*, so a committee is a count of each kind. The question is
NP-hard, but it is asked again and again with small changes. So earlier answers are tried first, then
swaps from one of them, then a short search, and only then an integer program.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from consensus._numbers import Flags, Ints
from consensus.budget import Budget

_MOST_REMEMBERED = 256
_MOST_SWAPS = 12
_MOST_SEARCHED_KINDS, _MOST_NODES = 14, 300


class Completions:
    """Counts that add up to `seats`, and put `counts @ weights` between `least` and `most`."""

    def __init__(self, weights: Ints, least: Ints, most: Ints, seats: int, budget: Budget) -> None:
        self._weights, self._least, self._most, self._seats, self._budget = (
            weights,
            least,
            most,
            seats,
            budget,
        )
        self._largest = np.maximum(1, weights.max(axis=0, initial=0))
        self._known = np.zeros((0, len(weights)), np.int32)

    def find(self, low: Ints, high: Ints, raising: Flags | None = None) -> Ints | None:
        """Any such counts from `low` to `high`; with `raising`, above `low` for one of those kinds."""
        fitting = self._fitting(low, high)
        if len(fitting := fitting if raising is None else fitting[(fitting > low)[:, raising].any(axis=1)]):
            found: Ints = fitting[0]
            return found
        if not self.plausible(low, high):
            return None
        start = low if raising is None else low + (np.arange(len(low)) == raising.argmax())
        counts = self._by_swaps(start, high)
        if counts is None:
            counts = self._exactly(low, high, raising)
        if counts is not None:
            self._remember(counts[None])
        return counts

    def can_grow(self, low: Ints, high: Ints) -> Flags:
        """The kinds of which some such counts hold more than `low`."""
        grows: Flags = (self._fitting(low, high) > low).sum(axis=0) > 0
        while (open_ := ~grows & (low < high)).any():
            open_[open_] = self.plausible(low + np.eye(len(low), dtype=np.int32)[open_], high)
            if not open_.any() or (counts := self.find(low, high, open_)) is None:
                break
            # One swap from these counts usually settles most of the other kinds too.
            leavers, newcomers = np.flatnonzero(counts > low), np.flatnonzero(open_ & (counts == low))
            lawful = self._after_swaps(counts, leavers, newcomers) == 0
            newcomers, leavers = (
                newcomers[lawful.any(axis=0)],
                leavers[lawful.argmax(axis=0)[lawful.any(axis=0)]],
            )
            swapped, each = np.tile(counts, (len(newcomers), 1)), np.arange(len(newcomers))
            swapped[each, newcomers] += 1
            swapped[each, leavers] -= 1
            self._remember(swapped)
            grows |= counts > low
            grows[newcomers] = True
        return grows

    def plausible(self, low: Ints, high: Ints) -> Flags:
        """Whether each row could be met by itself, as far as counting shows. `low` may be several."""
        have, left = low @ self._weights, self._seats - low.sum(axis=-1, keepdims=True)
        reach = np.minimum(high @ self._weights, have + left * self._largest)
        forced = have + np.maximum(0, left - (high - low) @ (self._weights == 0))
        rows = (reach >= self._least) & (forced <= self._most) & (self._least <= self._most)
        fine: Flags = (
            rows.all(axis=-1) & (left[..., 0] >= 0) & (low <= high).all(axis=-1) & (high.sum() >= self._seats)
        )
        return fine

    def _fitting(self, low: Ints, high: Ints) -> Ints:
        fitting: Ints = self._known[((low <= self._known) & (self._known <= high)).all(axis=1)]
        return fitting

    def _remember(self, counts: Ints) -> None:
        self._known = np.concatenate([counts.astype(np.int32), self._known])[:_MOST_REMEMBERED]

    def _violation(self, sums: Ints) -> Ints:
        violation: Ints = np.maximum(0, np.maximum(self._least - sums, sums - self._most)) @ (
            1 / self._largest
        )
        return violation

    def _after_swaps(self, counts: Ints, leavers: Ints, newcomers: Ints) -> Ints:
        return self._violation(
            counts @ self._weights - self._weights[leavers, None] + self._weights[newcomers]
        )

    def _by_swaps(self, low: Ints, high: Ints) -> Ints | None:
        """From the nearest earlier answer, make the swap that leaves least violated, never undoing one."""
        counts = low.copy()
        if len(self._known):
            clipped = self._known.clip(low, high)
            counts = clipped[(clipped != self._known).sum(axis=1).argmin()].astype(low.dtype)
        while step := int(np.sign(self._seats - counts.sum())):
            movable = np.flatnonzero(counts < high if step > 0 else counts > low)
            if not len(movable):
                return None
            counts[
                movable[self._violation(counts @ self._weights + step * self._weights[movable]).argmin()]
            ] += step
        left, came = np.zeros((2, len(low)), np.bool_)
        for _ in range(_MOST_SWAPS):
            if not self._violation(counts @ self._weights):
                return counts
            leavers, newcomers = (
                np.flatnonzero((counts > low) & ~came),
                np.flatnonzero((counts < high) & ~left),
            )
            if not (len(leavers) and len(newcomers)):
                break
            violations = self._after_swaps(counts, leavers, newcomers) + 1e9 * (leavers[:, None] == newcomers)
            leaver, newcomer = np.unravel_index(violations.argmin(), violations.shape)
            counts[leavers[leaver]] -= 1
            counts[newcomers[newcomer]] += 1
            left[leavers[leaver]] = came[newcomers[newcomer]] = True
        return None

    def _exactly(self, low: Ints, high: Ints, raising: Flags | None) -> Ints | None:
        if np.count_nonzero(low < high) <= _MOST_SEARCHED_KINDS:
            search = self._search(low, high)
            for counts in itertools.islice(search, _MOST_NODES):
                if counts is not None and (raising is None or (counts > low)[raising].any()):
                    return counts
            if not any(True for _ in search):
                return None
        return self._by_integer_program(low, high, raising)

    def _search(self, low: Ints, high: Ints) -> Iterator[Ints | None]:
        """Every answer, depth first, with a None for each node on the way."""
        if not self.plausible(low, high):
            yield None
        elif low.sum() == self._seats:
            yield low
        else:
            first = np.arange(len(low)) == (low < high).argmax()
            yield None
            yield from self._search(low + first, high)
            yield from self._search(low, np.where(first, low, high))

    def _by_integer_program(self, low: Ints, high: Ints, raising: Flags | None) -> Ints | None:
        import pulp

        from consensus._mip import satisfy

        problem, free = pulp.LpProblem("quotas"), np.flatnonzero(low < high)
        more = [problem.add_variable(f"n{kind}", 0, int(high[kind] - low[kind]), "Integer") for kind in free]

        def total(weights: Ints) -> Any:
            return pulp.LpAffineExpression(
                [(n, w) for n, w in zip(more, weights[free].tolist(), strict=True) if w]
            )

        problem += pulp.lpSum(more) == self._seats - int(low.sum())
        if raising is not None:
            problem += total(raising.astype(np.int64)) >= 1
        have = low @ self._weights
        for weights, least, most in zip(
            self._weights.T, (self._least - have).tolist(), (self._most - have).tolist(), strict=True
        ):
            if weights[free].any():
                problem += (terms := total(weights)) >= least
                problem += terms <= most
        if (values := satisfy(problem, self._budget)) is None:
            return None
        counts = low.copy()
        counts[free] += [values[variable.name] for variable in more]
        return counts
