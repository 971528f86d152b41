"""Papers under the Proportional Representation Foundation's reference rule for Meek's method.

Papers that pass the same winners in the same order are worth the same. So they are kept in a tree of those
paths, and the many passes of a round walk the tree and never the papers.
"""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from consensus.committee.contest import Contest
from consensus.committee.stv.papers import StrictPapers
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints
from consensus.profile import RankedProfile

_WHOLE = 10**9  # a paper's value and a keep factor have nine decimals
_NEGLIGIBLE = 1000  # a total surplus of a millionth of a vote
_STEPS_BETWEEN_CHECKS = 20_000_000
_ROOT, _NONE = 0, -1


class _Tree(NamedTuple):
    """Node `n` is the papers, weighing `weights[n]`, that come to `holders[n]` by way of `parents[n]`."""

    parents: Ints
    holders: Ints
    weights: Ints
    first_child: Ints
    next_sibling: Ints
    top: Ints  # of the papers that have gone no further, which are linked through `below`


class _Papers(NamedTuple):
    entries: Ints
    unread: Ints
    stops: Ints
    below: Ints
    counts: Ints


class _Candidates(NamedTuple):
    keep: Ints  # 0 once excluded
    elected: Flags
    continuing: Flags
    tallies: Ints


class MeekPapers(StrictPapers):
    transfers_together: ClassVar[bool] = True

    def __init__(self, contest: Contest[RankedProfile]) -> None:
        super().__init__(contest)
        profile, ballots, size = contest.profile, contest.profile.ballots, len(contest.favoured)
        counts = profile.counts_for(20 * _WHOLE) if profile.scale < _WHOLE else profile.counts.astype(object)
        below = np.arange(-1, ballots.size - 1, dtype=np.int32)
        self._papers = _Papers(ballots.entries, ballots.starts[:-1].copy(), self._stops, below, counts)
        self.tallies, self.unit = np.zeros(size, counts.dtype), _WHOLE * profile.scale
        self._candidates = _Candidates(
            np.full(size, _WHOLE), np.zeros(size, np.bool_), np.ones(size, np.bool_), self.tallies
        )
        parents, holders, first_child, next_sibling = np.zeros((4, 1), np.int32)
        top = np.array([ballots.size - 1], np.int32)
        self._tree = _Tree(parents, holders, np.zeros(1, counts.dtype), first_child, next_sibling, top)
        self._nodes, self._valid = 1, int(counts[self._stops > ballots.starts[:-1]].sum()) * _WHOLE
        self._run_round(self._candidates.continuing)

    def pass_surplus(self, winners: Sequence[int], continuing: Flags) -> None:
        self._candidates.elected[winners] = True
        self._run_round(continuing)

    def exclude(self, loser: int, continuing: Flags) -> None:
        self._candidates.keep[loser] = 0
        self._run_round(continuing)

    def state(self) -> bytes:
        return self._candidates.keep.tobytes()

    def _run_round(self, continuing: Flags) -> None:
        """Move the papers on, and pass until someone reaches the threshold or the surplus stops falling."""
        candidates, scale, moved = self._candidates, self._profile.scale, _ROOT
        candidates.continuing[:] = continuing
        while moved < self._nodes:
            if self._nodes + len(continuing) > len(self._tree.top):
                self._tree = _Tree(
                    *(np.resize(column, 4 * self._nodes + 16 * len(continuing)) for column in self._tree)
                )
            scratch = np.zeros(len(continuing), np.int32)
            moved, self._nodes = _hand_on(self._papers, self._tree, self._nodes, candidates, scratch)
        passed_on, surplus = np.empty(self._nodes, np.int64), self._valid + 1
        passes, over = 1 + _STEPS_BETWEEN_CHECKS // self._nodes, False
        while not over:
            over, threshold, surplus = _converge(
                self._tree, passed_on, candidates, self._contest.seats, scale, surplus, passes
            )
            if not over or passes < 1000:
                self._contest.check_time()
        self.threshold, self.slack, self.exhausted = threshold, surplus, self._valid - int(self.tallies.sum())


@kernel(
    steps=lambda papers, tree, nodes, candidates, _: (
        2 * nodes + 12 * len(papers.below) // (1 + int(candidates.continuing.sum()))
    )
)
def _hand_on(
    papers: _Papers, tree: _Tree, nodes: int, candidates: _Candidates, child_for: Ints
) -> tuple[int, int]:
    """Move papers on from the elected and the excluded, while the tree has room to grow.

    Returns how many nodes are done, and how many there are.
    """
    node = _ROOT
    while node < nodes and nodes + len(child_for) <= len(tree.top):
        holder = tree.holders[node]
        passes_on = node == _ROOT or candidates.elected[holder]
        if tree.top[node] == _NONE or not (passes_on or candidates.keep[holder] == 0):
            node += 1
            continue
        source = node if passes_on else tree.parents[node]
        paper, tree.top[node] = tree.top[node], _NONE
        nodes, earliest = _deal(papers, tree, nodes, candidates, child_for, source, paper)
        node = min(node + 1, earliest)
    return node, nodes


def _deal(
    papers: _Papers,
    tree: _Tree,
    nodes: int,
    candidates: _Candidates,
    child_for: Ints,
    source: int,
    paper: int,
) -> tuple[int, int]:
    """Give a pile to the children of `source`. Returns the nodes, and the first of a winner that got any."""
    entries, unread, stops, below, counts = papers
    parents, holders, weights, first_child, next_sibling, top = tree
    child, earliest = first_child[source], nodes
    while child != _ROOT:
        child_for[holders[child]], child = child, next_sibling[child]
    while paper != _NONE:
        following, entry = below[paper], unread[paper]
        while entry < stops[paper] and not (
            candidates.continuing[entries[entry]] or candidates.elected[entries[entry]]
        ):
            entry += 1
        if entry < stops[paper]:
            choice, unread[paper] = entries[entry], entry + 1
            child = child_for[choice]
            if child == _ROOT or parents[child] != source:
                child_for[choice] = child = nodes
                nodes += 1
                parents[child], holders[child], weights[child], top[child] = source, choice, 0, _NONE
                first_child[child], next_sibling[child], first_child[source] = (
                    _ROOT,
                    first_child[source],
                    child,
                )
            below[paper], top[child] = top[child], paper
            weights[child] += counts[paper]
            if candidates.elected[choice]:
                earliest = min(earliest, child)
        paper = following
    return nodes, earliest


@kernel(steps=lambda tree, passed_on, candidates, *_: 60 * (len(passed_on) + len(candidates.keep)))
def _converge(
    tree: _Tree, passed_on: Ints, candidates: _Candidates, seats: int, scale: int, previous: int, passes: int
) -> tuple[bool, int, int]:
    """Make up to so many passes. Returns whether the round is over, the threshold and the total surplus."""
    keep, elected, continuing, tallies = candidates
    threshold = 0
    for _ in range(passes):
        threshold = _distribute(tree, passed_on, keep, tallies) // (scale * (seats + 1)) + 1
        surplus, reached = 0, False
        for candidate in range(len(keep)):
            surplus += tallies[candidate] - threshold * scale if elected[candidate] else 0
            reached |= continuing[candidate] and tallies[candidate] >= threshold * scale
        if reached or surplus < _NEGLIGIBLE * scale or surplus >= previous:
            return True, threshold * scale, max(0, surplus)
        previous = surplus
        for candidate in range(len(keep)):
            if elected[candidate]:
                keep[candidate] = _next_keep(int(keep[candidate]), threshold, scale, tallies[candidate])
    return False, threshold * scale, previous


def _distribute(tree: _Tree, passed_on: Ints, keep: Ints, tallies: Ints) -> int:
    """Each holder takes their keep factor of what comes to them, rounded up. Returns the total."""
    total, passed_on[_ROOT] = 0, _WHOLE
    for candidate in range(len(tallies)):
        tallies[candidate] = 0
    for node in range(1, len(passed_on)):
        holder, value = tree.holders[node], passed_on[tree.parents[node]]
        taken = (value * keep[holder] + _WHOLE - 1) // _WHOLE
        passed_on[node] = value - taken
        tallies[holder] += taken * tree.weights[node]
    for candidate in range(len(tallies)):
        total += tallies[candidate]
    return total


def _next_keep(keep: int, threshold: int, scale: int, tally: int) -> int:
    """keep × threshold / tally, rounded up after each step, in parts small enough for int64."""
    rest = scale * (keep * (threshold // _WHOLE) + (keep * (threshold % _WHOLE) + _WHOLE - 1) // _WHOLE)
    if rest >= tally:
        return _WHOLE
    quotient = 0
    for _ in range(9):
        quotient, rest = 10 * quotient + 10 * rest // tally, 10 * rest % tally
    return quotient + (1 if rest else 0)
