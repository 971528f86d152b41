"""The `consensus` command."""

import click

from consensus.cli.help import Commands
from consensus.core.version import __version__

_EXIT_CODES = """\b
Exit codes:
  0  an outcome was given, or all that was checked holds
  1  a check found a violation, or the constraints cannot be met
  2  bad input or usage
  3  time ran out with no outcome or verdict
"""


@click.group(cls=Commands, epilog=_EXIT_CODES, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="consensus %(version)s")
def main() -> None:
    """Turn a file of ballots or scores into a decision that you can defend.

    Start with `consensus info FILE`, which shows what was understood. Each command's --help has examples.
    """
