"""Pabulib files: a participatory budget as three tables, META, PROJECTS and VOTES."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation

import numpy as np

from consensus.core.errors import InputError
from consensus.core.names import folded, tidy, told_apart
from consensus.core.notes import Note, listed
from consensus.formats.kinds import refuse_top_of_approvals
from consensus.formats.options import Options, Parsed
from consensus.formats.source import Source
from consensus.profile import ApprovalProfile, RankedProfile
from consensus.profile.ballots import Cast
from consensus.profile.weights import exact_weights

_SECTION = re.compile(r'\n[ \t"]*(META|PROJECTS|VOTES)[ \t";]*(?=\n|$)', re.IGNORECASE)
_APPROVING, _SCORING = ("approval", "choose-1"), ("cumulative", "scoring")
_VOTE_TYPES = (*_APPROVING, "ordinal", *_SCORING)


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
    return bool(_SECTION.match("\n" + source.head.lstrip()))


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
    cast, counts = _votes(tables["VOTES"], ids, scored=vote_type in _SCORING)
    _check_total(meta, "num_votes", sum(counts), tables["VOTES"].line)

    kind = ApprovalProfile if vote_type in _APPROVING else RankedProfile
    weights = exact_weights(np.array(counts, np.int64), len(counts))
    profile = kind.from_cast(names, cast, weights).with_title(meta.get("description") or None)
    notes = [Note("costs-ignored", "Costs and the budget are ignored: each project takes one seat.")]
    if vote_type in _SCORING:
        notes.append(Note("points-as-order", "Only the order of each voter's points counts, not their size."))
    return Parsed(profile.with_attributes(attributes).noting(*notes))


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


def _votes(table: _Table, ids: dict[str, int], *, scored: bool) -> tuple[Cast, list[int]]:
    vote_column = table.column("vote")
    points_column = table.column("points") if scored else vote_column
    counts: Counter[tuple[str, str]] = Counter()
    starts, entries, tiers = [0], [], []
    for row in table:
        vote, points = key = row[vote_column], row[points_column]
        if key not in counts:
            try:
                projects = [ids[id_] for cell in vote.split(",") if (id_ := cell.strip())]
            except KeyError as error:
                raise InputError(
                    f"there is no project {error}", "List it in PROJECTS.", line=table.line
                ) from None
            if scored:
                ranked = _by_points(projects, points, table.line)
                projects = [project for _, project in ranked]
                tiers += [tier for tier, _ in ranked]
            entries += projects
            starts.append(len(entries))
        counts[key] += 1
    return Cast(np.array(starts), np.array(entries, np.uint32), np.array(tiers)), list(counts.values())


def _by_points(projects: list[int], points: str, line: int) -> list[tuple[Decimal, int]]:
    try:
        falling = [Decimal(cell).copy_negate() for cell in points.split(",") if cell.strip()]
        return sorted(zip(falling, projects, strict=True))
    except (InvalidOperation, ValueError):
        raise InputError(
            "the points do not match the vote", "Give one number a project.", line=line
        ) from None


def _check_total(meta: dict[str, str], key: str, held: int, line: int) -> None:
    if meta.get(key) and meta[key] != str(held):
        remedy = f"The file may be cut off: fetch it again, or correct {key}."
        raise InputError(f"META gives {key} as {meta[key]} and the file holds {held}", remedy, line=line)
