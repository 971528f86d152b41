"""`rank` and `elect` for each value of a column."""

import dataclasses
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from consensus.core.errors import ConsensusError, InputError
from consensus.core.names import Names
from consensus.core.notes import Note, listed
from consensus.formats.reading import ReadOptions, read
from consensus.formats.table.sheets import Sheet
from consensus.profile import Candidates, Input, Profile
from consensus.profile.runs import Query, Runs
from consensus.request import RuleSettings
from consensus.results import Committee, Ranking
from consensus.results.by import ERROR, STATUSES, Listing, Outcomes, status_of
from consensus.run.asking import RuleSpec, entry_of
from consensus.run.by.fusing import fused_runs, is_fused_at_once
from consensus.run.by.tables import Parts, read_split
from consensus.run.committees import elect
from consensus.run.rankings import rank
from consensus.run.sharing import each_done
from consensus.run.splitting import refuse_beside_by

_ONLY_FOR_ONE = ("all_tied", "axioms", "top", "vacate")  # what they add has no place in a long table
_MOST_IN_A_TASK = 50  # values


class _Asked(NamedTuple):
    gives: Literal["ranking", "committee"]
    rule: RuleSpec | None
    options: Mapping[str, Any]


class _Found(NamedTuple):
    """What is kept of one value's result."""

    status: int
    error: ConsensusError | None = None
    rule: str = ""
    names: Names = ()
    scores: Mapping[str, float] = {}
    tied: bool = False
    notes: tuple[Note, ...] = ()
    recorded: Mapping[str, tuple[str, ...]] = {}  # the options that named a person, without the name


def rank_by(table: Any, rule: RuleSpec | None = None, *, by: str, **options: Any) -> Outcomes:
    return _outcomes(table, by, _Asked("ranking", rule, options))


def elect_by(table: Any, rule: RuleSpec | None = None, *, by: str, **options: Any) -> Outcomes:
    return _outcomes(table, by, _Asked("committee", rule, options))


def _outcomes(table: Any, by: str, asked: _Asked) -> Outcomes:
    """The options may also be those of `consensus.read`, and an `executor`."""
    options = dict(asked.options)
    executor = options.pop("executor", None)
    refuse_beside_by(options, _ONLY_FOR_ONE)
    reading = {key: options.pop(key) for key in ReadOptions.__annotations__ if key in options}
    if isinstance(asked.rule, str) and not asked.rule.lower().startswith("fair-"):
        entry_of(asked.rule)  # so that a slip costs no wait
    split = read_split(table, by, _given(reading))
    asked = asked._replace(options=options)
    if isinstance(split, Runs) and split.are_searches and asked.rule is None:
        asked = asked._replace(rule="rrf")

    if isinstance(split, Parts):
        outcomes = _one_by_one(split, asked, executor)
    elif asked.rule is not None and is_fused_at_once(split, asked.rule, options, asked.gives):
        entry = entry_of(asked.rule)
        settings = RuleSettings.of(entry, {key: options[key] for key in options if key == "offset"})
        outcomes = fused_runs(split, entry, settings, options.get("seats"))
    else:
        outcomes = _one_by_one(split, asked, executor)
    recorded = {key: _as_json(value) for key, value in _given(options).items()}
    return dataclasses.replace(outcomes, recorded={"by": outcomes.column, **recorded})


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _as_json(value: object) -> object:
    if isinstance(value, list | tuple):
        return list(map(str, value))
    return value if isinstance(value, int | float) else str(value)


def _one_by_one(split: Runs | Parts, asked: _Asked, executor: Executor | None) -> Outcomes:
    values = list(split.queries if isinstance(split, Runs) else split.sheets)

    def part(position: int) -> Query | Sheet | InputError:
        if isinstance(split, Parts):
            return split.sheets[values[position]]
        return split.repeats.get(position) or split.alone(position)

    step = min(_MOST_IN_A_TASK, math.ceil(len(values) / 100))
    spans = [range(start, min(start + step, len(values))) for start in range(0, len(values), step)]
    work = partial(_count_all, asked, split.reading if isinstance(split, Parts) else {})
    done = dict(each_done(work, spans, lambda span: list(map(part, span)), executor))
    found = [each for span in spans for each in done[span]]
    if found[0].error is not None and all(each.status == ERROR for each in found):
        raise found[0].error  # the fault is then in what was asked, or in the whole table

    numbers: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    listing = _listing([each.names for each in found], found, numbers)
    points = _listing([tuple(each.scores) for each in found], found, numbers)
    recorded = {key: texts for each in found for key, texts in each.recorded.items()}
    return Outcomes(
        profile=Input(
            nominees=Candidates(tuple(numbers)), provenance=split.provenance._replace(recorded=recorded)
        ),
        remarks=_merged_notes(values, found),
        column=split.column,
        values=values,
        gives=asked.gives,
        rules=Counter(each.rule for each in found if each.rule),
        listing=listing,
        points=points if asked.gives == "committee" else None,
        statuses=np.array([each.status for each in found], np.int8),
        tied=np.array([each.tied for each in found]),
        problems={position: str(each.error) for position, each in enumerate(found) if each.error},
    )


def _count_all(asked: _Asked, reading: Mapping[str, Any], parts: Sequence[Any]) -> list[_Found]:
    found = []
    for part in parts:
        try:
            if isinstance(part, InputError):
                raise part
            result = _count(part.profile() if isinstance(part, Query) else read(part, **reading), asked)
        except ConsensusError as error:
            found.append(_Found(status_of(error), error))
        else:
            names = result.ranking if isinstance(result, Ranking) else result.committee
            scores = {name: float(score) for name, score in (result.scores or {}).items()}
            recorded = result.profile.provenance.recorded
            status = STATUSES.index(result.status)
            found.append(
                _Found(status, None, result.rule, names, scores, bool(result.tied), result.notes, recorded)
            )
    return found


def _count(profile: Profile, asked: _Asked) -> Ranking | Committee:
    options = dict(asked.options)
    if asked.gives == "ranking":
        ranking: Ranking = rank(profile, asked.rule, **options)
        return ranking
    if isinstance(options.get("seats"), int):  # too few candidates are all elected
        options["seats"] = min(options["seats"], len(profile.candidates))
    committee: Committee = elect(profile, asked.rule, **options)
    return committee


def _listing(names: Sequence[Names], found: Sequence[_Found], numbers: Mapping[str, int]) -> Listing:
    scores = [each.scores.get(name, math.nan) for own, each in zip(names, found, strict=True) for name in own]
    items = np.fromiter(map(numbers.__getitem__, itertools.chain.from_iterable(names)), np.int64, len(scores))
    return Listing(np.cumsum([0, *map(len, names)]), items, np.array(scores, float))


def _merged_notes(values: Sequence[str], found: Sequence[_Found]) -> tuple[Note, ...]:
    """One note of each kind, which says where it arose unless it is the same everywhere."""
    arisen: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for value, each in zip(values, found, strict=True):
        for note in each.notes:
            arisen[note.code].setdefault(value or "(blank)", note.text)
    notes = []
    for code, texts in arisen.items():
        first, *others = texts
        if len(texts) == len(values) and len(set(texts.values())) == 1:
            notes.append(Note(code, texts[first]))
        else:
            likewise = f" Likewise for {listed(others, 4)}." if others else ""
            notes.append(Note(code, f"For {first}: {texts[first]}{likewise}"))
    return tuple(notes)
