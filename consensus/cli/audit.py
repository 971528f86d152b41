import sys
from typing import Any, get_args

import click

from consensus.cli.options import as_json, given
from consensus.cli.output import VIOLATION, running
from consensus.cli.publishing import reporting
from consensus.request.audit import DEFAULT_PENALTY, DEFAULT_SAMPLES, Equalise
from consensus.results.recommenders import RecommenderAudit
from consensus.run import audits

_FILE = click.Path(readable=False)


@click.command()
@click.argument("files", metavar="FILE", type=_FILE)
@click.option("--protect", multiple=True, metavar="COLUMN", help="Repeated: a protected attribute.")
@click.option(
    "--selected",
    metavar="COLUMN",
    help="The column of decisions, yes or no. above-median selects by --score instead.",
)
@click.option("--outcome", metavar="COLUMN", help="What then happened: yes, no, or a chance.")
@click.option("--score", metavar="COLUMN", help="What the decision rested on.")
@click.option("--by", metavar="COLUMN", help="Repeat the audit for each period.")
@click.option("--harmful", is_flag=True, default=None, help="Being selected is a harm, as with a risk flag.")
@click.option("--exclude-under", metavar="SHARE", help="Leave smaller groups out of the impact ratios: 2%.")
@click.option(
    "--limit",
    "limits",
    multiple=True,
    metavar="RULE",
    help="Repeated: 'impact_ratio >= 0.8', 'equal_opportunity <= 0.1'. Exit with 1 if one is broken.",
)
@click.option("--scan", is_flag=True, default=None, help="Find the subgroups that the scores misjudge most.")
@click.option(
    "--penalty",
    type=float,
    help=f"What a subgroup's score loses for each value that it lists.  [default: {DEFAULT_PENALTY}]",
)
@click.option(
    "--equalise",
    type=click.Choice(get_args(Equalise), case_sensitive=False),
    help="Find the best cut-offs that make this equal across the groups.",
)
@click.option(
    "--utility", metavar="GAIN,LOSS", help="The worth of selecting someone who succeeds, and who fails: 1,-4."
)
@click.option(
    "--change", metavar="UP,DOWN", help="How success and failure change a selected person's score: 75,-150."
)
@click.option(
    "--range", metavar="LOW,HIGH", help="The range that changed scores stay in.  [default: the scores' own]"
)
@click.option("--rounds", type=int, metavar="N", help="Apply the best policy so many times in a row.")
@click.option(
    "--samples",
    type=int,
    metavar="N",
    help=f"Draws for intervals and p-values.  [default: {DEFAULT_SAMPLES}]",
)
@click.option("--seed", type=int, metavar="N", help="The seed for those draws.  [default: 0]")
@click.option(
    "--users", type=_FILE, metavar="FILE", help="FILE holds recommendations: the users' attributes."
)
@click.option("--history", type=_FILE, metavar="FILE", help="The items that those users chose before.")
@click.option("--candidates", type=_FILE, metavar="FILE", help="All the items, and their attributes.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ROLE=COLUMN",
    help="weight: the people in each row. For a recommender: user, item, rating, predicted.",
)
@click.option("--yes", multiple=True, metavar="TEXT", help="A cell that means yes, where all others mean no.")
@click.option("--blank", multiple=True, metavar="TEXT", help="A value that means that the group is unknown.")
@click.option("--sheet", metavar="NAME", help="Which sheet, if a workbook has several.")
@click.option("--encoding", metavar="NAME", help="The files' encoding, if it is not detected.")
@click.option("--delimiter", metavar="CHAR", help="What separates the cells, if it is not detected.")
@as_json
@reporting
def audit(files: str, as_json: bool, **options: Any) -> None:
    """Measure how each group fared in a table of decisions about people.

    \b
    Examples:
      consensus audit applicants.csv --selected hired --protect sex --protect race --report audit.html
      consensus audit risk.csv --selected flagged --outcome reoffended --score risk --protect race --scan
      consensus audit loans.csv --score score --outcome repays --protect race --equalise tpr --utility 1,-4
      consensus audit recommended.csv --history likes.csv --users users.csv --candidates items.csv
    """
    with running(as_json, {"file": files}) as output:
        result = audits.audit(files, **given(options))
        output.result(result)
    if not isinstance(result, RecommenderAudit) and not result.holds:
        sys.exit(VIOLATION)
