"""FILE..., and the options that say how to read it."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, get_args

import click

from consensus.cli.options import Command, as_json, given, together
from consensus.cli.output import Output, running
from consensus.core.names import many
from consensus.formats import read
from consensus.formats.options import Best, HeaderRow, Kind, NamedRole, Overvote, Repeats, Voters, WriteIns
from consensus.profile.ranked import Unranked


def _once(context: click.Context, parameter: click.Parameter, values: tuple[object, ...]) -> object:
    """click would keep the last value, and drop the others in silence."""
    if len(values) > 1:
        raise click.BadParameter("it takes one value, and is given more than once.")
    return values[0] if values else None


def _one(flag: str, metavar: str, help: str, type: Any = str) -> Callable[[Command], Command]:
    return click.option(flag, multiple=True, callback=_once, type=type, metavar=metavar, help=help)


def _choice(flag: str, values: object, help: str) -> Callable[[Command], Command]:
    choices = get_args(values)
    return _one(flag, f"[{'|'.join(choices)}]", help, click.Choice(choices, case_sensitive=False))


def _many(names: str, metavar: str, help: str) -> Callable[[Command], Command]:
    return click.option(*names.split(), multiple=True, metavar=metavar, help=help)


_FILE = click.Path(readable=False)
READING = {
    "candidates": _one("--candidates", "FILE", "A table of names and their attributes.", _FILE),
    "unranked": _choice(
        "--unranked", Unranked, "Those left off a ballot are below the rest, or not compared."
    ),
    "ballots": _choice("--ballots", Kind, "What the lists or marks in the file mean."),
    "approve_top": _one("--approve-top", "N", "Approve each ballot's first N ranks or categories.", int),
    "best": _choice("--best", Best, "Whether a table's numbers are ranks or scores."),
    "voters": _choice("--voters", Voters, "Where a table has its voters or judges."),
    "lower_is_better": _many("--lower-is-better", "COLUMN", "A judge or task whose low scores win."),
    "criteria": _one("--criteria", "NAME=WEIGHT,...", "Make one score of several: 'merit=2,impact=1'."),
    "question": _one("--question", "TEXT", "Which question, if a table has several."),
    "columns": _many(
        "--column columns", "ROLE=COLUMN", f"Give a column, or #3, a role: {', '.join(get_args(NamedRole))}."
    ),
    "only": _many("--only", "COLUMN", "Just these columns are the candidates, or the judges."),
    "ignore": _many("--ignore", "COLUMN", "Leave a column out."),
    "blank": _many("--blank", "TEXT", "Read a cell with this text as empty."),
    "yes": _many("--yes", "TEXT", "Only a cell with this text approves."),
    "header": _choice("--header", HeaderRow, "The table has no header: each line is a ballot, best first."),
    "roll": _one("--roll", "FILE", "The addresses or ids of those who may vote.", _FILE),
    "repeats": _choice("--repeats", Repeats, "Which of one voter's rows count."),
    "overvote": _choice(
        "--overvote",
        Overvote,
        "At a rank with several names, end the ballot or skip the rank.  [default: stop]",
    ),
    "max_skips": _one("--max-skips", "N", "End a ballot where it skips more than N ranks in a row.", int),
    "write_ins": _choice(
        "--write-ins",
        WriteIns,
        "Whether named write-ins stand; pool counts the unnamed as one.  [default: keep]",
    ),
    "aliases": _many("--alias aliases", "OLD=NEW", "Two spellings are one candidate."),
    "withdraw": _many("--withdraw", "NAME", "Leave a candidate out."),
    "weights": _one("--weights", "FILE", "A PrefLib .dat file of voters' stakes, or none.", _FILE),
    "sheet": _one("--sheet", "NAME", "Which sheet, if a workbook has several."),
    "encoding": _one("--encoding", "NAME", "The files' encoding, if it is not detected."),
    "delimiter": _one("--delimiter", "CHAR", "What separates the cells, if it is not detected."),
}


def inputs_of(reading: Mapping[str, Any]) -> list[str]:
    """Every file that a command reads, from its `Output.reading`."""
    return [path for key in ("file", "candidates", "weights", "roll") for path in many(reading.get(key))]


def reads_files(command: Command) -> Command:
    """Give a command FILE... and the options for reading. It receives both, and an Output."""

    @functools.wraps(command)
    def run(files: tuple[str, ...], as_json: bool, **options: Any) -> None:
        options = given(options)
        reading = {key: options.pop(key) for key in READING if key in options}
        with running(as_json, {"file": files if files[1:] else files[0], **reading}) as output:
            command(files, reading, output, **options)

    files = click.argument(
        "files", nargs=-1, required=True, metavar="FILE...", type=click.Path(readable=False)
    )
    return together(files, as_json, *READING.values())(run)


def reads_election(command: Command) -> Command:
    """The same for a command whose files are one election. It receives the profile and an Output."""

    @functools.wraps(command)
    def run(files: tuple[str, ...], reading: dict[str, Any], output: Output, **options: Any) -> None:
        command(read(files, **reading), output, **options)

    return reads_files(run)
