import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from consensus import run
from consensus.cli.budget_options import money
from consensus.cli.constraints import attention, parity, prefixes, quotas, scored_columns, scored_file
from consensus.cli.options import time_limit
from consensus.cli.output import OUT_OF_TIME, VIOLATION, Output
from consensus.cli.publishing import reporting
from consensus.cli.reading import reads_files
from consensus.cli.rule_options import axioms
from consensus.core.errors import InputError
from consensus.formats import read, read_ranking
from consensus.formats.glance import held_in
from consensus.profile import Profile

_FOR_COMMITTEES = {"committee", "quotas", "sitting", "axioms", "time_limit"}
_FOR_BUDGETS = {"funded", "budget", "caps", "quotas", "axioms", "time_limit"}
_FOR_RANKINGS = {"ranking", "parity", "protect", "k", "attention", "time_limit"}
_FOR_SCORES = {*_FOR_RANKINGS, "score", "name", "probabilities", "quotas", "every_prefix", "rounding"}


@click.command()
@click.option(
    "--committee", multiple=True, metavar="NAME", help="The committee's members (repeated, or a comma list)."
)
@click.option(
    "--funded", multiple=True, metavar="NAME", help="The funded projects (repeated, or a comma list)."
)
@money
@quotas
@axioms
@click.option(
    "--ranking",
    type=click.Path(readable=False),
    metavar="FILE",
    help="A ranking: one name a line, best first.",
)
@parity
@click.option(
    "-k", type=int, metavar="N", help="Its top N are the selected.  [default: a whole ranking's half]"
)
@attention
@scored_columns
@prefixes
@time_limit
@reporting
@reads_files
def check(files: tuple[str, ...], reading: dict[str, Any], output: Output, **options: Any) -> None:
    """Judge anyone's committee, funded projects or ranking, or count a published folder again.

    Unless you name an axiom or a quota, a committee is checked for JR to EJR+, or for PSC.
    A violation exits with 1.
    With --score, FILE is a scored list, and the ranking may be a shortlist.

    \b
    Examples:
      consensus check results/
      consensus check votes.cat --committee Ash,Elm --axiom ejr
      consensus check ward.blt --committee Ash,Elm --candidates people.csv --quota 'employer <= 1'
      consensus check city.pb --funded Pool,Trees --axiom ejr+
      consensus check panel.soc --ranking ours.txt --candidates people.csv --parity 0.1
      consensus check applicants.csv --score total --ranking ours.txt --quota 'gender=F >= 40%'
    """
    if os.path.isdir(files[0]):
        if files[1:] or reading or options.keys() - {"time_limit"}:
            raise InputError(
                "a published folder is checked by itself", "Leave out the other files and options."
            )
        sys.exit(_published(files[0], output, options["time_limit"]))
    if options.get("committee") and options.keys() <= _FOR_COMMITTEES:
        sys.exit(_committee(read(files, **reading), output, **options))
    if options.get("funded") and options.keys() <= _FOR_BUDGETS:
        del options["time_limit"]  # the test is quick
        sys.exit(_funded(read(files, **reading), output, **options))
    if options.get("ranking") and options.keys() <= _FOR_RANKINGS:
        sys.exit(_ranking(read(files, **reading), output, reading.get("encoding"), **options))
    if options.get("ranking") and "score" in options and options.keys() <= _FOR_SCORES:
        sys.exit(_scored(scored_file(files, reading), output, **reading, **options))
    if not os.path.exists(files[0]) and options.keys() == {"time_limit"}:
        raise InputError("there is no such file or folder", "Check its name.", files[0])
    if options.keys() == {"time_limit"} and held_in(folder := str(Path(files[0]).parent)) == "published":
        raise InputError("a published count is checked as a whole", f"Give its folder, {folder}.", files[0])
    if options.get("committee") and "k" in options:
        raise InputError("-k is for a ranking, and a committee has as many seats as members", "Leave it out.")
    raise InputError(
        "check judges one outcome",
        "Give a published folder, --committee or --funded with any --axiom or --quota, or --ranking with any "
        "--parity. A ranking takes --quota only with the --score of a scored list.",
    )


def _published(folder: str, output: Output, time_limit: float) -> int:
    from consensus.publishing.checking import check_published

    source = click.get_current_context().get_parameter_source("time_limit")
    recount = check_published(folder, time_limit=None if source is ParameterSource.DEFAULT else time_limit)
    output.result(recount)
    return {True: 0, False: VIOLATION, None: OUT_OF_TIME}[recount.agrees]


def _committee(profile: Profile, output: Output, committee: Sequence[str], **options: Any) -> int:
    members = [name for value in committee for name in profile.roster.split(value)]
    audit = run.check_committee(profile, members, **options)
    output.result(audit)
    verdicts = {verdict.holds for verdict in audit.axioms.values()}
    verdicts.add(audit.quotas.holds if audit.quotas else True)
    return VIOLATION if False in verdicts else OUT_OF_TIME if None in verdicts else 0


def _funded(profile: Profile, output: Output, funded: Sequence[str], **options: Any) -> int:
    from consensus.run.funding import check_funding

    projects = [name for value in funded for name in profile.roster.split(value)]
    audit = check_funding(profile, projects, **options)
    output.result(audit)
    return 0 if audit.holds else VIOLATION


def _ranking(profile: Profile, output: Output, encoding: str | None, ranking: str, **options: Any) -> int:
    audit = run.check_ranking(profile, read_ranking(ranking, profile, encoding), **options)
    output.result(audit)
    return VIOLATION if audit.fairness and audit.fairness.holds is False else 0


def _scored(file: str, output: Output, ranking: str, **options: Any) -> int:
    from consensus.run.shortlists import check_shortlist

    audit = check_shortlist(file, Path(ranking), **options)
    output.result(audit)
    return 0 if audit.holds else VIOLATION
