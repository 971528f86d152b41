"""Pabulib files: a participatory budget as three tables, META, PROJECTS and VOTES."""

import csv
import dataclasses
import io
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from consensus.core.errors import InputError
from consensus.core.limits import MOST_CELLS
from consensus.core.names import folded, tidy, told_apart
from consensus.core.notes import Note, counted, listed
from consensus.core.numbers import Number
from consensus.formats.kinds import refuse_top_of_approvals
from consensus.formats.options import Options, Parsed
from consensus.formats.source import Source
from consensus.profile import ApprovalProfile, Profile, RankedProfile
from consensus.profile.ballots import Cast
from consensus.profile.candidates import GroupBudget, Terms
from consensus.profile.sheet import ScoreSheet, Scoring
from consensus.profile.weights import Weights, exact_weights, parse_setting

_IDS = re.compile("(project|voter)_id", re.IGNORECASE)
_SECTION = re.compile(r'\n[ \t"]*(META|PROJECTS|VOTES)[ \t";]*(?=\n|$)', re.IGNORECASE)
_APPROVING, _SCORING = ("approval", "choose-1"), ("cumulative", "scoring")
_VOTE_TYPES = (*_APPROVING, "ordinal", *_SCORING)
# The columns that META can give budgets for, each with the key that lists its values.
CAPPED = {"category": "categories", "neighborhood": "neighborhoods"}


class _Table:
    """One section: its column names, and then its rows."""

    def __init__(self, name: str, text: str, line: int) -> None:
        self._name, self._title_line = name, line
        self._reader = csv.reader(io.StringIO(text[1:]), delimiter=";")
        self.columns: list[str] = []
        self.columns = [tidy(cell) for cell in next(iter(self), [])]

    @property
    def line(self) -> int:
        """The line of the latest row."""
        return self._title_line + self._reader.line_num

    def column(self, name: str) -> int:
        if name not in (keys := [folded(column) for column in self.columns]):
            raise InputError(f"{self._name} has no column '{name}'", "Check its header.", line=self.line)
        return keys.index(name)

    def __iter__(self) -> Iterator[list[str]]:
        try:
            for row in self._reader:
                if not any(row) or (len(row) == 1 and row[0].isspace()):
                    continue
                if len(row) < len(self.columns):
                    problem = f"the row has {len(row)} of {len(self.columns)} cells"
                    raise InputError(problem, "The file may be cut off.", line=self.line)
                yield row
        except csv.Error as error:
            raise InputError(
                f"the row cannot be read ({error})", "Check its quotes.", line=self.line
            ) from None


def recognises(source: Source) -> bool:
    """A table with one column may be headed Votes or Projects too, but has no ids."""
    head = "\n" + source.head.lstrip()
    first = _SECTION.match(head)
    return first is not None and (first[1].upper() == "META" or bool(_IDS.search(head)))


def read(source: Source, options: Options) -> Parsed:
    tables = _tables(source.text)
    meta = {folded(row[0]): tidy(row[1]) for row in [tables["META"].columns, *tables["META"]] if len(row) > 1}
    vote_type = meta.get("vote_type", "").lower()
    if vote_type not in _VOTE_TYPES:
        raise InputError(f"the vote_type in META is '{vote_type}'", f"The choices are {listed(_VOTE_TYPES)}.")
    if vote_type in _APPROVING:
        refuse_top_of_approvals(options)
    ids, names, attributes = _projects(tables["PROJECTS"])
    _check_total(meta, "num_projects", len(ids), tables["PROJECTS"].line)
    votes = _Votes(tables["VOTES"], ids, scored=vote_type in _SCORING)
    _check_total(meta, "num_votes", sum(votes.counts.values()), tables["VOTES"].line)

    profile: Profile
    if vote_type in _SCORING:
        profile = votes.as_sheet(names, _points(meta.get("default_score") or "0", 1, None)[0])
    else:
        profile = votes.as_ballots(ApprovalProfile if vote_type in _APPROVING else RankedProfile, names)
    nominees = dataclasses.replace(profile.nominees.with_attributes(attributes), terms=_terms(meta))
    return Parsed(dataclasses.replace(profile, nominees=nominees).with_title(meta.get("description") or None))


def _terms(meta: Mapping[str, str]) -> Terms:
    def amount(key: str, text: str) -> Number:
        return parse_setting(text.replace(",", "."), f"{key} in META")  # some files have decimal commas

    def stated(key: str) -> Number | None:
        return None if meta.get(key, "").lower() in ("", "unknown") else amount(key, meta[key])

    caps = []
    for attribute, values_key in CAPPED.items():
        key = f"budget_per_{attribute}"
        if not meta.get(key):
            continue
        amounts, values = meta[key].split(","), meta.get(values_key, "").split(",")
        if len(amounts) != len(values) or not all(map(tidy, values)):
            raise InputError(f"{key} in META does not match its {values_key}", "Give an amount for each.")
        caps += [
            GroupBudget(attribute, tidy(v), amount(key, a)) for v, a in zip(values, amounts, strict=True)
        ]
    rule = meta.get("rule", "").lower()
    return Terms(
        budget=stated("budget"),
        rule=None if rule in ("", "unknown") else rule,
        least_votes=stated("min_project_score_threshold"),
        caps=tuple(caps),
        currency=meta.get("currency") or None,
    )


def _tables(text: str) -> dict[str, _Table]:
    before, *parts = _SECTION.split("\n" + text)
    tables, line = {}, before.count("\n") + 1
    for name, body in zip(map(str.upper, parts[::2]), parts[1::2], strict=True):
        if name in tables:
            raise InputError(f"there is a second {name} section", "Keep one election in a file.", line=line)
        tables[name] = _Table(name, body, line)
        line += body.count("\n") + 1
    for name in ("META", "PROJECTS", "VOTES"):
        if name not in tables:
            raise InputError(f"there is no {name} section", "The file may be cut off.", line=line - 1)
    return tables


def _projects(table: _Table) -> tuple[dict[str, int], list[str], dict[str, list[str]]]:
    id_column, rows = table.column("project_id"), {}
    for row in table:
        if (id_ := row[id_column].strip()) in rows:
            raise InputError(f"project '{id_}' is listed twice", "Keep one row.", line=table.line)
        if not id_:
            raise InputError("the project has no id", "Give it one, or delete the row.", line=table.line)
        rows[id_] = row
    columns = {name: [row[i] for row in rows.values()] for i, name in enumerate(table.columns) if name}
    del columns[table.columns[id_column]]
    titles = next((columns.pop(name) for name in columns if folded(name) == "name"), [""] * len(rows))
    return {id_: number for number, id_ in enumerate(rows)}, told_apart(titles, rows), columns


class _Votes:
    """The distinct rows of VOTES, and how many voters cast each."""

    def __init__(self, table: _Table, ids: Mapping[str, int], *, scored: bool) -> None:
        vote_column = table.column("vote")
        points_column = table.column("points") if scored else vote_column
        self.counts: Counter[tuple[str, str]] = Counter()
        self._starts = [0]
        self._projects: list[int] = []
        self._points: list[float] = []
        for row in table:
            vote, points = key = row[vote_column], row[points_column]
            if key not in self.counts:
                try:
                    projects = [ids[id_] for cell in vote.split(",") if (id_ := cell.strip())]
                except KeyError as error:
                    problem = f"there is no project {error}"
                    raise InputError(problem, "List it in PROJECTS.", line=table.line) from None
                if scored:
                    self._points += _points(points, len(projects), table.line)
                self._projects += projects
                self._starts.append(len(self._projects))
            self.counts[key] += 1

    @property
    def _weights(self) -> Weights:
        return exact_weights(np.fromiter(self.counts.values(), np.int64), len(self.counts))

    def as_ballots(self, kind: type[Profile], names: list[str]) -> Profile:
        cast = Cast(np.array(self._starts), np.array(self._projects, np.uint32))
        return kind.from_cast(names, cast, self._weights)

    def as_sheet(self, names: list[str], default: float) -> ScoreSheet:
        """A project that a voter leaves out has the `default` points."""
        voters = np.repeat(np.arange(len(self.counts)), np.diff(self._starts))
        given = Scoring(voters, np.array(self._projects, np.int64), np.array(self._points))
        is_first = np.zeros(len(voters), np.bool_)
        is_first[np.unique(voters * len(names) + given.candidates, return_index=True)[1]] = True
        scoring = _with_default(given.keeping(is_first), len(self.counts), len(names), default)
        sheet = ScoreSheet.from_scoring(names, scoring, self._weights, unranked="last", are_ballots=True)
        if is_first.all():
            return sheet
        ballots = counted(int(self._weights.counts[np.unique(voters[~is_first])].sum()), "ballot")
        return sheet.noting(Note("repeats", f"{ballots} named a candidate twice; the first mention counts."))


def _points(cell: str, wanted: int, line: int | None) -> list[float]:
    try:
        points = [float(text) for text in cell.split(",") if text.strip()]
        if len(points) == wanted and all(map(math.isfinite, points)):
            return points
    except ValueError:
        pass
    raise InputError("the points do not match the vote", "Give one number a project.", line=line)


def _with_default(given: Scoring, voters: int, projects: int, default: float) -> Scoring:
    """A sheet's gap is 0 points, and ranks last. So a ballot is filled in where either would be untrue."""
    is_filled = np.bincount(given.judges, minlength=voters) == projects
    is_filled[given.judges[given.values < 0]] = True
    is_filled |= default != 0
    filled = np.flatnonzero(is_filled)
    if len(filled) * projects > MOST_CELLS:
        raise InputError(
            f"with their default points, the votes have over {MOST_CELLS:,} cells", "Split the file."
        )
    table = np.full((len(filled), projects), default)
    own = given.keeping(is_filled[given.judges])
    table[np.searchsorted(filled, own.judges), own.candidates] = own.values
    full = Scoring(filled.repeat(projects), np.tile(np.arange(projects), len(filled)), table.ravel())
    rest = given.keeping(~is_filled[given.judges] & (given.values > 0))
    return Scoring(*map(np.concatenate, zip(full, rest, strict=True)))


def _check_total(meta: dict[str, str], key: str, held: int, line: int) -> None:
    if meta.get(key) and meta[key] != str(held):
        remedy = f"The file may be cut off: fetch it again, or correct {key}."
        raise InputError(f"META gives {key} as {meta[key]} and the file holds {held}", remedy, line=line)
