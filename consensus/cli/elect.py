from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from consensus import run
from consensus.cli.by import splitting
from consensus.cli.constraints import quotas
from consensus.cli.output import Output
from consensus.cli.own_rules import resolved
from consensus.cli.publishing import publishing
from consensus.cli.reading import reads_files
from consensus.cli.rule_options import axioms, completing, deciding, packages
from consensus.cli.study_options import Asked, parallel, resampling
from consensus.core.options import refuse_unused
from consensus.formats import read
from consensus.run.catalog import RULES
from consensus.run.catalog.seats import STABLE, is_stable_lottery

if TYPE_CHECKING:
    from consensus.results.motion import Motion


@click.command()
@click.option("-k", "--seats", type=int, metavar="N", help="How many to elect.  [default: as the file says]")
@click.option(
    "--rule",
    metavar="NAME",
    shell_complete=completing(RULES),
    help="See `consensus rules`, or give module:function.  "
    "[default: pav for approvals; stv for rankings, droop-stv for equal ranks]",
)
@click.option(
    "--batch", is_flag=True, default=None, help="For irv and wigm-stv: exclude together all who cannot win."
)
@click.option(
    "--reopen",
    metavar="NAME",
    help="The candidate whose seats stay vacant, or none.  [default: Re-open nominations, RON, NOTA]",
)
@click.option(
    "--vacate", multiple=True, metavar="NAME", help="Fill this winner's seat, and unseat no one else."
)
@click.option(
    "--motion", metavar="NEEDS", help="Count a motion instead. It needs a majority, or a share: 2/3."
)
@quotas
@click.option(
    "--require", metavar="AXIOM", help="The best committee that also satisfies jr, pjr, ejr or ejr+."
)
@axioms
@deciding
@packages
@resampling
@parallel
@publishing
@reads_files
@splitting(lambda: run.elect)
def elect(
    files: tuple[str, ...], reading: dict[str, Any], output: Output, rule: str | None = None, **options: Any
) -> None:
    """Elect a committee.

    \b
    Examples:
      consensus elect ward.blt
      consensus elect budget.pb -k 20 --axiom jr,pjr,ejr
      consensus elect votes.cat -k 5 --candidates people.csv --quota 'gender=F >= 40%' --require ejr
      consensus elect panel.soc -k 3 --rule kemeny
      consensus elect cvr.csv --rule irv --publish results/
      consensus elect votes.cat -k 5 --rule stable-lottery --seed 2027
      consensus elect ward.blt --vacate Ash
      consensus elect ward.blt --tie-break "Elm,Ash"
      consensus elect ward.blt --stability --report ward.html
    """
    if "motion" in options:
        output.result(_motion(files, reading, options))
        return
    if is_stable_lottery(rule):
        of_studies = ("stability", "samples", "workers", "scheduler")
        refuse_unused(STABLE.name, **{key: options.pop(key, None) for key in of_studies})
        output.result(run.elect(read(files, **reading), rule, **options))
        return
    asked = Asked(options)
    if "vacate" in options:  # those who withdraw now still stood in the original count
        options["withdraw"] = reading.pop("withdraw", ())
    profile = read(files, **reading)
    output.result(
        *asked.outcome_and_studies(profile, lambda: run.elect(profile, rule and resolved(rule), **options))
    )


def _motion(files: tuple[str, ...], reading: dict[str, Any], options: dict[str, Any]) -> "Motion":
    from consensus.run.motions import motion

    source = click.get_current_context().get_parameter_source
    others = [key for key in ("rule", *options) if key not in ("motion", "time_limit")]
    refuse_unused("a motion", **{key: source(key) is not ParameterSource.DEFAULT for key in others})
    return motion(read(files, **reading), options["motion"])
