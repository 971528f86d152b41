"""What every method is given, what it gives back, and how it learns whether a tie decided anything."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from consensus.auditing.merit import Merit
from consensus.core.deadline import Deadline
from consensus.core.errors import InputError, OutOfTimeError
from consensus.core.notes import Note
from consensus.core.numbers import Floats, Ints
from consensus.core.options import option
from consensus.groups.cells import Protected
from consensus.profile import Input
from consensus.request import Quota
from consensus.request.shortlist import ShortlistSettings
from consensus.results import Proof
from consensus.results.lottery import ExposureLottery
from consensus.results.shortlist import BinomialTest, GroupPlaces, Objective, Reweighting


class Choice(NamedTuple):
    """The shortlist, and a `rival` that is as good, if one is known. The rest is as in `Shortlist`."""

    order: Ints
    rival: Ints | None = None
    settled: bool = True  # if there is no rival, whether that is certain
    finished: bool | None = None  # whether a search that has no one score ran to its end
    proof: Proof | None = None
    objective: Objective | None = None
    quotas: tuple[GroupPlaces, ...] = ()
    shares: Mapping[str, float] | None = None
    fair_star: BinomialTest | None = None
    lottery: ExposureLottery | None = None
    weights: Reweighting | None = None
    scores: Floats | None = None  # everyone's, if the rule changed them
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, eq=False)
class Pool:
    """The candidates, of whom `k` are wanted. `favoured` is any tie-break order but the listed one."""

    profile: Input
    merit: Merit
    k: int
    protect: Sequence[str]
    quotas: Sequence[Quota]
    probabilities: Mapping[str, Ints]
    deadline: Deadline
    favoured: Ints | None = None

    @cached_property
    def protected(self) -> Protected:
        if not self.profile.attributes:
            remedy = (
                f"Name a column with {option('protect')}, or give {option('quotas')}. "
                f"{option('rule', 'plain')} takes the best by score."
            )
            raise InputError("the candidates have no attributes to be fair to", remedy)
        return Protected.of(self.profile, self.protect or None)

    def require_no_negative_score(self, user: str) -> None:
        if self.merit.falling[-1] < 0:
            raise InputError(f"{user} compares scores as ratios", "Give scores of 0 or more, with high best.")

    def with_rival(self, order: Ints, choose: Callable[[Merit], Ints | None]) -> Choice:
        """`order` is what `choose` gave. If a tie decided it, the opposite tie-break gives another."""
        if np.bincount(self.merit.tiers)[self.merit.tiers[self.merit.ranks[order]]].max() == 1:
            return Choice(order)
        try:
            rival = choose(self.merit.with_ties_reversed())
        except OutOfTimeError:
            rival = None
        if rival is None or np.array_equal(rival, order):
            return Choice(order, settled=rival is not None)
        return Choice(order, rival)

    def chosen_by(self, choose: Callable[[Merit], Ints]) -> Choice:
        return self.with_rival(choose(self.merit), choose)


def plain(pool: Pool, settings: ShortlistSettings) -> Choice:
    """The k highest scores."""
    return pool.chosen_by(lambda merit: merit.order[: pool.k])
