from typing import Any, get_args

import click

from consensus.cli.by import splitting
from consensus.cli.constraints import attention, prefixes, protect, scored_columns
from consensus.cli.options import time_limit
from consensus.cli.output import Output
from consensus.cli.own_rules import resolved
from consensus.cli.publishing import publishing
from consensus.cli.reading import reads_files
from consensus.cli.rule_options import completing
from consensus.cli.study_options import Asked, parallel, samples
from consensus.core.errors import InputError
from consensus.core.notes import listed
from consensus.core.options import option
from consensus.formats import read
from consensus.profile import Profile
from consensus.profile.reviews import Reviews
from consensus.request.shortlist import Exposure, Igf
from consensus.run import shortlists
from consensus.run.catalog import SHORTLIST_RULES, look_up
from consensus.run.scored import ReadingKeywords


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
    help="'gender=F: 40%' (repeated), or equal.  [default: each group's share of the candidates]",
)
@click.option("--alpha", type=float, help="The significance of fair-star's test.  [default: 0.1]")
@click.option("--igf", type=click.Choice(get_args(Igf)), help="What leximin balances.  [default: ratio]")
@click.option("--calibration", type=float, help="The weight of the targets, for calibrated.  [default: 0.99]")
@click.option(
    "--exposure", type=click.Choice(get_args(Exposure)), help="What each group is due.  [default: equal]"
)
@click.option(
    "--counterfactual",
    metavar="GROUP",
    help="Score everyone as if they were in this group: 'sex=M & race=White'.",
)
@click.option(
    "--mediator",
    "mediators",
    multiple=True,
    metavar="COLUMN",
    help="A column that the --counterfactual attributes may have influenced.",
)
@click.option("--resolving", multiple=True, metavar="COLUMN", help="A mediator whose effect is legitimate.")
@click.option(
    "--stability", is_flag=True, help="Give each one's chance of a place, with other judges or weights."
)
@samples
@click.option(
    "--seed",
    metavar="TEXT",
    help="The seed for --stability, or for the lottery of --rule exposure.  [default: 0]",
)
@parallel
@click.option(
    "--tie-break", metavar="HOW", help="order (the default), random:SEED, or names, favoured first."
)
@attention
@click.option("--quality", type=float, help="The share of the best DCG that amortised keeps.  [default: 0]")
@click.option(
    "--rank-by", metavar="RULE", help="The rule that ranks ballots or judges' scores.  [default: as for rank]"
)
@time_limit
@publishing
@reads_files
@splitting(lambda: shortlists.shortlist)
def shortlist(
    files: tuple[str, ...],
    reading: dict[str, Any],
    output: Output,
    rank_by: str | None = None,
    **options: Any,
) -> None:
    """Choose a fair top k from a scored list, or from judges' scores.

    \b
    Examples:
      consensus shortlist applicants.csv --score total -k 20 --protect gender --protect region
      consensus shortlist applicants.csv --score total -k 20 --quota 'gender=F >= 40%' --every-prefix
      consensus shortlist applicants.csv --score total -k 20 --rule fair-star --target 'gender=F: 50%'
      consensus shortlist reviews.csv --criteria 'merit=2,impact=1' -k 12 --stability --report board.html
      consensus shortlist list.csv --criteria exam,essay -k 20 --rule nearest-weights --quota 'sex=F >= 8'
      consensus shortlist panel.soc --candidates people.csv --rank-by kemeny -k 4
    """
    asked = Asked(options, rule_takes_seed=_takes_seed(options.get("rule")))
    if rank_by is not None:
        options["rank_by"] = resolved(rank_by)
    scores: object = files[0]
    if files[1:] or not reading.keys() <= ReadingKeywords.__annotations__.keys():
        scores, reading = _ballots(files, reading, rank_by is not None, "score" in options), {}
    output.result(
        *asked.outcome_and_studies(None, lambda: shortlists.shortlist(scores, **reading, **options))
    )


def _takes_seed(rule: str | None) -> bool:
    return rule is not None and "seed" in look_up(rule, SHORTLIST_RULES.values(), "shortlist rule").settings


def _ballots(files: tuple[str, ...], reading: dict[str, Any], is_ranked: bool, is_scored: bool) -> Profile:
    """Several files, and most of the options for reading, go only with ballots, judges' scores or battles."""
    if is_scored:
        unused = [option(key) for key in reading if key not in ReadingKeywords.__annotations__]
        remedy = (
            f"Leave out {listed(unused)}." if unused else "Give attributes from another with --candidates."
        )
        raise InputError(
            "--score is for one file with a row for each candidate",
            f"{remedy} If it has a row for each review, say --criteria in place of --score.",
        )
    profile = read(files, **reading)
    if not (is_ranked or isinstance(profile, Reviews)):
        raise InputError("these are ballots, and not scores", "Name a rule to rank them, with --rank-by.")
    return profile
