"""Ballots on which each judge saw only some of the candidates, and what that leaves in doubt."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import Names
from consensus.core.notes import Note, counted, figure, listed
from consensus.core.numbers import Ints, json_number
from consensus.core.partition import members_of
from consensus.profile.base import Rows
from consensus.profile.ranked import RankedProfile, Unranked

_MOST_GROUPS_NAMED = 4


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Reviews(RankedProfile):
    """A candidate whom nobody judged is unrated, and comes last under every rule."""

    review: ClassVar[str]  # what one is called: "score" or "game"
    about_gaps: ClassVar[str]

    unranked: Unranked = "ignore"

    @cached_property
    def unrated(self) -> Names:
        return self.names(np.flatnonzero(self.review_counts == 0).tolist())

    def rated(self) -> Self:
        """Without the unrated, unless everyone is."""
        if len(self.unrated) in (0, len(self.candidates)):
            return self
        return dataclasses.replace(self.without(self.unrated), provenance=self.provenance)

    @cached_property
    def linked_groups(self) -> list[Ints]:
        """The rated candidates, in groups that no chain of judges links to one another. Largest first."""
        ballots = self.ballots
        entries = ballots.entries.astype(np.intp)
        leaders = entries[np.repeat(ballots.starts[:-1], ballots.lengths)]
        roots = np.arange(len(self.candidates))
        while (apart := roots[entries] != roots[leaders]).any():
            entries, leaders = roots[entries[apart]], roots[leaders[apart]]
            np.minimum.at(roots, np.maximum(entries, leaders), np.minimum(entries, leaders))
            while (roots != roots[roots]).any():
                roots = roots[roots]
        rated = np.flatnonzero(self.review_counts)
        groups = members_of(np.unique(roots[rated], return_inverse=True)[1])
        return sorted((rated[members] for members in groups), key=len, reverse=True)

    @cached_property
    def caveats(self) -> tuple[Note, ...]:
        """What a reader must know beside any outcome: who was judged not at all, little, or apart."""
        notes = []
        if self.unrated:
            text = f"Unrated, and so last: {listed(self.unrated)}. Nobody judged them."
            notes.append(Note("unrated", text))
        if self.unranked == "ignore":
            notes += self._thinly_covered() + self._unconnected()
        return tuple(notes)

    @cached_property
    def unranked_notes(self) -> tuple[Note, ...]:
        notes = super().unranked_notes
        if not notes or self.unranked == "last":
            return notes
        return (Note("unranked-ignore", self.about_gaps),)

    def header(self, notes: Iterable[Note], options: Mapping[str, object]) -> dict[str, Any]:
        reviews = {name: json_number(count) for name, count in self.reviews.items()}
        return {"reviews": reviews, "unrated": list(self.unrated)} | super().header(notes, options)

    def _thinly_covered(self) -> list[Note]:
        """Those with under half as many reviews as the median candidate."""
        counts = self.review_counts
        rated = np.flatnonzero(counts)
        if not len(rated):
            return []
        usual = np.sort(counts[rated])[len(rated) // 2]
        thin = rated[counts[rated] < usual - counts[rated]]
        if not len(thin):
            return []
        fewest_first = self.names(thin[np.argsort(counts[thin], kind="stable")].tolist())
        each = listed([f"{name} ({figure(self.reviews[name])})" for name in fewest_first], 6)
        median = counted(self.discloses(self.votes(int(usual))), self.review)
        return [Note("coverage", f"The usual candidate has {median}. These rest on under half that: {each}.")]

    def _unconnected(self) -> list[Note]:
        groups = self.linked_groups
        if len(groups) < 2:
            return []
        named = [f"({listed(self.names(group.tolist()), 5)})" for group in groups[:_MOST_GROUPS_NAMED]]
        if groups[_MOST_GROUPS_NAMED:]:
            named.append(f"{len(groups) - _MOST_GROUPS_NAMED:,} more")
        text = (
            f"The candidates fall into {len(groups):,} groups that were never compared with one another: "
            f"{listed(named)}. The order between the groups rests on their judges being alike."
        )
        return [Note("unconnected", text)]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Battles(Reviews):
    """Games between two candidates. Each is a ballot, with the winner first or both equal."""

    holds = "battles"
    review = "game"
    about_gaps = "A game says nothing about those who were not in it."

    @classmethod
    def from_games(cls, games: Iterable[tuple[object, object, float]]) -> Self:
        """Battles from (one, other, result), where the result is 1 if the first won, 0 or 0.5.

        Args:
            games: A triple for each game.

        >>> cs.Battles.from_games([("Ash", "Elm", 0), ("Ash", "Fir", 0.5)]).listed()
        [(1, [['Ash', 'Fir']]), (1, [['Elm'], ['Ash']])]
        """
        orders: list[list[object]] = []
        for one, other, result in games:
            if result not in (0, 0.5, 1) or one == other:
                problem = f"({one!r}, {other!r}, {result!r}) is not a game"
                raise InputError(problem, "Give two different candidates, and then 1, 0 or 0.5.")
            if result == 0.5:
                orders.append([(one, other)])
            else:
                orders.append([one, other] if result else [other, one])
        return cls.from_orders(orders, unranked="ignore")

    def without(self, names: str | Iterable[object]) -> Self:
        """These battles after some candidates withdraw, with their games struck out.

        Args:
            names: Those who withdraw.

        >>> cs.Battles.from_games([("Ash", "Elm", 1), ("Elm", "Fir", 1)]).without(["Ash"]).reviews
        {'Elm': 1, 'Fir': 1}
        """
        left = super().without(names)
        is_game = left.ballots.lengths == 2
        if is_game.all():
            return left
        rows = left.rows
        if rows is not None:
            kept = is_game[rows.ballots]
            rows = Rows((np.cumsum(is_game) - 1)[rows.ballots[kept]], rows.counts[kept])
        return dataclasses.replace(left.reweighted(left.counts * is_game, left.scale), rows=rows)
