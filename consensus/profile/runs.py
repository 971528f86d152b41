"""Runs: for each of many queries, the scores that some judges or systems give to its items."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from consensus.core.errors import InputError
from consensus.core.numbers import Floats, Ints, index_type
from consensus.core.rows import changes, falling_within, stable_order
from consensus.profile.ballots import Ballots
from consensus.profile.candidates import Candidates
from consensus.profile.inputs import Input
from consensus.profile.ranked import RankedProfile, Unranked
from consensus.profile.sheet import ScoreSheet, Scoring
from consensus.profile.weights import exact_weights


class Rows(NamedTuple):
    """In query `queries[i]`, judge `judges[i]` gives item `items[i]` the merit `merits[i]`. High is best."""

    queries: Ints
    judges: Ints
    items: Ints
    merits: Floats

    @classmethod
    def of(cls, queries: Ints, judges: Ints, items: Ints, merits: Floats) -> "Rows":
        """With the numbers in half the memory."""
        return cls(queries.astype(np.int32), judges.astype(np.int32), items.astype(np.int32), merits)


class Arranged(NamedTuple):
    """All the queries as one election, in which each query has candidates and ballots of its own.

    Query `q` has the candidates from `first_candidates[q]` to the next, in tie-break order, and likewise its
    ballots. Candidate `c` is the item `items[c]`. `merits` run along the ballots' entries.
    """

    first_candidates: Ints
    first_ballots: Ints
    items: Ints
    ballots: Ballots
    merits: Floats

    @property
    def queries(self) -> Ints:
        """The query of each candidate."""
        return np.repeat(np.arange(len(self.first_candidates) - 1), np.diff(self.first_candidates))

    @classmethod
    def of(cls, rows: Rows, size: int) -> "Arranged":
        """`size` is the number of queries."""
        candidates, examples = _numbered_pairs(rows)
        lists = _paired(rows.queries, rows.judges)
        order = stable_order(lists)
        opens_ballot = changes(lists[order])
        merits = rows.merits[order]
        if ((merits[1:] > merits[:-1]) & ~opens_ballot[1:]).any():  # a run is usually in order already
            order = falling_within(lists, rows.merits)
            merits = rows.merits[order]
        starts = np.r_[np.flatnonzero(opens_ballot), len(order)]
        opens_tier = opens_ballot | changes(merits)
        places = np.maximum.accumulate(np.where(opens_tier, np.arange(len(order)), 0))
        places -= np.repeat(starts[:-1], np.diff(starts))
        return cls(
            np.searchsorted(rows.queries[examples], np.arange(size + 1)),
            np.searchsorted(rows.queries[order[starts[:-1]]], np.arange(size + 1)),
            rows.items[examples],
            Ballots(starts.astype(np.uint32), candidates[order], places.astype(candidates.dtype)),
            merits,
        )


def _paired(firsts: Ints, seconds: Ints) -> Ints:
    keys: Ints = np.multiply(firsts, int(seconds.max()) + 1, dtype=np.int64) + seconds
    return keys


def _numbered_pairs(rows: Rows) -> tuple[Ints, Ints]:
    """Each row's number among the pairs of a query and an item, and a row for each pair."""
    pairs = _paired(rows.queries, rows.items)
    order = stable_order(pairs)
    is_new = changes(pairs[order])
    numbers = np.empty(len(pairs), index_type(len(pairs)))
    numbers[order] = np.cumsum(is_new) - 1
    return numbers, order[is_new]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Runs(Input):
    """The candidates are the items of all the queries, in tie-break order.

    Attributes:
        column: What the queries are called.
        queries: Their names.
        rows: The scores. With `sign` -1, low numbers were best, and the merits are their negatives.
        unranked: How a judge treats the items of a query that they do not list.
        are_searches: Whether the judges are search systems.
        are_ballots: Whether they are the voters in an election.
    """

    kind = "runs"
    holds = "runs for many queries"

    column: str
    queries: Sequence[str]
    rows: Rows = field(repr=False)
    sign: int = 1
    unranked: Unranked = "last"
    are_searches: bool = True
    are_ballots: bool = False

    @cached_property
    def arranged(self) -> Arranged:
        return Arranged.of(self.rows, len(self.queries))

    @cached_property
    def repeats(self) -> Mapping[int, InputError]:
        """The queries in which a judge lists an item twice."""
        arranged = self.arranged
        size = len(arranged.items)
        keys = np.sort(arranged.ballots.owners.astype(np.int64) * size + arranged.ballots.entries)
        twice = keys[1:][keys[1:] == keys[:-1]] % size
        queries = np.searchsorted(arranged.first_candidates, twice, "right") - 1
        return {
            query: InputError(f"one list has '{name}' twice", "Keep one of its rows.")
            for query, name in zip(queries.tolist(), self.names(arranged.items[twice].tolist()), strict=True)
        }

    def alone(self, query: int) -> "Query":
        first_candidates, first_ballots, items, ballots, merits = self.arranged
        first, last = first_candidates[query : query + 2].tolist()
        starts = ballots.starts[first_ballots[query] : first_ballots[query + 1] + 1]
        entries = slice(starts[0], starts[-1])
        judges = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        scoring = Scoring(judges, ballots.entries[entries] - first, self.sign * merits[entries])
        own = items[first:last].tolist()
        attributes = {name: tuple(map(values.__getitem__, own)) for name, values in self.attributes.items()}
        nominees = Candidates(self.names(own), attributes)
        return Query(nominees, scoring, self.sign, self.unranked, self.are_ballots)


class Query(NamedTuple):
    """One query's scores, in a form that is quick to send to a worker."""

    nominees: Candidates
    scoring: Scoring
    sign: int
    unranked: Unranked
    are_ballots: bool

    def profile(self) -> RankedProfile:
        judges = int(self.scoring.judges[-1]) + 1
        values = self.scoring.values
        are_ranks = self.sign < 0 and bool((values == np.rint(values)).all())
        sheet = ScoreSheet.from_scoring(
            self.nominees.names,
            self.scoring,
            exact_weights(None, judges),
            signs=np.full(judges, self.sign),
            unranked=self.unranked,
            are_ranks=are_ranks,
            are_ballots=self.are_ballots,
        )
        if self.nominees.attributes:
            sheet = dataclasses.replace(sheet, nominees=self.nominees)
        return sheet.as_ballots() if are_ranks and self.are_ballots else sheet
