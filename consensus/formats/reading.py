"""Reading an election. A file's format is known by its content, not its name."""

import dataclasses
import os
from collections.abc import Iterable, Sequence
from types import ModuleType
from typing import TypedDict, cast

from consensus.core.errors import InputError
from consensus.core.names import Roster, many
from consensus.core.notes import listed
from consensus.core.options import option
from consensus.formats import abc_yaml, abif, blt, cvotes, debian, objects, pabulib, preflib, unread
from consensus.formats.aliases import aliased
from consensus.formats.combining import one_election
from consensus.formats.kinds import as_asked
from consensus.formats.objects import Foreign
from consensus.formats.options import (
    Aliases,
    Best,
    HeaderRow,
    Kind,
    Options,
    Overvote,
    Parsed,
    Repeats,
    Roles,
    Voters,
    WriteIns,
    aliases_in,
    numbers_in,
    roles_in,
)
from consensus.formats.source import FilePath, Source, blamed
from consensus.formats.table.sheets import Readable, Sheet, opened
from consensus.formats.write_ins import with_write_ins
from consensus.profile import Profile, RankedProfile
from consensus.profile.criteria import Criteria, CriteriaSpec
from consensus.profile.ranked import Unranked

# The strictest signatures come first. Text that none of them recognises is taken for a table.
_GRAMMARS = (preflib, pabulib, debian, blt, abc_yaml, cvotes, abif)


class ReadOptions(TypedDict, total=False):
    """The keywords of `consensus.read`, for a function that passes them on."""

    candidates: Readable | None
    unranked: Unranked | None
    ballots: Kind | None
    approve_top: int | None
    best: Best | None
    voters: Voters | None
    lower_is_better: Iterable[str]
    ignore: Iterable[str]
    columns: Roles
    only: Iterable[str]
    blank: Iterable[str]
    yes: Iterable[str]
    aliases: Aliases
    criteria: CriteriaSpec | None
    repeats: Repeats | None
    roll: Readable | None
    header: HeaderRow | None
    max_skips: int | None
    question: str | None
    sheet: str | None
    overvote: Overvote | None
    write_ins: WriteIns | None
    withdraw: Iterable[str]
    weights: FilePath | None
    encoding: str | None
    delimiter: str | None


def read(
    path: Readable | Foreign | Sequence[Readable | Foreign],
    *,
    candidates: Readable | None = None,
    unranked: Unranked | None = None,
    ballots: Kind | None = None,
    approve_top: int | None = None,
    best: Best | None = None,
    voters: Voters | None = None,
    lower_is_better: Iterable[str] = (),
    ignore: Iterable[str] = (),
    columns: Roles = (),
    only: Iterable[str] = (),
    blank: Iterable[str] = (),
    yes: Iterable[str] = (),
    aliases: Aliases = (),
    criteria: CriteriaSpec | None = None,
    repeats: Repeats | None = None,
    roll: Readable | None = None,
    header: HeaderRow | None = None,
    max_skips: int | None = None,
    question: str | None = None,
    sheet: str | None = None,
    overvote: Overvote | None = None,
    write_ins: WriteIns | None = None,
    withdraw: Iterable[str] = (),
    weights: FilePath | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
) -> Profile:
    """The election in a file, as a RankedProfile or an ApprovalProfile whose `notes` say what was assumed.

    Where a file could mean two things, the InputError names the option that settles it. An option that
    names a column takes its heading, or `"#3"` for the third.

    Args:
        path: A file, a pandas or polars frame, a profile of abcvoting, pref_voting, VoteKit or
            preflibtools, or a list of these with the same candidates.
        candidates: A table of the candidates' names and attributes.
        unranked: Whether a candidate left off a ballot is "last", or is not compared ("ignore").
        ballots: Whether lists and marks are "ranked" or "approval" ballots.
        approve_top: Approve so many of each ballot's first ranks or categories.
        best: Whether "low" or "high" numbers win.
        voters: Whether they are a table's "rows" or its "columns".
        lower_is_better: The judges or tasks whose low scores win. High scores win for the rest.
        ignore: Columns to leave out.
        columns: The column that has each role, such as `{"weight": "Votes", "rank": ["Top", "Next"]}`. The
            roles are voter, weight, item, value, rank, list, left, right, winner and loser.
        only: The columns that are the candidates, or the judges. The rest are ignored.
        blank: Cells that are gaps, such as "XXX".
        yes: Cells that approve. Then no others do.
        aliases: Spellings that are one candidate, such as `{"A. Lind": "Ada Lind"}`.
        criteria: The columns that make one score, with any weights, such as `{"merit": 2, "impact": 1}`.
        repeats: Which of one voter's rows count: the "first", the "last" or "all".
        roll: A list or table of the addresses or ids of those who may vote.
        header: "none" if a table has no header. Each line is then a ballot, best first.
        max_skips: A ballot ends where it skips more ranks in a row than this.
        question: Which question of a form to read: its title, or a part of it.
        sheet: Which sheet of a workbook to read.
        overvote: Whether a ballot should "stop" at an overvote, or "skip" it.
        write_ins: Whether to "keep" or "skip" named write-ins, or also "pool" the unnamed ones.
        withdraw: Candidates to leave out.
        weights: The .dat file of stakes that goes with a PrefLib file, or "none" to count heads.
        encoding: Of the text files, if it is not detected.
        delimiter: Of the tables, if it is not detected.

    >>> read("elections/form.csv").listed()[0]
    (2, [['Birch'], ['Ash'], ['Cedar']])
    """
    candidates = None if candidates is None else opened(candidates, encoding, None)  # a pipe opens only once
    options = Options(
        best=best,
        voters=voters,
        lower_is_better=tuple(many(lower_is_better)),
        ignore=tuple(many(ignore)),
        columns=roles_in(columns),
        only=tuple(many(only)),
        blank=tuple(many(blank)),
        yes=tuple(many(yes)),
        criteria=None if criteria is None else Criteria.parse(criteria),
        repeats=repeats,
        roll=None if roll is None else _cells(roll, encoding, delimiter),
        header=header,
        max_skips=max_skips,
        question=question,
        overvote=overvote,
        write_ins=write_ins,
        ballots=ballots,
        approve_top=approve_top,
        aliases=aliases_in(aliases),
        withdraw=tuple(many(withdraw)),
        delimiter=delimiter,
        counts_heads=weights == "none",
        standing=None if candidates is None else _cells(candidates, encoding, delimiter),
    )
    is_one = isinstance(path, str) or objects.is_foreign(path)
    inputs = path if isinstance(path, Sequence) and not is_one else [path]
    weights = None if options.counts_heads else weights
    check_inputs(inputs, weights)
    stakes = None if weights is None else Source.load(weights, encoding)
    files = [
        _foreign(each, options)
        if objects.is_foreign(each)
        else _file(opened(cast(Readable, each), encoding, sheet), options, stakes)
        for each in inputs
    ]
    everyone = Roster([*{name: None for _, parsed in files for name in parsed.profile.candidates}])
    for old, _ in options.aliases:
        everyone.number(old)
    files = [(name, _as_asked(name, parsed, options, unranked)) for name, parsed in files]
    profile, declared, *_ = one_election(files)
    if not profile.total:
        raise InputError("there are no ballots", "Check that the file is complete.", files[0][0])

    if candidates is None:
        return _without(profile, options.withdraw)
    from consensus.formats.candidates import CandidatesTable

    people = CandidatesTable(candidates, profile, encoding, delimiter)
    return people.describing(_without(profile if declared else people.standing(profile), options.withdraw))


def _cells(path: Readable, encoding: str | None, delimiter: str | None) -> list[list[str]]:
    from consensus.formats.table.roll import folded_columns

    return folded_columns(path, encoding, delimiter)


def parse(source: Source | Sheet, options: Options, stakes: Source | None = None) -> Parsed:
    """One file's election, by the reader that recognises it."""
    if stakes is not None:
        if not (isinstance(source, Source) and preflib.recognises(source)):
            remedy = f"In a table, name their column with {option('columns', 'weight=HEADING')}."
            raise InputError(f"{option('weights')} goes with a PrefLib file", remedy)
        return preflib.read(source, options, stakes)
    grammar = None
    if isinstance(source, Source):
        unread.check_readable(source)
        grammar = grammar_of(source)
    if grammar is None or (grammar is blt and options.header == "none"):  # a ballot of two numbers
        from consensus.formats.table import reading  # slow to import, so only for a table

        return reading.read(Sheet.of(source, options.delimiter), options)
    _refuse_table_options(options, "file")
    parsed: Parsed = grammar.read(source, options)
    return parsed


def grammar_of(source: Source) -> ModuleType | None:
    """The reader of the format that this text is in; None for a table."""
    return next((grammar for grammar in _GRAMMARS if grammar.recognises(source)), None)


def _refuse_table_options(options: Options, noun: str) -> None:
    if options.for_tables:
        raise InputError(f"this {noun} is not a table", f"Leave out {listed(options.for_tables)}.")


def _file(source: Source | Sheet, options: Options, stakes: Source | None) -> tuple[str, Parsed]:
    with blamed(source.name):
        parsed = parse(source, options, stakes)
    checksums = (source.sha256,) if source.sha256 else ()
    provenance = parsed.profile.provenance._replace(
        checksums=checksums, notes=source.notes + parsed.profile.notes
    )
    return source.name, parsed._replace(profile=dataclasses.replace(parsed.profile, provenance=provenance))


def _foreign(given: object, options: Options) -> tuple[str, Parsed]:
    _refuse_table_options(options, "profile")
    return f"the {type(given).__name__}", objects.read(given, options)


def _as_asked(name: str, parsed: Parsed, options: Options, unranked: Unranked | None) -> Parsed:
    """After the options that serve every format."""
    with blamed(name):
        profile = aliased(parsed.profile, options.aliases)
        if options.write_ins and profile.provenance.form is None:  # a table has settled its own
            profile = with_write_ins(profile, options)
        profile = as_asked(profile, options)
    if unranked is not None:
        profile = RankedProfile.required(profile, option("unranked")).with_unranked(unranked)
    return parsed._replace(profile=profile)


def _without(profile: Profile, values: Sequence[str]) -> Profile:
    withdrawn = profile.names(numbers_in(values, profile.roster))
    return profile.without(withdrawn) if withdrawn else profile


def check_inputs(inputs: Sequence[object], weights: FilePath | None) -> None:
    if not inputs:
        raise InputError("there is no file to read", "Give at least one.")
    if weights is not None and len(inputs) > 1:
        raise InputError("a weights file belongs to one file of ballots", "Leave out the others.")
    seen = set()
    for path in (each for each in inputs if isinstance(each, str | os.PathLike)):
        if (real := os.path.realpath(path)) in seen:
            raise InputError("the file is given twice", "Name it once, or it counts double.", os.fspath(path))
        seen.add(real)
