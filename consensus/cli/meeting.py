import sys

import click

from consensus.cli.options import as_json
from consensus.cli.output import VIOLATION, running
from consensus.cli.publishing import publishing
from consensus.core.errors import InputError
from consensus.run.agenda import read_agenda
from consensus.run.meetings import counted_meeting
from consensus.run.starter import starter


@click.command()
@click.argument("file", type=click.Path(readable=False))
@as_json
@publishing
def meeting(file: str, as_json: bool) -> None:
    """Count every post and motion of a meeting.

    FILE is a .toml file that describes the meeting. Given a form's export instead, it prints such a file to
    start from. A meeting that lacks its quorum decides nothing, and exits with 1.

    \b
    Examples:
      consensus meeting responses.csv > agm.toml
      consensus meeting agm.toml
      consensus meeting agm.toml --publish results/
    """
    with running(as_json, {"file": file}) as output:
        if not file.lower().endswith(".toml"):
            if as_json or output.publication.paths:
                remedy = "Run this with no options, save what it prints as agm.toml, and give that file."
                raise InputError("a meeting is counted from its .toml file", remedy, file)
            output.text(starter(file))
            return
        agenda = read_agenda(file)
        output.publication.check(agenda.inputs)
        result = counted_meeting(agenda)
        output.result(result)
        if not result.quorate:
            sys.exit(VIOLATION)
