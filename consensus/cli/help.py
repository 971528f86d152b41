"""Help that is sorted: the commands by what the user has in hand, and options with the usual ones first."""

import importlib
from collections.abc import Sequence

import click

# Under each heading, the commands, each with its few usual options.
COMMANDS = {
    "You have ballots": {
        "rank": "--rule --candidates --parity --stability --report",
        "elect": "-k --rule --candidates --quota --axiom --report",
        "meeting": "--publish --report",
        "fund": "--rule --budget --candidates --cap --report",
    },
    "You have scores": {
        "shortlist": "-k --score --criteria --candidates --quota --stability --report",
    },
    "You have parties' totals, or a pool of volunteers": {
        "apportion": "-k --rule --hurdle --report",
        "draw": "-k --quotas --seed --publish",
    },
    "You have an outcome to examine": {
        "check": "--committee --ranking --axiom --candidates --quota",
        "audit": "--selected --protect --outcome --score --report",
    },
    "You want to look at a file, or to try rules out": {
        "info": "--list-ballots",
        "convert": "--to -k",
        "compare": "--rule -k --axiom --out",
        "generate": "--model -n -m --seed",
        "rules": "--json",
    },
}
_USUAL = {name: usual.split() for commands in COMMANDS.values() for name, usual in commands.items()}
_OUTPUT = ("--json", "--report", "--csv", "--publish", "--title", "--date", "--force")


class Commands(click.Group):
    """Each command is the function of its own name in the module of that name, imported when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_USUAL)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _USUAL:
            return None
        plain: click.Command = getattr(importlib.import_module(f"{__package__}.{cmd_name}"), cmd_name)
        return _Command(cmd_name, callback=plain.callback, params=plain.params, help=plain.help)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in COMMANDS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(heading):
                formatter.write_dl(
                    [(f"{each.name:9}", each.get_short_help_str(limit=100)) for each in commands]
                )


class _Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from consensus.cli.reading import READING

        options = {each.opts[0]: each for each in self.get_params(ctx) if isinstance(each, click.Option)}
        usual = [options.pop(flag) for flag in _USUAL[self.name or ""]]
        output = [options.pop(flag) for flag in _OUTPUT if flag in options]
        _write(ctx, formatter, "Usual options", usual)
        _write(
            ctx, formatter, "More options", [each for each in options.values() if each.name not in READING]
        )
        _write(ctx, formatter, "What to write", output)
        _write(
            ctx,
            formatter,
            "How to read the file",
            [each for each in options.values() if each.name in READING],
        )


def _write(
    ctx: click.Context, formatter: click.HelpFormatter, heading: str, options: Sequence[click.Option]
) -> None:
    records = list(filter(None, (option.get_help_record(ctx) for option in options)))
    if records:
        with formatter.section(heading):
            formatter.write_dl(records)
