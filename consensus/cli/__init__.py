"""The `consensus` command."""

import gc
import importlib

import click

from consensus.core.version import __version__

_COMMANDS = [
    "rank",
    "elect",
    "meeting",
    "shortlist",
    "fund",
    "apportion",
    "draw",
    "check",
    "audit",
    "compare",
    "info",
    "convert",
    "generate",
    "rules",
]


class _LazyGroup(click.Group):
    """Each command is the function of its own name in the module of that name, imported when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="consensus %(version)s")
def main() -> None:
    """Turn a file of ballots into a ranking or a committee that you can defend.

    \b
    Examples:
      consensus rank panel.soc
      consensus elect ward.blt
      consensus elect votes.cat -k 20 --axiom jr,pjr,ejr
      consensus fund city.pb --rule equal-shares
      consensus meeting agm.toml --publish results/
      consensus check votes.cat --committee Ash,Elm --axiom ejr
      consensus shortlist applicants.csv --score total -k 20 --protect gender
      consensus audit applicants.csv --selected hired --protect sex --protect race
      consensus apportion votes.csv -k 183 --hurdle 4%
      consensus draw pool.csv -k 30 --quotas quotas.csv --seed 2027
      consensus compare wards/ --rule stv,meek --out rows.csv
      consensus info responses.xlsx
      consensus convert responses.xlsx ballots.toi

    \b
    Exit codes:
      0  an outcome was given, or all that was checked holds
      1  a check found a violation, or the constraints cannot be met
      2  bad input or usage
      3  time ran out with no outcome or verdict
    """
    gc.freeze()  # the imports are most of what exists, and collecting them is a tenth of a short run
