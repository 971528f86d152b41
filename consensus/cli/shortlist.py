from typing import Any, get_args

import click

from consensus import run
from consensus.cli.constraints import attention, prefixes, protect, scored_columns, scored_file
from consensus.cli.options import time_limit
from consensus.cli.output import Output
from consensus.cli.own_rules import resolved
from consensus.cli.publishing import publishing
from consensus.cli.reading import reads_files
from consensus.cli.rule_options import completing
from consensus.formats import read
from consensus.request.shortlist import Exposure, Igf
from consensus.run import shortlists
from consensus.run.catalog import SHORTLIST_RULES


@click.command()
@click.option("-k", type=int, required=True, metavar="N", help="How many to shortlist.")
@click.option(
    "--rule",
    metavar="NAME",
    shell_complete=completing(SHORTLIST_RULES),
    help="See `consensus rules`.  [default: quotas given any, or detconstsort]",
)
@scored_columns
@protect
@click.option(
    "--quota",
    "quotas",
    multiple=True,
    metavar="RULE",
    help="Repeated: 'gender=F >= 40%', 'employer <= 2' (for each value), 'region=North >= 1 in top 5'.",
)
@prefixes
@click.option(
    "--target",
    "targets",
    multiple=True,
    metavar="SHARE",
    help="Repeated: 'gender=F: 40%'. Or equal.  [default: each group's share of the candidates]",
)
@click.option("--alpha", type=float, help="The significance of fair-star's test.  [default: 0.1]")
@click.option("--igf", type=click.Choice(get_args(Igf)), help="What leximin balances.  [default: ratio]")
@click.option("--calibration", type=float, help="The weight of the targets, for calibrated.  [default: 0.99]")
@click.option(
    "--exposure", type=click.Choice(get_args(Exposure)), help="What each group is due.  [default: equal]"
)
@click.option("--seed", metavar="TEXT", help="Of the draw from exposure's lottery.  [default: 0]")
@click.option(
    "--tie-break", metavar="HOW", help="order (the default), random:SEED, or names, favoured first."
)
@attention
@click.option(
    "--rank-by", metavar="RULE", help="The file holds ballots: use this rule's ranking as the scores."
)
@time_limit
@publishing
@reads_files
def shortlist(
    files: tuple[str, ...],
    reading: dict[str, Any],
    output: Output,
    rank_by: str | None = None,
    **options: Any,
) -> None:
    """Choose a fair top k from a scored list.

    \b
    Examples:
      consensus shortlist applicants.csv --score total -k 20 --protect gender --protect region
      consensus shortlist applicants.csv --score total -k 20 --quota 'gender=F >= 40%' --every-prefix
      consensus shortlist applicants.csv --score total -k 20 --rule fair-star --target 'gender=F: 50%'
      consensus shortlist panel.soc --candidates people.csv --rank-by kemeny -k 4
    """
    if rank_by is None:
        output.result(shortlists.shortlist(scored_file(files, reading), **reading, **options))
        return
    steering = {key: options[key] for key in ("tie_break", "time_limit") if key in options}
    output.reading = {**output.reading, "rank_by": rank_by}
    output.result(
        shortlists.shortlist(
            run.rank(read(files, **reading), resolved(rank_by), all_tied=True, **steering), **options
        )
    )
