"""FILE..., and the options that say how to read it."""

import functools
from collections.abc import Callable
from typing import Any, get_args

import click

from consensus.cli.options import Command, as_json, given, together
from consensus.cli.output import Output, running
from consensus.formats import read
from consensus.formats.options import Best, Kind, Overvote, Voters, WriteIns
from consensus.profile.ranked import Unranked


def _choice(flag: str, values: object, help: str) -> Callable[[Command], Command]:
    return click.option(flag, type=click.Choice(get_args(values), case_sensitive=False), help=help)


_READING = {
    "candidates": click.option(
        "--candidates",
        type=click.Path(readable=False),
        metavar="FILE",
        help="A table of names and their attributes.",
    ),
    "unranked": _choice(
        "--unranked", Unranked, "Those left off a ballot are below the rest, or not compared."
    ),
    "ballots": _choice("--ballots", Kind, "What the lists or marks in the file mean."),
    "approve_top": click.option(
        "--approve-top", type=int, metavar="N", help="Approve each ballot's first N ranks or categories."
    ),
    "best": _choice("--best", Best, "Whether a table's numbers are ranks or scores."),
    "voters": _choice("--voters", Voters, "Where a table has its voters or judges."),
    "lower_is_better": click.option(
        "--lower-is-better", multiple=True, metavar="COLUMN", help="A judge or task whose low scores win."
    ),
    "ignore": click.option("--ignore", multiple=True, metavar="COLUMN", help="Leave a column out."),
    "question": click.option("--question", metavar="TEXT", help="Which one, if a table has several."),
    "sheet": click.option("--sheet", metavar="NAME", help="Which one, if a workbook has several."),
    "overvote": _choice("--overvote", Overvote, "End the ballot there, or pass over it.  [default: stop]"),
    "write_ins": _choice("--write-ins", WriteIns, "Whether named write-ins stand.  [default: keep]"),
    "withdraw": click.option("--withdraw", multiple=True, metavar="NAME", help="Leave a candidate out."),
    "weights": click.option(
        "--weights",
        type=click.Path(readable=False),
        metavar="FILE",
        help="A PrefLib .dat file of voters' weights.",
    ),
    "encoding": click.option("--encoding", metavar="NAME", help="Of the files, if it is not detected."),
    "delimiter": click.option("--delimiter", metavar="CHAR", help="Of a table, if it is not detected."),
}


def reads_files(command: Command) -> Command:
    """Give a command FILE... and the options for reading. It receives both, and an Output."""

    @functools.wraps(command)
    def run(files: tuple[str, ...], as_json: bool, **options: Any) -> None:
        options = given(options)
        reading = {key: options.pop(key) for key in _READING if key in options}
        with running(as_json, {"file": files if files[1:] else files[0], **reading}) as output:
            command(files, reading, output, **options)

    files = click.argument(
        "files", nargs=-1, required=True, metavar="FILE...", type=click.Path(readable=False)
    )
    return together(files, as_json, *_READING.values())(run)


def reads_election(command: Command) -> Command:
    """The same for a command whose files are one election. It receives the profile and an Output."""

    @functools.wraps(command)
    def run(files: tuple[str, ...], reading: dict[str, Any], output: Output, **options: Any) -> None:
        command(read(files, **reading), output, **options)

    return reads_files(run)
