from typing import Any

import click

from consensus.cli.options import time_limit
from consensus.cli.output import Output
from consensus.cli.publishing import publishing
from consensus.cli.reading import reads_files
from consensus.cli.rule_options import completing
from consensus.run import apportioning
from consensus.run.catalog.seats import APPORTIONMENT_RULES


@click.command()
@click.option("-k", "--seats", type=int, metavar="N", help="How many to give.  [default: as the file says]")
@click.option(
    "--rule",
    metavar="NAME",
    shell_complete=completing(APPORTIONMENT_RULES),
    help=f"{', '.join(APPORTIONMENT_RULES)}; or sainte-lague:0.7.  [default: dhondt]",
)
@click.option("--hurdle", metavar="SHARE", help="The share of all votes that a party needs, such as 4%.")
@click.option(
    "--district-hurdle", metavar="SHARE", help="For biproportional: this share of any district is enough."
)
@click.option(
    "--one-vote", is_flag=True, default=None, help="For biproportional: a voter had one vote, not one a seat."
)
@click.option(
    "--quota",
    "quotas",
    multiple=True,
    metavar="RULE",
    help="Limits who is seated from the lists. Repeated: 'gender=F >= 40%', 'gender=F >= 40% per party'.",
)
@click.option(
    "--tie-break", metavar="HOW", help="order (the default), random:SEED, or parties, favoured first."
)
@time_limit
@publishing
@reads_files
def apportion(files: tuple[str, ...], reading: dict[str, Any], output: Output, **options: Any) -> None:
    """Share seats among parties by their votes.

    FILE has the columns party (or state) and votes (or population), and may have least and most seats. For
    other headings, say --column party=Partei --column votes=Stimmen. Single-choice ballots serve too.
    --candidates gives the parties' lists, with the columns name and party.

    \b
    Examples:
      consensus apportion votes.csv -k 183 --rule dhondt --hurdle 4%
      consensus apportion states.csv -k 435 --rule huntington-hill
      consensus apportion districts.csv --rule biproportional --district-hurdle 5%
      consensus apportion votes.csv -k 21 --candidates lists.csv --quota 'gender=F >= 40% per party'
    """
    given: Any = files if files[1:] else files[0]
    output.result(apportioning.apportion(given, **options, **reading))
