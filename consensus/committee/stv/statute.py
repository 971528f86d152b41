"""A statute: one choice for each point on which the rules for counting STV differ.

The idea of a statute as a named bundle of choices is after ConcreteSTV, by Andrew Conway.
"""

import math
import typing
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from consensus.core.errors import InputError
from consensus.core.numbers import Number

_MOST_DECIMALS = 9  # a paper's value is kept in 32 bits


@dataclass(frozen=True, kw_only=True)
class _Choice:
    clause: str = ""  # where the statute says so

    def __post_init__(self) -> None:
        for name, kind in type(self).__annotations__.items():
            allowed = [word for word in typing.get_args(kind) if isinstance(word, str)]
            value = getattr(self, name)
            if allowed and value not in allowed:
                raise InputError(f"{name} is {value!r}", f"Choose {' or '.join(map(repr, allowed))}.")


@dataclass(frozen=True)
class Statute:
    """The rules for counting STV that bind some body. Any statute can be the rule of `elect`.

    Each choice left out is as in Scotland. `consensus.STATUTES` has those of the built-in rules, by name.

    Args:
        name: What results call it.
        source: The text that the choices' clauses refer to.
        threshold: The votes that elect.
        arithmetic: How many decimals are kept.
        surplus: Which papers carry a surplus, at what value, and when.
        exclusion: Who is excluded together, and how their papers move.
        ties: Which earlier stage settles a tie.
        last_seats: How the count ends.

    >>> import dataclasses
    >>> whole = Statute.Threshold(clause="Standing order 12")
    >>> ours = dataclasses.replace(cs.STATUTES["ers97-stv"], name="our-stv", threshold=whole)
    >>> votes = RankedProfile.from_orders({("Ash", "Elm"): 8, ("Fir",): 2})
    >>> cs.elect(votes, ours, seats=2).threshold
    4
    """

    @dataclass(frozen=True)
    class Threshold(_Choice):
        """The votes that elect.

        Args:
            share: `droop` is n/(k+1), and `hare` is n/k.
            rounding: `above` cuts the share to the `decimals` and adds one in the last place. `up` leaves
                a share that already has no more decimals. `exact` is for exact arithmetic.
            decimals: How many the threshold has.
            falls: Whether it is worked out again after each move, without the exhausted votes.
        """

        share: Literal["droop", "hare"] = "droop"
        rounding: Literal["above", "up", "exact"] = "above"
        decimals: int = 0
        falls: Literal["never", "until-a-winner", "always"] = "never"

        def of(self, papers: Number, seats: int) -> Fraction:
            """The threshold for so many valid papers. It is never 0."""
            share = Fraction(papers or 1, seats + 1 if self.share == "droop" else seats)
            if self.rounding == "exact":
                return share
            place: int = 10**self.decimals
            if self.rounding == "up":
                return Fraction(math.ceil(share * place), place)
            return Fraction(math.floor(share * place) + 1, place)

    @dataclass(frozen=True)
    class Arithmetic(_Choice):
        """How many decimals are kept. The rest is cut off.

        Args:
            values: The decimals of a paper's value, or None for exact fractions.
            tallies: The decimals of what a candidate gains in one move. With None the whole count is exact,
                and a ballot supports all of its equal top choices.
            cuts: How value × surplus / tally is cut: only at the end, or also after the surplus is divided
                by the tally, or also after the value is multiplied by the surplus.
        """

        values: int | None = 5
        tallies: int | None = 5
        cuts: Literal["once", "fraction-first", "product-first"] = "once"

    @dataclass(frozen=True)
    class Surplus(_Choice):
        """Which papers carry a surplus, at what value, and when. These are the three Gregory methods.

        Args:
            method: With `weighted`, all the winner's papers move at value × surplus / tally. With
                `inclusive`, all move at surplus / their number. With `last-parcel`, only those last received
                that have a next choice move, at surplus / their number but never above their present value.
            order: Which surplus moves first, or that all move in one stage. With `on-election`, only the
                highest candidate is elected at a stage, and the next stage moves their surplus.
            deferred: Whether surpluses wait while there is a batch to exclude.
        """

        method: Literal["weighted", "inclusive", "last-parcel"] = "weighted"
        order: Literal["largest", "as-elected", "together", "on-election"] = "largest"
        deferred: bool = False

    @dataclass(frozen=True)
    class Exclusion(_Choice):
        """Who is excluded together, and how their papers move.

        Args:
            batch: With `none`, only the lowest goes. Otherwise the largest set of the lowest goes whose
                votes, with all unmoved surpluses, are `below` the next tally, or `not-above` it.
            moves: Whether the papers move `at-once`, or one value at a time from the highest, with
                elections in between. That is one stage `by-value`, and several with `stage-by-value`.
        """

        batch: Literal["none", "below", "not-above"] = "none"
        moves: Literal["at-once", "by-value", "stage-by-value"] = "at-once"

    @dataclass(frozen=True)
    class Ties(_Choice):
        """How a tie is settled.

        Args:
            by: The `latest` or the `earliest` move after which the tied differed, and then the tie-break;
                or at once by the tie-break, which is the `lot`.
        """

        by: Literal["latest", "earliest", "lot"] = "latest"

    @dataclass(frozen=True)
    class LastSeats(_Choice):
        """How the count ends.

        Args:
            papers_move: Whether they do at an exclusion that leaves only as many as seats remain.
            active_vote: Whether it is enough to reach the votes still in play / (seats left + 1).
            last_two_by_lot: Whether two who are level for the last seat go straight to the tie-break.
        """

        papers_move: bool = True
        active_vote: bool = False
        last_two_by_lot: bool = False

    name: str
    source: str = ""
    threshold: Threshold = Threshold()
    arithmetic: Arithmetic = Arithmetic()
    surplus: Surplus = Surplus()
    exclusion: Exclusion = Exclusion()
    ties: Ties = Ties()
    last_seats: LastSeats = LastSeats()

    def __post_init__(self) -> None:
        if conflict := self._conflict():
            raise InputError(f"the statute '{self.name}' cannot be counted", conflict)

    def _conflict(self) -> str | None:
        values, tallies = self.arithmetic.values, self.arithmetic.tallies
        for decimals in (values, tallies, self.threshold.decimals):
            if decimals is not None and decimals not in range(_MOST_DECIMALS + 1):
                return f"Give from 0 to {_MOST_DECIMALS} decimals."
        if self.surplus.method == "weighted" and values != tallies:
            return "The weighted method needs as many decimals for values as for tallies."
        if tallies is not None:
            if self.threshold.rounding == "exact" or self.threshold.decimals > tallies:
                return "Round the threshold to no more decimals than the tallies have."
            return None
        if (self.surplus.method, self.surplus.order) != ("weighted", "on-election"):
            return "Exact tallies need the weighted method, in the order 'on-election'."
        if (self.exclusion.batch, self.exclusion.moves) != ("none", "at-once"):
            return "Exact tallies need exclusions with no batch, whose papers move at once."
        if self.threshold.falls != "never" or self.last_seats.active_vote:
            return "Exact tallies need a threshold that never falls, and no election by the active vote."
        return None
