"""Options that make an outcome fair by constraint."""

import click

from consensus.cli.options import _together

parity = _together(
    click.option(
        "--parity",
        multiple=True,
        metavar="LIMIT",
        help="The most that any group may be favoured: 0.1, gender=0.05 (repeated), or min.",
    ),
    click.option(
        "--protect", multiple=True, metavar="COLUMN", help="The attributes that count.  [default: all]"
    ),
)
