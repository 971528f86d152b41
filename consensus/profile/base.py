"""What ranked and approval profiles have in common."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from consensus.core.notes import Note, counted
from consensus.core.numbers import Flags, Ints, Number, exact_type, round_to_digits
from consensus.profile.ballots import Ballots, Cast, merge
from consensus.profile.candidates import Candidates
from consensus.profile.inputs import Election
from consensus.profile.weights import Weights

_STAKE_DIGITS = 2


class Rows(NamedTuple):
    """The weights before equal ballots were merged: row `r` gave `counts[r]` to ballot `ballots[r]`.

    They are kept only to draw voters again, and must reach no output.
    """

    ballots: Ints
    counts: Ints


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Profile(Election):
    """An election of distinct ballots with exact weights. It never changes.

    Ballot `b` weighs `counts[b] / scale`. If the weights `are_stakes`, each was one voter's own, and is
    private. Otherwise a weight is a number of voters. `rows` is None where it would add nothing to `counts`.
    """

    ballots: Ballots
    counts: Ints
    are_stakes: bool = False
    rows: Rows | None = None

    @classmethod
    def from_cast(
        cls,
        candidates: Sequence[str],
        cast: Cast,
        weights: Weights,
        *,
        are_stakes: bool = False,
        **fields: Any,
    ) -> Self:
        """A profile from numbered ballots. Readers and the other constructors all end here."""
        nominees = Candidates.named(candidates)
        merged = merge(cast, weights.counts, len(candidates), ordered=cls.kind == "ranked")
        rows = None
        if are_stakes or weights.scale > 1:
            rows = Rows(merged.becomes, weights.counts[weights.counts > 0])
        profile = cls(
            nominees=nominees,
            ballots=merged.ballots,
            counts=merged.weights,
            scale=weights.scale,
            are_stakes=are_stakes,
            rows=rows,
            **fields,
        )
        if not merged.repaired_weight:
            return profile
        ballots = counted(profile.votes(merged.repaired_weight), "ballot")
        return profile.noting(
            Note("repeats", f"{ballots} named a candidate twice; the first mention counts.")
        )

    @cached_property
    def total(self) -> int:
        """The sum of `counts`."""
        return int(np.add.reduce(self.counts))

    @property
    def valid(self) -> int:
        """The sum of `counts` over the ballots that are not blank."""
        return int(self.counts[self.ballots.lengths > 0].sum())

    @property
    def has_whole_voters(self) -> bool:
        """Whether no distinct ballot has a fractional weight."""
        return self.scale == 1 or not (self.counts.astype(object) % self.scale).any()

    @property
    def unmerged(self) -> Rows:
        """`rows`, or else a row for each distinct ballot."""
        return self.rows or Rows(np.arange(self.ballots.size), self.counts)

    def counts_for(self, factor: int) -> Ints:
        """`counts`, in a type that holds their total times `factor`."""
        dtype = exact_type(self.total * max(factor, 1))
        counts = self.counts.astype(dtype, copy=False)
        counts.setflags(write=False)
        return counts

    def weight_of(self, ballots: Flags) -> Number:
        """The votes of some of the distinct ballots."""
        return self.votes(int(self.counts[ballots].sum()))

    def discloses(self, weight: Number) -> Number:
        """A weight as a result may show it. Stakes are rounded, since an exact one can identify its owner."""
        return round_to_digits(weight, _STAKE_DIGITS) if self.are_stakes else weight

    def listed(self) -> list[tuple[Number, list[Any]]]:
        """The distinct ballots with their weights: heaviest first, and never as cast."""
        raise NotImplementedError

    def disclosed(self) -> list[tuple[Number, list[Any]]]:
        """`listed`, as a result may show it."""
        return [(self.discloses(weight), ballot) for weight, ballot in self.listed()]

    def reweighted(self, counts: Ints, scale: int) -> Self:
        """This election with other counts for its ballots. Those that get 0 are left out."""
        merged = merge(Cast(*self.ballots), counts, len(self.candidates), ordered=self.kind == "ranked")
        return dataclasses.replace(
            self, ballots=merged.ballots, counts=merged.weights, scale=scale, rows=None
        )

    def recast(self, cast: Cast, nominees: Candidates) -> Self:
        """This election with each distinct ballot rewritten as in `cast`, over these candidates."""
        merged = merge(cast, self.counts, len(nominees.names), ordered=self.kind == "ranked")
        rows = self.rows and self.rows._replace(ballots=merged.becomes[self.rows.ballots])
        return dataclasses.replace(
            self, nominees=nominees, ballots=merged.ballots, counts=merged.weights, rows=rows
        )

    def without(self, names: str | Iterable[object]) -> Self:
        """This election after some candidates withdraw. The ballots close up around them.

        Args:
            names: Those who withdraw.

        >>> from consensus import RankedProfile
        >>> RankedProfile.from_orders([["Ash", "Elm"]]).without(["Ash"]).listed()
        [(1, [['Elm']])]
        """
        stays = np.ones(len(self.candidates), np.bool_)
        stays[self.roster.numbers(names)] = False
        nominees = self.nominees.keeping(stays)
        cast = Cast(*self.ballots).keeping(stays[self.ballots.entries])
        cast = cast._replace(entries=(np.cumsum(stays) - 1)[cast.entries])
        withdrawn = ", ".join(self.names(np.flatnonzero(~stays).tolist()))
        note = Note("withdrawn", f"Withdrawn before the count: {withdrawn}.")
        return self.recast(cast, nominees).noting(note)
