"""Several rules over many files, with a row for each pair as it finishes."""

import dataclasses
import functools
import json
import math
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, NamedTuple, Unpack

from consensus.core.errors import InputError
from consensus.core.notes import Note, counted
from consensus.core.progress import Progress, report
from consensus.core.version import __version__
from consensus.core.workers import finished
from consensus.formats.source import FilePath, digest
from consensus.profile import Profile
from consensus.results.comparisons import Row, Study
from consensus.study import rows
from consensus.study.folders import gathered
from consensus.study.log import NAMING_COLUMNS, Log, version_of, without_names
from consensus.study.parcels import Parcel, packed, unpacked
from consensus.study.plan import Plan, PlanKeywords, Rules


class _Job(NamedTuple):
    """All that a worker needs to count one file, by the rules that it still lacks."""

    path: str
    ballots: Parcel | InputError
    reading: Mapping[str, Any]
    plan: Plan


def compare_files(
    paths: FilePath | Iterable[FilePath],
    rules: Rules = (),
    *,
    out: FilePath | None = None,
    reading: Mapping[str, Any] | None = None,
    skip: Iterable[FilePath] = (),
    executor: Executor | None = None,
    **options: Unpack[PlanKeywords],
) -> Study:
    """A row for each rule on each file, or each file under a folder. A bad file or a time-out is a row too.

    Args:
        paths: Files, or folders of them.
        rules: As for `compare`.
        out: A .csv or .jsonl file to append the rows to, in place of holding them in memory. A rerun keeps
            those that still stand, and counts the rest.
        reading: Options for `read`.
        skip: Files to leave out.
        executor: Where to count, such as `workers(4)`; by default, in this process.
        **options: As for `compare`.

    >>> [row["committee"] for row in compare_files("elections/club.blt", "stv").rows]
    [['Ash', 'Cedar', 'Fir']]
    """
    plan, packages = Plan.of(rules, **options), packed(reading or {})
    skip = [*skip, *(value.name for value in packages.values() if isinstance(value, Parcel))]
    paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    files, notes = gathered(paths, skip if out is None else [*skip, out])
    private: Mapping[str, tuple[str, ...]] = {}
    if plan.all_rules or plan.all_axioms or packages.keys() & set(NAMING_COLUMNS):
        first = _first_election(files, packages)
        plan, private = plan.suiting(first), first.provenance.recorded
    limit = None if plan.limits.time_limit == math.inf else plan.limits.time_limit
    blank = dict.fromkeys(rows.columns(plan.axiom_names)) | {
        "time_limit": limit,
        "options": _stamp(plan, packages),
    }
    count = functools.partial(_count, files, plan, packages, blank, executor)
    study = functools.partial(
        Study,
        files=len(files),
        entries=plan.rules,
        axioms=plan.axiom_names,
        options={"time_limit": limit, **plan.options},
        notes=notes,
        private_options=private,
    )
    if out is None:
        turn = {rows.file_cell(path): number for number, path in enumerate(files)}
        return study(
            rows=sorted((row for some in count({}) for row in some), key=lambda row: turn[row["file"]])
        )
    with Log(os.fspath(out), tuple(blank), str(blank["options"])) as log:
        own = _OwnRows(log, {os.path.abspath(rows.file_cell(path)): path for path in files}, plan.rule_names)
        done = _standing(own, plan)
        earlier = _earlier_versions(own)
        for some in count(done):
            log.append(some)
    return study(
        rows=own, notes=(*notes, *earlier), out=log.path, kept=sum(mask.bit_count() for mask in done.values())
    )


@dataclass(frozen=True)
class _OwnRows:
    """This run's rows in a log that may also hold those of other files and rules."""

    log: Log
    paths: Mapping[str, str]
    rules: Sequence[str]

    def __iter__(self) -> Iterator[Row]:
        return (row for row in self.log if self.path_of(row))

    def path_of(self, row: Row) -> str | None:
        return self.paths.get(os.path.abspath(row["file"])) if row["rule"] in self.rules else None


def _standing(own: _OwnRows, plan: Plan) -> dict[str, int]:
    """Drop the rows that must be counted again. For each file, a bit for each rule whose row stands."""

    @functools.lru_cache(maxsize=1)  # a file's rows lie together
    def checksum(path: str) -> str | None:
        return _checksum(_parcel(path))

    def is_stale(row: Row) -> bool:
        path = own.path_of(row)
        if path is None or checksum(path) is None:  # a file that is out of reach keeps its rows
            return False
        return checksum(path) != row["sha256"] or rows.worth_repeating(
            row, plan.axiom_names, plan.limits.time_limit
        )

    if any(map(is_stale, own)):
        own.log.drop(is_stale)
    done: dict[str, int] = {}
    for row in own:
        path = own.paths[os.path.abspath(row["file"])]
        done[path] = done.get(path, 0) | 1 << own.rules.index(row["rule"])
    return done


def _earlier_versions(own: _OwnRows) -> tuple[Note, ...]:
    """A later release may have mended a rule, so say which rows an earlier one counted."""
    versions = Counter(version_of(row) for row in own)
    return tuple(
        Note(
            "earlier-version",
            f"Version {version} counted {counted(count, 'row')} that are kept as they were.",
        )
        for version, count in versions.items()
        if version != __version__
    )


def _count(
    files: Sequence[str],
    plan: Plan,
    reading: Mapping[str, Any],
    blank: Row,
    executor: Executor | None,
    done: Mapping[str, int],
) -> Iterator[list[Row]]:
    """The missing rows, a file at a time."""

    def job(path: str) -> _Job:
        missing = tuple(rule for bit, rule in enumerate(plan.rules) if not done.get(path, 0) >> bit & 1)
        return _Job(path, _parcel(path), reading, dataclasses.replace(plan, rules=missing))

    waiting = [path for path in files if done.get(path, 0).bit_count() < len(plan.rules)]
    ends = finished(executor, _rows, map(job, waiting))
    for number, (ended, future) in enumerate(ends, len(files) - len(waiting) + 1):
        error = future.exception()
        found = (
            [rows.of_error(error) | {"rule": r} for r in ended.plan.rule_names] if error else future.result()
        )
        origin = {"file": rows.file_cell(ended.path), "sha256": _checksum(ended.ballots)}
        yield [blank | origin | row for row in found]
        report(Progress(f"Counted {number:,} of {len(files):,} files"))


def _rows(job: _Job) -> list[Row]:
    if isinstance(job.ballots, InputError):
        raise job.ballots
    return list(map(rows.of_trial, job.plan.trials(unpacked(job.ballots, job.reading))))


def _parcel(path: str) -> Parcel | InputError:
    try:
        return Parcel.of(path)
    except InputError as error:
        return error


def _checksum(ballots: Parcel | InputError) -> str | None:
    return digest(ballots.data) if isinstance(ballots, Parcel) else None


def _stamp(plan: Plan, reading: Mapping[str, Any]) -> str:
    """What must be the same for two runs' rows to belong in one table."""
    files = {key: digest(value.data)[:16] for key, value in reading.items() if isinstance(value, Parcel)}
    return json.dumps(
        {**plan.options, **without_names(reading), **files, "version": __version__},
        sort_keys=True,
        default=str,
    )


def _first_election(files: Sequence[str], reading: Mapping[str, Any]) -> Profile:
    errors = []
    for path in files:
        try:
            return unpacked(Parcel.of(path), reading)
        except InputError as error:
            errors.append(error)
    raise errors[0]
