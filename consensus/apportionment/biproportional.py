"""Seats by district and party that meet both sets of totals, after Balinski and Demange.

A cell's t-th seat costs ln((t − ½)/votes), and the table is a flow of least cost. The flow's potentials are a
divisor for each district and each party: every cell's seats are its votes divided by both, and rounded.

The districts start with their own seats. Each shortest path then moves a seat from a party that has too many
to one that has too few ("tie and transfer"). Costs multiply as exact fractions, with no logarithms.
"""

import heapq
import itertools
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus.apportionment.scaling import Rows, scaled_in_turn
from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.numbers import Floats
from consensus.core.options import option

_CLEARLY = 1 + 1e-9


class Shortfall(NamedTuple):
    """These `parties` have more seats than all the `districts` in which they have votes."""

    parties: list[int]
    districts: list[int]


class Table:
    """Districts and parties are nodes of one graph: party p is `p`, and district d is the negative `~d`.

    The invariant: `votes[d][p] / (divisors[~d] * divisors[p])` is within ½ of `seats[d][p]`, and every
    district has its own seats.
    """

    def __init__(self, votes: Rows, sizes: Sequence[int], totals: Sequence[int]) -> None:
        """Every district must have votes, and every party both votes and seats."""
        self.votes, self._totals = votes, totals
        self._rough_votes = np.array(votes, float)
        self.seats, factors = scaled_in_turn(votes, sizes, totals)
        self.divisors = {party: Fraction(1, factor) for party, factor in enumerate(factors)}
        for district, (row, held) in enumerate(zip(votes, self.seats, strict=True)):
            cells = zip(row, factors, held, strict=True)
            self.divisors[~district] = max(Fraction(2 * v * factor, 2 * own + 1) for v, factor, own in cells)

    def balance(self, deadline: Deadline) -> Shortfall | None:
        """Give every party its total, or say why that cannot be done."""
        while any(surplus := self._surplus()):
            if deadline.passed:
                raise OutOfTimeError(f"time ran out during the count. Raise {option('time_limit')}.")
            distances: dict[int, Fraction] = {}
            path = self._shortest_path(surplus, distances)
            if path is None:
                parties = [party for party in range(len(surplus)) if party not in distances]
                districts = [d for d, row in enumerate(self.votes) if any(row[party] for party in parties)]
                return Shortfall(parties, districts)
            for node, distance in distances.items():
                change = distances[path[0]] / distance
                self.divisors[node] *= change if node >= 0 else 1 / change
            self._transfer(path)
        return None

    def break_ties(self, parties: Sequence[int]) -> list[tuple[int, int]]:
        """Give tied seats to the `parties` in turn, each in its earliest districts. Returns the tied cells.

        A tie is a cycle of cells that are all exactly half-way between two numbers of seats.
        """
        halfway = [
            (district, party)
            for party in parties
            for district in range(len(self.seats))
            if 1 in (self._cost(party, ~district), self._cost(~district, party))
        ]
        tied = [cell for cell in halfway if self._cycle(cell, halfway)]
        for number, (district, party) in enumerate(tied):
            if self._cost(~district, party) == 1 and (cycle := self._cycle((district, party), tied[number:])):
                self._transfer(cycle)
        return tied

    def _surplus(self) -> list[int]:
        return [sum(column) - total for *column, total in zip(*self.seats, self._totals, strict=True)]

    def _cost(self, node: int, to: int) -> Fraction | None:
        """The factor by which the divisors must change for a party to give a district a seat, or get one."""
        district, party = (~to, node) if node >= 0 else (~node, to)
        votes, seats = self.votes[district][party], self.seats[district][party]
        if not (seats if node >= 0 else votes):
            return None
        one, other = self.divisors[~district], self.divisors[party]
        above, below = 2 * votes * one.denominator * other.denominator, one.numerator * other.numerator
        if node >= 0:
            return Fraction(above, below * (2 * seats - 1))
        return Fraction(below * (2 * seats + 1), above)

    def _shortest_path(self, surplus: list[int], distances: dict[int, Fraction]) -> list[int] | None:
        """Dijkstra's search, which fills in the `distances`. The path is given from its end back.

        Floats rule out the arcs that are clearly no short cut, and fractions order the rest.
        """
        giving, taking = self._rough_costs()
        nearest = np.full(len(self.divisors), np.inf)  # by node, so with the districts from the end
        waiting = [(1.0, Fraction(1), party, [party]) for party, extra in enumerate(surplus) if extra > 0]
        while waiting:
            rough, distance, node, path = heapq.heappop(waiting)
            if node in distances:
                continue
            distances[node] = distance
            nearest[node] = 0
            if node >= 0 and surplus[node] < 0:
                return path
            ends = ~np.arange(len(giving)) if node >= 0 else np.arange(len(surplus))
            reach = rough * (giving[:, node] if node >= 0 else taking[~node])
            for to in ends[reach < nearest[ends] * _CLEARLY].tolist():
                if cost := self._cost(node, to):
                    further = distance * cost
                    nearest[to] = min(nearest[to], float(further))
                    heapq.heappush(waiting, (float(further), further, to, [to, *path]))
        return None

    def _rough_costs(self) -> tuple[Floats, Floats]:
        """`_cost` in floats, by district and party: of giving up a seat, and of taking one."""
        by_district = [float(self.divisors[~district]) for district in range(len(self.seats))]
        by_party = [float(self.divisors[party]) for party in range(len(self._totals))]
        quotients, seats = self._rough_votes / np.outer(by_district, by_party), np.array(self.seats, float)
        with np.errstate(divide="ignore"):
            return np.where(seats > 0, quotients / (seats - 0.5), np.inf), (seats + 0.5) / quotients

    def _cycle(self, cell: tuple[int, int], cells: Sequence[tuple[int, int]]) -> list[int] | None:
        """A cycle through this cell that costs nothing and changes only the `cells`, from its end back."""
        arcs = [(~d, p) if self._cost(~d, p) == 1 else (p, ~d) for d, p in cells]
        start, then = arcs[cells.index(cell)]
        paths = {then: [then, start]}
        reached = [then]
        for node in reached:
            for to in (to for source, to in arcs if source == node and to not in paths):
                paths[to] = [to, *paths[node]]
                reached.append(to)
        return paths.get(start)

    def _transfer(self, path: list[int]) -> None:
        for to, node in itertools.pairwise(path):
            if node >= 0:
                self.seats[~to][node] -= 1
            else:
                self.seats[~node][to] += 1
