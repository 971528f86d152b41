"""Options that make an outcome fair by constraint."""

import click

from consensus.cli.options import together

parity = together(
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
