from typing import Any

import click

from consensus.cli.budget_options import spending
from consensus.cli.output import Output
from consensus.cli.publishing import publishing
from consensus.cli.reading import reads_files
from consensus.cli.rule_options import completing, searching
from consensus.cli.study_options import Asked, parallel, resampling
from consensus.formats import read
from consensus.run import funding
from consensus.run.catalog.funding import FUNDING_RULES


@click.command()
@click.option(
    "--rule",
    metavar="NAME",
    shell_complete=completing(FUNDING_RULES),
    help=f"One of {', '.join(FUNDING_RULES)}.  [default: as the file says, or equal-shares]",
)
@spending
@click.option(
    "--quota",
    "quotas",
    multiple=True,
    metavar="RULE",
    help="Limits a group's number of projects. Repeated: 'site <= 1' (for each value), 'theme=Sport <= 3'.",
)
@click.option("--axiom", "axioms", multiple=True, metavar="NAME", help="ejr+, to test for that.")
@searching
@resampling
@parallel
@publishing
@reads_files
def fund(files: tuple[str, ...], reading: dict[str, Any], output: Output, **options: Any) -> None:
    """Choose the projects that a budget buys.

    The costs come from a Pabulib file, or from the column `cost` of the table of --candidates.

    \b
    Examples:
      consensus fund city.pb
      consensus fund city.pb --rule equal-shares --axiom ejr+ --report residents.html
      consensus fund form.csv --candidates projects.csv --budget 50000 --cap 'theme=Sport <= 30%'
      consensus fund city.pb --rule max-welfare --cap 'district >= 10%' --quota 'site <= 1'
    """
    asked = Asked(options)
    profile = read(files, **reading)
    output.result(*asked.outcome_and_studies(profile, lambda: funding.fund(profile, **options)))
