import dataclasses
import sys

import click

from consensus.cli.output import Output, echo
from consensus.cli.reading import inputs_of, reads_election
from consensus.core.errors import InputError
from consensus.formats.source import STANDARD_STREAM, is_input
from consensus.formats.writing import FORMATS, rendered, write
from consensus.profile import Profile
from consensus.report.layout import harmless, page, sentence
from consensus.report.outcomes import basis


@click.command()
@click.option("--to", type=click.Choice(list(FORMATS)), help="The format.  [default: OUT's extension]")
@click.option("-k", "--seats", type=int, metavar="N", help="The seats to record; BLT needs them.")
@click.option("--force", is_flag=True, help="Replace OUT if it exists.")
@reads_election
@click.argument("out", type=click.Path(readable=False))
def convert(
    profile: Profile, output: Output, out: str, force: bool, to: str | None = None, seats: int | None = None
) -> None:
    """Write the ballots in another format, merged and sorted.

    A format that would lose a tie, a weight or a name is refused. csv has a column for each candidate,
    and cvr is CSV with a column for each rank. OUT may be - for standard output.

    \b
    Examples:
      consensus convert responses.xlsx ballots.toi
      consensus convert north.csv south.csv ward.blt -k 3
      consensus convert ward.blt ranks.csv --to cvr
    """
    if seats is not None:
        profile = dataclasses.replace(profile, seats=profile.seats_to_fill(seats))
    if out == STANDARD_STREAM:
        if to is None or output.as_json:
            raise InputError("standard output takes one format", "Name it with --to, and leave out --json.")
        text, notes = rendered(profile, to)
        _print(text)
        for note in profile.notes + notes:
            click.echo(f"Note: {harmless(note.text)}", err=True)
        return
    if is_input(out, inputs_of(output.reading)):
        raise InputError("the command reads this file", "Choose another name.", out)
    notes = profile.notes + write(profile, out, to=to, overwrite=force)
    if output.as_json:
        output.json({"written": out} | profile.header(notes, {"to": to}))
    else:
        output.text(page(sentence(f"Wrote {out}.", output.width), basis(profile, notes, output.width)))


def _print(text: str) -> None:
    if sys.stdout.isatty():
        text = "\n".join(map(harmless, text.split("\n")))
    echo(text.encode(), newline=False)
