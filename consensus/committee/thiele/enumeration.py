"""A walk through the committees that is bounded by marginal gains alone, and so is very quick.

A Thiele score is submodular: a candidate never gains more after others are elected. So r more seats add at
most the r highest gains (after Nemhauser and Wolsey, 1981). Candidates are tried in order of gain, and each
is followed only by those after them. Electing one lowers another's gain only through the ballots that
approve both, and those are listed in advance.
"""

from typing import NamedTuple

import numpy as np

from consensus.committee.search.passes import Enumeration
from consensus.committee.thiele.score import ThieleScore
from consensus.core.jit import kernel
from consensus.core.numbers import Floats, Ints, Number
from consensus.core.ties import Outcome

_STEPS_PER_PAIR = 8  # besides one for each of its ballots


class _Shared(NamedTuple):
    """The ballots that approve both a and b run from `starts[a * size + b]` to the next start."""

    size: int
    starts: Ints
    ballots: Ints


class _Voters(NamedTuple):
    """`falls[u]` is `worths[u] - worths[u + 1]`. `losses` is each ballot's weight times its present fall."""

    weights: Floats
    falls: Floats
    served: Ints
    losses: Floats


class _Quotas(NamedTuple):
    """`weights` is by candidate and then by row, and `held`, their sum over the elected, by depth and row."""

    weights: Ints
    least: Ints
    most: Ints
    largest: Ints  # weight in each row
    held: Ints


class _Path(NamedTuple):
    """By depth, which is the number elected. Those who may come next are the first `sizes` of `free`."""

    free: Ints
    gains: Floats  # of the free, highest first
    sizes: Ints
    turns: Ints  # the position of the next one to try
    scores: Floats
    elected: Ints


class ByGains(Enumeration):
    def __init__(self, objective: ThieleScore) -> None:
        self._objective = objective
        size = objective.size
        seats = objective.seats
        pairs = int((np.diff(objective.starts).astype(np.int64) ** 2).sum())
        self._shared = _Shared(size, np.zeros(size * size + 2, np.uint32), np.empty(pairs, np.uint32))
        _list_shared(objective.starts, objective.entries, self._shared)

        falls = -np.diff(objective.worths, append=0)
        served = objective.head_start.copy()
        self._voters = _Voters(objective.weights, falls, served, objective.weights * falls[served])

        quotas = objective.quotas
        self._quotas = _Quotas(
            weights=np.ascontiguousarray(quotas.weights),
            least=quotas.least,
            most=quotas.most,
            largest=objective.row_scales,
            held=np.zeros((seats, len(quotas.rows)), np.int64),
        )
        self._path = _Path(
            free=np.zeros((seats, size), np.uint32),
            gains=np.zeros((seats, size)),
            sizes=np.full(seats, size, np.uint32),
            turns=np.zeros(seats, np.uint32),
            scores=np.zeros(seats),
            elected=np.zeros(seats, np.uint32),
        )
        gains, _ = objective.marginal_scores(())
        self._path.free[0] = np.argsort(-gains, kind="stable")
        self._path.gains[0] = gains[self._path.free[0]]
        self.steps = 0
        self.restart()

    def restart(self) -> None:
        self._depth = 0
        self._path.turns[0] = 0
        self.done = False

    def next(self, least: Number, steps: int) -> Outcome | None:
        objective = self._objective
        surely_less = objective.as_float(least) - 2 * objective.seats * objective.error
        found, self._depth, taken = _walk(
            self._shared, self._voters, self._quotas, self._path, self._depth, surely_less, steps
        )
        self.steps += taken
        self.done = self._depth < 0
        return tuple(sorted(self._path.elected.tolist())) if found else None


@kernel(steps=lambda starts, entries, shared: len(shared.starts) + 4 * len(shared.ballots))
def _list_shared(starts: Ints, entries: Ints, shared: _Shared) -> None:
    """Fill `shared`, whose starts are all 0, by a counting sort of the pairs on each ballot."""
    ends = shared.starts
    for ballot in range(len(starts) - 1):
        approved = entries[starts[ballot] : starts[ballot + 1]]
        for first in approved:
            for second in approved:
                ends[first * shared.size + second + 2] += 1
    for pair in range(1, len(ends)):
        ends[pair] += ends[pair - 1]
    for ballot in range(len(starts) - 1):
        approved = entries[starts[ballot] : starts[ballot + 1]]
        for first in approved:
            for second in approved:
                pair = first * shared.size + second + 1
                shared.ballots[ends[pair]] = ballot
                ends[pair] += 1


@kernel(steps=lambda *arguments: arguments[-1])
def _walk(
    shared: _Shared, voters: _Voters, quotas: _Quotas, path: _Path, depth: int, least: float, steps: int
) -> tuple[bool, int, int]:
    """Go on depth first from `depth`, for about so many `steps`, to a committee that scores `least`.

    Returns whether `path.elected` is one, the depth to go on from (−1 at the end), and the steps taken.
    Between calls, `voters` are served by just the first `depth` of the elected.
    """
    seats = len(path.elected)
    taken = 0
    while depth >= 0 and taken < steps:
        turn = path.turns[depth]
        taken += seats
        if path.scores[depth] + _best_gains(path, depth, turn) < least:
            depth -= 1
            if depth >= 0:
                taken += _serve(shared, voters, path.elected[depth], -1)
            continue
        path.elected[depth] = path.free[depth][turn]
        path.turns[depth] = turn + 1
        if not _fits(quotas, depth, path.elected[depth], seats - depth - 1):
            continue
        if depth == seats - 1:
            return True, depth, taken
        for row in range(len(quotas.least)):
            quotas.held[depth + 1][row] = quotas.held[depth][row] + quotas.weights[path.elected[depth]][row]
        score = path.scores[depth] + path.gains[depth][turn]
        taken += _list_followers(shared, voters.losses, quotas, path, depth, least - score)
        if score + _best_gains(path, depth + 1, 0) >= least:
            taken += _serve(shared, voters, path.elected[depth], 1)
            depth += 1
            path.scores[depth] = score
            path.turns[depth] = 0
    return False, depth, taken


def _fits(quotas: _Quotas, depth: int, candidate: int, others: int) -> bool:
    """Whether each quota alone allows those elected by `depth`, the candidate and so many others."""
    for row in range(len(quotas.least)):
        held = quotas.held[depth][row] + quotas.weights[candidate][row]
        if held > quotas.most[row] or held + others * quotas.largest[row] < quotas.least[row]:
            return False
    return True


def _best_gains(path: _Path, depth: int, first: int) -> float:
    """The most that the seats left at `depth` can add, with the free candidates from position `first` on."""
    end = first + len(path.elected) - depth
    if end > path.sizes[depth]:
        return -np.inf
    total = 0.0
    for position in range(first, end):
        total += path.gains[depth][position]
    return total


def _list_followers(
    shared: _Shared, losses: Floats, quotas: _Quotas, path: _Path, depth: int, needed: float
) -> int:
    """List at the next depth those who could help to gain `needed` after the latest. Returns the steps."""
    free = path.free[depth]
    gains = path.gains[depth]
    followers = path.free[depth + 1]
    new_gains = path.gains[depth + 1]
    companions = len(path.elected) - depth - 2
    row = path.elected[depth] * shared.size
    listed = 0
    steps = 0
    for position in range(path.turns[depth], path.sizes[depth]):
        gain = gains[position]
        # No one from here on gains more than this one did before, nor has better companions.
        at_most = gain
        for companion in range(companions):
            at_most += max(new_gains[companion], gain) if companion < listed else gain
        if at_most < needed:
            break
        if not _fits(quotas, depth + 1, free[position], companions):
            continue
        start = shared.starts[row + free[position]]
        end = shared.starts[row + free[position] + 1]
        for entry in range(start, end):
            gain -= losses[shared.ballots[entry]]
        steps += _STEPS_PER_PAIR + 2 * len(quotas.least) + end - start
        place = listed
        while place and new_gains[place - 1] < gain:
            new_gains[place] = new_gains[place - 1]
            followers[place] = followers[place - 1]
            place -= 1
        new_gains[place] = gain
        followers[place] = free[position]
        listed += 1
    path.sizes[depth + 1] = listed
    return steps


def _serve(shared: _Shared, voters: _Voters, candidate: int, change: int) -> int:
    """Give the candidate's approvers one more winner (`change` 1) or one fewer (−1). Returns the steps."""
    own = candidate * shared.size + candidate
    approvers = shared.ballots[shared.starts[own] : shared.starts[own + 1]]
    for ballot in approvers:
        voters.served[ballot] += change
        voters.losses[ballot] = voters.weights[ballot] * voters.falls[voters.served[ballot]]
    return len(approvers)
