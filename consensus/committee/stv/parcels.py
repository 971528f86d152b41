"""The last-parcel and the inclusive Gregory methods: all the papers of one move have one value."""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from consensus.committee.stv.piles import AT_ONE, Dealt, PiledPapers, gathered
from consensus.core.numbers import Flags, Ints, Number, exact_type, ratio


class _Parcel(NamedTuple):
    """The ballots that a candidate received in one move, and the votes that they brought."""

    ballots: Ints
    votes: int


class ParcelledPapers(PiledPapers):
    """The parcels are kept by the value of their papers, and then by holder in the order received."""

    def _deal_first(self, ballots: Ints, everyone: Flags) -> None:
        self._parcels: dict[Number, defaultdict[int, list[_Parcel]]] = {}
        self._last_value: dict[int, Number] = {}
        self._credit(self._deal(ballots, AT_ONE, everyone), 1)
        self.value = None

    def pass_surplus(self, winners: Sequence[int], continuing: Flags) -> None:
        for winner in winners:
            surplus = int(self.tallies[winner]) - self.threshold
            self.tallies[winner] = self.threshold
            held = {value: piles.pop(winner) for value, piles in self._parcels.items() if winner in piles}
            if self._statute.surplus.method == "inclusive":
                ballots = gathered([parcel.ballots for parcels in held.values() for parcel in parcels])
                self._pass_all(ballots, surplus, continuing)
            else:
                present = self._last_value[winner]
                self._pass_last_parcel(held[present][-1].ballots, present, surplus, continuing)
        if len(winners) > 1:
            self.value = None
        self._balance()

    def exclude(self, losers: Sequence[int], continuing: Flags) -> bool:
        values = sorted(self._values_held(losers), reverse=True)
        moving = values if self._statute.exclusion.moves == "at-once" else values[:1]
        for value in moving:
            piles, ballots = self._parcels[value], []
            for loser in losers:
                parcels = piles.pop(loser, [])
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
        return super().pass_nothing_on(candidates) and not self._values_held(candidates.tolist())

    def state(self) -> bytes:
        parts = [self._places().tobytes()]
        for value, piles in sorted(self._parcels.items()):
            for holder, parcels in sorted(piles.items()):
                parts.append(repr((holder, value, value == self._last_value[holder])).encode())
                parts += [b"%d:%b" % (votes, np.sort(ballots).tobytes()) for ballots, votes in parcels]
        return b"".join(parts)

    def _values_held(self, holders: Sequence[int]) -> list[Number]:
        return [value for value, piles in self._parcels.items() if not piles.keys().isdisjoint(holders)]

    def _pass_all(self, ballots: Ints, surplus: int, continuing: Flags) -> None:
        dealt = self._deal(ballots, AT_ONE, continuing)
        value = self._share(surplus, int(dealt.worths.sum()))
        self.lost += surplus - self._credit(dealt, value) - self._votes(int(dealt.worths[-1]), value)

    def _pass_last_parcel(self, ballots: Ints, present: Number, surplus: int, continuing: Flags) -> None:
        dealt = self._deal(ballots, AT_ONE, continuing)
        transferable = int(dealt.worths[:-1].sum())
        worth = self._votes(transferable, present)
        value = self._share(surplus, transferable) if worth > surplus else present
        self.lost += min(surplus, worth) - self._credit(dealt, value)

    def _credit(self, dealt: Dealt, value: Number) -> int:
        """Give each candidate their parcel at this value, and return the votes that they gain in all."""
        piles = self._parcels.setdefault(value, defaultdict(list))
        largest = self._profile.total * self._whole * max(value.numerator, value.denominator)
        papers = dealt.worths[:-1].astype(exact_type(max(largest, self._whole)))
        gains = papers * self._whole * value.numerator // value.denominator
        votes = gains.tolist()
        for candidate, ballots in dealt.by_candidate():
            piles[candidate].append(_Parcel(ballots, votes[candidate]))
            self._last_value[candidate] = value
        self.tallies += gains.astype(self.tallies.dtype)
        self.value = value
        return int(gains.sum())

    def _votes(self, papers: int, value: Number) -> int:
        return papers * self._whole * value.numerator // value.denominator

    def _share(self, surplus: int, papers: int) -> Number:
        """The value at which so many papers carry a surplus."""
        value = Fraction(surplus, papers * self._whole)
        decimals = self._statute.arithmetic.values
        return value if decimals is None else ratio(math.floor(value * 10**decimals), 10**decimals)
