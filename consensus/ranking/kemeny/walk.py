"""The kernel behind `prefixes`: a depth-first walk that places one candidate at a time."""

from typing import NamedTuple

from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints

FOUND, PAUSED, DONE = range(3)
WORD = 62  # candidates in each integer of a bit set


class Balance(NamedTuple):
    """A limit on how far apart the groups of each family may be in their share of wins over outsiders."""

    groups: Ints  # by candidate, then by family
    cells: Ints  # by candidate; those of one cell share all their groups
    family_starts: Ints
    sizes: Ints
    pairs: Ints
    most_ahead: Ints  # the most that wins[a]·pairs[b] − wins[b]·pairs[a] may be


class Problem(NamedTuple):
    """`reduced` and `against` describe the unplaced, and change as the prefix does."""

    margins: Ints
    reduced: Ints
    against: Ints  # the slack of placing each candidate next, cycles aside
    lead: Ints  # each candidate's summed margins over the unplaced
    cycle_starts: Ints  # by candidate, the cycles through them: to `second`, to `third`, and back
    second: Ints
    third: Ints
    duals: Ints
    balance: Balance


class Path(NamedTuple):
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


@kernel(steps=lambda problem, path, depth, most, allowed, top, steps: min(steps, 20 * len(path.chosen) ** 2))
def extend(
    problem: Problem, path: Path, depth: int, most: int, allowed: int, top: int, steps: int
) -> tuple[int, int, int]:
    """Go on depth first. Returns why it stopped, at what depth, and the steps taken.

    It looks for an order that costs at most `most`, for about so many `steps`, and skips prefixes with more
    slack than `allowed`. With `top`, it finds one order for each set of so many first places. Between calls,
    `problem` and `path` describe the prefix `path.chosen[:depth]`.
    """
    chosen = path.chosen
    untried = path.untried
    slack = path.slack
    fruitful = path.fruitful
    balanced = len(problem.balance.cells) > 0
    size = len(chosen)
    taken = 0
    while taken < steps:
        taken += 3 * size + len(problem.duals) // size
        candidate = _next_candidate(problem, path, depth, allowed)
        if candidate == size:
            if depth == 0:
                return DONE, depth, taken
            if depth <= top or not fruitful[depth]:
                _remember(path, slack[depth])
            depth -= 1
            fruitful[depth] |= fruitful[depth + 1]
            _place(problem, path, chosen[depth], -1)
            if balanced:
                _count_wins(problem.balance, path, depth, -1)
            continue
        chosen[depth] = candidate
        untried[depth] = candidate + 1
        slack[depth + 1] = slack[depth] + _place(problem, path, candidate, 1)
        if balanced:
            _count_wins(problem.balance, path, depth, 1)
        depth += 1
        dead = slack[depth] > allowed or _remembered(path, slack[depth])
        if balanced and not dead:  # duals on wins leave some slack that shows only in the whole order's cost
            dead = _lopsided(problem.balance, path, depth) or (
                depth == size and _cost(problem.margins, chosen) > most
            )
        untried[depth] = size if dead else 0
        fruitful[depth] = depth == size and not dead
        if fruitful[depth]:
            for later in range(top if top else size, size):
                untried[later] = size
            return FOUND, depth, taken
    return PAUSED, depth, taken


def _next_candidate(problem: Problem, path: Path, depth: int, allowed: int) -> int:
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


def _gains_by_rising(problem: Problem, path: Path, depth: int, candidate: int) -> bool:
    row = problem.margins[candidate]
    gain = 0
    for position in range(depth - 1, -1, -1):
        gain += row[path.chosen[position]]
        if gain > 0:
            return True
    return False


def _gains_by_swap(problem: Problem, path: Path, depth: int, candidate: int) -> bool:
    """With the nearest of the same cell: the one move that leaves every group's wins as they are."""
    margins = problem.margins
    cells = problem.balance.cells
    for position in range(depth - 1, -1, -1):
        partner = path.chosen[position]
        if cells[partner] == cells[candidate]:
            gain = margins[candidate][partner]
            for between in path.chosen[position + 1 : depth]:
                gain += margins[candidate][between] - margins[partner][between]
            return bool(gain > 0)
    return False


def _count_wins(balance: Balance, path: Path, depth: int, direction: int) -> None:
    size = len(path.chosen)
    candidate = path.chosen[depth]
    families = len(balance.family_starts) - 1
    path.members[size // WORD + 1 + balance.cells[candidate]] += direction * depth
    for family in range(families):
        group = balance.groups[candidate * families + family]
        others_unplaced = path.group_unplaced[group] - (1 if direction > 0 else 0)
        path.group_wins[group] += direction * (size - 1 - depth - others_unplaced)
        path.group_unplaced[group] -= direction


def _lopsided(balance: Balance, path: Path, depth: int) -> bool:
    """Whether some group's least possible share is already too far ahead of another's greatest."""
    pairs = balance.pairs
    wins = path.group_wins
    unplaced = path.group_unplaced
    for family in range(len(balance.family_starts) - 1):
        leader = laggard = balance.family_starts[family]
        laggard_wins = pairs[laggard]
        for group in range(leader, balance.family_starts[family + 1]):
            most_wins = wins[group] + unplaced[group] * (len(path.chosen) - depth - unplaced[group])
            if wins[group] * pairs[leader] > wins[leader] * pairs[group]:
                leader = group
            if most_wins * pairs[laggard] < laggard_wins * pairs[group]:
                laggard = group
                laggard_wins = most_wins
        if wins[leader] * pairs[laggard] - laggard_wins * pairs[leader] > balance.most_ahead[leader][laggard]:
            return True
    return False


def _cost(margins: Ints, order: Ints) -> int:
    cost = 0
    for position in range(len(order)):
        for above in order[:position]:
            cost += max(margins[order[position]][above], 0)
    return cost


def _place(problem: Problem, path: Path, candidate: int, direction: int) -> int:
    """Append a candidate to the prefix (`direction` 1) and return the added slack, or take that back (−1)."""
    margins, reduced, against, lead, cycle_starts, seconds, thirds, duals, _ = problem
    added: int = against[candidate]
    path.placed[candidate] = direction > 0
    path.members[candidate // WORD] ^= 1 << candidate % WORD
    own_margins = margins[candidate]
    own_reduced = reduced[candidate]
    for rival in range(len(lead)):
        if not path.placed[rival]:
            lead[rival] += direction * own_margins[rival]
            against[rival] -= direction * max(own_reduced[rival], 0)
    for cycle in range(cycle_starts[candidate], cycle_starts[candidate + 1]):
        second = seconds[cycle]
        third = thirds[cycle]
        if not (path.placed[second] or path.placed[third]):
            # The cycle now costs its dual unless `second` comes before `third`.
            before = reduced[second][third]
            after = before + direction * duals[cycle]
            reduced[second][third] = after
            reduced[third][second] = -after
            against[third] += max(after, 0) - max(before, 0)
            against[second] += max(-after, 0) - max(-before, 0)
            added += max(-before, 0) - max(-after, 0)
    return added


def _memo_slot(path: Path) -> int:
    slot = 0
    for word in path.members:
        slot = (slot * 31 + word) % len(path.memo_slack)
    return slot


def _remembered(path: Path, slack: int) -> bool:
    slot = _memo_slot(path)
    words = len(path.members)
    for word in range(words):
        if path.memo_members[slot * words + word] != path.members[word]:
            return False
    return bool(path.memo_slack[slot] <= slack)


def _remember(path: Path, slack: int) -> None:
    if not _remembered(path, slack):
        slot = _memo_slot(path)
        words = len(path.members)
        path.memo_slack[slot] = slack
        for word in range(words):
            path.memo_members[slot * words + word] = path.members[word]
