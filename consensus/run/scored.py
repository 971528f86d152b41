"""From whatever holds the scores to a scored list, a score sheet or battles."""

import dataclasses
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

from consensus.core.errors import InputError
from consensus.core.names import Roster, many
from consensus.formats import read
from consensus.formats.candidates import CandidatesTable
from consensus.formats.columns import Columns
from consensus.formats.options import Best
from consensus.formats.scored_layout import Layout, holds_reviews
from consensus.formats.scored_list import measure, read_scores
from consensus.formats.source import Source
from consensus.formats.table import words
from consensus.formats.table.sheets import Readable, Sheet, opened
from consensus.profile import Profile
from consensus.profile.criteria import Criteria, CriteriaSpec
from consensus.profile.scored import ScoredList


class ReadingKeywords(TypedDict, total=False):
    """`Reading` as keywords."""

    score: str | None
    criteria: CriteriaSpec | None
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
    criteria: CriteriaSpec | None = None
    name: str | None = None
    best: Best | None = None
    attributes: Mapping[str, Any] | None = None
    probabilities: str | Iterable[str] | Mapping[str, Any] = ()
    candidates: Readable | None = None
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    by: str | None = None

    @classmethod
    def taken_from(cls, options: Mapping[str, Any]) -> tuple["Reading", dict[str, Any]]:
        """These options, and the others."""
        own = {key: value for key, value in options.items() if key in ReadingKeywords.__annotations__}
        return cls(**own), {key: value for key, value in options.items() if key not in own}

    def refuse_if_given(self) -> None:
        if self != Reading():
            raise InputError(
                "this has been read already, and is not a table", "Give those options to `read`."
            )

    @property
    def columns(self) -> dict[str, object]:
        """Those that choose a table's columns, for the record."""
        chosen = {
            "score": self.score,
            "criteria": self.criteria and str(Criteria.parse(self.criteria)),
            "name": self.name,
            "best": self.best,
            "probabilities": many(self.probabilities),
        }
        return {key: value for key, value in chosen.items() if value}

    def ballots(self, given: Any) -> Profile:
        """What `read` makes of a file or a frame. `score` then names a long table's column of scores."""
        if self.name is not None or self.attributes or self.probabilities:
            raise InputError("ballots are not a scored list", "Leave out names and probabilities.")
        best = self.best
        if best is None and self.score is not None and self.score not in words.RANK:
            best = "high"
        return read(
            given,
            criteria=self.criteria,
            columns={} if self.score is None else {"value": self.score},
            best=best,
            candidates=self.candidates,
            sheet=self.sheet,
            encoding=self.encoding,
            delimiter=self.delimiter,
        )

    def read(
        self, given: Any, protect: Sequence[str], named: Sequence[str], measures: Sequence[str] = ()
    ) -> ScoredList | Profile:
        """The columns that are protected or `named` in a constraint are attributes, whatever they hold."""
        grouping = [*protect, *named] if self.candidates is None else []
        criteria = None if self.criteria is None else Criteria.parse(self.criteria)
        layout = Layout(
            self.score,
            self.name,
            self.best,
            many(self.probabilities),
            grouping,
            or_words=not grouping or not protect,
            criteria=criteria,
            measures=measures,
            by=self.by,
        )
        if isinstance(given, str | os.PathLike):
            given = opened(given, self.encoding, self.sheet)  # once, since it may be a pipe
        is_table = isinstance(given, Source | Sheet) or hasattr(given, "columns")
        if not is_table and not isinstance(given, Mapping):
            return self._described(self._of_arrays(given, layout))
        if self._arrays:
            raise InputError("a table holds its own attributes and probabilities", "Name their columns.")
        columns = Columns.of(given, self.sheet, self.encoding, self.delimiter)
        if is_table and holds_reviews(columns, layout):
            return self.ballots(given)
        return self._described(read_scores(columns, layout))

    @property
    def _arrays(self) -> dict[str, Any]:
        chances = self.probabilities if isinstance(self.probabilities, Mapping) else {}
        return {**(self.attributes or {}), **chances}

    def _of_arrays(self, scores: Any, layout: Layout) -> ScoredList:
        if "score" in self._arrays:
            raise InputError("an attribute is called 'score'", "Rename it.")
        grouping = [name for name in self._arrays if name not in layout.measures]
        layout = layout._replace(score="score", grouping=[*grouping, *layout.grouping])
        return read_scores(Columns.of({"score": scores, **self._arrays}), layout)

    def _described(self, scored: ScoredList) -> ScoredList:
        if self.candidates is None:
            return scored
        described = CandidatesTable(self.candidates, scored, self.encoding, self.delimiter).describing(scored)
        added = (
            name for name, values in described.attributes.items() if values is not scored.attributes.get(name)
        )
        return dataclasses.replace(described, incidental=frozenset(added))


def with_measures(scored: ScoredList, names: Iterable[str]) -> ScoredList:
    """Any of these columns that came as attributes become measures, since they form no groups."""
    roster = Roster([*scored.attributes, *scored.measures], "column")
    moved = {name: roster.names[roster.number(name)] for name in names if name not in scored.measures}
    if not moved:
        return scored
    columns = Columns.of({name: list(scored.attributes[attribute]) for name, attribute in moved.items()})
    for attribute in moved.values():
        if "" in scored.attributes[attribute]:
            lacking = scored.candidates[list(scored.attributes[attribute]).index("")]
            raise InputError(f"there is no {attribute} for {lacking}", "Fill it in.")
    measures = {name: measure(columns, columns.find(name))[0] for name in moved}
    kept = {name: values for name, values in scored.attributes.items() if name not in moved.values()}
    return dataclasses.replace(
        scored,
        nominees=dataclasses.replace(scored.nominees, attributes=kept),
        measures={**scored.measures, **measures},
    )
