"""Ranked ballots, which may be short and may have equal ranks."""

import dataclasses
import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from consensus.core.deadline import Deadline
from consensus.core.errors import InputError
from consensus.core.limits import MOST_PAIRED
from consensus.core.notes import Note, counted
from consensus.core.numbers import Ints, Number
from consensus.core.options import option
from consensus.profile import building
from consensus.profile.ballots import NO_TIERS, Cast
from consensus.profile.base import Profile
from consensus.profile.disagreement import disagreement_by_ballot
from consensus.profile.pairwise import count_pairs
from consensus.profile.preferences import Preferences
from consensus.profile.weights import exact_weights

Unranked: TypeAlias = Literal["last", "ignore"]

_PAIRS_PER_ENTRY = 100  # that are summed from a ready matrix in the time that a ballot's entry takes


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RankedProfile(Profile, Preferences):
    """An election in which each ballot is an order.

    A candidate left off a ballot is below all those on it (`unranked="last"`), or is compared with
    none of them (`"ignore"`).
    """

    kind = "ranked"
    holds = "ranked ballots"

    unranked: Unranked = "last"

    def __post_init__(self) -> None:
        if self.unranked not in ("last", "ignore"):
            raise InputError(f"unranked is '{self.unranked}'", "Choose 'last' or 'ignore'.")

    @classmethod
    def from_orders(
        cls,
        orders: Iterable[Iterable[Any]],
        *,
        weights: Iterable[object] | None = None,
        candidates: building.Named = None,
        unranked: Unranked = "last",
    ) -> Self:
        """A profile from orders, best first, or from a dict of orders to weights.

        A set or list inside an order is an equal rank. In an integer array, candidates count from 0.

        >>> RankedProfile.from_orders({("Elm", "Ash"): 2.5, ("Fir", ("Ash", "Elm")): 1}).listed()
        [(Fraction(5, 2), [['Elm'], ['Ash']]), (1, [['Fir'], ['Ash', 'Elm']])]
        """
        ballots, exact = building.weighed(orders, weights, ordered=True)
        starts, items = building.flattened(ballots)
        tiers = NO_TIERS
        if any(issubclass(kind, building.GROUPS) for kind in building.kinds_of(items)):
            groups = [item if isinstance(item, building.GROUPS) else [item] for item in items]
            tier_starts, items = building.flattened(groups)
            starts, tiers = tier_starts[starts], np.repeat(np.arange(len(groups)), np.diff(tier_starts))
        names, entries = building.numbered(items, candidates)
        return cls.from_cast(names, Cast(starts, entries, tiers), exact, unranked=unranked)

    @classmethod
    def from_ranks(
        cls,
        ranks: Iterable[Any],
        *,
        weights: Iterable[object] | None = None,
        candidates: building.Named = None,
        unranked: Unranked = "last",
    ) -> Self:
        """A profile from each voter's row or dict of ranks. Low is best; None and NaN are gaps."""
        names, table = building.table_of(ranks, candidates)
        order = np.argsort(table, axis=1, kind="stable")
        values = np.take_along_axis(table, order, axis=1)
        given = ~np.isnan(values)
        cast = Cast(np.r_[0, np.cumsum(given.sum(axis=1))], order[given], values[given])
        return cls.from_cast(names, cast, exact_weights(weights, len(table)), unranked=unranked)

    @classmethod
    def from_scores(
        cls,
        scores: Iterable[Any],
        *,
        weights: Iterable[object] | None = None,
        candidates: building.Named = None,
        unranked: Unranked = "ignore",
    ) -> Self:
        """A profile from each voter's row or dict of scores. High is best; a gap was not seen.

        >>> RankedProfile.from_scores([{"Ash": 7.5, "Elm": 9}, {"Fir": 0, "Ash": 0}]).listed()
        [(1, [['Ash', 'Fir']]), (1, [['Elm'], ['Ash']])]
        """
        names, table = building.table_of(scores, candidates)
        ranks = -table if table.dtype.kind == "f" else ~table  # ~ cannot overflow
        return cls.from_ranks(ranks, weights=weights, candidates=names, unranked=unranked)

    def with_unranked(self, unranked: Unranked) -> Self:
        return dataclasses.replace(self, unranked=unranked)

    @property
    def has_ties(self) -> bool:
        return len(self.ballots.places) > 0

    @cached_property
    def pair_counts(self) -> Ints:
        """`pairwise`, in the units of `counts`."""
        return self._counted_pairs(None)

    def pairs_within(self, deadline: Deadline) -> Ints:
        if "pair_counts" not in vars(self):
            vars(self)["pair_counts"] = self._counted_pairs(deadline)
        return self.pair_counts

    def _counted_pairs(self, deadline: Deadline | None) -> Ints:
        self.check_pairable()
        size, unranked_last = len(self.candidates), self.unranked == "last"
        pairs = count_pairs(self.ballots, self.counts, size, unranked_last, deadline)
        pairs.setflags(write=False)
        return pairs

    @cached_property
    def review_counts(self) -> Ints:
        """For each candidate, the `counts` of the ballots that list them: their scores, or their games."""
        counts = np.zeros(len(self.candidates), self.counts.dtype)
        np.add.at(counts, self.ballots.entries, np.repeat(self.counts, self.ballots.lengths))
        return counts

    @cached_property
    def reviews(self) -> dict[str, Number]:
        """`review_counts` by name, as a result may show it."""
        counts = self.review_counts.tolist()
        shown = {count: self.discloses(self.votes(count)) for count in set(counts)}
        return dict(zip(self.candidates, map(shown.__getitem__, counts), strict=True))

    @cached_property
    def compared(self) -> Number:
        if self.unranked == "last":
            return super().compared
        lengths, counts = self.ballots.lengths, self.counts_for(len(self.candidates) ** 2)
        return self.votes(int(counts @ (lengths * (lengths - 1) // 2).astype(counts.dtype)))

    def disagreement(self, order: Ints) -> Number:
        """The weight, over all pairs, of the ballots that prefer the one whom `order` puts lower."""
        size = len(self.candidates)
        pairs_per_entry = _PAIRS_PER_ENTRY if "pair_counts" in vars(self) else 1
        if size <= MOST_PAIRED and size * size <= pairs_per_entry * len(self.ballots.entries):
            return super().disagreement(order)
        counts = self.counts_for(size * size)
        return self.votes(disagreement_by_ballot(self.ballots, counts, order, self.unranked == "last"))

    @property
    def has_unranked(self) -> bool:
        """Whether any ballot leaves a candidate off."""
        return len(self.ballots.entries) < self.ballots.size * len(self.candidates)

    @cached_property
    def unranked_notes(self) -> tuple[Note, ...]:
        """How the candidates left off a ballot are treated, wherever any are."""
        if not self.has_unranked:
            return ()
        short = self.weight_of(self.ballots.lengths < len(self.candidates))
        treatment, other = {
            "last": ("count as tied below those on the ballot", "ignore"),
            "ignore": ("are not compared on that ballot", "last"),
        }[self.unranked]
        text = f"Candidates are left off {counted(short, 'ballot')}. They {treatment}"
        return (Note(f"unranked-{self.unranked}", f"{text} ({option('unranked', other)} changes this)."),)

    def listed(self) -> list[tuple[Number, list[list[str]]]]:
        """The distinct ballots as (weight, tiers): heaviest first, never as cast."""
        names = self.names(self.ballots.entries.tolist())
        ends = np.r_[0, 1 + np.flatnonzero(self.ballots.closes_tier)]
        tiers = [list(names[start:stop]) for start, stop in itertools.pairwise(ends.tolist())]
        firsts, counts = np.searchsorted(ends, self.ballots.starts).tolist(), self.counts.tolist()
        return [
            (self.votes(counts[ballot]), tiers[firsts[ballot] : firsts[ballot + 1]])
            for ballot in self.ballots.listing(self.counts)
        ]
