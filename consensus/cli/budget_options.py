"""Options of a participatory budget."""

from typing import get_args

import click

from consensus.cli.options import together
from consensus.request.funding import Completion, Utility

money = together(
    click.option("--budget", metavar="AMOUNT", help="The money to spend.  [default: as the file says]"),
    click.option(
        "--cap",
        "caps",
        multiple=True,
        metavar="RULE",
        help="Limits a group's money. Repeated: 'district=North <= 30%', 'theme <= 25000' (for each value).",
    ),
)
spending = together(
    money,
    click.option(
        "--least-votes",
        metavar="N",
        help="Remove the projects with fewer votes.  [default: as the file says]",
    ),
    click.option(
        "--utility",
        type=click.Choice(get_args(Utility)),
        help="A project is worth its cost to a supporter, or all are worth the same.  [default: cost]",
    ),
    click.option(
        "--completion",
        type=click.Choice(get_args(Completion)),
        help="How equal-shares spends what it leaves over.  [default: add1]",
    ),
    click.option("--step", metavar="AMOUNT", help="What add1 gives each voter at a time.  [default: 1]"),
)
