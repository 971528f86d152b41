from typing import Any

import click

from consensus.cli.options import as_json, given, time_limit
from consensus.cli.output import running
from consensus.cli.publishing import publishing

_FILE = click.Path(readable=False)
_READING = ("quota_table", "lottery", "id_column", "sheet", "encoding", "delimiter")


@click.command()
@click.argument("file", metavar="POOL", type=_FILE)
@click.option("-k", "--seats", type=int, required=True, metavar="N", help="The size of the panel.")
@click.option(
    "--quotas", "quota_table", type=_FILE, metavar="FILE", help="A table of category,feature,min,max."
)
@click.option(
    "--quota",
    "quotas",
    multiple=True,
    metavar="RULE",
    help="Repeated: 'sex=F >= 10', 'age=old & region=North >= 1', 'address <= 1' (for each value).",
)
@click.option("--seed", metavar="TEXT", help="Draw the panel. Without it, only the lottery is given.")
@click.option(
    "--lottery", type=_FILE, metavar="FILE", help="Draw from the lottery in an earlier result's JSON."
)
@click.option("--rule", metavar="NAME", help="What makes a lottery fair.  [default: leximin]")
@time_limit
@publishing
@as_json
@click.option("--id-column", metavar="COLUMN", help="The volunteers' ids.  [default: the first]")
@click.option("--sheet", metavar="NAME", help="Which sheet, if the pool's workbook has several.")
@click.option("--encoding", metavar="NAME", help="The files' encoding, if it is not detected.")
@click.option("--delimiter", metavar="CHAR", help="What separates the cells, if it is not detected.")
def draw(file: str, as_json: bool, **options: Any) -> None:
    """Draw a panel by lot, within quotas.

    POOL has a row for each volunteer, with an id first. Publish the lottery first, and then draw from it with
    a seed that nobody could foresee.

    \b
    Examples:
      consensus draw pool.csv -k 30 --quotas quotas.csv --publish lottery/
      consensus draw pool.csv -k 30 --quotas quotas.csv --lottery lottery/result.json --seed 2027
      consensus draw pool.csv -k 12 --quota 'sex=F == 6' --quota 'address <= 1' --seed 2027
    """
    options = given(options)
    reading = {key: options[key] for key in _READING if key in options}
    with running(as_json, {"file": file, **reading}) as output:
        from consensus.run import panels  # the solver is slow to import, and --help needs none

        output.publication.check(options[key] for key in ("quota_table", "lottery") if key in options)
        output.result(panels.draw(file, **options))
