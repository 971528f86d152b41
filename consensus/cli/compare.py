import os
from typing import Any

import click

from consensus import study
from consensus.cli.budget_options import spending
from consensus.cli.constraints import parity, quotas
from consensus.cli.output import Output
from consensus.cli.own_rules import resolved
from consensus.cli.publishing import reporting
from consensus.cli.reading import reads_files
from consensus.cli.rule_options import axioms, completing, deciding
from consensus.cli.study_options import Asked, parallel
from consensus.formats import read
from consensus.report.kinds import Shown
from consensus.run.catalog import RULES
from consensus.run.catalog.funding import FUNDING_RULES
from consensus.study.rule_lists import split_rules


@click.command()
@click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="NAME",
    shell_complete=completing(RULES, FUNDING_RULES),
    help="Names or module:function, repeated or as a comma list.  [default: all that suit]",
)
@axioms
@click.option("-k", "--seats", type=int, metavar="N", help="How many to elect.  [default: as each file says]")
@click.option(
    "--out",
    type=click.Path(readable=False),
    metavar="FILE",
    help="Append rows to this .csv or .jsonl file, and resume from it.",
)
@quotas
@parity
@spending
@deciding
@parallel
@reporting
@reads_files
def compare(
    files: tuple[str, ...], reading: dict[str, Any], output: Output, out: str | None = None, **options: Any
) -> None:
    """Run several rules on one election, or on each of many.

    One file shows the rules side by side. Several files, a folder or --out give a row for each file and
    rule, in which a bad file or a time-out is an error and not the end. The time limit is for each count.
    A Pabulib file without -k, or any ballots with --budget, gets the rules of `fund`.

    \b
    Examples:
      consensus compare panel.soc
      consensus compare votes.cat -k 5 --rule pav,seq-phragmen --axiom ejr
      consensus compare city.pb --axiom ejr+
      consensus compare wards/ --rule stv --rule ear --out rows.csv
      consensus compare wards/ --rule stv --out rows.jsonl --scheduler tcp://10.0.0.5:8786
    """
    result: Shown
    options["rules"] = [resolved(rule) for rule in split_rules(options.get("rules", ()))]
    with Asked(options, shares_work=True).executor() as executor:
        if out is None and len(files) == 1 and not os.path.isdir(files[0]):
            result = study.compare(read(files, **reading), executor=executor, **options)
        else:
            written = output.publication.paths
            result = study.compare_files(
                files, out=out, reading=reading, skip=written, executor=executor, **options
            )
    output.result(result)
