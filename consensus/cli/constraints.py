"""Options that make an outcome fair by constraint."""

from typing import Any

import click

from consensus.auditing.exposure import DEFAULT_ATTENTION
from consensus.cli.options import together
from consensus.core.errors import InputError
from consensus.core.notes import listed

_FOR_SCORES = ("best", "candidates", "sheet", "encoding", "delimiter")  # of the options for reading

protect = click.option(
    "--protect",
    multiple=True,
    metavar="COLUMN",
    help="The attributes whose groups are compared.  [default: all]",
)
parity = together(
    click.option(
        "--parity",
        multiple=True,
        metavar="LIMIT",
        help="The most that any group may be favoured: 0.1, gender=0.05 (repeated), or min.",
    ),
    protect,
)
quotas = together(
    click.option(
        "--quota",
        "quotas",
        multiple=True,
        metavar="RULE",
        help="Repeated: 'gender=F >= 2', 'gender=F & region=North >= 20%', 'employer <= 2' (for each value).",
    ),
    click.option(
        "--sitting", multiple=True, metavar="NAME", help="A member who stays on and counts toward quotas."
    ),
)
prefixes = together(
    click.option("--every-prefix", is_flag=True, default=None, help="A quota's share binds every top p too."),
    click.option(
        "--rounding",
        type=click.Choice(["inward", "outward"]),
        help="How --every-prefix rounds a share to whole places.  [default: inward]",
    ),
)
attention = click.option(
    "--attention",
    type=float,
    metavar="SHARE",
    help=f"The first place's share of all attention, in the audit.  [default: {DEFAULT_ATTENTION}]",
)
scored_columns = together(
    click.option("--score", metavar="COLUMN", help="The scores, in a table with a row for each candidate."),
    click.option("--name", metavar="COLUMN", help="The column of names or ids, if they are not detected."),
    click.option(
        "--probability",
        "probabilities",
        multiple=True,
        metavar="COLUMN",
        help="Chances of being in a group. --quota 'COLUMN >= 40%' then binds the expected number.",
    ),
)


def scored_file(files: tuple[str, ...], reading: dict[str, Any]) -> str:
    """The one file of scores, which has no use for the options that are about ballots."""
    if files[1:]:
        raise InputError("a scored list is one file", "Give attributes from another with --candidates.")
    if unused := [f"--{key.replace('_', '-')}" for key in reading if key not in _FOR_SCORES]:
        raise InputError("a scored list holds no ballots", f"Leave out {listed(unused)}.")
    return files[0]
