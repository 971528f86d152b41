"""From whatever holds the scores to a pool of candidates."""

import dataclasses
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from consensus.auditing.merit import Merit
from consensus.core.deadline import Deadline
from consensus.core.errors import InputError
from consensus.core.names import Roster, many
from consensus.core.notes import Note, counted
from consensus.core.ties import TieBreak, tie_break_order
from consensus.formats.candidates import CandidatesTable
from consensus.formats.options import Best
from consensus.formats.scored_list import Layout, read_scores
from consensus.formats.table.sheets import Readable
from consensus.profile.scored import ScoredList
from consensus.results import Ranking, RankingAudit
from consensus.shortlisting.pool import Pool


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
    def taken_from(cls, options: dict[str, Any]) -> "Reading":
        return cls(**{key: options.pop(key) for key in vars(cls()) if key in options})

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
        if isinstance(given, RankingAudit):
            if self != Reading():
                raise InputError("a consensus ranking is not a table", "Give attributes with its ballots.")
            return _from_ranking(given)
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


def pool_of(
    scored: ScoredList, k: int, protect: Sequence[str], tie_break: TieBreak, deadline: Deadline
) -> Pool:
    profile, size = scored, len(scored.scores)
    if not isinstance(k, int | np.integer) or not 1 <= k <= size:
        raise InputError(
            f"cannot shortlist {k} of {counted(size, 'candidate')}", f"Give a -k from 1 to {size}."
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
        scored.probabilities,
        deadline,
    )


def _from_ranking(ranking: RankingAudit) -> ScoredList:
    sizes = list(map(len, ranking.tiers)) if isinstance(ranking, Ranking) else [1] * len(ranking.order)
    scores = np.empty(len(ranking.order))
    scores[ranking.order] = np.repeat(np.cumsum(sizes[::-1])[::-1], sizes)
    notes = [
        Note("ranking-scores", "A score is the number of candidates at or below that place in the ranking.")
    ]
    if isinstance(ranking, Ranking) and ranking.tied and max(sizes) == 1:
        notes.append(Note("ranking-tied", "Another consensus ranking is as good, and may give another list."))
    if isinstance(ranking, Ranking) and ranking.status == "bounded":
        notes.append(Note("ranking-bounded", "The consensus ranking is not proven optimal."))
    return ScoredList(
        nominees=ranking.profile.nominees,
        provenance=ranking.profile.provenance,
        scores=scores,
        favoured=ranking.order,
    ).with_notes([*ranking.remarks, *notes])
