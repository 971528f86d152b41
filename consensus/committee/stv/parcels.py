"""The last-parcel and the inclusive Gregory methods: all the papers of one move have one value."""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus.committee.stv.piles import AT_ONE, Dealt, PiledPapers, gathered
from consensus.core.numbers import Flags, Ints, Number, ratio


class _Parcel(NamedTuple):
    """The ballots that a candidate received in one move, and the votes that they brought."""

    ballots: Ints
    votes: int


class ParcelledPapers(PiledPapers):
    """Each candidate's parcels are kept by value. A value is a number of votes, and not of units."""

    def _deal_first(self, ballots: Ints, everyone: Flags) -> None:
        self._parcels: defaultdict[int, dict[Number, list[_Parcel]]] = defaultdict(dict)
        self._last_value: dict[int, Number] = {}
        self._credit(self._deal(ballots, AT_ONE, everyone), 1)
        self.value = None

    def pass_surplus(self, winners: Sequence[int], continuing: Flags) -> None:
        for winner in winners:
            surplus = int(self.tallies[winner]) - self.threshold
            self.tallies[winner] = self.threshold
            if self._statute.surplus.method == "inclusive":
                self._pass_all(winner, surplus, continuing)
            else:
                self._pass_last_parcel(winner, surplus, continuing)
        if len(winners) > 1:
            self.value = None
        self._balance()

    def exclude(self, losers: Sequence[int], continuing: Flags) -> bool:
        values = sorted({value for loser in losers for value in self._parcels[loser]}, reverse=True)
        moving = values if self._statute.exclusion.moves == "at-once" else values[:1]
        for value in moving:
            ballots = []
            for loser in losers:
                parcels = self._parcels[loser].pop(value, [])
                brought = sum(parcel.votes for parcel in parcels)
                self.tallies[loser] -= brought
                self.lost += brought
                ballots += [parcel.ballots for parcel in parcels]
            dealt = self._deal(gathered(ballots), AT_ONE, continuing)
            self.lost -= self._credit(dealt, value) + self._votes(int(dealt.worths[-1]), value)
        if len(moving) != 1:
            self.value = None
        self._balance()
        return len(moving) < len(values)

    def pass_nothing_on(self, candidates: Ints) -> bool:
        # Papers that brought no whole vote still count in a later surplus.
        return super().pass_nothing_on(candidates) and not any(map(self._parcels.get, candidates.tolist()))

    def state(self) -> bytes:
        parts = [self._places().tobytes()]
        for holder, by_value in sorted(self._parcels.items()):
            for value, parcels in sorted(by_value.items()):
                parts.append(repr((holder, value, value == self._last_value[holder])).encode())
                parts += [b"%d:%b" % (votes, np.sort(ballots).tobytes()) for ballots, votes in parcels]
        return b"".join(parts)

    def _pass_all(self, winner: int, surplus: int, continuing: Flags) -> None:
        by_value = self._parcels.pop(winner)
        ballots = gathered([parcel.ballots for parcels in by_value.values() for parcel in parcels])
        dealt = self._deal(ballots, AT_ONE, continuing)
        value = self._share(surplus, int(dealt.worths.sum()))
        self.lost += surplus - self._credit(dealt, value) - self._votes(int(dealt.worths[-1]), value)

    def _pass_last_parcel(self, winner: int, surplus: int, continuing: Flags) -> None:
        present = self._last_value[winner]
        dealt = self._deal(self._parcels.pop(winner)[present][-1].ballots, AT_ONE, continuing)
        transferable = int(dealt.worths[:-1].sum())
        worth = self._votes(transferable, present)
        value = self._share(surplus, transferable) if worth > surplus else present
        self.lost += min(surplus, worth) - self._credit(dealt, value)

    def _credit(self, dealt: Dealt, value: Number) -> int:
        """Give each candidate their parcel at this value, and return the votes that they gain in all."""
        gained = 0
        for candidate, ballots in dealt.by_candidate():
            votes = self._votes(int(dealt.worths[candidate]), value)
            self._parcels[candidate].setdefault(value, []).append(_Parcel(ballots, votes))
            self._last_value[candidate] = value
            self.tallies[candidate] += votes
            gained += votes
        self.value = value
        return gained

    def _votes(self, papers: int, value: Number) -> int:
        return papers * self._whole * value.numerator // value.denominator

    def _share(self, surplus: int, papers: int) -> Number:
        """The value at which so many papers carry a surplus."""
        value = Fraction(surplus, papers * self._whole)
        decimals = self._statute.arithmetic.values
        return value if decimals is None else ratio(math.floor(value * 10**decimals), 10**decimals)
