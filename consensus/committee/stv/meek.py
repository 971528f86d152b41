"""Papers under the Proportional Representation Foundation's reference rule for Meek's method.

Papers that pass the same winners in the same order are worth the same. So they are kept in a tree of those
paths, and the many passes of a round walk the tree and never the papers.
"""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from consensus.committee.contest import Contest
from consensus.committee.stv.papers import StrictPapers
from consensus.committee.stv.piles import next_choice
from consensus.committee.stv.statute import Statute
from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints, exact_type
from consensus.profile import RankedProfile

_DECIMALS = 9  # of a paper's value and a keep factor, with one more for each digit of n past eight
_NEGLIGIBLE = 10**6  # a total surplus under one paper in this many ends a round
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
    elected: Flags
    continuing: Flags
    excluded: Flags
    receiving: Flags  # the elected and the continuing


class _Amounts(NamedTuple):
    """By candidate, in whole numbers of which `whole` make a paper. They can outgrow int64."""

    keep: Ints
    tallies: Ints
    whole: int


class MeekPapers(StrictPapers):
    move_on_election: ClassVar[bool] = True

    def __init__(self, statute: Statute, contest: Contest[RankedProfile]) -> None:
        super().__init__(statute, contest)
        ballots, counts, size = contest.profile.ballots, self._counts, len(contest.favoured)
        valid = int(counts[self._stops > ballots.starts[:-1]].sum())
        # A keep factor's last decimal, over all the papers, must stay well under a vote.
        whole = 10 ** max(_DECIMALS, len(str(valid)) + 1)
        dtype = exact_type(whole * max(whole + 1, 20 * valid))
        self.tallies = np.zeros(size, dtype)
        self.unit = whole * self._per_vote
        self._valid = valid * whole
        self._amounts = _Amounts(np.full(size, whole, dtype), self.tallies, whole)
        self._candidates = _Candidates(*np.zeros((4, size), np.bool_))
        below = np.arange(-1, ballots.size - 1, dtype=np.int32)
        self._papers = _Papers(ballots.entries, ballots.starts[:-1].copy(), self._stops, below, counts)
        parents, holders, first_child, next_sibling = np.zeros((4, 1), np.int32)
        top = np.array([ballots.size - 1], np.int32)
        self._tree = _Tree(parents, holders, np.zeros(1, counts.dtype), first_child, next_sibling, top)
        self._nodes = 1
        self._run_round(np.ones(size, np.bool_))

    def pass_surplus(self, winners: Sequence[int], continuing: Flags) -> None:
        self._candidates.elected[winners] = True
        self._run_round(continuing)

    def exclude(self, losers: Sequence[int], continuing: Flags) -> bool:
        self._candidates.excluded[losers] = True
        self._amounts.keep[losers] = 0
        self._run_round(continuing)
        return False

    def state(self) -> bytes:
        return repr(self._amounts.keep.tolist()).encode()

    def _run_round(self, continuing: Flags) -> None:
        """Move the papers on, and pass until someone reaches the threshold or the surplus stops falling."""
        candidates, moved = self._candidates, _ROOT
        candidates.continuing[:] = continuing
        candidates.receiving[:] = continuing | candidates.elected
        while moved < self._nodes:
            if self._nodes + len(continuing) > len(self._tree.top):
                self._tree = _Tree(
                    *(np.resize(column, 4 * self._nodes + 16 * len(continuing)) for column in self._tree)
                )
            scratch = np.zeros(len(continuing), np.int32)
            moved, self._nodes = _hand_on(self._papers, self._tree, self._nodes, candidates, scratch)
        passed_on, surplus = np.empty(self._nodes, self.tallies.dtype), self._valid + 1
        passes, over = 1 + _STEPS_BETWEEN_CHECKS // self._nodes, False
        while not over:
            over, threshold, surplus = _converge(
                self._tree, passed_on, candidates, self._amounts, self._contest.seats, surplus, passes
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

    The first `nodes` of the tree are in use, and `child_for` is scratch space by candidate. A node's parent
    always comes before it. Returns how many nodes are done, and how many there are.
    """
    node = _ROOT
    while node < nodes and nodes + len(child_for) <= len(tree.top):
        holder = tree.holders[node]
        passes_on = node == _ROOT or candidates.elected[holder]
        if tree.top[node] == _NONE or not (passes_on or candidates.excluded[holder]):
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
        following = below[paper]
        entry = next_choice(entries, unread[paper], stops[paper], candidates.receiving)
        if entry < stops[paper]:
            choice, unread[paper] = entries[entry], entry + 1
            child = child_for[choice]
            if child == _ROOT or parents[child] != source:
                child_for[choice] = child = nodes
                nodes += 1
                parents[child], holders[child], weights[child], top[child] = source, choice, 0, _NONE
                first_child[child] = _ROOT
                next_sibling[child] = first_child[source]
                first_child[source] = child
            below[paper], top[child] = top[child], paper
            weights[child] += counts[paper]
            if candidates.elected[choice]:
                earliest = min(earliest, child)
        paper = following
    return nodes, earliest


@kernel(steps=lambda tree, passed_on, candidates, *_: 60 * (len(passed_on) + len(candidates.elected)))
def _converge(
    tree: _Tree,
    passed_on: Ints,
    candidates: _Candidates,
    amounts: _Amounts,
    seats: int,
    previous: int,
    passes: int,
) -> tuple[bool, int, int]:
    """Make up to so many passes, lowering the winners' keep factors in `amounts` after each.

    `previous` is the total surplus of the pass before, and `passed_on` is scratch space for each node.
    Returns whether the round is over, the threshold and the total surplus.
    """
    elected, continuing = candidates.elected, candidates.continuing
    keep, tallies, whole = amounts
    threshold = 0
    for _ in range(passes):
        threshold = _distribute(tree, passed_on, amounts) // (seats + 1) + 1
        surplus, reached = 0, False
        for candidate in range(len(keep)):
            surplus += tallies[candidate] - threshold if elected[candidate] else 0
            reached |= continuing[candidate] and tallies[candidate] >= threshold
        if reached or surplus < whole // _NEGLIGIBLE or surplus >= previous:
            return True, threshold, max(0, surplus)
        previous = surplus
        for candidate in range(len(keep)):
            if elected[candidate]:
                keep[candidate] = _next_keep(keep[candidate], threshold, tallies[candidate], whole)
    return False, threshold, previous


def _distribute(tree: _Tree, passed_on: Ints, amounts: _Amounts) -> int:
    """Each holder takes their keep factor of what comes to them, rounded up. Returns the total."""
    keep, tallies, whole = amounts
    total, passed_on[_ROOT] = 0, whole
    for candidate in range(len(tallies)):
        tallies[candidate] = 0
    for node in range(1, len(passed_on)):
        holder, value = tree.holders[node], passed_on[tree.parents[node]]
        taken = value if keep[holder] == whole else (value * keep[holder] + whole - 1) // whole
        passed_on[node] = value - taken
        tallies[holder] += taken * tree.weights[node]
    for candidate in range(len(tallies)):
        total += tallies[candidate]
    return total


def _next_keep(keep: int, threshold: int, tally: int, whole: int) -> int:
    """keep × threshold / tally, rounded up after each step, in parts small enough for int64."""
    rest = keep * (threshold // whole) + (keep * (threshold % whole) + whole - 1) // whole
    if rest >= tally:
        return whole
    quotient, place = 0, 1
    while place < whole:  # long division
        quotient = 10 * quotient + 10 * rest // tally
        rest = 10 * rest % tally
        place *= 10
    return quotient + (1 if rest else 0)
