"""Every order within a given cost, in tie-break order, by extending prefixes in exact arithmetic.

Under a certificate, an order's cost is the bound plus its *slack*: the reduced margins that it
reverses, and the prices of the cycles of which it keeps only one arc. Slack only grows along a prefix,
so a good certificate leaves few prefixes to try. With none, this is the dynamic program over subsets.
"""

from typing import NamedTuple

import numpy as np

from consensus._jit import kernel
from consensus._numbers import Flags, Ints, exact_type
from consensus.ties import Outcome

_FOUND, _PAUSED, _DONE = range(3)
_WORD = 62
_MEMO_SIZES = (251, 4093, 65521)  # primes, for few, some and many candidates


class Certificate(NamedTuple):
    """Whole-number prices on cycles, and the bound that they prove, in 1/`scale` of a margin's unit."""

    scaled_bound: int
    scale: int
    cycles: Ints
    prices: Ints
    win_prices: Ints = np.zeros(1, np.int64)  # by candidate, on each pair that they are above in


class Balance(NamedTuple):
    """A limit on how far apart the groups of each family may be in their share of wins over outsiders."""

    groups: Ints  # by candidate, then by family
    cells: Ints  # by candidate; those of one cell share all their groups
    family_starts: Ints
    sizes: Ints
    pairs: Ints
    most_ahead: Ints  # the most that wins[a]·pairs[b] − wins[b]·pairs[a] may be


_NOTHING = np.zeros(0, np.int64)
_NO_BALANCE = Balance(np.zeros(0, np.uint32), _NOTHING, _NOTHING, _NOTHING, _NOTHING, _NOTHING.reshape(0, 0))


class _Problem(NamedTuple):
    """`reduced` and `against` describe the unplaced, and change as the prefix does."""

    margins: Ints
    reduced: Ints
    against: Ints  # the slack of placing each candidate next, cycles aside
    lead: Ints  # each candidate's summed margins over the unplaced
    cycle_starts: Ints  # by candidate, the cycles through them: to `second`, to `third`, and back
    second: Ints
    third: Ints
    prices: Ints
    balance: Balance


class _Path(NamedTuple):
    """The first four are by depth. `members` is the prefix as a bit set, then each cell's position sum."""

    chosen: Ints
    untried: Ints
    slack: Ints
    fruitful: Flags
    placed: Flags
    members: Ints
    group_wins: Ints  # the least that each group can end with
    group_unplaced: Ints
    memo_members: Ints  # a hash table of sets that are not worth reaching again with `memo_slack` or more
    memo_slack: Ints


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
        first, second, third = (
            np.roll(cycles, -turn, axis=1).reshape(-1).astype(np.int64) for turn in range(3)
        )
        prices, reduced = np.repeat(prices.astype(dtype), 3), margins.astype(dtype) * self._scale
        reduced += (win_prices - win_prices[:, None]).astype(dtype)
        np.subtract.at(reduced.reshape(-1), first * size + second, prices)
        np.add.at(reduced.reshape(-1), second * size + first, prices)
        by_first = np.argsort(first.astype(np.uint16), kind="stable")
        self._problem = _Problem(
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
        words = size // _WORD + 2 + int(balance.cells.max(initial=-1))
        memo = _MEMO_SIZES[(size + len(balance.sizes) > 8) + (size + len(balance.sizes) > 12 and size < 64)]
        self._path = _Path(
            chosen=np.zeros(size, np.uint16),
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
        ending, self._depth, taken = _extend(
            self._problem, self._path, self._depth, most, allowed, self._top, steps
        )
        self.steps, self.done = self.steps + taken, ending == _DONE
        return tuple(self._path.chosen.tolist()) if ending == _FOUND else None


@kernel(steps=lambda problem, path, depth, most, allowed, top, steps: min(steps, 20 * len(path.chosen) ** 2))
def _extend(
    problem: _Problem, path: _Path, depth: int, most: int, allowed: int, top: int, steps: int
) -> tuple[int, int, int]:
    """Go on depth first. Returns why it stopped, at what depth, and the steps taken."""
    chosen, untried, slack, fruitful = path.chosen, path.untried, path.slack, path.fruitful
    balanced = len(problem.balance.cells) > 0
    size, taken = len(chosen), 0
    while taken < steps:
        taken += 3 * size + len(problem.prices) // size
        candidate = _next_candidate(problem, path, depth, allowed)
        if candidate == size:
            if depth == 0:
                return _DONE, depth, taken
            if depth <= top or not fruitful[depth]:
                _remember(path, slack[depth])
            depth -= 1
            fruitful[depth] |= fruitful[depth + 1]
            _place(problem, path, chosen[depth], -1)
            if balanced:
                _count_wins(problem.balance, path, depth, -1)
            continue
        chosen[depth], untried[depth] = candidate, candidate + 1
        slack[depth + 1] = slack[depth] + _place(problem, path, candidate, 1)
        if balanced:
            _count_wins(problem.balance, path, depth, 1)
        depth += 1
        dead = slack[depth] > allowed or _remembered(path, slack[depth])
        if balanced and not dead:  # prices on wins leave some slack that shows only in the whole order's cost
            dead = _lopsided(problem.balance, path, depth) or (
                depth == size and _cost(problem.margins, chosen) > most
            )
        untried[depth], fruitful[depth] = size if dead else 0, depth == size and not dead
        if fruitful[depth]:
            for later in range(top if top else size, size):
                untried[later] = size
            return _FOUND, depth, taken
    return _PAUSED, depth, taken


def _next_candidate(problem: _Problem, path: _Path, depth: int, allowed: int) -> int:
    """The first untried one who is affordable here, and whom no simple move would place better."""
    room = allowed - path.slack[depth]
    for candidate in range(path.untried[depth], len(path.placed)):
        if path.placed[candidate] or problem.against[candidate] > room:
            continue
        if len(problem.balance.cells):
            if not _gains_by_swap(problem, path, depth, candidate):
                return candidate
        elif problem.lead[candidate] >= 0 and not _gains_by_rising(problem, path, depth, candidate):
            return candidate
    return len(path.placed)


def _gains_by_rising(problem: _Problem, path: _Path, depth: int, candidate: int) -> bool:
    row, gain = problem.margins[candidate], 0
    for position in range(depth - 1, -1, -1):
        gain += row[path.chosen[position]]
        if gain > 0:
            return True
    return False


def _gains_by_swap(problem: _Problem, path: _Path, depth: int, candidate: int) -> bool:
    """With the nearest of the same cell: the one move that leaves every group's wins as they are."""
    margins, cells = problem.margins, problem.balance.cells
    for position in range(depth - 1, -1, -1):
        partner = path.chosen[position]
        if cells[partner] == cells[candidate]:
            gain = margins[candidate][partner]
            for between in path.chosen[position + 1 : depth]:
                gain += margins[candidate][between] - margins[partner][between]
            return bool(gain > 0)
    return False


def _count_wins(balance: Balance, path: _Path, depth: int, direction: int) -> None:
    size, candidate, families = len(path.chosen), path.chosen[depth], len(balance.family_starts) - 1
    path.members[size // _WORD + 1 + balance.cells[candidate]] += direction * depth
    for family in range(families):
        group = balance.groups[candidate * families + family]
        others_unplaced = path.group_unplaced[group] - (1 if direction > 0 else 0)
        path.group_wins[group] += direction * (size - 1 - depth - others_unplaced)
        path.group_unplaced[group] -= direction


def _lopsided(balance: Balance, path: _Path, depth: int) -> bool:
    """Whether some group's least possible share is already too far ahead of another's greatest."""
    pairs, wins, unplaced = balance.pairs, path.group_wins, path.group_unplaced
    for family in range(len(balance.family_starts) - 1):
        leader = laggard = balance.family_starts[family]
        laggard_wins = pairs[laggard]
        for group in range(leader, balance.family_starts[family + 1]):
            most_wins = wins[group] + unplaced[group] * (len(path.chosen) - depth - unplaced[group])
            if wins[group] * pairs[leader] > wins[leader] * pairs[group]:
                leader = group
            if most_wins * pairs[laggard] < laggard_wins * pairs[group]:
                laggard, laggard_wins = group, most_wins
        if wins[leader] * pairs[laggard] - laggard_wins * pairs[leader] > balance.most_ahead[leader][laggard]:
            return True
    return False


def _cost(margins: Ints, order: Ints) -> int:
    cost = 0
    for position in range(len(order)):
        for above in order[:position]:
            cost += max(margins[order[position]][above], 0)
    return cost


def _place(problem: _Problem, path: _Path, candidate: int, direction: int) -> int:
    """Append a candidate to the prefix (`direction` 1) and return the added slack, or take that back (−1)."""
    margins, reduced, against, lead, cycle_starts, seconds, thirds, prices, _ = problem
    added: int = against[candidate]
    path.placed[candidate] = direction > 0
    path.members[candidate // _WORD] ^= 1 << candidate % _WORD
    own_margins, own_reduced = margins[candidate], reduced[candidate]
    for rival in range(len(lead)):
        if not path.placed[rival]:
            lead[rival] += direction * own_margins[rival]
            against[rival] -= direction * max(own_reduced[rival], 0)
    for cycle in range(cycle_starts[candidate], cycle_starts[candidate + 1]):
        second, third = seconds[cycle], thirds[cycle]
        if not (path.placed[second] or path.placed[third]):
            # The cycle now costs its price unless `second` comes before `third`.
            before = reduced[second][third]
            after = before + direction * prices[cycle]
            reduced[second][third], reduced[third][second] = after, -after
            against[third] += max(after, 0) - max(before, 0)
            against[second] += max(-after, 0) - max(-before, 0)
            added += max(-before, 0) - max(-after, 0)
    return added


def _memo_slot(path: _Path) -> int:
    slot = 0
    for word in path.members:
        slot = (slot * 31 + word) % len(path.memo_slack)
    return slot


def _remembered(path: _Path, slack: int) -> bool:
    slot, words = _memo_slot(path), len(path.members)
    for word in range(words):
        if path.memo_members[slot * words + word] != path.members[word]:
            return False
    return bool(path.memo_slack[slot] <= slack)


def _remember(path: _Path, slack: int) -> None:
    if not _remembered(path, slack):
        slot, words = _memo_slot(path), len(path.members)
        path.memo_slack[slot] = slack
        for word in range(words):
            path.memo_members[slot * words + word] = path.members[word]
