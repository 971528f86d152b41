"""Many elections of one shape, laid out so that a kernel can go through them without returning to Python.

Each array has a row for each election. A kernel takes one election with `lists_in`, and hands it to the
same functions that count a single profile. Candidates are numbered in tie-break order.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from consensus.core.jit import kernel
from consensus.core.numbers import Flags, Ints, index_type
from consensus.profile.ballots import Ballots

MOST_WEIGHT = 2**31  # the counts of one election add up to less than this
UNFILLED = -1  # fills up an order that ranks only some of the candidates

# What a count of a stack can say of each election.
UNTIED = 0  # every tie-break gives this outcome
TIED = 1  # some other tie-break gives another
TIE_MET = 2  # the outcome is right, but a tie was broken on the way, which may or may not have mattered
UNDECIDED = 3  # there is no outcome, and the election must be counted alone


class Decided(NamedTuple):
    """A row of `outcomes` is a ranking, or a committee in any order. `ties` has one of the four findings."""

    outcomes: Ints
    ties: Ints

    @classmethod
    def blank(cls, elections: int, width: int) -> "Decided":
        """For a kernel to fill in. Each finding starts as UNTIED."""
        return cls(np.zeros((elections, width), np.int64), np.zeros(elections, np.int8))


class Lists(NamedTuple):
    """In election `e`, list `i` is `entries[e][starts[e][i]:starts[e][i + 1]]`."""

    starts: Ints
    entries: Ints

    @property
    def lengths(self) -> Ints:
        lengths: Ints = np.subtract(self.starts[:, 1:], self.starts[:, :-1], dtype=np.int64)
        return lengths


def lists_in(lists: Lists, election: int) -> Ballots:
    """One election's lists, for a kernel. Nothing is copied."""
    starts, entries = lists.starts[election], lists.entries[election]
    return Ballots(starts, entries[: starts[len(starts) - 1]], entries[:0])


@dataclass(frozen=True, eq=False)
class Stack:
    """`counts[e][v]` is the weight of voter `v` in election `e`, an int64 of 1 or more.

    Equal ballots are not merged, and a ballot may be blank.
    """

    counts: Ints
    candidates: int

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def voters(self) -> int:
        return int(self.counts.shape[1])

    @cached_property
    def totals(self) -> Ints:
        """The weight of each election's voters."""
        totals: Ints = np.einsum("ev->e", self.counts)
        return totals


@dataclass(frozen=True, eq=False)
class ApprovalStack(Stack):
    """`marks[e][v][c]` says whether voter `v` approves candidate `c`."""

    marks: Flags

    @cached_property
    def ballots(self) -> Lists:
        """For each voter, the candidates whom they approve, lowest first."""
        return _marked(self.marks, index_type(self.candidates), by_column=False)

    @cached_property
    def approvers(self) -> Lists:
        """For each candidate, the voters who approve them, lowest first."""
        return _marked(self.marks, np.uint32, by_column=True)

    @cached_property
    def support(self) -> Ints:
        """For each candidate, the weight of their approvers."""
        return self.summed(self.counts)

    def summed(self, amounts: Ints) -> Ints:
        """For each candidate, the total of some amount that each of their approvers has."""
        sums = np.zeros((len(self), self.candidates), np.int64)
        _add_marked(self.marks.reshape(len(self), -1), amounts, sums)
        return sums


@dataclass(frozen=True, eq=False)
class RankedStack(Stack):
    """`orders[e][v]` is a strict order, best first. Those that it leaves out are below those on it."""

    orders: Ints

    @cached_property
    def ballots(self) -> Lists:
        """For each voter, the candidates whom they rank."""
        elections, voters, places = self.orders.shape
        lists = _room(elections, voters, places, index_type(self.candidates))
        _list_ranked(self.orders.reshape(elections, -1), places, lists)
        return lists


def _room(elections: int, lists: int, longest: int, dtype: DTypeLike) -> Lists:
    return Lists(np.zeros((elections, lists + 1), np.uint32), np.empty((elections, lists * longest), dtype))


def _marked(marks: Flags, dtype: DTypeLike, *, by_column: bool) -> Lists:
    elections, rows, columns = marks.shape
    cells = marks.reshape(elections, -1)
    if by_column:
        lists = _room(elections, columns, rows, dtype)
        _list_marked(cells, 1, columns, rows, lists)
    else:
        lists = _room(elections, rows, columns, dtype)
        _list_marked(cells, columns, 1, columns, lists)
    return lists


@kernel(steps=lambda cells, *_: 2 * cells.size)
def _list_marked(cells: Flags, list_step: int, item_step: int, items: int, lists: Lists) -> None:
    """Put item `j` on list `i` of each election wherever its cell `i·list_step + j·item_step` is marked."""
    for election in range(len(cells)):
        marks, starts, entries = cells[election], lists.starts[election], lists.entries[election]
        filled = 0
        for number in range(len(starts) - 1):
            for item in range(items):
                entries[filled] = item  # written over unless it is marked, which spares a branch
                filled += marks[number * list_step + item * item_step]
            starts[number + 1] = filled


@kernel(steps=lambda cells, *_: 2 * cells.size)
def _list_ranked(cells: Ints, places: int, lists: Lists) -> None:
    """Put each run of `places` cells on a list of its own, but for those that are UNFILLED."""
    for election in range(len(cells)):
        orders, starts, entries = cells[election], lists.starts[election], lists.entries[election]
        filled = 0
        for voter in range(len(starts) - 1):
            for candidate in orders[voter * places : (voter + 1) * places]:
                if candidate != UNFILLED:
                    entries[filled] = candidate
                    filled += 1
            starts[voter + 1] = filled


@kernel(steps=lambda cells, *_: cells.size)
def _add_marked(cells: Flags, amounts: Ints, sums: Ints) -> None:
    """Add each voter's amount to the sums of the candidates whom they mark, in every election."""
    for election in range(len(cells)):
        marks, totals = cells[election], sums[election]
        for voter, amount in enumerate(amounts[election]):
            for candidate in range(len(totals)):
                totals[candidate] += amount * marks[voter * len(totals) + candidate]
