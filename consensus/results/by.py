"""An outcome for each value of a column: a ranking for each query, or a list for each user."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from consensus.core.errors import ConsensusError, InfeasibleError, InputError, OutOfTimeError
from consensus.core.names import Names, suggestion
from consensus.core.notes import Note, counted, listed
from consensus.core.numbers import Flags, Floats, Ints
from consensus.results.base import Result
from consensus.results.frames import Backend, frame_of

Status: TypeAlias = Literal["counted", "optimal", "bounded", "infeasible", "out-of-time", "error"]
STATUSES: tuple[Status, ...] = get_args(Status)
COUNTED, OPTIMAL, BOUNDED, INFEASIBLE, OUT_OF_TIME, ERROR = range(len(STATUSES))


def status_of(error: ConsensusError) -> int:
    if isinstance(error, InfeasibleError):
        return INFEASIBLE
    return OUT_OF_TIME if isinstance(error, OutOfTimeError) else ERROR


class Outcome(NamedTuple):
    """One value's. `names` are its ranking, or its committee; there are none if it has a `problem`."""

    names: Names
    scores: Mapping[str, float]
    status: Status
    tied: bool
    problem: str | None

    @property
    def ranking(self) -> Names:
        return self.names

    @property
    def committee(self) -> Names:
        return self.names


class Listing(NamedTuple):
    """Value `v` lists the candidates `items[starts[v]:starts[v + 1]]`. NaN stands for no score."""

    starts: Ints
    items: Ints
    scores: Floats


class Totals(NamedTuple):
    """What one item has had over a series of rankings, and what it was owed."""

    attention: float
    relevance: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Outcomes(Result):
    """For each value of `column`, the outcome of its rows alone. `outcomes["q1"]` gives one.

    Attributes:
        column: The heading that the table was split by.
        values: Those in that column, in the order of their first rows.
        gives: What each value has: a "ranking" or a "committee".
        rules: The names of the rules that were used, with how many values each had.
        listing: The outcomes as arrays, whose items are positions among the profile's candidates.
        statuses: For each value, a position in `STATUSES`.
        tied: For each value, whether another tie-break is known to give another outcome.
        problems: Why there is no outcome, by the value's position.
        points: The points of all the candidates, where a committee rule gives them.
        totals: Under amortised attention, each item's so far.
    """

    column: str
    values: Sequence[str] = field(repr=False)
    gives: Literal["ranking", "committee"]
    rules: Mapping[str, int]
    listing: Listing = field(repr=False)
    statuses: Ints = field(repr=False)
    tied: Flags = field(repr=False)
    problems: Mapping[int, str] = field(default_factory=dict, repr=False)
    points: Listing | None = field(default=None, repr=False)
    totals: Mapping[str, Totals] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def __getitem__(self, value: object) -> Outcome:
        if str(value) not in self._positions:
            raise InputError(f"there is no {self.column} '{value}'", suggestion(value, self.values[:1000]))
        return self.at(self._positions[str(value)])

    def at(self, position: int) -> Outcome:
        """The outcome of the value at this position."""
        names, scores = self._listed(self.listing, position)
        scored = names
        if self.points is not None:
            scored, scores = self._listed(self.points, position)
        return Outcome(
            names,
            {name: score for name, score in zip(scored, scores, strict=True) if not math.isnan(score)},
            STATUSES[self.statuses[position]],
            bool(self.tied[position]),
            self.problems.get(position),
        )

    @property
    def notes(self) -> tuple[Note, ...]:
        notes = list(super().notes)
        if "" in self.values:
            notes.append(Note("blank-value", f"The rows that have no '{self.column}' are counted together."))
        uses = Counter(map(str.casefold, self.values))
        if len(uses) < len(self.values):
            alike = listed([value for value in self.values if uses[value.casefold()] > 1])
            notes.append(
                Note("look-alikes", f"These differ only in letter case, but are counted apart: {alike}.")
            )
        return tuple(notes)

    @property
    def unfairness(self) -> float | None:
        """Under amortised attention, the sum over the items of how far their two totals are apart."""
        if not self.totals:
            return None
        return math.fsum(abs(attention - relevance) for attention, relevance in self.totals.values())

    @property
    def owners(self) -> Ints:
        """For each entry of the listing, the position of its value."""
        return np.repeat(np.arange(len(self.values)), np.diff(self.listing.starts))

    @property
    def ranks(self) -> Ints:
        """For each entry of the listing, its place in its outcome, from 1."""
        ranks: Ints = np.arange(1, len(self.listing.items) + 1) - self.listing.starts[self.owners]
        return ranks

    @property
    def headings(self) -> list[str]:
        """Those of the long table: this column, `item`, `rank` and `score`."""
        fixed = ["item", "rank", "score"]
        return [f"by {self.column}" if self.column in fixed else self.column, *fixed]

    def columns(self) -> dict[str, Any]:
        """The long table as arrays."""
        values = np.array(self.values, object)[self.owners]
        items = np.array(self.profile.candidates, object)[self.listing.items]
        return dict(zip(self.headings, (values, items, self.ranks, self.listing.scores), strict=True))

    def rows(self) -> Iterator[dict[str, object]]:
        columns = self.columns()
        for value, item, rank, score in zip(*columns.values(), strict=True):
            cells = (value, item, int(rank), None if math.isnan(score) else float(score))
            yield dict(zip(columns, cells, strict=True))

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """The long table as a data frame.

        Args:
            backend: The library that makes the frame, which must be installed.

        >>> table = {"user": ["u", "u", "v"], "item": ["Ash", "Elm", "Ash"], "score": [1, 2, 3]}
        >>> cs.shortlist(table, 1, by="user", rule="plain").to_frame()
          user item  rank  score
        0    u  Elm     1    2.0
        1    v  Ash     1    3.0
        """
        return frame_of(self.columns(), backend)

    def to_dict(self) -> dict[str, Any]:
        keys = super().to_dict()
        del keys["candidates"], keys["voters"]  # each value has its own
        return keys

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {value: position for position, value in enumerate(self.values)}

    def _listed(self, listing: Listing, position: int) -> tuple[Names, list[float]]:
        span = slice(listing.starts[position], listing.starts[position + 1])
        return self.profile.names(listing.items[span].tolist()), listing.scores[span].tolist()

    def _outcome(self) -> dict[str, Any]:
        results: dict[str, dict[str, object]] = {}
        for position, value in enumerate(self.values):
            names, scores, status, tied, problem = self.at(position)
            if problem is None:
                results[value] = {self.gives: list(names), "scores": scores, "status": status, "tied": tied}
            else:
                results[value] = {"status": status, "problem": problem}
        keys: dict[str, Any] = {"by": self.column, "rules": dict(self.rules), "results": results}
        if self.totals:
            keys["unfairness"] = self.unfairness
            keys["totals"] = {name: totals._asdict() for name, totals in self.totals.items()}
        return keys

    def _caption(self) -> str:
        return f"{counted(len(self.values), self.gives)}, by {self.column}"
