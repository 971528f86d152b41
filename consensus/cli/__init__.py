"""The `consensus` command."""

import gc

import click

from consensus._version import __version__
from consensus.cli.check import check
from consensus.cli.convert import convert
from consensus.cli.elect import elect
from consensus.cli.info import info
from consensus.cli.rank import rank
from consensus.cli.rules import rules


@click.group(
    commands=[rank, elect, check, info, convert, rules],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="consensus %(version)s")
def main() -> None:
    """Turn a file of ballots into a ranking or a committee that you can defend.

    \b
    Examples:
      consensus rank panel.soc
      consensus elect ward.blt
      consensus elect budget.pb -k 20 --axiom jr,pjr,ejr
      consensus check votes.cat --committee Ash,Elm --axiom ejr
      consensus info responses.xlsx
      consensus convert responses.xlsx ballots.toi

    \b
    Exit codes:
      0  an outcome was given, or all that was checked holds
      1  a check found a violation
      2  bad input or usage
      3  time ran out with no outcome or verdict
    """
    gc.freeze()  # the imports are most of what exists, and collecting them is a tenth of a short run
