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

from consensus.apportionment.house import House, Party
from consensus.apportionment.methods import sainte_lague
from consensus.core.deadline import Deadline
from consensus.core.errors import OutOfTimeError
from consensus.core.options import option
from consensus.request.apportionment import ApportionmentSettings

STANDARD_ROUNDING = sainte_lague(ApportionmentSettings())
_FITTING_ROUNDS = 30
_START_DIGITS = 6


class Shortfall(NamedTuple):
    """These `parties` have more seats than all the `districts` in which they have votes."""

    parties: list[int]
    districts: list[int]


class Table:
    """Districts and parties are nodes of one graph: party p is `p`, and district d is the negative `~d`.

    The invariant: `votes[d][p] / (divisors[~d] * divisors[p])` is within ½ of `seats[d][p]`, and every
    district has its own seats.
    """

    def __init__(self, votes: Sequence[Sequence[int]], sizes: Sequence[int], totals: Sequence[int]) -> None:
        """Every district must have votes, and every party both votes and seats."""
        self.votes, self._totals = votes, totals
        factors = _fitted(votes, sizes, totals)
        self.divisors = {party: Fraction(1, factor) for party, factor in enumerate(factors)}
        self.seats: list[list[int]] = []
        for district, (row, size) in enumerate(zip(votes, sizes, strict=True)):
            weights = [cell * factor for cell, factor in zip(row, factors, strict=True)]
            held = House([Party(weight, 0, size, 0) for weight in weights], size, STANDARD_ROUNDING).held
            self.seats.append(held)
            self.divisors[~district] = max(
                Fraction(2 * weight, 2 * seats + 1) for weight, seats in zip(weights, held, strict=True)
            )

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
        """Dijkstra's search, which fills in the `distances`. The path is given from its end back."""
        waiting = [(Fraction(1), party, [party]) for party, extra in enumerate(surplus) if extra > 0]
        while waiting:
            distance, node, path = heapq.heappop(waiting)
            if node in distances:
                continue
            distances[node] = distance
            if node >= 0 and surplus[node] < 0:
                return path
            for to in self._neighbours(node):
                if to not in distances and (cost := self._cost(node, to)):
                    heapq.heappush(waiting, (distance * cost, to, [to, *path]))
        return None

    def _neighbours(self, node: int) -> range:
        return range(-len(self.seats), 0) if node >= 0 else range(len(self._totals))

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


def _fitted(votes: Sequence[Sequence[int]], sizes: Sequence[int], totals: Sequence[int]) -> list[int]:
    """What each party's votes would be multiplied by if seats could be fractions: a good start."""
    table, factors = np.array(votes, float), np.ones(len(totals))
    for _ in range(_FITTING_ROUNDS):
        factors = np.array(totals, float) / (np.array(sizes, float) / (table @ factors) @ table)
        factors = np.maximum(factors / factors.max(), 10.0**-_START_DIGITS)
    return [round(factor * 10**_START_DIGITS) for factor in factors.tolist()]
