import click

from consensus.cli.output import Output
from consensus.cli.reading import reads_election
from consensus.profile import Profile
from consensus.report.election import election_as_dict, election_as_text


@click.command()
@click.option("--list-ballots", is_flag=True, help="Add the ballots, merged and sorted.")
@reads_election
def info(profile: Profile, output: Output, list_ballots: bool) -> None:
    """Show what was understood from a file.

    \b
    Examples:
      consensus info ward.blt
      consensus info responses.xlsx --question Chair
      consensus info north.csv south.csv
      consensus info panel.soc --candidates people.csv --list-ballots
    """
    if output.as_json:
        output.json(election_as_dict(profile, with_ballots=list_ballots))
    else:
        output.text(election_as_text(profile, output.width, with_ballots=list_ballots))
