"""Options that several commands share."""

import functools
from collections.abc import Callable
from typing import Any, TypeAlias

import click

from consensus.budget import DEFAULT_TIME_LIMIT
from consensus.cli.output import running
from consensus.formats import read

Command: TypeAlias = Callable[..., Any]


def _together(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(
        lambda inner, decorate: decorate(inner), reversed(decorators), command
    )


def _share(_: click.Context, __: click.Parameter, text: str) -> float:
    try:
        return float(text.strip().removesuffix("%")) / (100 if "%" in text else 1)
    except ValueError:
        raise click.BadParameter("write a share such as 0.5% or 0.005") from None


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
axioms = click.option(
    "--axiom",
    "axioms",
    multiple=True,
    metavar="NAME",
    help="Check jr, pjr, ejr or ejr+ (repeated, or a comma list).",
)
time_limit = click.option(
    "--time-limit",
    type=float,
    default=DEFAULT_TIME_LIMIT,
    metavar="SECONDS",
    help=f"Then, or on Ctrl-C, give the best so far.  [default: {DEFAULT_TIME_LIMIT:g}]",
)
deciding = _together(
    click.option(
        "--tie-break",
        default="order",
        metavar="HOW",
        help="order (the default: the first listed is favoured), random:SEED, or names, favoured first.",
    ),
    click.option("--all", "all_tied", is_flag=True, help="List every tied outcome, up to 1,000."),
    time_limit,
    click.option(
        "--gap", default="0", callback=_share, metavar="SHARE", help="Stop once proven this close: 0.5%."
    ),
    click.option("--strength", type=click.Choice(["margin", "votes"]), help="Of a majority, for schulze."),
)

_READING = {
    "candidates": click.option("--candidates", metavar="FILE", help="A table of names and their attributes."),
    "unranked": click.option(
        "--unranked",
        type=click.Choice(["last", "ignore"]),
        help="Those left off a ballot are below the rest, or not compared.  [default: last]",
    ),
    "approve_top": click.option(
        "--approve-top", type=int, metavar="N", help="The first N categories approve."
    ),
    "withdraw": click.option("--withdraw", multiple=True, metavar="NAME", help="Leave a candidate out."),
    "encoding": click.option("--encoding", metavar="NAME", help="Of the files, if it is not detected."),
    "delimiter": click.option("--delimiter", metavar="CHAR", help="Of a table, if it is not detected."),
}


def reads_election(command: Command) -> Command:
    """Give a command FILE and the options for reading it. It receives the profile and an Output."""

    @functools.wraps(command)
    def run(file: str, as_json: bool, **options: Any) -> None:
        given = {key: value for key, value in options.items() if value not in (None, ())}
        reading = {key: given.pop(key) for key in _READING if key in given}
        with running(as_json, {"file": file, **reading}) as output:
            command(read(file, **reading), output, **given)

    file = click.argument("file", type=click.Path(readable=False))
    return _together(file, as_json, *_READING.values())(run)
