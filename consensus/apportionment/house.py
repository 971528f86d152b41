"""One house of seats, shared out by a method within each party's bounds.

The count jumps to a point less than two seats a party from its end, and goes on seat by seat from there
(jump and step, after Pukelsheim). So its time does not depend on the number of seats.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from consensus.apportionment.methods import Claims, Method, Turn
from consensus.core.errors import InfeasibleError
from consensus.core.notes import counted


class Party(NamedTuple):
    """Of two equal claims, the party with the lower `place` goes first."""

    votes: int
    least: int
    most: int
    place: int


class Tie(NamedTuple):
    """Parties with equal claims, of which those that `won` got a seat by the tie-break."""

    won: list[int]
    lost: list[int]


@dataclass(frozen=True)
class House:
    """A party with no votes, or with less than the share `hurdle` of them all, gets no seat.

    `unlisted` are the votes of any other parties, which are all under the hurdle.
    """

    parties: Sequence[Party]
    seats: int
    method: Method
    hurdle: Fraction = Fraction(0)
    unlisted: int = 0

    @cached_property
    def total(self) -> int:
        return self.unlisted + sum(party.votes for party in self.parties)

    @cached_property
    def running(self) -> list[int]:
        """The numbers of the parties that take part."""
        needed = max(1, -(-self.total * self.hurdle.numerator // self.hurdle.denominator))
        return [number for number, party in enumerate(self.parties) if party.votes >= needed]

    @cached_property
    def claims(self) -> Claims:
        return self.method(self.seats, sum(self.parties[number].votes for number in self.running))

    @property
    def held(self) -> list[int]:
        """Each party's seats. It raises `InfeasibleError` if they cannot be given as asked."""
        return self._count[0]

    @cached_property
    def _count(self) -> tuple[list[int], bool]:
        """The seats, and whether the next seat could have had the same turn as the last."""
        self._check()
        held = self._jump()
        turn, parties = self.claims.turn, self.parties
        waiting = [
            (turn(parties[number].votes, held[number]), parties[number].place, number)
            for number in self.running
            if held[number] < parties[number].most
        ]
        heapq.heapify(waiting)
        last = None
        for _ in range(self.seats - sum(held)):
            last, place, number = waiting[0]
            held[number] += 1
            if held[number] < parties[number].most:
                heapq.heapreplace(waiting, (turn(parties[number].votes, held[number]), place, number))
            else:
                heapq.heappop(waiting)
        return held, bool(waiting) and last in (None, waiting[0][0])

    @cached_property
    def last_turns(self) -> dict[int, Turn]:
        """When each party that has more than its least got its last seat."""
        above = [number for number in self.running if self.held[number] > self.parties[number].least]
        return {
            number: self.claims.turn(self.parties[number].votes, self.held[number] - 1) for number in above
        }

    @property
    def tie(self) -> Tie | None:
        if not self._count[1]:
            return None
        last = max(self.last_turns.values(), default=None)
        below = [number for number in self.running if self.held[number] < self.parties[number].most]
        lost = [n for n in below if self.claims.turn(self.parties[n].votes, self.held[n]) == last]
        if not lost:
            return None
        return Tie([number for number, turn in self.last_turns.items() if turn == last], lost)

    def _check(self) -> None:
        if not self.running:
            why = "reaches the hurdle" if self.total else "has any votes"
            raise InfeasibleError(f"no party {why}, so the seats cannot be given.")
        least = sum(self.parties[number].least for number in self.running)
        most = sum(self.parties[number].most for number in self.running)
        if not least <= self.seats <= most:
            side, amount = ("least", least) if least > self.seats else ("most", most)
            raise InfeasibleError(
                f"{counted(self.seats, 'seat')} cannot be given: the parties that take part must have at "
                f"{side} {amount:,} in all. Change the seats, or the column '{side}'.",
                conflict=(side,),
            )

    def _jump(self) -> list[int]:
        """Seats that the count is sure to give, from a line that fills the house within the bounds.

        Where a line breaks bounds, the side that it breaks by more is sure to bind (after Bitran and Hax).
        """
        sure = [0] * len(self.parties)
        free, seats = {number: self.parties[number] for number in self.running}, self.seats
        while free:
            slope, offset, unit = self.claims.line(sum(p.votes for p in free.values()), len(free), seats)
            ideal = {number: slope * party.votes + offset for number, party in free.items()}
            under = {n: party.least for n, party in free.items() if ideal[n] < party.least * unit}
            over = {n: party.most for n, party in free.items() if ideal[n] > party.most * unit}
            if not (under or over):
                for number, party in free.items():
                    sure[number] = max(party.least, ideal[number] // unit - 1)
                break
            excess = sum(ideal[number] - bound * unit for number, bound in (under | over).items())
            for number, bound in (over if excess > 0 else under).items():
                sure[number] = max(free.pop(number).least, bound - 1)
                seats -= bound
        return sure
