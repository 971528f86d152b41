"""Options that steer a rule or a tester."""

from collections.abc import Callable, Iterable
from typing import get_args

import click

from consensus.cli.options import time_limit, together
from consensus.request.settings import Strength
from consensus.run.catalog import AXIOMS


def _share(_: click.Context, __: click.Parameter, text: str) -> float:
    try:
        return float(text.strip().removesuffix("%")) / (100 if "%" in text else 1)
    except ValueError:
        raise click.BadParameter("write a share such as 0.5% or 0.005") from None


def completing(*tables: Iterable[str]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    """Shell completion of an option from these names."""
    return lambda _, __, typed: [name for table in tables for name in table if name.startswith(typed)]


axioms = click.option(
    "--axiom",
    "axioms",
    multiple=True,
    metavar="NAME",
    shell_complete=completing(AXIOMS, ["all"]),
    help="Check an axiom from `consensus rules`, or all (repeated, or a comma list).",
)
searching = together(
    click.option(
        "--tie-break",
        default="order",
        metavar="HOW",
        help="order (the default: the first listed is favoured), random:SEED, or names, favoured first.",
    ),
    click.option("--all", "all_tied", is_flag=True, help="List every tied outcome, up to 1,000."),
    time_limit,
    click.option(
        "--gap",
        default="0",
        callback=_share,
        metavar="SHARE",
        help="Stop once proven within this share of the best, such as 0.5%.",
    ),
)
deciding = together(
    searching,
    click.option(
        "--strength",
        type=click.Choice(get_args(Strength)),
        help="How schulze measures a majority.  [default: votes]",
    ),
    click.option(
        "--fill",
        metavar="SCORE",
        help="Replaces each missing score, for the rules that recommend to a group.",
    ),
)
packages = together(
    click.option("--top-share", metavar="SHARE", help="What counts as liked, in a package.  [default: 10%]"),
    click.option("--rounds", type=int, metavar="N", help="Packages to give, for sequential.  [default: 1]"),
)
