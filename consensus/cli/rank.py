from typing import Any

import click

from consensus import run
from consensus.cli.by import splitting
from consensus.cli.constraints import parity
from consensus.cli.output import Output
from consensus.cli.own_rules import resolved
from consensus.cli.publishing import publishing
from consensus.cli.reading import reads_files
from consensus.cli.rule_options import completing, deciding
from consensus.cli.study_options import Asked, frontier, parallel, resampling, top
from consensus.formats import read
from consensus.profile import Election
from consensus.run.catalog import RANKING_RULES


@click.command()
@click.option(
    "--rule",
    metavar="NAME",
    shell_complete=completing(RANKING_RULES),
    help="See `consensus rules`, or give module:function.  "
    "[default: kemeny; bradley-terry for battles; adjusted-mean for sparse scores]",
)
@parity
@deciding
@resampling
@top
@frontier
@parallel
@publishing
@reads_files
@splitting(lambda: run.rank)
def rank(
    files: tuple[str, ...], reading: dict[str, Any], output: Output, rule: str | None = None, **options: Any
) -> None:
    """Merge ranked ballots, judges' scores or battles into one ranking.

    \b
    Examples:
      consensus rank panel.soc
      consensus rank panel.soc --candidates people.csv --parity 0.1
      consensus rank panel.soc --rule schulze --all
      consensus rank reviews.csv --criteria 'merit=2,impact=1'
      consensus rank battles.csv --stability
      consensus rank leaderboards.soi --unranked ignore --gap 0.5%
      consensus rank panel.soc --candidates people.csv --stability --frontier --report panel.html
      consensus rank shards/*.soc --scheduler tcp://10.0.0.5:8786
    """
    asked = Asked(options, shares_work=len(files) > 1)
    if len(files) > 1 and asked.sharing and not asked.stability:
        from consensus.study import read_shards

        with asked.executor() as executor:
            profile: Election = read_shards(files, executor=executor, **reading)
    else:
        profile = read(files, **reading)
    output.result(
        *asked.outcome_and_studies(profile, lambda: run.rank(profile, rule and resolved(rule), **options))
    )
