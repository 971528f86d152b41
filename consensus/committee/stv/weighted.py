"""The weighted inclusive Gregory method: every paper has its own value, and a surplus scales them all."""

from collections import defaultdict
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from consensus.committee.stv.piles import PiledPapers, gathered
from consensus.core.numbers import Flags, Ints, exact_type


class WeightedPapers(PiledPapers):
    forget_their_way: ClassVar[bool] = True

    def _deal_first(self, ballots: Ints, everyone: Flags) -> None:
        self._values = np.full(len(ballots), self._whole, np.int32)
        self._piles: defaultdict[int, list[Ints]] = defaultdict(list)
        self._move(ballots, everyone)

    def pass_surplus(self, winners: Sequence[int], continuing: Flags) -> None:
        for winner in winners:
            ballots = self._lift(winner)
            tally = int(self.tallies[winner])
            self._values[ballots] = self._scaled(self._values[ballots], tally - self.threshold, tally)
            self.lost += tally - self.threshold - self._move(ballots, continuing)
            self.tallies[winner] = self.threshold
        self._balance()

    def exclude(self, losers: Sequence[int], continuing: Flags) -> bool:
        piles = {loser: self._lift(loser) for loser in losers if loser in self._piles}
        if self._statute.exclusion.moves != "at-once" and piles:
            highest = max(self._values[ballots].max() for ballots in piles.values())
            for loser, ballots in piles.items():
                moving = self._values[ballots] == highest
                piles[loser] = ballots[moving]
                if not moving.all():
                    self._piles[loser] = [ballots[~moving]]
        for loser, ballots in piles.items():
            self.tallies[loser] -= self._move(ballots, continuing)
        self._balance()
        return any(loser in self._piles for loser in losers)

    def state(self) -> bytes:
        places = self._places()
        return places.tobytes() + np.where(places, self._values, 0).tobytes()

    def _lift(self, holder: int) -> Ints:
        return gathered(self._piles.pop(holder, []))

    def _move(self, ballots: Ints, continuing: Flags) -> int:
        """Move papers at their present values, and return what they are worth, the exhausted included."""
        dealt = self._deal(ballots, self._values, continuing)
        for candidate, received in dealt.by_candidate():
            self._piles[candidate].append(received)
        self.tallies += dealt.worths[:-1]
        return int(dealt.worths.sum())

    def _scaled(self, values: Ints, surplus: int, tally: int) -> Ints:
        """values × surplus / tally, cut where the statute cuts."""
        whole = self._whole
        values = values.astype(exact_type(whole * max(whole, tally)))
        match self._statute.arithmetic.cuts:
            case "fraction-first":
                values = values * (surplus * whole // tally) // whole
            case "product-first":
                values = values * surplus // whole * whole // tally
            case "once":
                values = values * surplus // tally
        return np.asarray(values, np.int32)
