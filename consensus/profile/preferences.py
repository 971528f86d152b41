"""Elections that say, for each pair of candidates, how many voters prefer each to the other."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import InputError
from consensus.core.limits import MOST_PAIRED
from consensus.core.notes import Note
from consensus.core.numbers import Ints, Number
from consensus.core.options import option
from consensus.profile.disagreement import disagreement_by_pair
from consensus.profile.inputs import Election


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Preferences(Election):
    """All that a pairwise rule needs. Ranked ballots give it, and so do their `PairwiseCounts` alone."""

    kind = "ranked"
    holds = "ranked ballots"

    @property
    def pair_counts(self) -> Ints:
        """`pairwise`, in the whole numbers of which `scale` make a vote."""
        raise NotImplementedError

    @property
    def unranked_notes(self) -> tuple[Note, ...]:
        """How the candidates left off a ballot are treated, wherever any are."""
        raise NotImplementedError

    @property
    def compared(self) -> Number:
        """The weight, over all pairs, of the voters who compared them. Equal ranks are a comparison too."""
        return self.voters * math.comb(len(self.candidates), 2)

    def pairs_within(self, deadline: Deadline) -> Ints:
        """`pair_counts`, or OutOfTimeError if counting them outlasts the deadline."""
        return self.pair_counts

    @cached_property
    def pairwise(self) -> Ints:
        """`pairwise[a, b]` is the weight of the ballots that put `a` strictly above `b`.

        >>> from consensus import RankedProfile
        >>> RankedProfile.from_orders([[0, 1], [0, 1], [1, 0]]).pairwise.tolist()
        [[0, 2], [1, 0]]
        """
        if self.scale == 1:
            return self.pair_counts
        return np.array([list(map(self.votes, row)) for row in self.pair_counts.tolist()], object)

    def disagreement(self, order: Ints) -> Number:
        """The weight, over all pairs, of the ballots that prefer the one whom `order` puts lower."""
        return self.votes(disagreement_by_pair(self.pair_counts, order, self.total))

    def check_pairable(self) -> None:
        if len(self.candidates) > MOST_PAIRED:
            raise InputError(
                f"comparing every pair of {len(self.candidates):,} candidates would take too much memory",
                f"The limit is {MOST_PAIRED:,}; borda and ear have none.",
            )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PairwiseCounts(Preferences):
    """An election that is known only by its pairwise matrix, as when workers have each summed a shard."""

    holds = "only their pairwise sums"

    pairs: Ints
    weight: int
    gap_notes: tuple[Note, ...] = ()
    compared_weight: Number | None = None  # if not every voter compared every pair

    @property
    def compared(self) -> Number:
        return super().compared if self.compared_weight is None else self.compared_weight

    @property
    def total(self) -> int:
        return self.weight

    @property
    def pair_counts(self) -> Ints:
        return self.pairs

    @property
    def unranked_notes(self) -> tuple[Note, ...]:
        return self.gap_notes

    def what_works(self) -> str:
        return (
            "Use a pairwise rule such as kemeny or schulze, "
            f"or read the files whole, without {option('workers')} and {option('scheduler')}."
        )
