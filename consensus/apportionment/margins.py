"""The fewest extra votes that would have won a party another seat, if the others' votes stayed as they are.

More votes never cost a party a seat while the same parties take part. But they also raise the hurdle, and
under largest remainders a party can lose by another's dropping out. So each stretch between two such drops is
searched by itself.
"""

import dataclasses
import itertools
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from consensus.apportionment.house import House
from consensus.apportionment.methods import Remainders, Turn
from consensus.core.errors import InfeasibleError
from consensus.core.limits import MOST_DIGITS
from consensus.core.numbers import exact_type


class Margins:
    """One vote is `unit` of the house's whole numbers."""

    def __init__(self, house: House, unit: int) -> None:
        self._house, self._unit = house, unit
        self._running = set(house.running)
        # With so many votes, a party goes before every other, however small a first divisor is set.
        self._plenty = house.total * (house.seats + 2) * 10**MOST_DIGITS

    def votes_for_next_seat(self, number: int) -> int | None:
        house = self._house
        if house.held[number] >= min(house.seats, house.parties[number].most):
            return None
        rivals = [other for other in house.running if other != number] if house.hurdle else []
        drops = sorted(set(map(self._dropping, rivals)))
        for start, stop in itertools.pairwise([0, *drops, self._plenty]):
            is_as_counted = start == 0 and number in self._running
            wins = partial(self._overtakes if is_as_counted else self._wins_recount, number)
            # As many votes again as were cast nearly always do, and unlike `_plenty` they fit in an int64.
            for high in (min(start + house.total // self._unit, stop - 1), stop - 1):
                if wins(high):
                    return _first(wins, start, high)
        return None

    def _dropping(self, number: int) -> int:
        """The extra votes for another party at which this one falls under the hurdle."""
        house = self._house
        return (house.parties[number].votes / house.hurdle - house.total) // self._unit + 1

    def _wins_recount(self, number: int, extra: int) -> bool:
        house, party = self._house, self._house.parties[number]
        rivals = [house.parties[other] for other in house.running if other != number]
        again = dataclasses.replace(
            house,
            parties=[party._replace(votes=party.votes + extra * self._unit), *rivals],
            unlisted=house.total - party.votes - sum(rival.votes for rival in rivals),
        )
        try:
            return again.held[0] > house.held[number]
        except InfeasibleError:
            return False

    def _overtakes(self, number: int, extra: int) -> bool:
        """The same without a recount, while the same parties take part."""
        house, party = self._house, self._house.parties[number]
        if isinstance(house.claims, Remainders):
            return self._ahead(number, extra * self._unit, house.claims) < house.seats - house.held[number]
        turn = house.claims.turn(party.votes + extra * self._unit, house.held[number])
        rivals = [(last, place) for last, place in self._weakest if place != party.place]
        return bool(rivals) and (turn, party.place) < rivals[0]

    @cached_property
    def _weakest(self) -> list[tuple[Turn, int]]:
        """The last two parties to get a seat, the very last first. No other's votes move their turns."""
        turns = ((turn, self._house.parties[number].place) for number, turn in self._house.last_turns.items())
        return sorted(turns, reverse=True)[:2]

    def _ahead(self, number: int, extra: int, claims: Remainders) -> int:
        """The other parties' seats that would go before this one's next, by largest remainders."""
        party, held, total = self._house.parties[number], self._house.held[number], claims.total + extra
        votes, least, most, place = self._columns.astype(exact_type(4 * total * claims.seats), copy=False)
        lead = claims.seats * (votes - party.votes - extra) - (place > party.place)
        seats = np.minimum(np.maximum(held + 1 + lead // total, least), most)
        return int(seats[place != party.place].sum(dtype=object if claims.seats > 2**40 else None))

    @cached_property
    def _columns(self) -> np.ndarray:
        house = self._house
        parties = [house.parties[number] for number in house.running]
        return np.array(parties, exact_type(max(house.total, house.seats))).T


def _first(wins: Callable[[int], bool], low: int, high: int) -> int:
    """The least number from `low` that wins, given that `high` does. The time depends on the answer alone."""
    step = 1
    while low + step < high and not wins(low + step):
        low += step + 1
        step *= 16
    high = min(high, low + step)
    while low < high:
        middle = (low + high) // 2
        if wins(middle):
            high = middle
        else:
            low = middle + 1
    return low
