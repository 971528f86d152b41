"""The methods of apportionment, after Balinski and Young, as the order in which they give out seats.

Votes are whole numbers, and so is every comparison.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, Protocol, TypeAlias

from consensus.request.apportionment import ApportionmentSettings

Turn: TypeAlias = tuple[int, int]  # when a seat is given: the lower, the sooner


class Line(NamedTuple):
    """Seats as `(slope * votes + offset) / unit`."""

    slope: int
    offset: int
    unit: int


class Claims(Protocol):
    """A method, for one house."""

    def turn(self, votes: int, held: int) -> Turn:
        """When a party that holds so many seats gets its next. That is later with each seat."""

    def line(self, votes: int, parties: int, seats: int) -> Line:
        """The line that adds up to these seats, over parties with these votes in all.

        At some moment in the count, every party is on the line or less than two seats below it, and has at
        least its whole part less one.
        """


Method: TypeAlias = Callable[[int, int], Claims]  # given the seats, and the votes of all who take part


@dataclass(frozen=True)
class Divisors:
    """The next seat goes to the greatest votes/d(held). `squared` gives d², as a numerator and a denominator.

    Every d(s) is from s to s + 1. Where it is 0, the larger party goes first.
    """

    squared: Callable[[int], tuple[int, int]]
    scale: int  # so large that two quotients round to one whole number only if they are equal

    @classmethod
    def method(cls, squared: Callable[[int], tuple[int, int]]) -> Method:
        return lambda seats, _: cls(squared, max(1, squared(0)[0], squared(seats)[0]) ** 2)

    def turn(self, votes: int, held: int) -> Turn:
        numerator, denominator = self.squared(held)
        if not numerator:
            return 0, -votes
        return 1, -(votes * votes * denominator * self.scale // numerator)

    def line(self, votes: int, parties: int, seats: int) -> Line:
        return Line(seats - parties, votes, votes)


@dataclass(frozen=True)
class Remainders:
    """The next seat goes to the party that is furthest below its exact share of the seats."""

    seats: int
    total: int

    def turn(self, votes: int, held: int) -> Turn:
        return 0, held * self.total - self.seats * votes

    def line(self, votes: int, parties: int, seats: int) -> Line:
        return Line(self.seats * parties, seats * self.total - self.seats * votes, self.total * parties)


def dhondt(_: ApportionmentSettings) -> Method:
    """D'Hondt's or Jefferson's method divides by 1, 2, 3 and so on."""
    return Divisors.method(lambda held: ((held + 1) ** 2, 1))


def sainte_lague(settings: ApportionmentSettings) -> Method:
    """Sainte-Laguë's or Webster's method divides by ½, 1½, 2½ and so on. The first can be set."""
    first = (Fraction(settings.first_divisor) ** 2).as_integer_ratio()
    return Divisors.method(lambda held: ((2 * held + 1) ** 2, 4) if held else first)


def huntington_hill(_: ApportionmentSettings) -> Method:
    """The divisor is the geometric mean of the seats held and one more."""
    return Divisors.method(lambda held: (held * (held + 1), 1))


def adams(_: ApportionmentSettings) -> Method:
    """The divisor is the seats held."""
    return Divisors.method(lambda held: (held * held, 1))


def dean(_: ApportionmentSettings) -> Method:
    """The divisor is the harmonic mean of the seats held and one more."""
    return Divisors.method(lambda held: ((2 * held * (held + 1)) ** 2, (2 * held + 1) ** 2))


def hamilton(_: ApportionmentSettings) -> Method:
    """Each party gets the whole part of its share, and the largest remainders get the seats that are left."""
    return Remainders
