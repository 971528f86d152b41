"""Reading an election. A file's format is known by its content, not its name."""

import dataclasses
import os
from collections.abc import Iterable, Sequence

from consensus.core.errors import InputError
from consensus.core.names import many
from consensus.core.notes import listed
from consensus.formats import abc_yaml, abif, blt, cvotes, pabulib, preflib
from consensus.formats.combining import one_election
from consensus.formats.kinds import as_asked
from consensus.formats.options import Best, Kind, Options, Overvote, Parsed, Voters, WriteIns, numbers_in
from consensus.formats.source import FilePath, Source, blamed
from consensus.formats.table.sheets import Readable, Sheet, opened
from consensus.profile import Profile, RankedProfile
from consensus.profile.ranked import Unranked

# The strictest signatures come first. Text that none of them recognises is taken for a table.
_GRAMMARS = (preflib, pabulib, blt, abc_yaml, cvotes, abif)


def read(
    path: Readable | Sequence[Readable],
    *,
    candidates: Readable | None = None,
    unranked: Unranked | None = None,
    ballots: Kind | None = None,
    approve_top: int | None = None,
    best: Best | None = None,
    voters: Voters | None = None,
    lower_is_better: Iterable[str] = (),
    ignore: Iterable[str] = (),
    question: str | None = None,
    sheet: str | None = None,
    overvote: Overvote | None = None,
    write_ins: WriteIns | None = None,
    withdraw: Iterable[str] = (),
    weights: FilePath | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
) -> Profile:
    """The election in a file, a pandas or polars frame, or a list of them with the same candidates.

    It is a RankedProfile or an ApprovalProfile, and its `notes` say what was assumed. Where a file
    could mean two things, the InputError names the option that settles it:

    - `ballots`: whether lists and marks are rankings or approvals. `approve_top` approves that many
      of each ballot's ranks or categories.
    - `best`: whether low or high numbers win. `lower_is_better` names the judges that are exceptions.
    - `voters`: whether they are a table's rows or its columns.
    - `question`, `sheet`: which one to read. `ignore` names columns to leave out.
    - `overvote`, `write_ins`: the policy for a cast vote record.
    - `unranked`: whether a candidate left off a ballot is last or is not compared.
    - `encoding`, `delimiter`: replace what would be detected.

    `candidates` is a table of their attributes, `withdraw` names some to leave out, and `weights`
    is the .dat file that goes with a PrefLib file.
    """
    options = Options(
        best,
        voters,
        tuple(many(lower_is_better)),
        tuple(many(ignore)),
        question,
        overvote,
        write_ins,
        ballots,
        approve_top,
    )
    inputs = path if isinstance(path, Sequence) and not isinstance(path, str) else [path]
    check_inputs(inputs, weights)
    stakes = None if weights is None else Source.load(weights, encoding)
    files = [_file(opened(each, encoding, sheet), options, delimiter, stakes, unranked) for each in inputs]
    profile, declared = one_election(files)
    if not profile.total:
        raise InputError("there are no ballots", "Check that the file is complete.", files[0][0])

    if candidates is None:
        return _without(profile, tuple(many(withdraw)))
    from consensus.formats.candidates import CandidatesTable

    people = CandidatesTable(candidates, profile, encoding, delimiter)
    return people.describing(
        _without(profile if declared else people.standing(profile), tuple(many(withdraw)))
    )


def parse(
    source: Source | Sheet, options: Options, delimiter: str | None = None, stakes: Source | None = None
) -> Parsed:
    """One file's election, by the reader that recognises it."""
    if stakes is not None:
        if not (isinstance(source, Source) and preflib.recognises(source)):
            raise InputError("--weights goes with a PrefLib file", "In a table, add a column 'weight'.")
        return preflib.read(source, options, stakes)
    grammars = () if isinstance(source, Sheet) else _GRAMMARS
    grammar = next((grammar for grammar in grammars if grammar.recognises(source)), None)
    if grammar is None:
        from consensus.formats.table import layouts  # slow to import, so only for a table

        sheet = source if isinstance(source, Sheet) else Sheet.delimited(source, delimiter)
        return layouts.read(sheet, options)
    if options.for_tables:
        raise InputError("this file is not a table", f"Leave out {listed(options.for_tables)}.")
    parsed: Parsed = grammar.read(source, options)
    return parsed


def _file(
    source: Source | Sheet,
    options: Options,
    delimiter: str | None,
    stakes: Source | None,
    unranked: Unranked | None,
) -> tuple[str, Parsed]:
    with blamed(source.name):
        profile, declared = parse(source, options, delimiter, stakes)
        profile = as_asked(profile, options)
    if unranked is not None:
        profile = RankedProfile.required(profile, "--unranked").with_unranked(unranked)
    checksums = (source.sha256,) if source.sha256 else ()
    provenance = profile.provenance._replace(checksums=checksums, notes=source.notes + profile.notes)
    profile = dataclasses.replace(profile, provenance=provenance)
    return source.name, Parsed(profile, declared)


def _without(profile: Profile, values: Sequence[str]) -> Profile:
    withdrawn = profile.names(numbers_in(values, profile.roster))
    return profile.without(withdrawn) if withdrawn else profile


def check_inputs(inputs: Sequence[Readable], weights: FilePath | None) -> None:
    if not inputs:
        raise InputError("there is no file to read", "Give at least one.")
    if weights is not None and len(inputs) > 1:
        raise InputError("a weights file belongs to one file of ballots", "Leave out the others.")
    seen = set()
    for path in (each for each in inputs if isinstance(each, str | os.PathLike)):
        if (real := os.path.realpath(path)) in seen:
            raise InputError("the file is given twice", "Name it once, or it counts double.", os.fspath(path))
        seen.add(real)
