"""From whatever holds the scores to a pool of candidates."""

import dataclasses
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

import numpy as np

from consensus.auditing.merit import Merit
from consensus.core.deadline import Deadline
from consensus.core.errors import InputError
from consensus.core.names import Roster, many
from consensus.core.notes import Note, counted
from consensus.core.numbers import Ints
from consensus.core.options import option
from consensus.core.ties import TieBreak, tie_break_order
from consensus.formats.candidates import CandidatesTable
from consensus.formats.options import Best
from consensus.formats.scored_list import Layout, read_scores
from consensus.formats.table.sheets import Readable
from consensus.profile.scored import ScoredList
from consensus.request import Constraints, Quota
from consensus.results import Ranking, RankingAudit
from consensus.shortlisting.pool import Pool


class ReadingKeywords(TypedDict, total=False):
    """`Reading` as keywords."""

    score: str | None
    name: str | None
    best: Best | None
    attributes: Mapping[str, Any] | None
    probabilities: str | Iterable[str] | Mapping[str, Any]
    candidates: Readable | None
    sheet: str | None
    encoding: str | None
    delimiter: str | None


@dataclasses.dataclass(frozen=True)
class Reading:
    """The options that say how to read the scores. `shortlist` explains them."""

    score: str | None = None
    name: str | None = None
    best: Best | None = None
    attributes: Mapping[str, Any] | None = None
    probabilities: str | Iterable[str] | Mapping[str, Any] = ()
    candidates: Readable | None = None
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None

    @classmethod
    def taken_from(cls, options: Mapping[str, Any]) -> tuple["Reading", dict[str, Any]]:
        """These options, and the others."""
        own = {key: value for key, value in options.items() if key in ReadingKeywords.__annotations__}
        return cls(**own), {key: value for key, value in options.items() if key not in own}

    def refuse_for_a_ranking(self) -> None:
        if self != Reading():
            raise InputError("a consensus ranking is not a table", "Give attributes with its ballots.")

    @property
    def columns(self) -> dict[str, object]:
        """Those that choose a table's columns, for the record."""
        chosen = {
            "score": self.score,
            "name": self.name,
            "best": self.best,
            "probabilities": many(self.probabilities),
        }
        return {key: value for key, value in chosen.items() if value}

    def read(self, given: Any, protect: Sequence[str], named: Sequence[str]) -> ScoredList:
        """The columns that are protected or `named` in a constraint are attributes, whatever they hold."""
        grouping = [*protect, *named] if self.candidates is None else []
        layout = Layout(
            self.score, self.name, self.best, many(self.probabilities), grouping, not grouping or not protect
        )
        arrays = {
            **(self.attributes or {}),
            **(self.probabilities if isinstance(self.probabilities, Mapping) else {}),
        }
        if not isinstance(given, str | os.PathLike | Mapping) and not hasattr(given, "columns"):
            given = {"score": given, **arrays}
            if len(given) <= len(arrays):
                raise InputError("an attribute is called 'score'", "Rename it.")
            layout = layout._replace(score="score", grouping=[*arrays, *layout.grouping])
        elif arrays:
            raise InputError("a table holds its own attributes and probabilities", "Name their columns.")
        scored = read_scores(given, layout, self.sheet, self.encoding, self.delimiter)
        if self.candidates is None:
            return scored
        people = CandidatesTable(self.candidates, scored, self.encoding, self.delimiter)
        return people.describing(scored)


def pool_of(scored: ScoredList, constraints: Constraints, tie_break: TieBreak, deadline: Deadline) -> Pool:
    profile, size = scored, len(scored.scores)
    k, protect = constraints.seats, list(constraints.protect)
    if not isinstance(k, int | np.integer) or not 1 <= k <= size:
        raise InputError(
            f"cannot shortlist {k} of {counted(size, 'candidate')}", f"Give {option('k')} from 1 to {size}."
        )
    as_listed = isinstance(tie_break, str) and tie_break == "order"
    favoured = scored.favoured if as_listed else np.array(tie_break_order(profile.roster, tie_break))
    if profile.attributes:
        roster = Roster(list(profile.attributes), "attribute")
        protect = list(dict.fromkeys(roster.names[n] for value in protect for n in roster.numbers(value)))
    return Pool(
        profile,
        Merit.of(scored.sign * scored.scores, favoured),
        int(k),
        protect,
        [quota for quota in constraints.quotas if isinstance(quota, Quota)],
        scored.probabilities,
        deadline,
    )


def scored_by(ranking: RankingAudit, order: Ints) -> ScoredList:
    """A score for each place in `order`, which is the ranking's or one tied with it. A level shares one."""
    sizes = (
        list(map(len, ranking.tiers))
        if isinstance(ranking, Ranking) and ranking.by_level
        else [1] * len(order)
    )
    scores = np.empty(len(order))
    scores[order] = np.repeat(np.cumsum(sizes[::-1])[::-1], sizes)
    meaning = Note(
        "ranking-scores", "A score is the number of candidates at or below that place in the ranking."
    )
    source = ranking.profile
    scored = ScoredList(nominees=source.nominees, provenance=source.provenance, scores=scores, favoured=order)
    return scored.noting(*ranking.remarks, meaning)
